"""The bot's health, for its operators: in the chat, and on the command line."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from textwrap import shorten

from betting.words import counted
from bot.replies import Bold, Paragraph
from bot.views.names import unknown_names
from bot.views.notices import backfill_line
from storage.health import Component, Health
from storage.tables import UnknownNameRow

MOST_NAMES = 15


def status(health: Health, unknown: Sequence[UnknownNameRow], now: datetime, alias: str) -> list[Paragraph]:
    """`alias` is the way to add one, where this is read."""
    if not health.jobs and not health.sources:
        verdict = "No job has run yet."
    else:
        verdict = f"⚠️ {counted(health.problems, 'problem')}" if health.problems else "✅ All is well"
    head = [Bold(verdict), counted(health.subscribers, "subscriber"), _line(health.outbox, now)]
    if health.backlog:
        head.append(f"⚠️ The send limit will keep {counted(health.backlog.chats, 'chat')} from getting a tip in time.")
    sections = {
        "Sources": [_line(part, now, "read") for part in health.sources],
        "Reading history": [f"⏳ {backfill_line(backfill)}" for backfill in health.backfills if backfill.owed],
        "Jobs": [_line(part, now, "ran") for part in health.jobs],
        "Unknown names": unknown_names(unknown, alias, MOST_NAMES),
    }
    return [head, *([Bold(title), *lines] for title, lines in sections.items() if lines)]


def _line(part: Component, now: datetime, verb: str = "") -> str:
    when = f"{verb} {_ago(now - part.worked_at)}" if part.worked_at else verb and "nothing so far"
    if part.problem:
        when = f"last good {_ago(now - part.worked_at)}" if part.worked_at else ""
    details = (shorten(part.problem, 300), when, shorten(part.note, 80, placeholder="…"))
    return " · ".join([f"{'⚠️' if part.problem else '✅'} {part.name}", *filter(None, details)])


def _ago(age: timedelta) -> str:
    minutes = age // timedelta(minutes=1)
    if minutes < 1:
        return "just now"
    return (
        f"{minutes} min ago"
        if minutes < 120
        else f"{minutes // 60} h ago"
        if minutes < 2880
        else f"{age.days} days ago"
    )
