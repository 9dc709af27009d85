"""Deciding the events that have changed: new tips, where the open ones can be had, and who is to hear of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.forecasts.board import Board
from betting.sport import Sport
from betting.tips.availability import Availability
from betting.tips.deciding import Decision, OpenTip, decide
from betting.words import counted
from jobs.publishing import filtered_chats
from jobs.publishing.filtered_chats import FilteredChats
from jobs.publishing.round_news import post_round_news
from jobs.runtime.context import JobContext, JobResult
from storage.chats import deliveries, outbox
from storage.chats.outbox import News
from storage.events import changed_events, forecasts
from storage.money import bets, wagers
from storage.status import job_state
from storage.tips import journal, open_tips
from storage.tips.open_tips import StoredTip

PUBLISH_MARGIN = timedelta(minutes=2)  # a later tip could reach nobody in time
BUSY, IDLE = timedelta(minutes=10), timedelta(hours=1)  # between looks at every event, whether or not it has changed


def publish(context: JobContext, sport: Sport) -> JobResult:
    """It loads no model. When its own time has come, every event counts as changed."""
    now = context.clock()
    with context.database.read() as session:
        due_at = job_state.job(session, "publish", sport.name).next_at
        marks = changed_events.due(session, sport.name, now)
        stored = open_tips.read(session, sport.name)
        board = forecasts.board(session, sport, now, also={event for tip in stored for event in tip.tip.wager.events})
        changed = set(marks.values())
        if due_at is None or due_at <= now:
            changed, due_at = set(board.events), now + (BUSY if board.events else IDLE)
        decisions = dict(_decide(session, sport, board, changed, stored))
        filtered = _filtered_chats(session, sport, board, _standing(decisions, stored))
    with context.database.write() as session:
        now = context.clock()
        if _is_overtaken(session, sport, decisions, marks.keys(), now):
            return JobResult(next_at=now)
        _store(session, sport, decisions, stored, filtered, now)
        _tell_of_scratchings(session, sport, board, changed)
        post_round_news(session, sport, set(marks.values()), now)
        changed_events.clear(session, marks.keys())
        outbox.unpark(session)
    published = sum(len(decision.published) for decision in decisions.values())
    times = [decision.next_at for decision in decisions.values() if decision.next_at]
    times += [at for availability in _standing(decisions, stored) for at in filtered.times(availability)]
    return JobResult(counted(published, "new tip") if published else "", min([due_at, *times]))


def _decide(
    session: Session, sport: Sport, board: Board, changed: Set[int], stored: Sequence[StoredTip]
) -> Iterator[tuple[str, Decision]]:
    for strategy in sport.strategies:
        name = sport.full_name(strategy)
        record = journal.record(session, name, strategy.remembers_from(board.now))
        own = {tip.id: OpenTip(tip.tip.wager, tip.availability) for tip in stored if tip.strategy == name}
        decision = decide(strategy, board, changed, record, own, PUBLISH_MARGIN)
        # A match that has moved back can show the very terms that are void. Its new tip waits for a newer price.
        decision.published = [new for new in decision.published if not wagers.is_settled(session, new[0].wager)]
        yield name, decision


def _still_open(decisions: Mapping[str, Decision], stored: Sequence[StoredTip]) -> list[StoredTip]:
    return [tip for tip in stored if tip.strategy in decisions and tip.id not in decisions[tip.strategy].closed]


def _standing(decisions: Mapping[str, Decision], stored: Sequence[StoredTip]) -> list[Availability]:
    """Every open tip, as it has now been decided."""
    earlier = _still_open(decisions, stored)
    new = [availability for decision in decisions.values() for _, availability in decision.published]
    return new + [decisions[tip.strategy].repriced.get(tip.id, tip.availability) for tip in earlier]


def _filtered_chats(session: Session, sport: Sport, board: Board, standing: Sequence[Availability]) -> FilteredChats:
    chats = deliveries.chats_with_filters(session) if any(tip.value_at for tip in standing) else {}
    return FilteredChats(chats, board, filtered_chats.checked_at(session, sport.name, board.now) if chats else None)


def _is_overtaken(
    session: Session, sport: Sport, decisions: Mapping[str, Decision], marks: Set[int], now: datetime
) -> bool:
    """A new tip's event has changed again or started meanwhile. The record is for good, so all is decided afresh."""
    new = [tip.wager for decision in decisions.values() for tip, _ in decision.published]
    since = {event for mark, event in changed_events.due(session, sport.name, now).items() if mark not in marks}
    return any(wager.start <= now or not since.isdisjoint(wager.events) for wager in new)


