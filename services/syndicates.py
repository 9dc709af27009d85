"""The members' shares in a group's system."""

from betting.bets.own_bets import OwnBet
from betting.bets.wagers import PoolSystem
from betting.errors import UserError
from betting.pools.shares import Holding
from services.access import Caller, OutOfDate
from storage.chats import system_shares
from storage.events import facts
from storage.money import own_bets

LONGEST_NAME = 24
MOST_MEMBERS = 60  # so that their list fits in one message


def shares_in(caller: Caller, number: int) -> tuple[OwnBet, list[Holding], bool]:
    """Return a group's own system, its members' shares, and whether those can still be changed."""
    with caller.read() as session:
        own, holdings = own_bets.find(session, caller.chat_id, number), system_shares.of_bet(session, number)
        if not (own and isinstance(own.bet.wager, PoolSystem)) or caller.is_private:
            raise OutOfDate
        event = own.bet.wager.event
        start = facts.by_id(session, [event], caller.now)[event].start  # as it stands now, since a round can move
    return own, holdings, caller.now < start and own.bet.outcome is None


def take_shares(caller: Caller, number: int, shares: int) -> None:
    """Give the caller so many shares in place of those that he had. Any member may take his own."""
    _own, _holdings, is_open = shares_in(caller, number)
    if not is_open:
        raise UserError("The round has closed, so the shares stand as they are.")
    with caller.write() as session:
        if sum(each.user != caller.user for each in system_shares.of_bet(session, number)) >= MOST_MEMBERS:
            raise UserError("A system can be shared by {most} members at most.", most=MOST_MEMBERS)
        system_shares.take(session, number, caller.user, " ".join(caller.user_name.split())[:LONGEST_NAME], shares)
