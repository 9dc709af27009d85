"""Calling for each chat's daily digest, at its own time, and for the reminders of its own bets."""

from betting.words import counted
from jobs.runtime.context import JobContext, JobResult
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.db.database import batches
from storage.money import own_bets


def digest(context: JobContext) -> JobResult:
    """Queue the digests and reminders that are due.

    After downtime a chat gets one digest, not one for each day missed. The sender drops it if it is empty.
    """
    now = context.clock()
    with context.database.read() as session:
        due = chats.digests_due(session, now)
    for batch in batches(due, 300):
        with context.database.write() as session:
            outbox.post(session, chats.advance_digests(session, batch, now), News.DIGEST, now + outbox.UNHURRIED)
    with context.database.write() as session:
        for chat, number in own_bets.take_reminders(session, now):
            outbox.post(session, [chat], News.REMINDER, now + outbox.UNHURRIED, str(number))
    return JobResult(f"due in {counted(len(due), 'chat')}" if due else "")
