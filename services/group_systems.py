"""Posting a system to a group. The front end must first have made sure that the user is its member."""

from contextlib import suppress

from betting.errors import UserError
from betting.pools.following import HeldSystem
from services import rounds, saved_systems
from services.access import Caller
from storage.chats import held_systems, outbox, system_shares
from storage.chats.outbox import News

MOST_GROUPS = 20  # that Telegram is asked about, as it cannot list a user's groups


def likely_groups(caller: Caller) -> list[int]:
    """Return the subscribed groups that the user is likeliest to be in."""
    with caller.read() as session:
        return system_shares.likely_groups(session, caller.user, MOST_GROUPS)


def post(caller: Caller, group: Caller, event: int, digest: str) -> HeldSystem:
    """Save the caller's system in the group, and have it sent there. Rows that the group has saved are refused."""
    system = saved_systems.shown(caller, event, digest)
    if rounds.by_id(caller, event).start <= caller.now:
        raise UserError("That round has closed.")
    with group.read() as session:
        if (there := held_systems.saved_as(session, group.chat_id, system)) and there.name:
            raise UserError("The group has these rows already, as version {version}.", version=there.name.version)
    own, theirs = saved_systems.save(caller, system, digest), saved_systems.save(group, system)
    if own.name and own.name.given:
        with suppress(UserError):  # another of the group's systems has that name
            theirs = saved_systems.rename(group, event, theirs.digest, own.name.given)
    with group.write() as session:
        outbox.post(session, [group.chat_id], News.SYSTEM, caller.now, f"{event}:{theirs.digest}")
    return theirs
