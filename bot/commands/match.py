"""/match: a team's current match, with buttons to record one's own bet and to follow the teams."""

from collections.abc import Collection, Sequence

from betting.competitions.competition import sport_of
from betting.events.events import Event, Team
from betting.words import N_
from bot.core.replies import Button, Reply, say
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.parsing.days import day_in
from bot.views import scores
from bot.views.keyboards import fitted, key_of, rows, switch, team_label
from bot.views.matches import MOST_BOOKMAKERS, all_prices, by_market, card
from bot.views.own_bets import bet_button
from services import match_cards, readiness, search, teams
from services.access import OutOfDate
from services.match_cards import Report
from services.parsing.keywords import sides
from services.search import Found, NotCovered
from services.wording import formatting
from services.wording.errors import explained
from services.wording.language import _
from services.wording.strategies import delay_lines, rhythm_lines

MOST_CHOICES = 8


@command("match", N_("a match's odds or score: /match leeds"), rank=20)
def match(context: CommandContext, words: str) -> Reply:
    day, named = day_in(words, context.today)
    if named and day and day >= context.today:  # the answer says when the match is
        words = named
    if not words:
        return Reply([[_("Which team? For example: /match man utd")]], expects="/match")
    try:
        found, choices = search.current_matches(context, words, sides(words))
    except NotCovered as error:
        return not_covered(error, "match-of")
    return _answer(context, found, choices)


@button("match-of")
def match_of(context: CommandContext, key: str) -> Reply:
    found = Found({team_of(context, key)})
    return _answer(context, found, search.matches_of(context, found))


@button("match", NUMBER, edits=True)
def match_card(context: CommandContext, event: str) -> Reply:
    shown, followed, formatter = match_cards.of_event(context, int(event)), teams.followed(context), context.formatter
    follows = [
        switch(_("Follow {team}", team=team[1]), team in followed, "side", f"{shown.event.id}:{side}")
        for side, team in zip(("home", "away"), shown.event.teams, strict=True)
    ]
    if isinstance(shown, Report):
        coming = [[_choice(each, shown.next_matches, context)] for each in shown.next_matches]
        again = [[Button(_("Refresh"), f"match:{event}")]] * shown.scoreline.is_awaited
        return Reply(scores.report(shown, formatter), [*again, *coming, *fitted(follows)])
    bets = [[bet_button(wager, formatter.backed(wager.legs[0])) for wager in its] for its in by_market(shown.best)]
    more = [Button(_("Compare all {count} bookmakers", count=len(shown.offers)), f"prices:{event}")]
    keys = [*bets, more, follows] if len(shown.offers) > MOST_BOOKMAKERS else [*bets, follows]
    return Reply(card(shown, formatter), [row for its in keys for row in fitted(its)])


@button("prices", NUMBER)
def prices(context: CommandContext, event: str) -> Reply:
    shown = match_cards.of_event(context, int(event))
    if isinstance(shown, Report) or not shown.offers:
        raise OutOfDate
    return Reply(all_prices(shown, context.formatter))


def names_a_match(context: CommandContext, words: str) -> bool:
    """Say whether the words are two teams, as in "leeds v hull"."""
    return len(sides(words)) == 2 and search.are_teams(context, sides(words))


def not_covered(error: NotCovered, handler: str) -> Reply:
    """Refuse a name, and offer the teams that it may be a slip for. The handler's button takes a team's key."""
    if not error.nearest:
        return say(explained(error), _("Check the spelling, or see what is covered in /today."))
    return Reply([[explained(error), _("If you meant another team, tap it.")]], team_buttons(error.nearest, handler))


def team_buttons(offered: Sequence[Team], handler: str) -> list[Sequence[Button]]:
    return rows([Button(team_label(team), f"{handler}:{key_of(team)}") for team in offered[:MOST_CHOICES]], 2)


def team_of(context: CommandContext, key: str) -> Team:
    """Return the team that a button names."""
    for team in (*teams.followed(context), *teams.in_namespace(context, key.partition(":")[0])):
        if key_of(team) == key:
            return team
    raise OutOfDate


def _answer(context: CommandContext, found: Found, choices: Sequence[Event]) -> Reply:
    if len(choices) == 1:
        return match_card(context, str(choices[0].id))
    if choices:
        keys = [[_choice(event, choices, context)] for event in choices[:MOST_CHOICES]]
        return Reply([[_("Which do you mean? Tap one, or type more of the name.")]], keys, expects="/match")
    if found.opponents:
        said = [
            _("I have no match between {one} and {other}.", one=_names(found.teams), other=_names(found.opponents)),
            _("It may be in a competition that I do not cover, or more than a week away. Tap a team for its match."),
        ]
        return Reply([said], team_buttons(sorted(found.teams | found.opponents), "match-of"))
    sports = [sport for sport in context.bot.sports if sport.name in {sport_of(team[0]) for team in found.teams}]
    editions = rhythm_lines([sport for sport in sports if sport.priced_in_editions])
    why = delay_lines(readiness.delays(context, sports)) or editions or [_("Matches are listed about a week ahead.")]
    return say(_("No coming match is listed for {teams}.", teams=_names(found.teams)), *why)


def _names(named: Collection[Team]) -> str:
    return ", ".join(sorted({name for _namespace, name in named})[:MOST_CHOICES])


def _choice(event: Event, choices: Sequence[Event], context: CommandContext) -> Button:
    """Return the button that chooses a match. Only its time tells a game from another of the same teams."""
    is_alone = sum(other.teams == event.teams for other in choices) == 1
    when = "" if is_alone else f"{context.formatter.moment(event.start)} "
    return Button(when + formatting.match(event), f"match:{event.id}")
