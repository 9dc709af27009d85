"""Teams' names. They are matched through aliases, never by likeness."""

from collections.abc import Mapping, Sequence

from sqlalchemy import union
from sqlmodel import Session, col, delete, select

from betting.errors import Mistake
from storage.tables import AliasRow, EventRow, UnknownNameRow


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


def add_alias(session: Session, sport: str, name: str, team: str) -> str:
    """Returns the team as the primary source spells it."""
    known = Names(session, sport, {})
    found = known.team(team)
    if found is None:
        raise Mistake(f"No {sport} team is called {team!r}. Spell it as the tips do.")
    if name.casefold() in (own.casefold() for own in teams(session, sport)):
        raise Mistake(f"{name!r} is already a {sport} team of its own, so it cannot be an alias.")
    session.merge(AliasRow(sport=sport, name=name, team=found))
    session.exec(delete(UnknownNameRow).where(col(UnknownNameRow.sport) == sport, col(UnknownNameRow.name) == name))
    return found


def note_unknown(session: Session, sport: str, name: str, origin: str) -> None:
    session.merge(UnknownNameRow(sport=sport, name=name, origin=origin))


def unknown(session: Session) -> Sequence[UnknownNameRow]:
    return session.exec(select(UnknownNameRow).order_by(UnknownNameRow.sport, UnknownNameRow.name)).all()
