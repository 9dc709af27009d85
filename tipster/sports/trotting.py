from betting.sport import Sport
from betting.tips.strategies.pools import Systems
from models.trotting.form import Blend, Form
from models.trotting.gap import GapNetwork
from sources.atg.parser import IMPORTER
from sources.atg.source import Atg
from tipster.settings import Settings


def sport(settings: Settings) -> Sport:
    return Sport(
        name="trotting",
        title="Trotting",
        sources=lambda: [Atg(host=settings.atg_host)],
        importers=lambda: [IMPORTER],
        models={"blend": Blend, "form": Form, "gap-network": GapNetwork},
        price_models=("blend", "gap-network"),
        strategies=[Systems(default=True)],
        backing=lambda model: Systems(model=model),
        minimum_history=20,
    )
