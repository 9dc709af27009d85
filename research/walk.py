"""Walking forward through history, with the strategy and settlement code that live tips use."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Protocol, runtime_checkable

from betting.events import TIP_HORIZON, Event, EventHistory, Known
from betting.facts import Role
from betting.forecasts import Forecast
from betting.sport import Model, Sport
from betting.strategies import Board, Strategy
from betting.wagers import Bet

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
    tested = _priced([history for history in histories if history.id in final], final)
    result = Walk(len(tested), at_closing=sum(tested.get(history.id, history) is not history for history in histories))
    result.unpriced = sum(not history.instants(Role.PRICE) for history in tested.values())
    agenda: dict[datetime, list[int]] = defaultdict(list)
    for history in tested.values():
        for instant in _decisions(history, final[history.id], strategy):
            agenda[instant].append(history.id)
    models = {name: sport.model(name) for name in dict.fromkeys((model, *(strategy.models if strategy else ())))}
    endings = _endings(histories, models.values(), {event.competition for event in final.values()})
    events: dict[int, Event] = {}
    forecasts: dict[str, dict[int, Forecast]] = {name: {} for name in models}
    unsettled: list[int] = []
    called: set[int] = set()

    for now in track(sorted(agenda)):
        results = []
        while endings and endings[0][0] <= now:
            results.append(histories[endings.popleft()[1]].as_of(now))
        result.history += 0 if called else len(results)
        if lessons := sorted(filter(None, results), key=lambda event: (event.start, event.home, event.key)):
            for learner in models.values():
                learner.update(lessons, now)
        known = (tested[number].as_of(now) for number in dict.fromkeys([*events, *agenda[now]]))
        seen, events = events, {event.id: event for event in known if event and event.start > now and not event.ended}
        # A forecast is renewed only with its event's price, as later results would be unfair to an old price.
        asked = [e for n, e in events.items() if n not in seen or (strategy and now in tested[n].instants(Role.PRICE))]
        for name, learner in models.items():
            kept = {number: forecast for number, forecast in forecasts[name].items() if number in events}
            forecasts[name] = kept | (learner.forecast(asked, now) if asked else {})
        for number, forecast in forecasts[model].items():
            if number not in called:
                called.add(number)
                result.calls.append(Call(events[number], forecast, final[number]))
        if strategy:
            unsettled = _settle(sport, result.bets, unsettled, tested, now)
            board = Board(now, {number: event for number, event in events.items() if event.is_open(now)}, forecasts)
            for tip in sorted(strategy.tips(board, result.bets), key=lambda tip: tip.wager.start):
                unsettled.append(len(result.bets))
                result.bets.append(Bet(len(result.bets) + 1, sport.full_name(strategy), now, tip.wager, tip.stake))
    _settle(sport, result.bets, range(len(result.bets)), tested, END_OF_TIME)  # again, for later corrections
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
    """When each result that can matter became known, with its dossier's place."""
    held = {history.competition for history in histories}
    needed = set[str]().union(*(m.learns_from(tested) if isinstance(m, Regional) else held for m in models))
    results = ((_confirmed_at(d), place) for place, d in enumerate(histories) if d.competition in needed)
    return deque(sorted((instant, place) for instant, place in results if instant))


def _confirmed_at(history: EventHistory) -> datetime | None:
    """As in training, a live feed's score teaches nothing."""
    results = (known for known in history.facts if known.kind.role is Role.RESULT)
    return next((r.at for r in results if r.official or ((event := history.as_of(r.at)) and event.confirmed)), None)


def _priced(histories: Sequence[EventHistory], final: Mapping[int, Event]) -> dict[int, EventHistory]:
    """Where history holds only closing prices, they are offered at the start. A gap in a priced round stays a gap."""
    early = {d.id for d in histories if any(at < final[d.id].start for at in d.instants(Role.PRICE))}
    days = {(final[n].competition, final[n].day.toordinal()) for n in early if final[n].home}  # a pool stands alone
    rounds = {(competition, day + gap) for competition, day in days for gap in range(-ROUND, ROUND + 1)}
    return {
        d.id: d
        if d.id in early or (d.competition, final[d.id].day.toordinal()) in rounds
        else _at_closing(d, final[d.id])
        for d in histories
    }


def _at_closing(history: EventHistory, event: Event) -> EventHistory:
    closing = (known for known in history.facts if known.kind.role is Role.CLOSING)
    prices = [(price, known) for known in closing if (price := known.fact.as_price())]
    late = [Known.of(price, event.start - AT_THE_OFF, known.origin, known.official) for price, known in prices]
    return replace(history, facts=sorted([*history.facts, *late], key=lambda known: known.at)) if late else history


def _decisions(history: EventHistory, event: Event, strategy: Strategy | None) -> set[datetime]:
    """When its prices arrived, or that morning if none did; and again when it opens, or the strategy's time comes."""
    arrivals = {at for at in history.instants(Role.PRICE) if at < event.start}
    if not arrivals:
        morning = min(datetime.combine(event.day, MORNING, UTC), event.start - timedelta(hours=1))
        arrivals = {max(morning, history.facts[0].at)}
    waits = (TIP_HORIZON, strategy.lead) if strategy else ()
    return arrivals | {event.start - wait for wait in waits if wait and event.start - wait > min(arrivals)}


def _settle(
    sport: Sport, bets: list[Bet], places: Iterable[int], held: dict[int, EventHistory], now: datetime
) -> list[int]:
    """Give the bets at these places the outcomes known by now. Returns the places of those still open."""
    still_open = []
    for place in places:
        wager = bets[place].wager
        events = {leg.event: event for leg in wager.legs if (event := held[leg.event].as_of(now))}
        if outcome := sport.settle(wager, events, ()):
            bets[place] = replace(bets[place], outcome=outcome)
        else:
            still_open.append(place)
    return still_open
