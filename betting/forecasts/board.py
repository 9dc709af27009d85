"""The board: what a strategy decides from."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from betting.competitions.competition import competition_of
from betting.edge.fits import LearntEdge
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast, MatchForecast, WinPushChance
from betting.prices.market_view import fair_probabilities
from betting.prices.markets import Pick

BLEND, FORM = "blend", "form"
T = TypeVar("T")
# It joins `form`'s forecast, if there is one, with the event's quotes. Unless its last argument is true, it may leave
# out the lines, which cost most.
Blend = Callable[[Forecast | None, Event, bool], MatchForecast | None]


def market_forecast(event: Event) -> MatchForecast | None:
    """Return who wins by the prices alone. This is the forecast of any match for which no model speaks."""
    chances = fair_probabilities(event.books, competition_of(event.competition).rules.main_market)
    return MatchForecast(chances[0], sum(chances[1:-1]), chances[-1]) if chances else None


class Memo(dict[Hashable, Any]):
    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return the result of `work`, which is done only the first time that any strategy asks for this key."""
        if key not in self:
            self[key] = work()
        found: T = self[key]
        return found


@dataclass(frozen=True, slots=True)
class Board:
    """One sport's coming events at one instant, with the models' forecasts of them."""

    now: datetime
    events: Mapping[int, Event]
    forecasts: Mapping[str, Mapping[int, Forecast]]  # as they are stored: by model, then by event
    blend: Blend | None = None  # with this, that model's forecasts follow from the quotes, and from `form`'s
    # It says whether a model has yet to see an event as that now stands. Its last forecast is too old for a new tip.
    is_unseen: Callable[[str, Event], bool] = lambda model, event: False
    is_form_serving: bool = True  # otherwise it is untrained or broken, and no value tip waits for it
    edge: LearntEdge = field(default_factory=LearntEdge)
    of_events: Memo = field(default_factory=Memo)  # work on single events, which `starting_after` hands on
    of_all: Memo = field(default_factory=Memo, init=False)

    def starting_after(self, instant: datetime) -> "Board":
        """Return the board without the events that start by then, or are called off."""
        later = ((n, event) for n, event in self.events.items() if event.start > instant and not event.called_off)
        return self.of_all.once(instant, lambda: replace(self, events=dict(later)))

    def forecast(self, model: str, event: int, with_lines: bool = True) -> Forecast | None:
        """Return what a model says. `blend` is worked out only now, so events that have not changed cost nothing."""
        if model != BLEND or self.blend is None or event not in self.events:
            return self.forecasts.get(model, {}).get(event)
        blend = partial(self.blend, self.forecast(FORM, event), self.events[event], with_lines)
        return self.of_events.once((event, BLEND, with_lines), blend)

    def chance(self, model: str, event: int, pick: Pick) -> WinPushChance | None:
        """Return a pick's chance by a model.

        Where `blend` knows only who wins, a line that is quoted has the market's chance.
        """
        forecast = self.forecast(model, event, with_lines=pick.line is not None)
        if not isinstance(forecast, MatchForecast):
            return None
        if model != BLEND or pick.line is None or forecast.margins or forecast.totals:
            return forecast.prospect(pick)
        chances = fair_probabilities(self.events[event].books, pick.market, pick.line)
        return WinPushChance(chances[pick.place]) if chances else None

    def awaits(self, model: str, event: int) -> bool:
        return self.is_unseen(FORM if model == BLEND and self.blend else model, self.events[event])
