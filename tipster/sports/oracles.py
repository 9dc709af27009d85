"""Football's evolved oracles, and their slip."""

from dataclasses import replace

from betting.sport import Sport
from betting.strategies.slip import OracleSlip
from tipster.sports import made


def added_to(football: Sport) -> Sport:
    return replace(
        football,
        models={**football.models, "oracle": made("models.football.oracles.model:Oracles")},
        strategies=[*football.strategies, OracleSlip(default=True)],
    )
