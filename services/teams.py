"""The teams that a chat follows, and the tables of their leagues."""

from collections.abc import Collection

from betting.competitions.league_tables import LeagueTable
from betting.errors import UserError
from betting.events.events import Team
from services.access import Caller
from storage.chats import team_follows
from storage.events.league_tables import TABLES
from storage.identity import names

MOST_FOLLOWED = 20
WITH_TABLES = "football"


def followed(caller: Caller) -> list[Team]:
    with caller.read() as session:
        return team_follows.followed(session, caller.chat_id)


def in_namespace(caller: Caller, namespace: str) -> list[Team]:
    with caller.read() as session:
        return [(namespace, name) for name in names.teams(session, namespace)]


def set_follow(caller: Caller, team: Team, follows: bool) -> None:
    with caller.write() as session:
        if follows and len({*team_follows.followed(session, caller.chat_id), team}) > MOST_FOLLOWED:
            raise UserError("A chat can follow {most} teams. Leave one in /team first.", most=MOST_FOLLOWED)
        team_follows.set_follow(session, caller.chat_id, *team, follows, caller.now)


def tables(caller: Caller) -> dict[str, LeagueTable]:
    """Return the table of each league that has one, by its code."""
    with caller.read() as session:
        stored = TABLES.all(session)
    return {code: stored[code] for code in caller.bot.competitions if code in stored}


def in_table(teams: Collection[Team], table: LeagueTable) -> frozenset[str]:
    """Return the names of those of the teams that the table has."""
    return frozenset(row.team for row in table.standings if (WITH_TABLES, row.team) in teams)
