"""Teams' names. They are matched through aliases, never by likeness."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from difflib import get_close_matches

from sqlalchemy import union
from sqlmodel import Session, select

from betting.errors import UserError
from betting.sport import Sport
from storage import job_state
from storage.tables import AliasRow, EventRow, UnknownNameRow

LONGEST = 80


class Names:
    """One sport's teams, under every spelling that is known for them. Letter case does not count."""

    def __init__(self, session: Session, sport: str, shipped: Mapping[str, str]) -> None:
        added = {row.name: row.team for row in session.exec(select(AliasRow).where(AliasRow.sport == sport))}
        own = {team: team for team in [*teams(session, sport), *shipped.values()]}
        self._teams = {name.casefold(): team for name, team in {**own, **shipped, **added}.items()}

    def team(self, name: str) -> str | None:
        return self._teams.get(name.casefold())

    def admit(self, name: str) -> str:
        """A name from the primary source, where a new one is a new team."""
        return self._teams.setdefault(name.casefold(), name)


def teams(session: Session, sport: str) -> list[str]:
    sides = (select(side).where(EventRow.sport == sport) for side in (EventRow.home, EventRow.away))
    return [name for name in session.connection().execute(union(*sides)).scalars() if name]


def add_alias(session: Session, sports: Sequence[Sport], name: str, team: str, now: datetime) -> tuple[str, str]:
    """Returns the sport that has this team, and the team as the primary source spells it."""
    name, team = " ".join(name.split()), " ".join(team.split())
    if not 0 < len(name) <= LONGEST:
        raise UserError(f"An alias has 1 to {LONGEST} characters.")
    sport, found = _find(session, sports, team)
    if name.casefold() in (own.casefold() for own in teams(session, sport.name)):
        raise UserError(f"{name!r} is already a {sport.name} team of its own, so it cannot be an alias.")
    for earlier in session.exec(select(AliasRow).where(AliasRow.sport == sport.name)).all():
        if earlier.name.casefold() == name.casefold() and earlier.name != name:
            session.delete(earlier)
    session.merge(AliasRow(sport=sport.name, name=name, team=found))
    forget_known(session, sport.name, Names(session, sport.name, sport.aliases()))
    job_state.ask_for_reading(session, sport.name, now)  # which takes up what was set aside
    return sport.name, found


def note_unknown(session: Session, sport: str, name: str, origin: str) -> None:
    session.merge(UnknownNameRow(sport=sport, name=name, origin=origin))


def forget_known(session: Session, sport: str, known: Names) -> None:
    """A name stops being unknown through an alias, or when the primary source begins to use it."""
    for row in unknown(session):
        if row.sport == sport and known.team(row.name):
            session.delete(row)


def unknown(session: Session) -> Sequence[UnknownNameRow]:
    return session.exec(select(UnknownNameRow).order_by(UnknownNameRow.sport, UnknownNameRow.name)).all()


def _find(session: Session, sports: Sequence[Sport], team: str) -> tuple[Sport, str]:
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
