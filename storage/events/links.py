"""Where the bookmakers show each event. Links are no part of a quote, a wager or the record, and have no history."""

from collections.abc import Iterable
from datetime import date

import msgspec
from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager
from betting.events.reports import EventReport
from storage.db.driver import execute, execute_many

SAVE = """INSERT INTO link (event_id, origin, body) VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body"""
FIND = """SELECT value ->> 1 FROM link, json_each(body) WHERE event_id = ? AND value ->> 0 = ? ORDER BY origin"""


def save(session: Session, placed: Iterable[tuple[EventReport, int]]) -> None:
    rows = [
        (event, report.origin, msgspec.json.encode(report.listing.links).decode())
        for report, event in placed
        if report.listing and report.listing.links
    ]
    execute_many(session, SAVE, rows)


def page_of(session: Session, wager: FixedOddsWager) -> str:
    """Return the address of a single's match at its bookmaker, or "" if no feed has given one."""
    found = len(wager.legs) == 1 and execute(session, FIND, wager.legs[0].event, wager.bookmaker).fetchone()
    return str(found[0]) if found else ""


def delete_before(session: Session, day: date) -> int:
    sql = "DELETE FROM link WHERE (SELECT last_day FROM event WHERE id = event_id) < ?"
    return execute(session, sql, day.isoformat()).rowcount
