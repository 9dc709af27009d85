"""A chat's saved systems. Saving freezes a system's rows under a name, and a change makes a new version.

A request names a system by its round and its digest, so it gets the very one that was shown, or none.
"""

from betting.bets.wagers import PoolSystem
from betting.errors import UserError
from betting.pools.following import HeldSystem
from betting.pools.system_names import checked_name
from services.access import Access, Caller, OutOfDate, require
from services.systems import SPORT
from storage.chats import held_systems, saved_systems, system_drafts
from storage.money import wagers

MOST_VERSIONS = 100  # of one chat in one round


def versions(caller: Caller, event: int) -> list[HeldSystem]:
    """Return the chat's saved systems for a round, the oldest first."""
    with caller.read() as session:
        return held_systems.read(session, caller.chat_id, event, saved_systems.names(session, caller.chat_id, event))


def version(caller: Caller, event: int, named: str = "") -> HeldSystem:
    """Return the version with this number or name, or else the latest."""
    with caller.read() as session:
        for wager, name in reversed(saved_systems.names(session, caller.chat_id, event).items()):
            if not named or named.casefold() in (str(name.version), name.given.casefold()):
                return held_systems.one(session, caller.chat_id, event, wager)
    raise UserError("No saved system is called “{name}”.", name=named[:40])


def count(caller: Caller, event: int) -> int:
    with caller.read() as session:
        return len(saved_systems.names(session, caller.chat_id, event))


def with_digest(caller: Caller, event: int, digest: str) -> HeldSystem:
    """Return a system that the chat has saved or holds."""
    with caller.read() as session:
        if wager := held_systems.with_digest(session, caller.chat_id, event, digest):
            return held_systems.one(session, caller.chat_id, event, wager)
    raise OutOfDate


def shown(caller: Caller, event: int, digest: str) -> PoolSystem:
    """Return a system that the chat has saved or holds, or that one of its members has last built."""
    with caller.read() as session:
        wager = held_systems.with_digest(session, caller.chat_id, event, digest)
        system = wagers.by_id(session, [wager])[wager] if wager else None
        system = system or system_drafts.with_digest(session, caller.chat_id, digest)
    if not isinstance(system, PoolSystem) or system.event != event:
        raise UserError("That system was not saved, and has been replaced. Use the buttons under the latest.")
    return system


def save(caller: Caller, system: PoolSystem, digest: str = "") -> HeldSystem:
    """Return the version that has this system's coupons. It is a new one unless they have been saved before.

    With the digest that it was `shown` by, a system that the chat already holds stays the same bet.
    """
    chat = caller.chat_id
    with caller.write() as session:
        wager = saved_systems.with_coupons_of(session, chat, system)
        if wager is None:
            if len(saved_systems.names(session, chat, system.event)) >= MOST_VERSIONS:
                raise UserError("A chat can save {most} systems for one round at most.", most=MOST_VERSIONS)
            wager = held_systems.with_digest(session, chat, system.event, digest) or wagers.intern(
                session, SPORT, system
            )
            saved_systems.add(session, chat, system, wager)
    with caller.read() as session:  # reading a large system takes too long to keep other writers waiting
        return held_systems.one(session, chat, system.event, wager)


def rename(caller: Caller, event: int, digest: str, typed: str) -> HeldSystem:
    """Give a saved system a name that no other of the round has. In a group, that is for its admins."""
    require(caller, Access.OWNER)
    chat, name = caller.chat_id, checked_name(typed)
    with caller.write() as session:
        wager, names = held_systems.with_digest(session, chat, event, digest), saved_systems.names(session, chat, event)
        if wager is None or wager not in names:
            raise OutOfDate
        for other, its in names.items():
            if other != wager and its.given.casefold() == name.casefold():
                raise UserError("Version {version} already has that name. Choose another.", version=its.version)
        saved_systems.rename(session, chat, wager, name)
        return held_systems.one(session, chat, event, wager)
