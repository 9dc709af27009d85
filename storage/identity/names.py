"""Teams' names. An alias belongs to one source, and names are never matched by likeness alone."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from sqlalchemy import ColumnElement, union
from sqlmodel import Session, col, select

from betting.competitions.competition import Competition, competition_of, of_sport, sport_of
from betting.events.events import Team
from betting.events.reports import EVERY_SOURCE, Aliases, source_of
from betting.events.team_names import are_same_kind, resembles
from storage.db.tables import AliasRow, EventRow, UnknownNameRow


class Names:
    """The teams of one namespace, as each source spells them. Letter case does not count."""

    def __init__(self, session: Session, namespace: str, shipped: Aliases) -> None:
        self.namespace = namespace
        self.vetted = {team for table in shipped.values() for team in table.values()}  # no two of them are one team
        played = _teams_by_competition(session, namespace)
        self.playing = {team for _, team in played}  # as they were read
        self._own = {team.casefold(): team for team in (*self.vetted, *(team for _, team in played))}
        # A club that is first met in a cup has that source's spelling, which gives way to its league's.
        in_leagues = {team for code, team in played if competition_of(code).has_models}
        self.cup_only = self.playing - in_leagues - self.vetted
        self._aliases: dict[str, dict[str, str]] = defaultdict(dict)  # by source
        for source, table in shipped.items():
            self._aliases[source] = {name.casefold(): team for name, team in table.items()}
        self._typed: dict[str, str] = {}  # by the operator, whose word stands
        self._undone: set[tuple[str, str, str]] = set()
        for row in session.exec(select(AliasRow).where(AliasRow.namespace == namespace).order_by(col(AliasRow.source))):
            if row.undone:
                self._undone.add((row.source, row.name.casefold(), row.team))
            elif row.source == EVERY_SOURCE:
                self._typed[row.name.casefold()] = row.team
            else:
                self._aliases[row.source][row.name.casefold()] = row.team

    def team(self, name: str, origin: str = EVERY_SOURCE) -> str | None:
        key = name.casefold()
        for table in (self._typed, self._aliases[source_of(origin)], self._aliases[EVERY_SOURCE], self._own):
            if (team := table.get(key)) is not None:
                return self._typed.get(team.casefold(), team)  # a shipped alias can name a team that has been merged
        return None

    def team_in(self, competition: Competition, name: str, origin: str) -> str | None:
        """Return the team that a name means in a competition, or None.

        Unlike in `team`, a league does not know a club by the spelling that it has only from a cup.
        """
        team = self.team(name, origin)
        return None if competition.has_models and team in self.cup_only else team

    def admit(self, competition: Competition, name: str, origin: str) -> str:
        """Take a name from the source of record, where a new one is a new team."""
        team = self.team(name, origin)
        if team is None and not competition.has_models:
            self.cup_only.add(name)
        elif competition.has_models:
            self.cup_only.discard(team)
        return team or self._own.setdefault(name.casefold(), name)

    def was_undone(self, name: str, source: str, team: str) -> bool:
        return (source, name.casefold(), team) in self._undone

    def is_like(self, name: str, team: str) -> bool:
        """Say whether a name resembles any source's spelling of a team."""
        return are_same_kind(name, team) and any(resembles(name, each) for each in (team, *self._by_team[team]))

    @property
    def spellings(self) -> set[tuple[str, str]]:
        """Return all the sources' names, each with its team."""
        return {pair for table in (self._own, self._typed, *self._aliases.values()) for pair in table.items()}

    @cached_property
    def _by_team(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, team in self.spellings:
            found[team].append(name)
        return found


def within(namespace: str) -> ColumnElement[bool]:
    """Return the condition that an event is between teams of this namespace."""
    sport = sport_of(namespace)
    others = [each.code for each in of_sport(sport) if each.namespace != namespace]
    own = [each.code for each in of_sport(sport) if each.namespace == namespace]
    code = col(EventRow.competition)
    return (col(EventRow.sport) == sport) & (code.not_in(others) if namespace == sport else code.in_(own))


def plays(team: Team) -> ColumnElement[bool]:
    """Return the condition that an event is one of this team's matches."""
    sides = (col(EventRow.home) == team[1]) | (col(EventRow.away) == team[1])
    return within(team[0]) & sides & col(EventRow.merged_into).is_(None)


def teams(session: Session, namespace: str) -> list[str]:
    return sorted({team for _, team in _teams_by_competition(session, namespace)})


def note_unknown(session: Session, namespace: str, name: str, origin: str) -> UnknownNameRow:
    row = session.get(UnknownNameRow, (namespace, name))
    if row is None or source_of(row.origin) != source_of(origin):
        row = session.merge(UnknownNameRow(namespace=namespace, name=name, origin=origin, team=None, event_id=None))
    return row


def forget_known(session: Session, known: Names) -> None:
    """Take the names that have become known off the list of unknown ones.

    A name stops being unknown through an alias, or when the source of record begins to use it.
    """
    for row in unknown(session):
        team = known.team(row.name, row.origin) if row.namespace == known.namespace else None
        if team and (team != row.name or team not in known.cup_only):
            session.delete(row)


def unknown(session: Session) -> Sequence[UnknownNameRow]:
    return session.exec(select(UnknownNameRow).order_by(UnknownNameRow.namespace, UnknownNameRow.name)).all()


def _teams_by_competition(session: Session, namespace: str) -> list[tuple[str, str]]:
    sides = (select(EventRow.competition, side).where(within(namespace)) for side in (EventRow.home, EventRow.away))
    return [(code, team) for code, team in session.connection().execute(union(*sides)).all() if team]
