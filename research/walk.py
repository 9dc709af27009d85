"""Walking forward through history, with models that know only what was known at each instant."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Protocol, runtime_checkable

from betting.board import board_of
from betting.events import Event, EventHistory, Known
from betting.facts import Role
from betting.forecasts import Forecast
from betting.quotes import FeedQuotes, Prices
from betting.sport import Model, Sport
from betting.strategies import Strategy
from betting.wagers import Bet
from research.real_prices import with_real_clv
from research.replay import Replay

END_OF_TIME = datetime.max.replace(tzinfo=UTC)
MORNING = time(7)  # UTC
AT_THE_OFF = timedelta(seconds=1)  # before the start
ROUND = 3  # days either side


@runtime_checkable
class Regional(Protocol):
    """A model that need not learn every competition to forecast a few."""

    def learns_from(self, competitions: Collection[str]) -> Collection[str]:
        """All those whose results can change its forecasts of these."""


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
) -> Walk:
    """The model's forecasts of the period's events, each as of its first price, and the strategy's bets on them."""
    final = {event.id: event for event in events_in(histories, period, competitions)}
    tested = _priced(sport, [history for history in histories if history.id in final], final)
    at_closing = {history.id for history in histories if tested.get(history.id, history) is not history}
    result = Walk(len(tested), at_closing=len(at_closing))
    result.unpriced = sum(not history.price_changes for history in tested.values())
    agenda: dict[datetime, list[int]] = defaultdict(list)
    for history in tested.values():
        for instant in _arrivals(history, final[history.id]):
            agenda[instant].append(history.id)
    models = {name: sport.model(name) for name in sport.to_train((model, *(strategy.models if strategy else ())))}
    endings = _endings(histories, models.values(), {event.competition for event in final.values()})
    betting = Replay(sport, strategy, tested) if strategy else None
    events: dict[int, Event] = {}
    forecasts: dict[str, dict[int, Forecast]] = {name: {} for name in models}
    called: set[int] = set()

    def wait_until(instant: datetime) -> None:
        """Between two changes of price, time alone can bring tips."""
        while betting and (due := betting.next_at) and due < instant:
            betting.decide(board_of(due, _coming(tested, events, due), forecasts, sport.blend), ())

    for now in track(sorted(agenda)):
        wait_until(now)
        results = []
        while endings and endings[0][0] <= now:
            results.append(histories[endings.popleft()[1]].as_of(now))
        result.history += 0 if called else len(results)
        if lessons := sorted(filter(None, results), key=lambda event: (event.start, event.home, event.key)):
            for learner in models.values():
                learner.update(lessons, now)
        seen, events = events, _coming(tested, [*events, *agenda[now]], now)
        # A forecast is renewed only with its event's price, as later results would be unfair to an old price.
        repriced = set(agenda[now]) if strategy else set()
        asked = [event for number, event in events.items() if number not in seen or number in repriced]
        for name, learner in models.items():
            kept = {number: forecast for number, forecast in forecasts[name].items() if number in events}
            forecasts[name] = kept | (learner.forecast(asked, now) if asked else {})
        board = board_of(now, events, forecasts, sport.blend)
        for number in [number for number in board.forecasts[model] if number not in called]:
            called.add(number)
            result.calls.append(Call(events[number], board.forecasts[model][number], final[number]))
        if betting:
            betting.decide(board, agenda[now])
    wait_until(END_OF_TIME)
    result.bets = [with_real_clv(bet, final, at_closing) for bet in betting.finish(END_OF_TIME)] if betting else []
    result.calls.sort(key=lambda call: (call.ended.start, call.ended.competition, call.ended.home, call.ended.key))
    return result


def events_in(
    histories: Iterable[EventHistory], period: tuple[date, date], competitions: Collection[str] = ()
) -> list[Event]:
    """The period's events, as they ended."""
    wanted = (history for history in histories if not competitions or history.competition in competitions)
    return [event for event in as_ended(wanted) if period[0] <= event.day <= period[1]]


def as_ended(histories: Iterable[EventHistory]) -> Iterator[Event]:
    """Each event, with all that ever became known of it."""
    return filter(None, (history.as_of(END_OF_TIME) for history in histories))


def _endings(
    histories: Sequence[EventHistory], models: Iterable[Model], tested: set[str]
) -> deque[tuple[datetime, int]]:
    """When each result that can matter became known, with its history's place."""
    held = {history.competition for history in histories}
    needed = set[str]().union(*(m.learns_from(tested) if isinstance(m, Regional) else held for m in models))
    results = ((_confirmed_at(d), place) for place, d in enumerate(histories) if d.competition in needed)
    return deque(sorted((instant, place) for instant, place in results if instant))


def _confirmed_at(history: EventHistory) -> datetime | None:
    """As in training, a live feed's score teaches nothing."""
    results = (known for known in history.facts if known.kind.role is Role.RESULT)
    return next((r.at for r in results if r.official or ((event := history.as_of(r.at)) and event.confirmed)), None)


def _priced(sport: Sport, histories: Sequence[EventHistory], final: Mapping[int, Event]) -> dict[int, EventHistory]:
    """Where history holds only closing prices, they are offered at the start. A gap in a priced round stays a gap."""
    early = {each.id for each in histories if any(at < final[each.id].start for at in each.price_changes)}
    days = {(final[number].competition, final[number].day.toordinal()) for number in early if sport.match_format}
    rounds = {(competition, day + gap) for competition, day in days for gap in range(-ROUND, ROUND + 1)}

    def is_priced(event: Event) -> bool:
        return event.id in early or (event.competition, event.day.toordinal()) in rounds

    return {each.id: each if is_priced(final[each.id]) else _at_closing(each, final[each.id]) for each in histories}


def _at_closing(history: EventHistory, event: Event) -> EventHistory:
    at, facts, quotes = event.start - AT_THE_OFF, [], []
    for known in history.facts:
        price = known.fact.as_price() if known.kind.role is Role.CLOSING else None
        if isinstance(price, Prices):
            quotes.append(FeedQuotes.of(price, at, known.origin, rank=known.rank))
        elif price:
            facts.append(Known.of(price, at, known.origin, known.rank))
    if not (facts or quotes):
        return history
    every = sorted([*history.facts, *facts], key=lambda known: known.at)
    return replace(history, facts=every, quotes=[*quotes, *history.quotes])


def _arrivals(history: EventHistory, event: Event) -> set[datetime]:
    """When its prices changed, or that morning if it had none."""
    morning = min(datetime.combine(event.day, MORNING, UTC), event.start - timedelta(hours=1))
    return {at for at in history.price_changes if at < event.start} or {max(morning, history.facts[0].at)}


def _coming(histories: Mapping[int, EventHistory], numbers: Iterable[int], now: datetime) -> dict[int, Event]:
    known = (histories[number].as_of(now) for number in dict.fromkeys(numbers))
    return {event.id: event for event in known if event and event.start > now and not event.ended}
