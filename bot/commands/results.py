"""/results: the latest scores a day at a time, or a team's last five."""

from datetime import date

from betting.events.events import Team
from betting.words import N_
from bot.commands.match import match, names_a_match, not_covered, team_buttons, team_of
from bot.commands.today import PLACE, place_of
from bot.core.replies import Reply, say
from bot.core.routing import CommandContext, button, command
from bot.parsing.days import day_in
from bot.views import scores as views
from bot.views.match_days import DayPage, by_league, league_buttons
from services import match_days, readiness, scores, search
from services.search import NotCovered
from services.wording.language import _
from services.wording.matches import score_notes
from services.wording.strategies import delay_lines


@command("results", N_("the latest scores, or a team's"), rank=21)
def results(context: CommandContext, words: str) -> Reply:
    day, named = day_in(words, context.today, is_past=True)
    if not named:
        return _page(context, day or context.today, 0, "")
    if names_a_match(context, named):
        return match(context, named)
    try:
        teams, leagues = search.teams_or_leagues(context, named)
    except NotCovered as error:
        return not_covered(error, "results-of")
    if len(teams) + len(leagues) > 1:
        keys = [*team_buttons(teams, "results-of"), *league_buttons(leagues, "results", day or context.today)]
        return Reply([[_("Which do you mean? Tap one, or type more of the name.")]], keys, expects="/results")
    return _of_team(context, teams[0]) if teams else _page(context, day or context.today, 0, leagues[0])


@button("results", PLACE, edits=True)
def turn_page(context: CommandContext, day: str, page: str, league: str) -> Reply:
    return _page(context, *place_of(context, day, page, league))


@button("results-of", edits=True)
def choose_team(context: CommandContext, key: str) -> Reply:
    return _of_team(context, team_of(context, key))


def _of_team(context: CommandContext, team: Team) -> Reply:
    if latest := scores.of_team(context, team):
        return Reply(views.of_team(team, latest, context.formatter))
    return say(_("I have no result for {team} from the last year.", team=team[1]))


def _page(context: CommandContext, wanted: date, number: int, league: str) -> Reply:
    if not (found := match_days.results(context, wanted, league)):
        delays = readiness.delays(context, context.bot.match_sports)
        return say(_("I have no score from the last three weeks. /today has what is coming."), *delay_lines(delays))
    page = DayPage(found, wanted, number, context.today)
    listed = by_league((each.event, views.line(each, context.formatter)) for each in page.matches)
    last = [*score_notes(page.matches), _("/results and a team's name shows its last five.")]
    return Reply([page.heading, *listed, last], page.buttons("results", league))
