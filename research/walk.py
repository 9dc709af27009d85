"""Walking forward through history, with models that know only what was known at each instant."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

from betting.bets.wagers import Bet
from betting.events.events import END_OF_TIME, Event, EventHistory
from betting.forecasts.board import Board
from betting.forecasts.forecasts import Forecast
from betting.pools.facts import SINGLE_RACE
from betting.sport import Sport
from betting.tips.strategies import Strategy
from research.closing_offers import offered_at_closing
from research.real_prices import with_real_clv
from research.replay import Replay
from research.walk_edge import WalkEdge
from research.walk_models import WalkModels

MORNING = time(7)  # UTC


@dataclass(frozen=True, slots=True)
class Call:
    """A forecast, with its event as it was then and as it ended."""

    asked: Event
    forecast: Forecast
    ended: Event


@dataclass
class Walk:
    events: int
    calls: list[Call] = field(default_factory=list)
    bets: list[Bet] = field(default_factory=list)
    at_closing: int = 0  # events whose only prices were the closing ones
    unpriced: int = 0  # events with no prices at all
    history: int = 0  # results that were known at the first forecast


def walk(
    sport: Sport,
    histories: Sequence[EventHistory],
    period: tuple[date, date],
    model: str,
    strategy: Strategy | None = None,
    competitions: Collection[str] = (),
    track: Callable[[Sequence[datetime]], Iterable[datetime]] = iter,
    edge: WalkEdge | None = None,
) -> Walk:
    """Return the model's forecasts of the period's events, each as of its first price, and the strategy's bets."""
    final = {event.id: event for event in events_in(histories, period, competitions)}
    in_period = [history for history in histories if history.id in final]
    at_closing = offered_at_closing(sport, in_period, final)
    tested = {history.id: history for history in in_period} | at_closing
    unpriced = sum(not history.price_changes for history in tested.values())
    result = Walk(len(tested), at_closing=len(at_closing), unpriced=unpriced)

    names = sport.to_train((model, *(strategy.models if strategy else ())))
    tested_competitions = {event.competition for event in final.values()}
    models = WalkModels({name: sport.model(name) for name in names}, histories, tested_competitions)
    walker = _Walker(sport, tested, models, strategy, edge or WalkEdge(sport, period[0]))
    agenda = _agenda(tested.values(), final)
    calls: dict[int, Call] = {}
    for now in track(sorted(agenda)):
        walker.wait_until(now)
        learnt = models.learn_until(now)
        if not calls:
            result.history += learnt
        board = walker.reprice(agenda[now], now)
        for number in (number for number in walker.coming if number not in calls):
            if forecast := board.forecast(model, number):
                calls[number] = Call(walker.coming[number], forecast, final[number])

    result.bets = [with_real_clv(bet, final, at_closing) for bet in walker.finish()]
    result.calls = sorted(calls.values(), key=_order)
    return result


def events_in(
    histories: Iterable[EventHistory], period: tuple[date, date], competitions: Collection[str] = ()
) -> list[Event]:
    """Return the period's events, as they ended. Single races are left out, as they are only learnt from."""
    played = (history for history in histories if history.competition != SINGLE_RACE)
    wanted = (history for history in played if not competitions or history.competition in competitions)
    return [event for event in as_ended(wanted) if period[0] <= event.day <= period[1]]


def as_ended(histories: Iterable[EventHistory]) -> Iterator[Event]:
    """Yield each event, with all that ever became known of it."""
    return filter(None, (history.as_of(END_OF_TIME) for history in histories))


class _Walker:
    """The state of a walk. It keeps the coming events current, has them forecast, and lets any strategy decide."""

    def __init__(
        self,
        sport: Sport,
        tested: Mapping[int, EventHistory],
        models: WalkModels,
        strategy: Strategy | None,
        edge: WalkEdge,
    ) -> None:
        self._sport, self._tested, self._models, self._edge = sport, tested, models, edge
        self._replay = Replay(sport, strategy, tested, edge) if strategy else None
        self.coming: dict[int, Event] = {}

    def wait_until(self, instant: datetime) -> None:
        """Let the strategy decide at each timer before this instant, as time alone can bring tips."""
        while self._replay and (due := self._replay.timers.next_at) < instant:
            self.coming = self._still_coming(self.coming, due)
            self._replay.decide(self._board(self.coming, due), ())

    def reprice(self, repriced: Sequence[int], now: datetime) -> Board:
        """Forecast and decide on the events that are new or have new prices, and return the board."""
        seen_before = self.coming
        self.coming = self._still_coming([*seen_before, *repriced], now)
        # A forecast is renewed only with its event's price, as later results would be unfair to an old price.
        renewed = set(repriced) if self._replay else set()
        asked = [event for number, event in self.coming.items() if number not in seen_before or number in renewed]
        self._models.forecast(asked, self.coming, now)
        board = self._board(self.coming, now)
        if self._replay:
            self._replay.decide(board, repriced)
        return board

    def finish(self) -> list[Bet]:
        self.wait_until(END_OF_TIME)
        self._edge.learn_until(END_OF_TIME, self._tested)
        return self._replay.finish(END_OF_TIME) if self._replay else []

    def _board(self, events: Mapping[int, Event], now: datetime) -> Board:
        self._edge.learn_until(now, self._tested)
        return Board(now, events, self._models.forecasts, self._sport.blend, edge=self._edge.edge)

    def _still_coming(self, numbers: Iterable[int], now: datetime) -> dict[int, Event]:
        known = (self._tested[number].current(now) for number in dict.fromkeys(numbers))
        return {event.id: event for event in known if event and event.start > now and not event.ended}


def _agenda(histories: Iterable[EventHistory], final: Mapping[int, Event]) -> dict[datetime, list[int]]:
    """Return the instants to stop at, each with the events to look at."""
    agenda = defaultdict(list)
    for history in histories:
        for instant in _stops(history, final[history.id]):
            agenda[instant].append(history.id)
    return agenda


def _stops(history: EventHistory, event: Event) -> set[datetime]:
    """Return the instants before the start at which an event's prices changed, or that morning if it had none."""
    morning = min(datetime.combine(event.day, MORNING, UTC), event.start - timedelta(hours=1))
    return {at for at in history.price_changes if at < event.start} or {max(morning, history.facts[0].at)}


def _order(call: Call) -> tuple[datetime, str, str, str]:
    return call.ended.start, call.ended.competition, call.ended.home, call.ended.key
