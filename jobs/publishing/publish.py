"""Deciding the events that have changed, or whose time has come: new tips, and where the open ones can be had."""

from collections.abc import Mapping, Set
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.bets.wagers import Bet
from betting.edge.fits import SLIM_FROM, VALUE_FROM
from betting.edge.samples import samples_of
from betting.edge.valuing import near_value
from betting.events.events import END_OF_TIME, FORECAST_HORIZON
from betting.forecasts.board import FORM, Board
from betting.sport import Sport
from betting.tips.confirming import to_confirm
from betting.tips.deciding import Decision, OpenTip, decide
from betting.tips.slim import SLIM, is_slim
from betting.tips.timers import Timers
from betting.words import counted
from jobs.publishing.audience import Audience
from jobs.publishing.round_news import post_round_news
from jobs.runtime.context import JobContext, JobResult
from storage.chats import chats, outbox
from storage.events import changed_events, confirmations, edges, forecasts
from storage.money import wagers
from storage.status import job_state
from storage.tips import journal, open_tips

PUBLISH_MARGIN = timedelta(minutes=2)  # a later tip could reach nobody in time
RESTAMP = timedelta(minutes=15)  # an open tip then learns when its unchanged prices were last seen
RETRY = timedelta(minutes=1)  # for a match that waits for `form`, which may break down meanwhile
LONGEST_REST = timedelta(hours=1)


def publish(context: JobContext, sport: Sport) -> JobResult:
    """Decide a sport's changed events, and publish their tips. It loads no model."""
    with context.event_cache(sport).lock:
        return context.kept(Publisher, sport).run()


