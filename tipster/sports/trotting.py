from betting.sport import Model, Sport
from betting.tips.strategies.pools import Systems
from sources.atg.parser import IMPORTER
from sources.atg.source import Atg
from tipster.settings import Settings


def sport(settings: Settings) -> Sport:
    return Sport(
        name="trotting",
        title="Trotting",
        sources=lambda: [Atg(host=settings.atg_host)],
        importers=lambda: [IMPORTER],
        models={"blend": _blend, "form": _form, "gap-network": _gap_network},
        price_models=("blend", "gap-network"),
        strategies=[Systems(default=True)],
        backing=lambda model: Systems(model=model),
        minimum_history=20,
    )


def _blend() -> Model:
    from models.trotting.form import Blend

    return Blend()


def _form() -> Model:
    from models.trotting.form import Form

    return Form()


def _gap_network() -> Model:
    from models.trotting.gap import GapNetwork

    return GapNetwork()
