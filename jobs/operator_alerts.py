"""Telling the operators once of what goes wrong, and once of its end."""

import logging
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import datetime, timedelta
from textwrap import shorten

import msgspec

from jobs.context import JobContext
from storage import health, marks, outbox
from storage.health import Backfill, Crowd, Part
from storage.outbox import News

log = logging.getLogger(__name__)

MARK = "watch"
SETTLED = timedelta(minutes=10)  # a change that lasts less is no news: a time-out, or one good answer among bad ones
PROGRESS = timedelta(minutes=30)  # between words on a backfill


class _Told(msgspec.Struct):
    """What the operators know. It is stored, so that a restart repeats nothing."""

    broken: set[str] = set()
    changing: dict[str, datetime] = {}  # since when a part has been other than they know it
    backfilled: set[str] = set()
    backfill: tuple[datetime, str] | None = None
    crowd: datetime | None = None


def watch(context: JobContext) -> None:
    """Cheap, and it writes only when something has changed. Only the bot process may call it."""
    now = context.clock()
    with context.database.read() as session:
        standing = health.read(session, [sport.name for sport in context.sports], now)
        before = msgspec.json.decode(marks.get(session, MARK) or "{}", type=_Told)
    told = deepcopy(before)
    lines = [
        *_crowd(told, standing.crowd, now),
        *_changes(told, standing.parts, now),
        *_backfills(told, standing.backfills, now),
    ]
    if told != before:
        with context.database.write() as session:
            marks.put(session, MARK, msgspec.json.encode(told).decode())
            if lines:
                outbox.post(session, context.admins, News.NOTICE, now, "\n".join(lines))  # ahead of any queue of tips
    for line in lines:
        log.info("%s", line)


def _changes(told: _Told, parts: Sequence[Part], now: datetime) -> Iterator[str]:
    told.broken &= {part.name for part in parts}  # one that has been turned off has not recovered
    changed = [part for part in parts if bool(part.problem) != (part.name in told.broken)]
    told.changing = {part.name: told.changing.get(part.name, now) for part in changed}
    for part in changed:
        if now - told.changing[part.name] >= SETTLED:
            del told.changing[part.name]
            told.broken ^= {part.name}
            yield f"⚠️ {part.name}: {shorten(part.problem, 300)}" if part.problem else f"✅ {part.name} works again."


def _backfills(told: _Told, backfills: Sequence[Backfill], now: datetime) -> Iterator[str]:
    """Only a sport's first: each new season turns one more page into history."""
    first = [backfill for backfill in backfills if backfill.sport not in told.backfilled]
    if done := [backfill.sport for backfill in first if not backfill.owed]:
        told.backfilled |= set(done)
        yield f"✅ All history is read: {', '.join(done)}."
    reached = ", ".join(str(backfill) for backfill in first if backfill.owed)
    if reached and (told.backfill is None or (now - told.backfill[0] >= PROGRESS and reached != told.backfill[1])):
        told.backfill = now, reached
        yield f"⏳ Reading history: {reached}. A sport tips as soon as it has enough; /status shows more."


def _crowd(told: _Told, crowd: Crowd | None, now: datetime) -> Iterator[str]:
    if crowd and crowd.start != told.crowd:
        told.crowd = crowd.start
        minutes = max(1, round((crowd.start - now) / timedelta(minutes=1)))
        yield (
            f"⚠️ Telegram's send limit will keep about {crowd.chats:,} chats from getting a tip that starts in "
            f"{minutes} min. No bet counts for them. A channel reaches any number at once."
        )