def _store(
    session: Session,
    sport: Sport,
    decisions: Mapping[str, Decision],
    stored: Sequence[StoredTip],
    filtered: FilteredChats,
    now: datetime,
) -> None:
    """Tips and the news of them go in together, or not at all."""
    before = {tip.id: tip.availability for tip in stored}
    deadlines: dict[int, datetime] = {}  # by chat: the earliest start among the tips that may be news to it
    to_edit: set[int] = set()
    for strategy, decision in decisions.items():
        decided = dict(decision.repriced)
        for tip, availability in decision.published:
            decided[journal.publish(session, sport.name, strategy, tip, now)] = availability
        for number, entry in decision.entries:
            journal.append(session, number, entry, now)
        open_tips.save(session, decided)
        open_tips.close(session, decision.closed)
        for number, after in decided.items():
            was = before.get(number, Availability(after.start))
            if after.bookmakers - was.bookmakers:
                for chat in deliveries.untold_followers(session, strategy, number):
                    deadlines[chat] = min(after.start, deadlines.get(chat, after.start))
            had, has = was.value_at, after.value_at
            if after.start != was.start:
                to_edit.update(deliveries.with_message(session, number, with_own_bookmakers=False))
            elif number in before and (had != has or after.is_decided != was.is_decided):
                to_edit.update(deliveries.with_message(session, number, with_own_bookmakers=bool(had and has)))
    open_tips.close(session, [tip.id for tip in stored if tip.strategy not in decisions])  # it is no longer run
    for chat, start in _newly_within_filters(session, sport, decisions, stored, filtered):
        deadlines[chat] = min(start, deadlines.get(chat, start))
    if filtered.chats:
        filtered_chats.mark_checked(session, sport.name, filtered.board.now)
    by_deadline = defaultdict(list)
    for chat, deadline in deadlines.items():
        by_deadline[deadline].append(chat)
    for deadline, chats in by_deadline.items():
        outbox.post(session, chats, News.TIPS, deadline)
    outbox.post(session, sorted(to_edit), News.EDITS, now + outbox.LAST)


def _newly_within_filters(
    session: Session,
    sport: Sport,
    decisions: Mapping[str, Decision],
    stored: Sequence[StoredTip],
    filtered: FilteredChats,
) -> Iterator[tuple[int, datetime]]:
    """Each chat with its tip's start. Time alone can do it, so tips that were not priced again count too."""
    strategies = {sport.full_name(strategy): strategy for strategy in sport.strategies}
    for tip in _still_open(decisions, stored) if filtered.chats else ():
        after = decisions[tip.strategy].repriced.get(tip.id, tip.availability)
        if within := set(filtered.newly_within(strategies[tip.strategy], tip.availability, after)):
            untold = deliveries.untold_followers(session, tip.strategy, tip.id)
            yield from ((chat, after.start) for chat in untold if chat in within)


def _tell_of_scratchings(session: Session, sport: Sport, board: Board, changed: Set[int]) -> None:
    if sport.scratchings is None:
        return
    for number, wager in wagers.not_started(session, sport.name, board.now).items():
        for event in changed & board.events.keys() & set(wager.events):
            for notice in sport.scratchings(wager, board.events[event]):
                if wagers.is_new_alert(session, number, notice.key):
                    outbox.post_notice(session, bets.told_holders(session, number), notice, wager.start)
