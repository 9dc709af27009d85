"""/match: a team's next match, and buttons to record one's own bet."""

from collections.abc import Sequence

from betting.competitions.competition import sport_of
from betting.words import N_
from bot.core.language import _
from bot.core.replies import Button, Reply, say
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.parsing.keywords import sides
from bot.views import formatting
from bot.views.keyboards import fitted, rows, switch
from bot.views.matches import by_market, card
from bot.views.own_bets import bet_button
from bot.views.strategies import delay_lines, rhythm_lines
from services import matches, readiness, search, teams
from services.matches import Match

MOST_CHOICES = 8


@command("match", N_("a team's next match: /match leeds"), rank=20)
def match(context: CommandContext, words: str) -> Reply:
    if not words:
        return Reply([[_("Which team? For example: /match man utd")]], expects="/match")
    fitting, choices = search.next_matches(context, words, sides(words))
    if len(choices) == 1:
        return match_card(context, *choices)
    if choices:
        keys = [Button(_label(one, choices, context), f"match:{one.event.id}") for one in choices[:MOST_CHOICES]]
        return Reply([[_("Which do you mean? Tap one, or type more of the name.")]], rows(keys, 1), expects="/match")
    sports = [sport for sport in context.bot.sports if sport.name in {sport_of(team[0]) for team in fitting}]
    who = ", ".join(sorted(team for _sport, team in fitting)[:MOST_CHOICES])
    editions = rhythm_lines([sport for sport in sports if sport.priced_in_editions])
    why = delay_lines(readiness.delays(context, sports)) or editions or [_("Matches are listed about a week ahead.")]
    return say(_("No coming match is listed for {teams}.", teams=who), *why)


def _label(one: Match, choices: Sequence[Match], context: CommandContext) -> str:
    """Only its time tells a game from another of the same teams."""
    is_alone = sum(other.event.teams == one.event.teams for other in choices) == 1
    name = formatting.match(one.event)
    return name if is_alone else f"{context.formatter.moment(one.event.start)} {name}"


@button("match", NUMBER, edits=True)
def choose_match(context: CommandContext, event: str) -> Reply:
    return match_card(context, matches.still_coming(context, int(event)))


def match_card(context: CommandContext, listed: Match) -> Reply:
    singles, followed, formatter = matches.best_prices(context, listed), teams.followed(context), context.formatter
    bets = [[bet_button(wager, formatter.backed(wager.legs[0])) for wager in its] for its in by_market(singles)]
    follows = [
        switch(_("Follow {team}", team=team[1]), team in followed, "side", f"{listed.event.id}:{side}")
        for side, team in zip(("home", "away"), listed.event.teams, strict=True)
    ]
    delays = [] if listed.forecast else readiness.delays(context, [listed.sport])
    return Reply(card(listed, singles, delays, formatter), [row for its in (*bets, follows) for row in fitted(its)])
