"""Mending what was stamped with a time that is still to come, once the clock has been set back."""

from datetime import datetime

import msgspec
from msgspec.structs import replace
from sqlmodel import Session, col, delete, or_, select, update

from betting.events.reports import HISTORY
from betting.preferences import Preferences
from betting.tips.availability import Availability
from betting.tips.journal import PUBLISHED, Gone
from storage.db.tables import (
    ChangedEventRow,
    ChatRow,
    EventRow,
    FactRow,
    JournalRow,
    OpenTipRow,
    OutboxRow,
    QuoteChangeRow,
    QuoteRow,
    TeamFollowRow,
    TipRow,
    WagerRow,
)
from storage.events import changed_events, quotes
from storage.money import wagers
from storage.status import job_state, pages, source_states
from storage.tips import journal, open_tips
from storage.upkeep import clock


def rewind(session: Session, now: datetime, can_poll: bool) -> None:
    """Mend all that is stamped later than now.

    The journal and the ledger stay as they are. So do a replay's facts, which its clock will come to again.
    """
    last_right = clock.last_right(session, now)
    for module in (job_state, pages, source_states):
        module.rewind(session, now)
    if can_poll:
        _forget_polls(session, now, last_right)
    if not journal.is_replay(session):
        _restamp(session, now, last_right)
    _reopen_tips(session, now)
    session.exec(update(OutboxRow).values(retry_at=None))
    session.exec(update(TeamFollowRow).where(col(TeamFollowRow.since) > now).values(since=now))
    for chat in session.exec(select(ChatRow).where(col(ChatRow.digest_at) > now)).all():
        chat.digest_at = msgspec.json.decode(chat.preferences, type=Preferences).next_digest(now)
    for sport in session.exec(select(EventRow.sport).distinct()).all():
        changed_events.mark(session, sport)
    clock.note(session, now)


def _forget_polls(session: Session, now: datetime, last_right: datetime) -> None:
    """Delete the live prices that are stamped later than now.

    A live price of unknown age is worth nothing, and would stand in the way of the next.
    """
    ahead = or_(col(QuoteRow.known_at) > now, col(QuoteRow.seen_at) > now)
    which = ahead, col(QuoteRow.polled).is_(True), ~col(QuoteRow.origin).endswith(HISTORY)
    polls = set(session.exec(select(QuoteRow.event_id, QuoteRow.origin).where(*which)))
    histories = quotes.read(session, {event for event, _ in polls}, None)
    session.exec(delete(QuoteChangeRow).where(col(QuoteChangeRow.quote_id).in_(select(QuoteRow.id).where(*which))))
    session.exec(delete(QuoteRow).where(*which))
    writer = quotes.QuoteWriter(session, ())
    for event, steps in histories.items():
        for step in (step for step in steps if step.known_at <= now and (event, step.origin) in polls):
            writer.put(event, step if step.seen_at <= now else replace(step, seen_at=max(step.known_at, last_right)))
    writer.save()


def _restamp(session: Session, now: datetime, last_right: datetime) -> None:
    """Move back the stamps that are later than now.

    Whatever is stored is known by now, and no price is taken for fresher than it can be.
    """
    for table in (FactRow, QuoteRow, QuoteChangeRow):
        session.exec(update(table).where(col(table.known_at) > now).values(known_at=now))
    for quoted in (QuoteRow, QuoteChangeRow):
        session.exec(update(quoted).where(col(quoted.seen_at) > now).values(seen_at=last_right))
    session.exec(update(ChangedEventRow).where(col(ChangedEventRow.at) > now).values(at=now))


def _reopen_tips(session: Session, now: datetime) -> None:
    """Reopen the tips that the wrong clock closed as if they had started.

    `publish` finds their prices, and tells the chats that missed them.
    """
    coming = WagerRow.start > now, col(WagerRow.outcome).is_(None), col(TipRow.id).not_in(select(OpenTipRow.tip_id))
    published = JournalRow.kind == PUBLISHED, JournalRow.at <= now
    query = select(TipRow.id, WagerRow.sport, WagerRow.body).select_from(TipRow).join(WagerRow).join(JournalRow)
    for tip, sport, body in session.exec(query.where(*coming, *published)).all():
        wager, last = wagers.wager_of(body), journal.last_of(session, tip)
        open_tips.save(session, {tip: Availability(wager.start, gone=last.why if isinstance(last, Gone) else None)})
        changed_events.mark(session, sport, [(event, now) for event in wager.events])
