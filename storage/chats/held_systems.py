"""The systems that chats hold, in a bankroll or as their own bets, and the message that follows each round."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from betting.bets.wagers import PoolSystem
from betting.pools.following import HeldSystem
from storage.chats import saved_systems
from storage.db.driver import execute
from storage.db.tables import BankrollRow, BetRow, ChatRow, LegRow, OwnBetRow, RoundMessageRow, WagerRow
from storage.money.own_bets import IN_BOOK
from storage.money.wagers import wager_of


@dataclass(frozen=True, slots=True)
class RoundMessage:
    event: int
    message: int | None = None  # none until it has been sent
    shown: str = ""  # a digest of its text


def of_chat(session: Session, chat: int, event: int) -> list[HeldSystem]:
    """Return the systems that a chat holds in one round, each once, with its own bets first."""
    return read(session, chat, event, dict.fromkeys([*recorded(session, chat, event), *_booked(session, chat, event)]))


def read(session: Session, chat: int, event: int, wagers: Iterable[int]) -> list[HeldSystem]:
    """Return these wagers of one round, with what they are to the chat."""
    own, booked = recorded(session, chat, event), _booked(session, chat, event)
    names = saved_systems.names(session, chat, event)
    return [
        HeldSystem(wager, row.digest, own.get(row.id), row.id in booked, names.get(row.id))
        for row in (session.get_one(WagerRow, number) for number in wagers)
        if isinstance(wager := wager_of(row.body), PoolSystem)
    ]


def one(session: Session, chat: int, event: int, wager: int) -> HeldSystem:
    return read(session, chat, event, [wager])[0]


def saved_as(session: Session, chat: int, system: PoolSystem | None) -> HeldSystem | None:
    """Return the chat's saved version that has this system's coupons."""
    wager = saved_systems.with_coupons_of(session, chat, system) if system else None
    return one(session, chat, system.event, wager) if system and wager else None


def with_digest(session: Session, chat: int, event: int, digest: str) -> int | None:
    """Return the id of the wager with this digest, if the chat holds it or has saved it."""
    ours = *recorded(session, chat, event), *_booked(session, chat, event), *saved_systems.names(session, chat, event)
    return session.exec(select(WagerRow.id).where(WagerRow.digest == digest, col(WagerRow.id).in_(ours))).first()


def recorded(session: Session, chat: int, event: int) -> dict[int, int]:
    """Return the numbers of the chat's own bets in a round, by their wagers."""
    of_round = col(OwnBetRow.wager_id).in_(select(LegRow.wager_id).where(LegRow.event_id == event))
    own = select(OwnBetRow.wager_id, OwnBetRow.id).where(OwnBetRow.chat_id == chat, of_round, IN_BOOK)
    return dict(session.exec(own.order_by(col(OwnBetRow.id))).all())


def _booked(session: Session, chat: int, event: int) -> Sequence[int]:
    of_round = select(LegRow.wager_id).where(LegRow.event_id == event)
    bankrolls = select(BankrollRow.id).where(BankrollRow.chat_id == chat)
    told = col(BetRow.bankroll_id).in_(bankrolls), col(BetRow.told_at).is_not(None), col(BetRow.wager_id).in_(of_round)
    return session.exec(select(BetRow.wager_id).where(*told)).all()


def held_events(session: Session, sport: str) -> set[int]:
    """Return the events in which a subscribed chat has an open bet. The public record's own bets do not count."""
    query = """SELECT event_id FROM leg WHERE wager_id IN (
        SELECT id FROM wager WHERE sport = ? AND outcome IS NULL AND (
        EXISTS (SELECT 1 FROM bet JOIN bankroll ON bankroll.id = bankroll_id JOIN chat ON chat.id = bankroll.chat_id
            WHERE wager_id = wager.id AND subscribed)
        OR EXISTS (SELECT 1 FROM own_bet JOIN chat ON chat.id = chat_id
            WHERE wager_id = wager.id AND subscribed AND undone_at IS NULL)))"""
    return {event for (event,) in execute(session, query, sport)}


def starting_after(session: Session, sport: str, since: datetime) -> Sequence[tuple[int, int]]:
    """Return the ids of a sport's wagers that start after this instant, each with its event."""
    query = select(LegRow.wager_id, LegRow.event_id).join(WagerRow)
    return session.exec(query.where(WagerRow.sport == sport, WagerRow.start > since)).all()


def round_message(session: Session, chat: int, event: int) -> RoundMessage:
    row = session.get(RoundMessageRow, (chat, event))
    return RoundMessage(event, row.message_id, row.shown) if row else RoundMessage(event)


def save_round_message(session: Session, chat: int, sent: RoundMessage) -> None:
    """Store the message that follows a round in a chat, unless the chat has been erased meanwhile."""
    if session.get(ChatRow, chat):
        session.merge(RoundMessageRow(chat_id=chat, event_id=sent.event, message_id=sent.message, shown=sent.shown))