class Publisher:
    """The publisher of one sport's tips.

    It keeps the recent tips and its timers in memory. When it has to read the tips, it decides every event.
    """

    def __init__(self, context: JobContext, sport: Sport) -> None:
        self._context, self._sport, self._cache = context, sport, context.event_cache(sport)
        self._strategies, self._is_slim_wanted = sport.running, False
        self._records: dict[str, list[Bet]] = {}  # by strategy
        self._open: dict[str, dict[int, OpenTip]] = {}
        self._revision: object = None  # of the stored tips, when the two above were right
        self._timers, self._ran_at = Timers(), END_OF_TIME

    def run(self) -> JobResult:
        database, sport = self._context.database, self._sport
        with database.read() as session:
            now = self._context.clock()
            board, marks = self._board(session, now), changed_events.due(session, sport.name, now)
            changed = set(marks.values()) | self._timers.due(board)
            decisions = {name: self._decide(session, name, board, changed) for name in self._open}
            markets, shown = sport.value.markets if sport.value else (), board.starting_after(now + PUBLISH_MARGIN)
            samples = list(samples_of(board, sorted(changed), markets))
            events = [shown.events[number] for number in changed & shown.events.keys()]
            near = {event.id for event, _, _ in near_value(board, events, markets)}
            reads = to_confirm(board, events, markets, SLIM_FROM if self._is_slim_wanted else VALUE_FROM)
        revision, self._revision = self._revision, None  # so a failure from here on has the tips read again
        with database.write() as session:
            now = self._context.clock()
            if revision != open_tips.revision(session, sport.name) or self._is_overtaken(
                session, decisions, marks, now
            ):
                return JobResult(next_at=now)
            audience = Audience(session, sport, board, now)
            for name, decision in decisions.items():
                self._store(session, name, decision, audience, now)
            audience.post()
            edges.add(session, samples)
            confirmations.update(session, sport.name, reads, near, kept=shown.events.keys() - changed)
            if not sport.rules:
                post_round_news(session, sport, board, changed, now)
            changed_events.clear(session, marks.keys())
            outbox.unpark(session)
            revision = open_tips.revision(session, sport.name)
        self._revision = revision
        published = sum(len(decision.published) for decision in decisions.values())
        next_at = min([self._set_timers(board, changed), *audience.times, now + LONGEST_REST])
        return JobResult(counted(published, "new tip") if published else "", next_at)

    def _board(self, session: Session, now: datetime) -> Board:
        """Return the board of coming events. An event with an open tip is on it however far ahead it has moved."""
        sport = self._sport
        revision = open_tips.revision(session, sport.name)
        was_wanted, self._is_slim_wanted = self._is_slim_wanted, chats.is_followed(session, f"{sport.name}/{SLIM}")
        if self._is_slim_wanted and not was_wanted:
            self._timers = Timers()
        if self._revision != revision or now < self._ran_at:  # as after a void, or when the clock has been set back
            self._read_tips(session, now)
            self._timers = Timers()
        self._revision, self._ran_at = revision, now
        self._cache.refresh(session, now)
        coming = [event for event in self._cache.events(now) if event.start > now and not event.ended]
        tipped = self._tipped() if any(event.start > now + FORECAST_HORIZON for event in coming) else set()
        events = {event.id: event for event in coming if event.start <= now + FORECAST_HORIZON or event.id in tipped}
        is_serving = forecasts.SERVING.get(session, f"{sport.name}/{FORM}") is not None
        is_serving = is_serving and not job_state.job(session, "forecast", sport.name).failures
        return self._cache.forecasts(session, sport, now).board(sport, events, now, is_serving)

    def _read_tips(self, session: Session, now: datetime) -> None:
        self._records = {
            name: journal.record(session, name, each.remembers_from(now)) for name, each in self._strategies.items()
        }
        self._open = {name: {} for name in self._strategies}
        for tip in open_tips.read(session, self._sport.name):
            self._open.setdefault(tip.strategy, {})[tip.id] = OpenTip(tip.tip.wager, tip.availability)

    def _decide(self, session: Session, name: str, board: Board, changed: Set[int]) -> Decision:
        if name not in self._strategies:  # it is no longer run
            return Decision(closed=list(self._open[name]))
        is_wanted = self._is_slim_wanted or not is_slim(name)
        if not (is_wanted or self._open[name]):
            return Decision()
        decision = decide(self._strategies[name], board, changed, self._records[name], self._open[name], PUBLISH_MARGIN)
        if not is_wanted:  # its open tips are still kept true
            decision.published = []
        # A match that has moved back can show the very terms that are void. Its new tip waits for a newer price.
        decision.published = [new for new in decision.published if not wagers.is_settled(session, new[0].wager)]
        return decision

    def _is_overtaken(
        self, session: Session, decisions: Mapping[str, Decision], marks: Mapping[int, int], now: datetime
    ) -> bool:
        """Say whether a new tip's event has changed again or started meanwhile. The record is for good."""
        new = [tip.wager for decision in decisions.values() for tip, _ in decision.published]
        later = changed_events.due(session, self._sport.name, now).items() if new else ()
        since = {event for mark, event in later if mark not in marks}
        return any(wager.start <= now or not since.isdisjoint(wager.events) for wager in new)

    def _store(self, session: Session, name: str, decision: Decision, audience: Audience, now: datetime) -> None:
        """Store one strategy's decision. Tips and the news of them go in together, or not at all."""
        standing, decided = self._open[name], dict(decision.repriced)
        for number in decision.closed:
            del standing[number]
        for number, tip in standing.items():
            audience.note(name, number, tip.availability, decided.get(number, tip.availability))
        standing |= {number: OpenTip(standing[number].wager, after) for number, after in decided.items()}
        for new, availability in decision.published:
            number = journal.publish(session, self._sport.name, name, new, now)
            decided[number], standing[number] = availability, OpenTip(new.wager, availability)
            self._records[name].append(Bet(number, name, now, new.wager, new.stake))
            audience.note(name, number, None, availability)
        for number, entry in decision.entries:
            journal.append(session, number, entry, now)
        open_tips.save(session, decided)
        open_tips.close(session, decision.closed)

    def _set_timers(self, board: Board, decided: Set[int]) -> datetime:
        """Set the timers, and return when the first of them is due or an open tip starts."""
        decided = decided & board.events.keys()
        self._timers.restart(board, decided, self._sport.strategies)
        self._timers.bring_forward(decided & self._tipped(), board.now + RESTAMP)
        awaited = [event for event in decided if board.is_form_serving and board.awaits(FORM, event)]
        self._timers.bring_forward(awaited, board.now + RETRY)
        starts = (tip.availability.start for tips in self._open.values() for tip in tips.values())
        return min([self._timers.next_at, *(start for start in starts if start > board.now)])

    def _tipped(self) -> set[int]:
        return {event for tips in self._open.values() for tip in tips.values() for event in tip.wager.events}
