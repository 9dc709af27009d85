"""The sports. Each that has models is a module here with `sport(settings)`, and the others need only their rows.

A model that needs numba or scikit-learn is imported in the function that makes it, so that the bot stays light.
"""

from collections.abc import Sequence
from dataclasses import replace

from betting.competitions.competition import of_sport
from betting.events.reports import source_of
from betting.sources import Source
from betting.sport import Sport
from sources import aliases
from sources.feeds.kambi.source import Kambi
from sources.feeds.odds_api.source import OddsApi
from sources.feeds.polymarket.source import Polymarket
from tipster.settings import SPORTS, Settings
from tipster.sports import afl, football, market_only, nba, trotting


def every(settings: Settings) -> dict[str, Sport]:
    """Return every sport, since one that the bot does not run can still be imported and backtested."""
    modelled = {each.name: each for each in (module.sport(settings) for module in (football, trotting, nba, afl))}
    return {name: _wired(modelled.get(name) or market_only.sport(name, settings), settings) for name in SPORTS}


def in_use(settings: Settings) -> dict[str, Sport]:
    return {name: sport for name, sport in every(settings).items() if name in settings.sports}


def _wired(sport: Sport, settings: Settings) -> Sport:
    """Add what follows from the competitions' rows, and leave out the sources that the operator has turned off."""
    rows = {each.code: each for each in of_sport(sport.name)}
    codes = settings.leagues if sport.name == "football" else list(rows)

    def used(every: Sequence[Source]) -> list[Source]:
        return [source for source in every if source_of(source.name) not in settings.sources_off]

    return replace(
        sport,
        competitions={code: rows[code].name for code in codes},
        aliases=aliases.shipped,
        sources=lambda: used(sport.sources()),
        feeds=lambda: used([*sport.feeds(), *_price_feeds(sport.name, codes, settings)]),
    )


def _price_feeds(sport: str, codes: Sequence[str], settings: Settings) -> list[Source]:
    """Return the feeds that serve every sport, as far as they have its competitions and are set up."""
    feeds: list[Source] = [Polymarket(codes)]
    if settings.kambi:
        feeds.append(Kambi(codes, settings.kambi))
    if settings.odds_api_key:
        feeds.append(OddsApi(sport, codes, settings.odds_api_key.get_secret_value(), settings.odds_api_regions))
    return [feed for feed in feeds if any(feed.name in each.ids for each in of_sport(sport))]
