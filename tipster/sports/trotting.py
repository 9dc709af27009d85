from betting.pools import following, reserves, settlement
from betting.pools.games import GAMES
from betting.sport import Sport
from betting.tips.strategies.pools import Systems
from tipster.settings import Settings
from tipster.sports import lazy_instance, lazy_instances, lazy_values


def sport(settings: Settings) -> Sport:
    atg = lazy_instance("sources.atg.source:Atg", host=settings.atg_host)
    return Sport(
        name="trotting",
        title="Trotting",
        sources=lambda: [atg()],
        importers=lazy_values("sources.atg.parser:IMPORTER"),
        simulated=lazy_instances("sources.simulated.trotting:AtgSite"),
        models={
            "blend": lazy_instance("models.trotting.form:Blend"),
            "form": lazy_instance("models.trotting.form:Form"),
            "gap-network": lazy_instance("models.trotting.gap:GapNetwork"),
        },
        price_models=("blend", "gap-network"),
        strategies=[Systems(default=True)],
        backing=lambda model: Systems(model=model),
        minimum_history=20,
        competitions={game: game for game in GAMES},
        settle=settlement.settle,
        scratchings=reserves.scratchings,
        progress=following.stage,
    )
