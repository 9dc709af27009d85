"""Telling the operators once of what goes wrong, and once of its end."""

import logging
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import datetime, timedelta

import msgspec

from betting.notices import Broken, HistoryRead, Notice, ReadingHistory, Recovered, SendLimit
from jobs.runtime.context import JobContext
from storage.chats import outbox
from storage.db.state import State
from storage.status import health
from storage.status.health import Backlog, Component, Health

log = logging.getLogger(__name__)

SETTLED = timedelta(minutes=10)  # a change that lasts less is no news: a time-out, or one good answer among bad ones
PROGRESS = timedelta(minutes=30)  # between words on a backfill


class _Told(msgspec.Struct):
    """What the operators know. It is stored, so that a restart repeats nothing."""

    broken: set[str] = set()
    changing: dict[str, datetime] = {}  # since when a part has been other than they know it
    backfilled: set[str] = set()
    backfill: tuple[datetime, ReadingHistory] | None = None
    backlog: datetime | None = None


_TOLD = State("operators-told", _Told)


def alert_operators(context: JobContext) -> None:
    """Queue notices for the operators of what has changed in the bot's health.

    It is cheap, and writes only when something has changed. Only the bot process may call it.
    """
    now = context.clock()
    with context.database.read() as session:
        report = health.read(session, [sport.name for sport in context.sports], now)
        before = _TOLD.get(session) or _Told()
    told = deepcopy(before)
    notices = [
        *_backlog(told, report.backlog, now),
        *_changes(told, report.components, now),
        *_backfills(told, report, now),
    ]
    if told != before:
        with context.database.write() as session:
            _TOLD.put(session, told)
            for notice in notices:
                outbox.post_notice(session, context.admins, notice, now)  # ahead of any queue of tips
    for notice in notices:
        log.info("for the operators: %s", notice)


def _changes(told: _Told, components: Sequence[Component], now: datetime) -> Iterator[Notice]:
    told.broken &= {part.name for part in components}  # one that has been turned off has not recovered
    changed = [part for part in components if bool(part.problem) != (part.name in told.broken)]
    told.changing = {part.name: min(told.changing.get(part.name, now), now) for part in changed}
    for part in changed:
        if part.urgent or now - told.changing[part.name] >= SETTLED:
            del told.changing[part.name]
            told.broken ^= {part.name}
            yield (
                Broken(part.name, part.fault.template, dict(part.fault.values)) if part.fault else Recovered(part.name)
            )


def _backfills(told: _Told, report: Health, now: datetime) -> Iterator[Notice]:
    """Yield notices of how the reading of history is going.

    Only a sport's first reading counts, as each new season turns one more page into history.
    """
    first = [backfill for backfill in report.backfills if backfill.sport not in told.backfilled]
    if done := [backfill.sport for backfill in first if backfill.sport in report.history_read]:
        told.backfilled |= set(done)
        yield HistoryRead(tuple(done))
    reached = ReadingHistory(tuple(backfill for backfill in first if backfill.owed))
    is_news = told.backfill is None or (abs(now - told.backfill[0]) >= PROGRESS and reached != told.backfill[1])
    if reached.backfills and is_news:
        told.backfill = now, reached
        yield reached


def _backlog(told: _Told, backlog: Backlog | None, now: datetime) -> Iterator[Notice]:
    if backlog and backlog.start != told.backlog:
        told.backlog = backlog.start
        minutes = max(1, round((backlog.start - now) / timedelta(minutes=1)))
        yield SendLimit(backlog.chats, minutes)
