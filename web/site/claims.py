"""The chances that the models and the tips gave, each with whether it came true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from betting.bets.wagers import Bet, PoolSystem
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast, MatchForecast
from betting.pools.facts import RoundForecast, RoundResult
from betting.records.calibration import Band, Claim, calibration

FEWEST = 100  # results, below which chance alone decides how a calibration looks
FEWEST_IN_BAND = 10


@dataclass(frozen=True, slots=True)
class Calibration:
    results: int  # matches, races or picks
    bands: Mapping[str, Band]

    @property
    def is_too_few(self) -> bool:
        return self.results < FEWEST


def of_models(forecasts: Iterable[tuple[str, Forecast, Event]]) -> dict[str, Calibration]:
    contests: dict[str, list[list[Claim]]] = defaultdict(list)
    for model, forecast, event in forecasts:
        contests[model] += _contests(forecast, event)
    return {model: Calibration(len(its), calibration(chain(*its))) for model, its in sorted(contests.items()) if its}


def of_tips(bets: Iterable[Bet]) -> Calibration:
    """Return how the tips' chances compare with their results.

    A pick counts once, though it may be both a single and a leg of a multiple.
    """
    claims: dict[object, Claim] = {}
    for bet in bets:
        for pick, claim in _picks(bet):
            claims.setdefault(pick, claim)
    return Calibration(len(claims), calibration(claims.values()))


def _contests(forecast: Forecast, event: Event) -> Iterator[list[Claim]]:
    """Yield the claims on who wins a match, or each race of a round."""
    if isinstance(forecast, MatchForecast) and (score := event.score) and not (score.awarded or score.withdrawn):
        lead = score.home - score.away
        claims = (forecast.home, lead > 0), (forecast.draw, lead == 0), (forecast.away, lead < 0)
        yield [claim for claim in claims if claim[0]]  # not every sport has draws
    elif isinstance(forecast, RoundForecast) and (result := event.get(RoundResult)):
        for chances, finish in zip(forecast.legs, result.legs, strict=False):
            ran = {horse: chance for horse, chance in chances.items() if horse not in finish.scratched}
            if len(finish.winners) == 1 and (total := sum(ran.values())):
                yield [(chance / total, horse in finish.winners) for horse, chance in ran.items()]


def _picks(bet: Bet) -> Iterator[tuple[object, Claim]]:
    """Yield a bet's picks that were plainly won or lost, each with its claim.

    A quarter line can be half of each, so none of those counts.
    """
    if bet.outcome is None or bet.outcome.void:
        return
    if isinstance(bet.wager, PoolSystem):
        for place, (race, ended) in enumerate(zip(bet.wager.legs, bet.outcome.legs, strict=True)):
            if ended.winners:
                yield (bet.wager.event, place), (race.chance, not set(race.picks).isdisjoint(ended.winners))
        return
    for leg, ended in zip(bet.wager.legs, bet.outcome.legs, strict=True):
        if ended.score and not ended.void and (leg.pick.line or 0) % 0.5 == 0:
            won, pushed = leg.pick.split(leg.pick.measure.of(*ended.score))
            if won in (0, 1) and not pushed:
                yield (leg.event, leg.pick), (leg.prospect.chance, bool(won))
