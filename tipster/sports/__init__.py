"""The sports. Each is a module here with `sport(settings)`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from betting.events.reports import source_of
from betting.sources import Source
from betting.sport import Sport
from sources.feeds.odds_api.queries import QUERIES
from tipster.settings import SPORTS, Settings


def every(settings: Settings) -> dict[str, Sport]:
    """Also those that the bot does not run, which can still be imported and backtested."""
    sports = (import_module(f"{__name__}.{name}").sport(settings) for name in SPORTS)
    return {sport.name: _without(with_live_prices(sport, settings), settings.sources_off) for sport in sports}


def _without(sport: Sport, off: Collection[str]) -> Sport:
    def used(every: Callable[[], Sequence[Source]]) -> Callable[[], list[Source]]:
        return lambda: [source for source in every() if source_of(source.name) not in off]

    return replace(sport, sources=used(sport.sources), feeds=used(sport.feeds))


def with_live_prices(sport: Sport, settings: Settings) -> Sport:
    """With a key, The Odds API is one more feed."""
    if settings.odds_api_key is None or sport.name not in QUERIES:
        return sport
    account = settings.odds_api_key.get_secret_value(), settings.odds_api_regions
    source = lazy_instance("sources.feeds.odds_api.source:OddsApi", sport.name, tuple(sport.competitions), *account)
    return replace(sport, feeds=lambda: [*sport.feeds(), source()])


def keyless_prices(sport: str, competitions: Collection[str], settings: Settings) -> list[Source]:
    """Polymarket, and the Kambi bookmaker that the operator has named."""
    feeds = [lazy_instance("sources.feeds.polymarket.source:Polymarket", sport, competitions)()]
    if settings.kambi:
        feeds.append(lazy_instance("sources.feeds.kambi.source:Kambi", sport, competitions, settings.kambi)())
    return feeds


def lazy_instance(factory: str, *arguments: object, **options: object) -> Callable[[], Any]:
    """A part that is imported only when it is wanted, by calling "module:name"."""
    return lambda: resolve_name(factory)(*arguments, **options)


def lazy_instances(*factories: str) -> Callable[[], list[Any]]:
    """The simulated publishers, each named as "module:name"."""
    return lambda: [resolve_name(factory)() for factory in factories]


def lazy_function(function: str) -> Callable[..., Any]:
    """A function that is imported only when it is called, named as "module:name"."""
    return lambda *arguments: resolve_name(function)(*arguments)


def lazy_values(*values: str) -> Callable[[], list[Any]]:
    """Values that are imported only when they are wanted, each named as "module:name"."""
    return lambda: [resolve_name(value) for value in values]
