"""The aliases that the operator adds, and those that were learnt, which the operator can undo."""

from collections.abc import Sequence
from datetime import datetime
from difflib import get_close_matches

from sqlmodel import Session, col, select

from betting.competitions.competition import namespaces, sport_of
from betting.errors import UserError
from betting.events.reports import EVERY_SOURCE
from betting.sport import Sport
from storage.db.tables import AliasRow
from storage.events import changed_events
from storage.identity import clashes, merging
from storage.identity.names import Names, forget_known, teams
from storage.status import job_state

LONGEST = 80


def add(session: Session, sports: Sequence[Sport], name: str, team: str, now: datetime) -> tuple[str, str]:
    """Add an alias for every source. Return the team's namespace, and the team as the primary source spells it."""
    name, team = " ".join(name.split()), " ".join(team.split())
    if not 0 < len(name) <= LONGEST:
        raise UserError("An alias has 1 to {most} characters.", most=LONGEST)
    sport, namespace, found = find_team(session, sports, team)
    if name.casefold() in (own.casefold() for own in teams(session, namespace)):
        raise UserError(
            "{name!r} is a {sport} team of its own. If it is the same club as {team}, use merge.",
            name=name,
            sport=namespace,
            team=found,
        )
    for earlier in _named(session, name):
        if earlier.namespace == namespace:
            session.delete(earlier)
    session.flush()
    session.merge(AliasRow(namespace=namespace, source=EVERY_SOURCE, name=name, team=found))
    forget_known(session, Names(session, namespace, sport.aliases(namespace)))
    _read_again(session, sport.name)
    return namespace, found


def merge(session: Session, sports: Sequence[Sport], name: str, team: str, now: datetime) -> tuple[str, str, int]:
    """Merge two stored teams into the second. Return both names, and how many matches had been stored twice."""
    sport, namespace, into = find_team(session, sports, " ".join(team.split()))
    bare = " ".join(name.split()).removeprefix(f"{namespace}/")
    *_, old = find_team(session, [sport], f"{namespace}/{bare}")
    if old == into:
        raise UserError("Both names already mean {team}.", team=into)
    if day := clashes.proof_of_two(session, namespace, (old, into)):
        raise UserError(
            "{name} and {team} are two clubs: they met, or each had a match of its own, on {day}.",
            name=old,
            team=into,
            day=str(day),
        )
    twice = merging.merge_teams(session, namespace, old, into, now)
    _read_again(session, sport.name)
    for job in ("settle", "train"):
        job_state.ask_for(session, job, sport.name)
    return old, into, twice


def undo(session: Session, name: str, now: datetime) -> list[str]:
    """Undo an alias, and return the teams that it meant.

    A learnt alias is remembered as wrong, or its fixture would teach it again.
    """
    rows = _named(session, " ".join(name.split()))
    if not rows:
        raise UserError("No alias that was added or learnt is called {name!r}.", name=name.strip()[:LONGEST])
    for row in rows:
        if row.source == EVERY_SOURCE and row.learnt_at:
            raise UserError(
                "{name} has been merged with {team}. Only restoring a backup parts them again.",
                name=row.name,
                team=row.team,
            )
        if row.source == EVERY_SOURCE:
            session.delete(row)
        else:
            row.undone = True
        _read_again(session, sport_of(row.namespace))
    return sorted({row.team for row in rows})


def in_use(session: Session) -> Sequence[AliasRow]:
    """Return the aliases in use: the operator's own first, and then the latest that were learnt."""
    order = col(AliasRow.learnt_at).desc().nulls_first(), col(AliasRow.name)
    return session.exec(select(AliasRow).where(~col(AliasRow.undone)).order_by(*order)).all()


def find_team(session: Session, sports: Sequence[Sport], team: str) -> tuple[Sport, str, str]:
    """Return a team's sport, namespace and own name. It may be written with its namespace, as in "nations/Andorra"."""
    spaces = {namespace: sport for sport in sports for namespace in namespaces(sport.name)}
    prefix, _, rest = team.partition("/")
    if prefix.lower() in spaces:
        spaces, team = {prefix.lower(): spaces[prefix.lower()]}, rest
    meant = ((sport, space, Names(session, space, sport.aliases(space)).team(team)) for space, sport in spaces.items())
    found = [(sport, namespace, own) for sport, namespace, own in meant if own]
    if len(found) > 1:
        *others, last = (f"{namespace}/{own}" for _, namespace, own in found)
        raise UserError("Write {one} or {other}, to say which is meant.", one=", ".join(others), other=last)
    if not found:
        close = get_close_matches(team.title(), [own for namespace in spaces for own in teams(session, namespace)])
        name = team[:LONGEST]
        if close:
            raise UserError("No team is called {name!r}. Did you mean {teams}?", name=name, teams=" / ".join(close))
        raise UserError("No team is called {name!r}. Spell it as the tips do.", name=name)
    return found[0]


def _named(session: Session, name: str) -> list[AliasRow]:
    return [row for row in in_use(session) if row.name.casefold() == name.casefold()]


def _read_again(session: Session, sport: str) -> None:
    """Ask for the sport's sources to be read again, so that the readers take up what they had set aside."""
    changed_events.mark(session, sport)
    job_state.ask_for_reading(session, sport)
