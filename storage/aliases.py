"""The aliases that the operator adds, and those that were learnt, which the operator can undo."""

from collections.abc import Sequence
from datetime import datetime
from difflib import get_close_matches

from sqlmodel import Session, col, select

from betting.errors import UserError
from betting.reports import EVERY_SOURCE
from betting.sport import Sport
from storage import job_state, merging, respellings
from storage.names import Names, forget_known, teams
from storage.tables import AliasRow

LONGEST = 80


def add(session: Session, sports: Sequence[Sport], name: str, team: str, now: datetime) -> tuple[str, str]:
    """For every source. Returns the sport that has this team, and the team as the primary source spells it."""
    name, team = " ".join(name.split()), " ".join(team.split())
    if not 0 < len(name) <= LONGEST:
        raise UserError(f"An alias has 1 to {LONGEST} characters.")
    sport, found = find_team(session, sports, team)
    if name.casefold() in (own.casefold() for own in teams(session, sport.name)):
        raise UserError(f"{name!r} is a {sport.name} team of its own. If it is the same club as {found}, use merge.")
    for earlier in _named(session, name):
        if earlier.sport == sport.name:
            session.delete(earlier)
    session.flush()
    session.merge(AliasRow(sport=sport.name, source=EVERY_SOURCE, name=name, team=found))
    forget_known(session, sport.name, Names(session, sport.name, sport.aliases()))
    job_state.ask_for_reading(session, sport.name, now)  # which takes up what was set aside
    return sport.name, found


def merge(session: Session, sports: Sequence[Sport], name: str, team: str, now: datetime) -> tuple[str, str, int]:
    """Two stored teams become the second. Returns both names, and how many matches had been stored twice."""
    sport, into = find_team(session, sports, " ".join(team.split()))
    _, old = find_team(session, [sport], " ".join(name.split()))
    if old == into:
        raise UserError(f"Both names already mean {into}.")
    if day := respellings.proof_of_two(session, sport.name, (old, into)):
        raise UserError(f"{old} and {into} are two clubs: they met, or each had a match of its own, on {day}.")
    twice = merging.merge_teams(session, sport.name, old, into, now)
    job_state.ask_for_reading(session, sport.name, now)
    for job in ("settle", "train"):
        job_state.ask_for(session, job, sport.name, now)
    return old, into, twice


def undo(session: Session, name: str, now: datetime) -> list[str]:
    """Returns the teams that it meant. A learnt alias is remembered as wrong, or its fixture would teach it again."""
    rows = _named(session, " ".join(name.split()))
    if not rows:
        raise UserError(f"No alias that was added or learnt is called {name.strip()[:LONGEST]!r}.")
    for row in rows:
        if row.source == EVERY_SOURCE and row.learnt_at:
            raise UserError(f"{row.name} has been merged with {row.team}. Only restoring a backup parts them again.")
        if row.source == EVERY_SOURCE:
            session.delete(row)
        else:
            row.undone = True
        job_state.ask_for_reading(session, row.sport, now)
    return sorted({row.team for row in rows})


def in_use(session: Session) -> Sequence[AliasRow]:
    """The operator's own first, and then the latest that were learnt."""
    order = col(AliasRow.learnt_at).desc().nulls_first(), col(AliasRow.name)
    return session.exec(select(AliasRow).where(~col(AliasRow.undone)).order_by(*order)).all()


def find_team(session: Session, sports: Sequence[Sport], team: str) -> tuple[Sport, str]:
    """A team may be written with its sport, as in "afl/Sydney"."""
    prefix, _, rest = team.partition("/")
    if named := [sport for sport in sports if sport.name == prefix.lower()]:
        sports, team = named, rest
    found = [(sport, own) for sport in sports if (own := Names(session, sport.name, sport.aliases()).team(team))]
    if len(found) > 1:
        raise UserError(f"Write {' or '.join(f'{sport.name}/{own}' for sport, own in found)}, to say which is meant.")
    if not found:
        close = get_close_matches(team.title(), [own for sport in sports for own in teams(session, sport.name)])
        mend = f"Did you mean {' or '.join(close)}?" if close else "Spell it as the tips do."
        raise UserError(f"No team is called {team[:LONGEST]!r}. {mend}")
    return found[0]


def _named(session: Session, name: str) -> list[AliasRow]:
    return [row for row in in_use(session) if row.name.casefold() == name.casefold()]
