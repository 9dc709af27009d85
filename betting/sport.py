"""A sport is one value that names its parts. Jobs, handlers and the ledger know sports only through it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol

from betting.competitions.competition import competition_of, of_sport
from betting.competitions.league_tables import LeagueTable
from betting.competitions.rules import RULES, MatchRules
from betting.edge.fits import SLIM_FROM, Fit, shipped
from betting.errors import UserError
from betting.events.events import Event
from betting.events.reports import Aliases
from betting.forecasts.board import BLEND, FORM, Blend
from betting.forecasts.forecasts import Forecast
from betting.sources import Importer, Source
from betting.tips.slim import SLIM
from betting.tips.strategies import Strategy
from betting.tips.strategies.singles import Value


class Model(Protocol):
    """A forecasting model. It must be seeded, picklable, and blind to the database, the clock and the network."""

    def update(self, results: Sequence[Event], now: datetime) -> None:
        """Learn from events that it has not seen, in the order of their starts. The first call brings all history."""

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        """Return forecasts by event id, leaving out what the model cannot forecast.

        It changes nothing that a later forecast depends on.
        """


@dataclass(frozen=True, kw_only=True)
class Sport:
    """A sport's sources, models and strategies.

    Parts that are heavy to import are given as functions that make them, so that the bot process stays light.
    """

    name: str
    title: str
    sources: Callable[[], Sequence[Source]]  # read by `collect`
    feeds: Callable[[], Sequence[Source]] = tuple  # of prices, read by the price watcher
    importers: Callable[[], Sequence[Importer]]
    models: Mapping[str, Callable[[], Model]]
    blend: Blend | None = None  # with this, `blend` is no model of its own
    price_models: Collection[str] = ()  # those that read an event's prices, and so forecast again when they change
    strategies: Sequence[Strategy]  # the first is a backtest's default
    backing: Callable[[str], Strategy]  # how `backtest --model` bets any one model
    priors: Callable[[], Sequence[Fit]] = shipped  # the learnt edge starts from these
    minimum_history: int  # ended events, before the first tip
    priced_in_editions: bool = False  # no feed is polled, so tips come only when prices are put out
    competitions: Mapping[str, str] = field(default_factory=dict)  # the names of those that are tipped, by code
    aliases: Callable[[str], Aliases] = lambda namespace: {}
    league_table: Callable[[Any, Sequence[Event], datetime], LeagueTable | None] | None = None  # from `form`

    @property
    def rules(self) -> MatchRules | None:
        """Return the rules of the sport's matches, or None for a sport of pool rounds, which has no teams."""
        rules = of_sport(self.name)[0].rules
        return None if rules is RULES["pool"] else rules

    @cached_property
    def value(self) -> Value | None:
        """Return the strategy that tips value alone. Its markets are those whose edge is learnt."""
        return next((strategy for strategy in self.strategies if type(strategy) is Value), None)

    @cached_property
    def running(self) -> dict[str, Strategy]:
        """Return the public strategies and slim value, by their full names."""
        slim = [replace(self.value, name=SLIM, value_from=SLIM_FROM, default=False)] if self.value else []
        return {self.full_name(strategy): strategy for strategy in (*self.strategies, *slim)}

    def full_name(self, strategy: Strategy) -> str:
        return f"{self.name}/{strategy.name}"

    @cached_property
    def live_models(self) -> list[str]:
        """Return the models that the strategies need, in the strategies' order."""
        is_wanted = any(competition_of(code).has_models for code in self.competitions)
        return self.to_train(model for strategy in self.strategies for model in strategy.models if is_wanted)

    @property
    def model_names(self) -> list[str]:
        return [BLEND, *self.models] if self.blend else list(self.models)

    def to_train(self, names: Iterable[str]) -> list[str]:
        """Return the models that the forecasts of these names come from.

        With no `form`, `blend` is the market alone.
        """
        blended = [FORM] if FORM in self.models else []
        parts = (blended if self.blend and name == BLEND else [name] for name in names)
        return list(dict.fromkeys(model for part in parts for model in part))

    def strategy(self, name: str) -> Strategy:
        named = {strategy.name: strategy for strategy in self.strategies}
        if name not in named:
            raise UserError(f"{self.title} has no strategy {name!r}. Choose from: {', '.join(named)}.")
        return named[name]

    def model(self, name: str) -> Model:
        """Return a new model that has learnt nothing."""
        if name not in self.models:
            raise UserError(f"{self.title} has no model {name!r}. Choose from: {', '.join(self.model_names)}.")
        return self.models[name]()
