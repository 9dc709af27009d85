"""/team: following a team."""

from collections.abc import Sequence
from dataclasses import replace

from betting.events.events import Team
from betting.words import N_
from bot.commands.match import MOST_CHOICES, match_card, not_covered, team_of
from bot.core.replies import Bold, Button, Reply
from bot.core.routing import NUMBER, SWITCH, CommandContext, button, command
from bot.views.keyboards import key_of, rows, switch, team_label
from bot.views.matches import preview
from services import match_cards, matches, search, teams
from services.access import Access
from services.wording.language import _


@command("team", N_("follow a team: /team arsenal"), Access.OWNER, rank=62)
def team(context: CommandContext, words: str) -> Reply:
    if not words:
        return listing(context)
    try:
        fitting = search.teams_like(context, words)
    except search.NotCovered as error:
        return not_covered(error, "team:on")
    if len(fitting) > 1:
        keys = _switches(fitting[:MOST_CHOICES], teams.followed(context))
        return Reply([[_("Which do you mean? Tap one, or type more of the name.")]], keys, expects="/team")
    (chosen,) = fitting
    teams.set_follow(context, chosen, True)
    said = [_("You follow {team}: our forecast comes before each match, and the result afterwards.", team=chosen[1])]
    if not context.is_subscribed:
        said.append(_("Messages are stopped, so send /start to get them."))
    events = matches.next_of(matches.around_now(context, fitting), context.now)
    coming = [preview(one, context.formatter) for one in matches.with_forecasts(context, events)]
    leave = Button(_("Stop following"), f"team:off:{key_of(chosen)}")
    return Reply([said, *(coming or [[_("No coming match is listed yet.")]])], [[leave]])


@button("teams", ".*", Access.OWNER, edits=True)
def listing(context: CommandContext, *also_offered: Team) -> Reply:
    followed = teams.followed(context)
    names = ", ".join(name for _sport, name in followed)
    said = [
        Bold(_("Your teams: {names}", names=names) if followed else _("You follow no team.")),
        _("A team that you follow brings our forecast some hours before each match, and the result afterwards."),
        _("To follow one, send its name like this: /team arsenal"),
    ]
    keys = _switches(sorted({*followed, *also_offered}), followed)
    return Reply([said], [*keys, [Button(_("‹ Settings"), "settings")]])


@button("team", f"{SWITCH}:(.*)", Access.OWNER, edits=True)
def switch_team(context: CommandContext, state: str, key: str) -> Reply:
    one = team_of(context, key)
    teams.set_follow(context, one, state == "on")
    return listing(context, one)  # a team that has just been left stays on offer


@button("side", f"{SWITCH}:{NUMBER}:(home|away)", Access.OWNER, edits=True)
def switch_side(context: CommandContext, state: str, event: str, side: str) -> Reply:
    """Follow or leave a team from its match's card."""
    listed = match_cards.of_event(context, int(event))
    teams.set_follow(context, listed.event.teams[side == "away"], state == "on")
    toast = _("You will get its forecasts and results.") if state == "on" else ""
    return replace(match_card(context, event), toast=toast)


def _switches(offered: Sequence[Team], followed: Sequence[Team]) -> list[Sequence[Button]]:
    return rows([switch(team_label(one), one in followed, "team", key_of(one)) for one in offered], 2)
