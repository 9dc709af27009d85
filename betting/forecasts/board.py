"""What a strategy decides from."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from datetime import datetime

from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.prices.offers import Offers, offers

BLEND, FORM = "blend", "form"

Blend = Callable[[Forecast, Event], Forecast]  # joins `form`'s forecast with the event's quotes


@dataclass(frozen=True, slots=True)
class Board:
    """One sport's coming events at one instant, with the models' forecasts of them."""

    now: datetime
    events: Mapping[int, Event]
    forecasts: Mapping[str, Mapping[int, Forecast]]  # by model, then by event
    # By model: the events that it has yet to see as they now stand. Its last forecast is too old for a new tip.
    awaited: Mapping[str, Set[int]] = field(default_factory=dict)
    _offers: dict[tuple[int, str], Offers] = field(default_factory=dict)

    def offers(self, event: int, market: str) -> Offers:
        """Worked out once for all strategies."""
        if (event, market) not in self._offers:
            self._offers[event, market] = offers(self.events[event], market)
        return self._offers[event, market]


def board_of(
    now: datetime,
    events: Mapping[int, Event],
    forecasts: Mapping[str, Mapping[int, Forecast]],
    blend: Blend | None,
    awaited: Mapping[str, Set[int]] | None = None,
) -> Board:
    """With a `blend`, that model needs no forecasts of its own: they follow from `form`'s and the quotes."""
    every: dict[str, Mapping[int, Forecast]] = defaultdict(dict, forecasts)
    awaited = dict(awaited or {})
    if blend:
        every[BLEND], awaited[BLEND] = _Blended(events, every[FORM], blend), awaited.get(FORM, set())
    return Board(now, events, every, awaited)


class _Blended(Mapping[int, Forecast]):
    """Each forecast is made when it is first asked for, so events that have not changed cost nothing."""

    def __init__(self, events: Mapping[int, Event], form: Mapping[int, Forecast], blend: Blend) -> None:
        self._events, self._form, self._blend = events, form, blend
        self._made: dict[int, Forecast] = {}

    def __getitem__(self, event: int) -> Forecast:
        if event not in self._made:
            self._made[event] = self._blend(self._form[event], self._events[event])
        return self._made[event]

    def __contains__(self, event: object) -> bool:
        return event in self._form and event in self._events

    def __iter__(self) -> Iterator[int]:
        return (event for event in self._form if event in self._events)

    def __len__(self) -> int:
        return sum(1 for _ in self)
