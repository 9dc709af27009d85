"""Sharing a system that the chat has recorded. Each function takes the bet's number, and returns how the shares stand.

Any member of a group takes their own shares. All other changes are for its admins, or for the owner of a private chat.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

from sqlmodel import Session

from betting.bets.own_bets import OwnBet
from betting.bets.wagers import PoolSystem
from betting.errors import UserError
from betting.pools.shares import Member, Syndicate, share_price
from services.access import Access, Caller, OutOfDate, require
from storage.chats import system_shares
from storage.events import facts
from storage.money import own_bets

LONGEST_NAME = 24
MOST_MEMBERS = 60  # so that their list fits in one message
MOST_SHARES = 1000


@dataclass(frozen=True, slots=True)
class SharedSystem:
    own: OwnBet
    syndicate: Syndicate
    is_open: bool  # shares can be changed until the round closes, and payments at any time


def find(caller: Caller, number: int) -> SharedSystem:
    with caller.read() as session:
        return _read(session, caller, number)


def current(caller: Caller) -> list[int]:
    """Return the numbers of the chat's systems that await a result, or else that of its latest."""
    with caller.read() as session:
        bets = [own.bet for own in own_bets.of_chat(session, caller.chat_id) if isinstance(own.bet.wager, PoolSystem)]
    return [bet.id for bet in [bet for bet in bets if bet.outcome is None] or bets[-1:]]


def has_members(caller: Caller, own: OwnBet) -> bool:
    """Say whether anybody has shares in a bet, which may be undone."""
    with caller.read() as session:
        return bool(system_shares.syndicate(session, own.bet).members)


def take_shares(caller: Caller, number: int, shares: int) -> SharedSystem:
    """Give the caller so many shares in all. With none, the caller leaves."""
    with caller.write() as session:
        syndicate = _open(session, caller, number)
        if member := next((each for each in syndicate.members if each.user == caller.user), None):
            _change(session, syndicate, member, shares)
        elif shares:
            _join(session, syndicate, caller.user, _tidy(caller.user_name), shares)
        return _read(session, caller, number)


def set_number_of_shares(caller: Caller, number: int, shares: int) -> SharedSystem:
    """Divide the system into so many shares. That sets their price, also for those that are taken."""
    require(caller, Access.OWNER)
    if not 1 <= shares <= MOST_SHARES:
        raise UserError("A system can have from 1 to {most} shares.", most=MOST_SHARES)
    with caller.write() as session:
        syndicate = _open(session, caller, number)
        if shares < (taken := syndicate.shares - syndicate.unsold):
            raise UserError("Members have taken {taken} shares, so there cannot be fewer.", taken=taken)
        system_shares.set_number(session, number, shares)
        price = share_price(syndicate.bet.stake, shares)
        for member in syndicate.members if shares != syndicate.shares else ():
            system_shares.save_member(session, replace(member, cost=member.shares * price))
        return _read(session, caller, number)


def add_member(caller: Caller, number: int, name: str, shares: int) -> SharedSystem:
    """Add somebody by name, who need not be in the chat."""
    require(caller, Access.OWNER)
    name = _tidy(name)
    if not any(map(str.isalpha, name)):
        raise UserError("A member's name needs a letter.")
    with caller.write() as session:
        syndicate = _open(session, caller, number)
        if any(member.name.casefold() == name.casefold() for member in syndicate.members):
            raise UserError("{name} is a member already.", name=name)
        _join(session, syndicate, None, name, shares)
        return _read(session, caller, number)


def set_member_shares(caller: Caller, number: int, member: int, shares: int) -> SharedSystem:
    """Give the member with that id so many shares in all. With none, the member is removed."""
    require(caller, Access.OWNER)
    with caller.write() as session:
        syndicate = _open(session, caller, number)
        _change(session, syndicate, _member(syndicate, member), shares)
        return _read(session, caller, number)


def mark_paid(caller: Caller, number: int, members: Collection[int], *, has_paid: bool = True) -> SharedSystem:
    """Note that the members with these ids have paid what their shares now cost, or that they have paid nothing."""
    require(caller, Access.OWNER)
    with caller.write() as session:
        syndicate = _read(session, caller, number).syndicate
        for member in (_member(syndicate, each) for each in members):
            system_shares.save_member(session, replace(member, paid=member.cost if has_paid else 0))
        return _read(session, caller, number)


def _read(session: Session, caller: Caller, number: int) -> SharedSystem:
    own = own_bets.find(session, caller.chat_id, number)
    if not (own and isinstance(system := own.bet.wager, PoolSystem)):
        raise UserError("Bet #{number} is no system in this chat's book. /mine has them.", number=number)
    event = facts.by_id(session, [system.event], caller.now).get(system.event)
    start = event.start if event else system.start  # a round can move
    return SharedSystem(own, system_shares.syndicate(session, own.bet), caller.now < start and not own.bet.outcome)


def _open(session: Session, caller: Caller, number: int) -> Syndicate:
    shared = _read(session, caller, number)
    if not shared.is_open:
        raise UserError("The round has closed, so the shares stand as they are.")
    return shared.syndicate


def _member(syndicate: Syndicate, member: int) -> Member:
    if found := next((each for each in syndicate.members if each.id == member), None):
        return found
    raise OutOfDate


def _join(session: Session, syndicate: Syndicate, user: int | None, name: str, shares: int) -> None:
    if len(syndicate.members) >= MOST_MEMBERS:
        raise UserError("A system can be shared by {most} members at most.", most=MOST_MEMBERS)
    _check_available(syndicate, shares, held=0)
    system_shares.add_member(session, syndicate.bet.id, user, name, shares, shares * syndicate.price)


def _change(session: Session, syndicate: Syndicate, member: Member, shares: int) -> None:
    if shares == member.shares:
        return
    if shares:
        _check_available(syndicate, shares, held=member.shares)
    if member.paid and shares < member.shares:
        raise UserError("Those shares are paid for. An admin must first mark them as unpaid.")
    system_shares.save_member(session, replace(member, shares=shares, cost=shares * syndicate.price))


def _check_available(syndicate: Syndicate, shares: int, held: int) -> None:
    if shares < 1:
        raise UserError("A member needs at least one share.")
    if shares - held > syndicate.unsold:
        raise UserError(
            "Shares left: {unsold} of {shares}. An admin can divide the system into more.",
            unsold=syndicate.unsold,
            shares=syndicate.shares,
        )


def _tidy(name: str) -> str:
    return " ".join(name.split())[:LONGEST_NAME].strip()
