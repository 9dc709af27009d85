"""The system that a player is working on: his choices, and what they last gave."""

from datetime import timedelta

import msgspec
from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, select

from betting.bets.wagers import PoolSystem
from betting.events.events import Event
from betting.pools.choices import Draft
from storage.db.tables import SystemDraftRow
from storage.money import wagers

KEPT = timedelta(days=1)  # after the round's start, so that a system handed in at the last moment can still be booked


def find(session: Session, chat: int, event: int, user: int) -> Draft | None:
    which = SystemDraftRow.chat_id == chat, SystemDraftRow.event_id == event, SystemDraftRow.user_id == user
    body = session.exec(select(SystemDraftRow.draft).where(*which)).first()
    return msgspec.json.decode(body, type=Draft) if body else None


def built_from(session: Session, chat: int, basis: str) -> PoolSystem | None:
    """Return the system that was built from what has this digest, so that it need not be built again."""
    return _system(session, chat, col(SystemDraftRow.basis) == basis)


def last_built(session: Session, chat: int, event: int, user: int, draft: Draft) -> PoolSystem | None:
    """Return the player's last system if it came from this draft, however the shares have moved since."""
    own = (col(SystemDraftRow.event_id) == event) & (col(SystemDraftRow.user_id) == user)
    return _system(session, chat, own & (col(SystemDraftRow.built_for) == msgspec.json.encode(draft).decode()))


def with_digest(session: Session, chat: int, digest: str) -> PoolSystem | None:
    """Return the chat's drafted system that has this digest.

    Every member's drafts count, so that an admin can book one for the group.
    """
    return _system(session, chat, col(SystemDraftRow.digest) == digest)


def save(
    session: Session, chat: int, user: int, event: Event, draft: Draft, system: PoolSystem | None, basis: str
) -> None:
    """Keep the draft and its system. With no system the last one stays, as a message may still show it."""
    session.exec(delete(SystemDraftRow).where(col(SystemDraftRow.start) < event.instant - KEPT))
    row = session.get(SystemDraftRow, (chat, event.id, user))
    row = row or SystemDraftRow(chat_id=chat, event_id=event.id, user_id=user)
    row.start, row.draft = event.start, msgspec.json.encode(draft).decode()
    if system and basis != row.basis:
        row.system, row.digest, row.basis = msgspec.json.encode(system).decode(), wagers.digest_of(system), basis
        row.built_for = row.draft
    session.add(row)


def _system(session: Session, chat: int, which: ColumnElement[bool]) -> PoolSystem | None:
    body = session.exec(select(SystemDraftRow.system).where(SystemDraftRow.chat_id == chat, which)).first()
    return msgspec.json.decode(body, type=PoolSystem) if body else None
