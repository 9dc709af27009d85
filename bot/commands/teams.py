"""/team: following a team."""

from collections.abc import Sequence
from dataclasses import replace

from betting.events.events import Team
from betting.words import N_
from bot.commands.match import MOST_CHOICES, match_card
from bot.core.language import _
from bot.core.replies import Bold, Button, Reply
from bot.core.routing import NUMBER, SWITCH, CommandContext, button, command
from bot.views.keyboards import rows, switch
from bot.views.matches import preview
from services import matches, search, teams
from services.access import Access, OutOfDate

NATIONS = "nations"  # their namespace; a club can have the same name
LONGEST_KEY = 54  # bytes, which leaves room for the button's name


@command("team", N_("follow a team: /team arsenal"), Access.OWNER, rank=62)
def team(context: CommandContext, words: str) -> Reply:
    if not words:
        return listing(context)
    fitting = search.teams_like(context, words)
    if len(fitting) > 1:
        keys = _switches(fitting[:MOST_CHOICES], teams.followed(context))
        return Reply([[_("Which do you mean? Tap one, or type more of the name.")]], keys, expects="/team")
    (chosen,) = fitting
    teams.set_follow(context, chosen, True)
    said = [_("You follow {team}: our forecast comes before each match, and the result afterwards.", team=chosen[1])]
    if not context.is_subscribed:
        said.append(_("Messages are stopped, so send /start to get them."))
    coming = [preview(one, context.formatter) for one in matches.next_of(fitting, matches.coming(context))]
    leave = Button(_("Stop following"), f"team:off:{_key_of(chosen)}")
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
    for one in (*teams.followed(context), *teams.in_namespace(context, key.partition(":")[0])):
        if _key_of(one) == key:
            teams.set_follow(context, one, state == "on")
            return listing(context, one)  # a team that has just been left stays on offer
    raise OutOfDate


@button("side", f"{SWITCH}:{NUMBER}:(home|away)", Access.OWNER, edits=True)
def switch_side(context: CommandContext, state: str, event: str, side: str) -> Reply:
    """Follow or leave a team from its match's card."""
    listed = matches.still_coming(context, int(event))
    teams.set_follow(context, listed.event.teams[side == "away"], state == "on")
    toast = _("You will get its forecasts and results.") if state == "on" else ""
    return replace(match_card(context, listed), toast=toast)


def _switches(offered: Sequence[Team], followed: Sequence[Team]) -> list[Sequence[Button]]:
    return rows([switch(_label(one), one in followed, "team", _key_of(one)) for one in offered], 2)


def _label(one: Team) -> str:
    return _("{team} (national team)", team=one[1]) if one[0] == NATIONS else one[1]


def _key_of(one: Team) -> str:
    return ":".join(one).encode()[:LONGEST_KEY].decode(errors="ignore")
