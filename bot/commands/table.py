"""/table: a league's standings, beside our ratings and each team's chances."""

from collections.abc import Collection, Iterable

from betting.competitions.competition import competition_of
from betting.competitions.league_tables import LeagueTable
from betting.errors import UserError
from betting.events.events import Team
from betting.words import N_
from bot.charts.league_table import table_picture
from bot.core.replies import Attachment, Button, Reply, say
from bot.core.routing import CommandContext, button, command
from bot.views.keyboards import rows
from bot.views.league_tables import caption
from services import readiness, search, teams
from services.access import OutOfDate
from services.teams import WITH_TABLES
from services.wording.formatting import competition
from services.wording.language import _, spoken
from services.wording.strategies import delay_lines


@command("table", N_("a league's table, with title chances"), sport=WITH_TABLES, rank=22)
def table(context: CommandContext, words: str) -> Reply:
    """Show a league's table. With no league or team named, show a followed team's league, or else the chat's first."""
    tables = teams.tables(context)
    if not words:
        mine = [code for code in tables if code not in context.preferences.muted]
        chosen = _leagues_of(teams.followed(context), tables) or mine or list(tables)
        return _picture(context, tables, chosen[0]) if chosen else _no_table(context)
    leagues, playing = search.leagues_like(context, words), search.TeamNames(context).named(words)
    fitting = [code for code in context.bot.competitions if code in leagues] or _leagues_of(playing, tables)
    if len(fitting) == 1:
        return _picture(context, tables, fitting[0])
    if not tables:
        return _no_table(context)
    if not fitting:
        return _choice(tables, _("I have no table for “{words}”. These are the leagues:", words=words[:40]))
    return _choice(fitting, _("Which league?"))


@button("table", sport=WITH_TABLES)
def choose_league(context: CommandContext, code: str) -> Reply:
    if code and code not in context.bot.competitions:
        raise OutOfDate
    tables = teams.tables(context)
    return _picture(context, tables, code) if code else _choice(tables, _("Which league?"))


def _picture(context: CommandContext, tables: dict[str, LeagueTable], code: str) -> Reply:
    title = competition(code)
    if code not in context.bot.sport(WITH_TABLES).competitions:
        raise UserError("There are tables for football only.")
    if competition_of(code).table is None:
        raise UserError("{league} does not play in a single table, so I show none.", league=title)
    if code not in tables:
        return _no_table(context)
    marked = teams.in_table(teams.followed(context), tables[code])
    picture = Attachment(f"table-{code}.png", table_picture(tables[code], title, marked, spoken()))
    keys = [[Button(_("Other leagues"), "table:")]] * (len(tables) > 1)
    return Reply(caption(tables[code], title), keys, picture)


def _choice(codes: Iterable[str], question: str) -> Reply:
    keys = [Button(competition(code), f"table:{code}") for code in codes]
    return Reply([[question]], rows(keys, 2), expects="/table")


def _no_table(context: CommandContext) -> Reply:
    lines = delay_lines(readiness.delays(context, [context.bot.sport(WITH_TABLES)]))
    return say(*lines or [_("There is no table yet. It comes a few minutes after the league's results are read.")])


def _leagues_of(playing: Collection[Team], tables: dict[str, LeagueTable]) -> list[str]:
    return [code for code, its in tables.items() if teams.in_table(playing, its)]
