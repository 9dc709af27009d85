"""The systems that chats hold, in a bankroll or as their own bets, and the message that follows each round."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from betting.bets.wagers import PoolSystem
from betting.pools.following import HeldSystem
from storage.db.driver import execute
from storage.db.tables import BankrollRow, BetRow, ChatRow, LegRow, OwnBetRow, RoundMessageRow, WagerRow
from storage.money.wagers import wager_of


@dataclass(frozen=True, slots=True)
class RoundMessage:
    event: int
    message: int | None = None  # none until it has been sent
    shown: str = ""  # a digest of its text


def of_chat(session: Session, chat: int, event: int) -> list[HeldSystem]:
    """In one round: its own bets first, and each system once."""
    of_round = select(LegRow.wager_id).where(LegRow.event_id == event)
    recorded = OwnBetRow.chat_id == chat, col(OwnBetRow.wager_id).in_(of_round), col(OwnBetRow.undone_at).is_(None)
    own = dict(session.exec(select(OwnBetRow.wager_id, OwnBetRow.id).where(*recorded)).all())
    bankrolls = select(BankrollRow.id).where(BankrollRow.chat_id == chat)
    told = col(BetRow.bankroll_id).in_(bankrolls), col(BetRow.told_at).is_not(None), col(BetRow.wager_id).in_(of_round)
    booked = session.exec(select(BetRow.wager_id).where(*told))
    rows = [session.get_one(WagerRow, number) for number in dict.fromkeys([*sorted(own), *booked])]
    return [
        HeldSystem(wager, row.digest, own.get(row.id))
        for row in rows
        if isinstance(wager := wager_of(row.body), PoolSystem)
    ]


def held_events(session: Session, sport: str) -> set[int]:
    """Return those in which a subscribed chat has an open bet. The public record's alone do not count."""
    query = """SELECT event_id FROM leg WHERE wager_id IN (
        SELECT id FROM wager WHERE sport = ? AND outcome IS NULL AND (
        EXISTS (SELECT 1 FROM bet JOIN bankroll ON bankroll.id = bankroll_id JOIN chat ON chat.id = bankroll.chat_id
            WHERE wager_id = wager.id AND subscribed)
        OR EXISTS (SELECT 1 FROM own_bet JOIN chat ON chat.id = chat_id
            WHERE wager_id = wager.id AND subscribed AND undone_at IS NULL)))"""
    return {event for (event,) in execute(session, query, sport)}


def starting_after(session: Session, sport: str, since: datetime) -> Sequence[tuple[int, int]]:
    """Wagers, each with its event."""
    query = select(LegRow.wager_id, LegRow.event_id).join(WagerRow)
    return session.exec(query.where(WagerRow.sport == sport, WagerRow.start > since)).all()


def round_message(session: Session, chat: int, event: int) -> RoundMessage:
    row = session.get(RoundMessageRow, (chat, event))
    return RoundMessage(event, row.message_id, row.shown) if row else RoundMessage(event)


def save_round_message(session: Session, chat: int, sent: RoundMessage) -> None:
    """A chat that has been erased meanwhile gets none."""
    if session.get(ChatRow, chat):
        session.merge(RoundMessageRow(chat_id=chat, event_id=sent.event, message_id=sent.message, shown=sent.shown))
