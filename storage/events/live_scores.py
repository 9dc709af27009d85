"""The scores of the matches that are being played. They are no facts, so a goal has nothing decided or read again."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.events.listings import LiveScore
from storage.db.state import State

KEPT = timedelta(hours=6)  # longer than any match
_SCORES = State("live-scores", dict[int, LiveScore])  # by event


def current(session: Session, now: datetime) -> dict[int, LiveScore]:
    return {event: score for event, score in (_SCORES.get(session) or {}).items() if now - KEPT < score.seen_at <= now}


def save(session: Session, scores: Mapping[int, LiveScore], now: datetime) -> None:
    _SCORES.put(session, {**current(session, now), **scores})
