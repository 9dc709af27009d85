"""The system that a player is working on: his choices, and what they last gave."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from sqlmodel import Session, col, delete, select

from betting.bets.money import Money
from betting.bets.wagers import PoolSystem
from betting.events.events import Event
from betting.pools.choices import NO_CHOICES, Choices
from storage.db.tables import SystemDraftRow
from storage.money import wagers

KEPT = timedelta(days=1)  # after the round's start, so that a system handed in at the last moment can still be booked


class Draft(msgspec.Struct, frozen=True):
    """The field names are the stored format."""

    budget: Money
    picker: str
    choices: Choices = NO_CHOICES


@dataclass(frozen=True, slots=True)
class Built:
    system: PoolSystem
    digest: str  # as its wager has, or would have
    basis: str  # a digest of all that it was built from

    @classmethod
    def of(cls, system: PoolSystem, basis: str) -> "Built":
        return cls(system, wagers.digest_of(msgspec.json.encode(system)), basis)


def find(session: Session, chat: int, event: int, user: int) -> Draft | None:
    which = SystemDraftRow.chat_id == chat, SystemDraftRow.event_id == event, SystemDraftRow.user_id == user
    body = session.exec(select(SystemDraftRow.draft).where(*which)).first()
    return msgspec.json.decode(body, type=Draft) if body else None


def built_from(session: Session, chat: int, basis: str) -> Built | None:
    query = select(SystemDraftRow).where(SystemDraftRow.chat_id == chat, SystemDraftRow.basis == basis)
    return _built(session.exec(query).first())


def with_digest(session: Session, chat: int, digest: str) -> Built | None:
    """Any member's, so that an admin can book it for the group."""
    query = select(SystemDraftRow).where(SystemDraftRow.chat_id == chat, SystemDraftRow.digest == digest)
    return _built(session.exec(query).first())


def save(
    session: Session, chat: int, event: Event, user: int, draft: Draft, built: Built | None, now: datetime
) -> None:
    """With nothing built, the last system stays, as a message may still show it."""
    session.exec(delete(SystemDraftRow).where(col(SystemDraftRow.start) < now - KEPT))
    row = session.get(SystemDraftRow, (chat, event.id, user))
    row = row or SystemDraftRow(chat_id=chat, event_id=event.id, user_id=user)
    row.start, row.draft = event.start, msgspec.json.encode(draft).decode()
    if built and built.basis != row.basis:
        row.system, row.digest, row.basis = msgspec.json.encode(built.system).decode(), built.digest, built.basis
    session.add(row)


def _built(row: SystemDraftRow | None) -> Built | None:
    if row is None or not row.system:
        return None
    return Built(msgspec.json.decode(row.system, type=PoolSystem), row.digest, row.basis)
