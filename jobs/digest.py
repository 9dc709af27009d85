"""Calling for each chat's daily digest, at its own time."""

from betting.words import counted
from jobs.works import Done, Works
from storage import chats, outbox
from storage.database import batches
from storage.outbox import News


def digest(works: Works) -> Done:
    """After downtime a chat gets one digest, not one for each day missed. The sender drops it if it is empty."""
    now = works.clock()
    with works.database.read() as session:
        due = chats.digests_due(session, now)
    for batch in batches(due, 300):
        with works.database.write() as session:
            outbox.post(session, chats.advance_digests(session, batch, now), News.DIGEST, now + outbox.UNHURRIED)
    return Done(f"due in {counted(len(due), 'chat')}" if due else "")
