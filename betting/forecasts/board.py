"""The board: what a strategy decides from."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, TypeVar

from betting.competitions.competition import competition_of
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


@dataclass(frozen=True, slots=True)
class Board:
    """One sport's coming events at one instant, with the models' forecasts of them."""

    now: datetime
    events: Mapping[int, Event]
    forecasts: Mapping[str, Mapping[int, Forecast]]  # by model, then by event
    # By model: the events that it has yet to see as they now stand. Its last forecast is too old for a new tip.
    awaited: Mapping[str, Set[int]] = field(default_factory=dict)
    is_form_serving: bool = True  # otherwise it is untrained or broken, and no value tip waits for it
    _remembered: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """Do a piece of work once for all strategies."""
        if key not in self._remembered:
            self._remembered[key] = work()
        found: T = self._remembered[key]
        return found

    def starting_after(self, instant: datetime) -> "Board":
        """Return the board without the events that start by then, or are called off."""

        def later() -> Board:
            return replace(
                self, events={n: e for n, e in self.events.items() if e.start > instant and not e.called_off}
            )

        return self.remember(instant, later)

    def chance(self, model: str, event: int, pick: Pick) -> WinPushChance | None:
        made = self.forecasts[model]
        forecast = made.blended(event, pick.line is not None) if isinstance(made, _Blended) else made.get(event)
        return forecast.prospect(pick) if isinstance(forecast, MatchForecast) else None


def board_of(
    now: datetime,
    events: Mapping[int, Event],
    forecasts: Mapping[str, Mapping[int, Forecast]],
    blend: Blend | None,
    awaited: Mapping[str, Set[int]] | None = None,
    is_form_serving: bool = True,
) -> Board:
    """With a `blend`, that model needs no forecasts of its own: they follow from the quotes, and from `form`'s."""
    every: dict[str, Mapping[int, Forecast]] = defaultdict(dict, forecasts)
    awaited = dict(awaited or {})
    if blend:
        every[BLEND], awaited[BLEND] = _Blended(events, every[FORM], blend), awaited.get(FORM, set())
    return Board(now, events, every, awaited, is_form_serving)


class _Blended(Mapping[int, Forecast]):
    """Each forecast is made when it is first asked for, so events that have not changed cost nothing."""

    def __init__(self, events: Mapping[int, Event], form: Mapping[int, Forecast], blend: Blend) -> None:
        self._events, self._form, self._blend = events, form, blend
        self._made: dict[tuple[int, bool], MatchForecast | None] = {}

    def blended(self, event: int, with_lines: bool) -> MatchForecast | None:
        if (event, with_lines) not in self._made:
            self._made[event, with_lines] = self._blend(self._form.get(event), self._events[event], with_lines)
        return self._made[event, with_lines]

    def __getitem__(self, event: int) -> Forecast:
        if (forecast := self.blended(event, with_lines=True)) is None:
            raise KeyError(event)
        return forecast

    def __iter__(self) -> Iterator[int]:
        return (event for event in self._events if event in self._form or self.blended(event, with_lines=False))

    def __len__(self) -> int:
        return sum(1 for _ in self)
