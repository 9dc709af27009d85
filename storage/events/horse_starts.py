"""Each horse's starts, from the pools' legs and from single races."""

from collections.abc import Iterable, Iterator
from datetime import date

from sqlmodel import Session

from betting.events.reports import EventReport
from betting.pools.facts import Card, Finish, LastOdds, PastStart, Race, RoundResult
from storage.db.driver import execute, execute_many

LAST = """SELECT day, track, distance, volte, has_result, place, time, galloped, odds FROM horse_start
    WHERE horse = ? AND day < ? ORDER BY day DESC, race DESC LIMIT ?"""
# A result replaces whatever is held, and odds alone replace nothing.
SAVE = "INTO horse_start VALUES (?,?,?,?,?,?,?,?,?,?,?)"


def last_starts(session: Session, horses: Iterable[str], before: date, count: int = 5) -> dict[str, list[PastStart]]:
    """Return the starts before a day, the latest first, for each `Starter.horse`.

    A replay can hold its own future, so the day must be no later than today.
    """
    return {
        horse: [
            PastStart(date.fromisoformat(day), track, metres, bool(volte), bool(ran), place, time, bool(gallop), odds)
            for day, track, metres, volte, ran, place, time, gallop, odds in execute(
                session, LAST, horse, before.isoformat(), count
            )
        ]
        for horse in horses
    }


def save(session: Session, reports: Iterable[EventReport]) -> None:
    """Note the starts in those of the reports that tell of races that have been run."""
    for report in reports:
        races = next((fact.races for fact, _ in report.facts if isinstance(fact, Card)), ())
        for fact, _ in report.facts if races else ():
            if isinstance(fact, RoundResult):
                run = (leg for leg in zip(races, fact.legs, strict=False) if leg[1].winners)
                execute_many(session, f"REPLACE {SAVE}", (row for leg in run for row in _rows(report.day, *leg)))
            elif isinstance(fact, LastOdds):
                execute_many(session, f"INSERT OR IGNORE {SAVE}", _rows(report.day, races[0], fact.finish))


def _rows(day: date, race: Race, finish: Finish) -> Iterator[tuple[object, ...]]:
    starters = {starter.number: starter for starter in race.starters}
    for run in finish.runs:
        starter = starters[run.number]
        where = race.id, race.track, race.distance + starter.handicap, race.volte
        yield starter.horse, day.isoformat(), *where, bool(finish.winners), run.place, run.time, run.galloped, run.odds
