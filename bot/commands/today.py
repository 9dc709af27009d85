"""/today: the coming fixtures with our chances, a day at a time."""

from datetime import date

from betting.errors import UserError
from betting.prices.markets import MarketCode
from betting.words import N_
from bot.commands.match import match as show_match
from bot.core.replies import Paragraph, Reply, say
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.parsing.days import day_in
from bot.views.match_days import DayPage, by_league, league_buttons
from services import match_days, matches, readiness, rounds, search
from services.access import OutOfDate
from services.matches import Match
from services.parsing.keywords import sides
from services.systems import SPORT as TROTTING
from services.wording.formatting import Formatter, match
from services.wording.language import _
from services.wording.matches import chances
from services.wording.strategies import delay_lines
from services.wording.trotting import legs

PLACE = f"([^:]*):{NUMBER}:(.*)"  # a button's day, page and league


@command("today", N_("the coming matches, with our chances"), rank=18)
def today(context: CommandContext, words: str) -> Reply:
    day, league = day_in(words, context.today)
    fitting = search.leagues_like(context, league) if league else {""}
    if not fitting and search.are_teams(context, sides(league)):
        return show_match(context, league)
    if not fitting:
        raise UserError("I cover no league like “{words}”. /today shows all of yours.", words=league[:40])
    if len(fitting) > 1:
        return Reply([[_("Which league?")]], league_buttons(fitting, "today", day or context.today))
    return _page(context, day or context.today, 0, *fitting)


@button("today", PLACE, edits=True)
def turn_page(context: CommandContext, day: str, page: str, league: str) -> Reply:
    return _page(context, *place_of(context, day, page, league))


def place_of(context: CommandContext, day: str, page: str, league: str) -> tuple[date, int, str]:
    if league and league not in context.bot.competitions:
        raise OutOfDate
    try:
        return date.fromisoformat(day), int(page), league
    except ValueError:
        raise OutOfDate from None


def _page(context: CommandContext, wanted: date, number: int, league: str) -> Reply:
    pools = [] if league or number else _rounds(context, wanted)
    if not (found := match_days.fixtures(context, wanted, league)):
        return (
            Reply(pools)
            if pools and not context.bot.match_sports
            else Reply([*_no_match(context, league).paragraphs, *pools])
        )
    page = DayPage(found, wanted, number, context.today)
    shown, heading = matches.with_forecasts(context, page.matches), page.heading
    markets = {one.rules.main_market for one in shown if one.forecast}
    if MarketCode.RESULT in markets:
        heading.append(_("Our chances in %: home win, draw, away win"))
    elif markets:
        heading.append(_("Our chances in %: home win, away win"))
    listed = by_league((one.event, _line(one, context.formatter)) for one in shown)
    delays = readiness.delays(context, {one.sport.name: one.sport for one in shown if one.forecast is None}.values())
    last = [*delay_lines(delays), _("/match and a team's name shows the odds.")]
    return Reply([heading, *listed, last, *pools], page.buttons("today", league))


def _rounds(context: CommandContext, wanted: date) -> list[Paragraph]:
    """List the pool games' rounds for a chat that follows them: today all that are on, and else that day's."""
    if all(sport.name != TROTTING for sport in context.sports):
        return []
    local = context.preferences.local
    on = [each for each in rounds.open_or_running(context) if wanted in (context.today, local(each.start).date())]
    return [legs.rounds_on(on, context.formatter)] if on else []


def _no_match(context: CommandContext, league: str) -> Reply:
    sports = [sport for sport in context.bot.sports if league in sport.competitions] or context.bot.match_sports
    if delays := readiness.delays(context, sports):
        return say(*delay_lines(delays))
    if context.preferences.muted and not league:
        return say(_("No coming match is listed in your leagues. /settings leagues has the others."))
    return say(_("No coming match is listed. Fixtures appear a few days before they are played."))


def _line(one: Match, formatter: Formatter) -> str:
    if one.event.called_off or one.forecast is None:
        said = _("postponed") if one.event.called_off else _("no forecast yet")
    else:
        said = "–".join(map(str, chances(one).values()))
    return f"{formatter.time(one.event.start)} {match(one.event)}: {said}"
