"""The secrets in the app's sign-in links, browsers' cookies and download links."""

import secrets
from datetime import datetime
from hashlib import sha256

from sqlmodel import Session, col, delete

from storage.db.tables import AppTokenRow


def issue(session: Session, chat: int, purpose: str, now: datetime, expires_at: datetime) -> str:
    session.exec(delete(AppTokenRow).where(col(AppTokenRow.expires_at) <= now))
    token = secrets.token_urlsafe(32)
    session.add(AppTokenRow(digest=_digest(token), chat_id=chat, purpose=purpose, expires_at=expires_at))
    return token


def find(session: Session, token: str, now: datetime) -> tuple[int, str] | None:
    """Return the chat and the purpose of a token that still holds."""
    row = session.get(AppTokenRow, _digest(token))
    return (row.chat_id, row.purpose) if row and now < row.expires_at else None


def revoke(session: Session, token: str) -> None:
    session.exec(delete(AppTokenRow).where(col(AppTokenRow.digest) == _digest(token)))


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()
