"""Teams' names. An alias belongs to one source, and names are never matched by likeness alone."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from sqlalchemy import union
from sqlmodel import Session, col, select

from betting.events.reports import EVERY_SOURCE, Aliases, source_of
from storage.db.tables import AliasRow, EventRow, UnknownNameRow

CLUB_WORDS = {"fc", "afc", "cf", "sc", "ac", "fk", "sk", "if", "bk", "cd", "club"}


class Names:
    """One sport's teams, as each source spells them. Letter case does not count."""

    def __init__(self, session: Session, sport: str, shipped: Aliases) -> None:
        self._own = {team.casefold(): team for table in shipped.values() for team in table.values()}
        self._own |= {team.casefold(): team for team in teams(session, sport)}
        self._aliases: dict[str, dict[str, str]] = defaultdict(dict)  # by source
        for source, table in shipped.items():
            self._aliases[source] = {name.casefold(): team for name, team in table.items()}
        self._typed: dict[str, str] = {}  # by the operator, whose word stands
        self._undone: set[tuple[str, str, str]] = set()
        for row in session.exec(select(AliasRow).where(AliasRow.sport == sport).order_by(col(AliasRow.source))):
            if row.undone:
                self._undone.add((row.source, row.name.casefold(), row.team))
            elif row.source == EVERY_SOURCE:
                self._typed[row.name.casefold()] = row.team
            else:
                self._aliases[row.source][row.name.casefold()] = row.team

    def team(self, name: str, origin: str = EVERY_SOURCE) -> str | None:
        key = name.casefold()
        tables = self._typed, self._aliases[source_of(origin)], self._aliases[EVERY_SOURCE], self._own
        team = next((table[key] for table in tables if key in table), None)
        return team and self._typed.get(team.casefold(), team)  # a shipped alias can name a team that has been merged

    def admit(self, name: str, origin: str) -> str:
        """A name from the primary source, where a new one is a new team."""
        return self.team(name, origin) or self._own.setdefault(name.casefold(), name)

    def learn(self, name: str, source: str, team: str) -> None:
        self._aliases[source][name.casefold()] = team

    def was_undone(self, name: str, source: str, team: str) -> bool:
        return (source, name.casefold(), team) in self._undone

    def alike(self, name: str) -> set[str]:
        """The teams that anyone spells much like this. Only a fixture can confirm one."""
        return self._by_stem.get(_stem(name), set())

    @property
    def spellings(self) -> set[tuple[str, str]]:
        """Every source's, each with its team."""
        return {pair for table in (self._own, self._typed, *self._aliases.values()) for pair in table.items()}

    @cached_property
    def _by_stem(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for name, team in self.spellings:
            found[_stem(name)].add(team)
        return found


def distinct_teams(shipped: Aliases) -> list[set[str]]:
    """The teams that have shipped aliases have been looked at, and no two of them are one club."""
    return [{team for table in shipped.values() for team in table.values()}]


def teams(session: Session, sport: str) -> list[str]:
    sides = (select(side).where(EventRow.sport == sport) for side in (EventRow.home, EventRow.away))
    return [name for name in session.connection().execute(union(*sides)).scalars() if name]


def note_unknown(session: Session, sport: str, name: str, origin: str) -> None:
    session.merge(UnknownNameRow(sport=sport, name=name, origin=origin))


def forget_known(session: Session, sport: str, known: Names) -> None:
    """A name stops being unknown through an alias, or when the primary source begins to use it."""
    for row in unknown(session):
        if row.sport == sport and known.team(row.name, row.origin):
            session.delete(row)


def unknown(session: Session) -> Sequence[UnknownNameRow]:
    return session.exec(select(UnknownNameRow).order_by(UnknownNameRow.sport, UnknownNameRow.name)).all()


def _stem(name: str) -> str:
    """Without accents, numbers and words such as FC."""
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    words = [word for word in re.findall(r"[a-z]+", plain) if word not in CLUB_WORDS | {"and"}]
    return " ".join(words) or name
