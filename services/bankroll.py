"""A chat's play money: how it stands, its bets, and starting anew."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from betting.bets.money import LARGEST_START, SMALLEST_START, Amount, Money
from betting.bets.wagers import Bet
from betting.errors import UserError
from services.access import Caller, OutOfDate
from services.open_tips import OpenTips
from storage.chats import chats
from storage.events import facts
from storage.money import bets, ledger


@dataclass(frozen=True, slots=True)
class Bankroll:
    balance: Money  # what is free
    bets: list[Bet]  # oldest first
    earlier: list[Bet]  # those of the chat's bankrolls before this one

    @property
    def by_strategy(self) -> dict[str, list[Bet]]:
        grouped = defaultdict(list)
        for bet in self.bets:
            grouped[bet.strategy].append(bet)
        return dict(sorted(grouped.items()))


def current(caller: Caller) -> Bankroll:
    number = caller.chat.bankroll
    with caller.read() as session:
        balance, every = ledger.balance(session, number), bets.of_chat(session, caller.chat_id)
    earlier = [held.bet for held in every if held.bankroll != number]
    return Bankroll(balance, [held.bet for held in every if held.bankroll == number], earlier)


def latest_first(caller: Caller) -> list[tuple[Bet, bool]]:
    """Return the current bankroll's bets at their present starts, each with whether its start has moved."""
    with caller.read() as session:
        held = [one.bet for one in bets.of_bankroll(session, caller.chat_id, caller.chat.bankroll)]
    return rescheduled(caller, held)


def rescheduled(caller: Caller, held: Sequence[Bet]) -> list[tuple[Bet, bool]]:
    """Return the bets at their present starts, the latest first, each with whether its start has moved."""
    with caller.read() as session:
        events = facts.outlines(session, {n for bet in held if not bet.outcome for n in bet.wager.events}, caller.now)
    starts = {event.id: event.start for event in events}
    listed = [(moved := bet.rescheduled(starts), moved.wager.start != bet.wager.start) for bet in held]
    return sorted(listed, key=lambda pair: (pair[0].wager.start, pair[0].id), reverse=True)


def awaiting(caller: Caller) -> list[Bet]:
    """Return the open bets that have started, the earliest first."""
    with caller.read() as session:
        told = told_open_bets(session, caller.chat_id, OpenTips(caller.bot), caller.now)
    return [bet for bet in told if bet.wager.start <= caller.now]


def told_open_bets(session: Session, chat: int, open_tips: OpenTips, now: datetime) -> list[Bet]:
    """Return the open bets that the chat knows of, at their present starts and in that order."""
    starts = open_tips.starts(session, now)
    told = (held.bet.rescheduled(starts) for held in bets.unsettled(session, chat) if held.told)
    return sorted(told, key=lambda bet: bet.wager.start)


def check_opening(opening: Money) -> None:
    if not SMALLEST_START <= opening <= LARGEST_START:
        least, most = Amount(SMALLEST_START), Amount(LARGEST_START)
        raise UserError("A bankroll starts with {least} to {most}. Try /reset 5000.", least=least, most=most)


def reset(caller: Caller, ending: int, opening: Money) -> None:
    """Open a new bankroll. The caller names the one that ends, so that asking twice resets once."""
    check_opening(opening)
    with caller.write() as session:
        chat = chats.find(session, caller.chat_id)
        if chat is None or chat.bankroll != ending:
            raise OutOfDate
        ledger.open_bankroll(session, caller.chat_id, caller.now, opening)
