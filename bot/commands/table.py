"""/table: a league's standings, beside our ratings and each team's chances."""

from betting.competitions.competition import competition_of
from betting.competitions.league_tables import LeagueTable
from betting.errors import UserError
from betting.words import N_
from bot.charts.league_table import table_picture
from bot.core.language import _, spoken
from bot.core.replies import Attachment, Button, Reply, say
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.match_search import leagues_like, not_ready_lines, teams_like
from bot.views.keyboards import rows
from bot.views.league_tables import caption
from storage.chats import team_follows
from storage.events.league_tables import TABLES

SPORT = "football"


@command("table", N_("a league's table, with title chances"), sport=SPORT, rank=22)
def table(context: CommandContext, words: str) -> Reply:
    """With no league or team named: a followed team's, or else the chat's first."""
    tables = _tables(context)
    if not words:
        mine = [code for code in tables if code not in context.preferences.muted]
        chosen = _leagues_of(_followed(context), tables) or mine or list(tables)
        return _picture(context, tables, chosen[0]) if chosen else _no_table(context)
    leagues, playing = leagues_like(context, words), _names(teams_like(context, words))
    fitting = [code for code in context.bot.competitions if code in leagues] or _leagues_of(playing, tables)
    if len(fitting) == 1:
        return _picture(context, tables, fitting[0])
    if not tables:
        return _no_table(context)
    if not fitting:
        return _choice(
            context, list(tables), _("I have no table for “{words}”. These are the leagues:", words=words[:40])
        )
    return _choice(context, fitting, _("Which league?"))


@button("table", sport=SPORT)
def choose_league(context: CommandContext, code: str) -> Reply:
    tables = _tables(context)
    if not code:
        return _choice(context, list(tables), _("Which league?"))
    return _picture(context, tables, code) if code in context.bot.competitions else out_of_date(context)


def _picture(context: CommandContext, tables: dict[str, LeagueTable], code: str) -> Reply:
    title = context.bot.competitions[code]
    if code not in context.bot.sport(SPORT).competitions:
        raise UserError("There are tables for football only.")
    if competition_of(code).table is None:
        raise UserError("{league} does not play in a single table, so I show none.", league=title)
    if code not in tables:
        return _no_table(context)
    marked = frozenset(_followed(context) & {row.team for row in tables[code].standings})
    picture = Attachment(f"table-{code}.png", table_picture(tables[code], title, marked, spoken()))
    keys = [[Button(_("Other leagues"), "table:")]] * (len(tables) > 1)
    return Reply(caption(tables[code], title), keys, picture)


def _choice(context: CommandContext, codes: list[str], question: str) -> Reply:
    keys = [Button(context.bot.competitions[code], f"table:{code}") for code in codes]
    return Reply([[question]], rows(keys, 2), expects="/table")


def _no_table(context: CommandContext) -> Reply:
    lines = not_ready_lines(context, [context.bot.sport(SPORT)])
    return say(*lines or [_("There is no table yet. It comes a few minutes after the league's results are read.")])


def _tables(context: CommandContext) -> dict[str, LeagueTable]:
    with context.bot.database.read() as session:
        stored = TABLES.all(session)
    return {code: stored[code] for code in context.bot.competitions if code in stored}


def _leagues_of(names: set[str], tables: dict[str, LeagueTable]) -> list[str]:
    return [code for code, its in tables.items() if any(row.team in names for row in its.standings)]


def _followed(context: CommandContext) -> set[str]:
    with context.bot.database.read() as session:
        return _names(set(team_follows.followed(session, context.chat_id)))


def _names(of_any_sport: set[tuple[str, str]]) -> set[str]:
    return {name for sport, name in of_any_sport if sport == SPORT}
