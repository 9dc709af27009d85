"""/team: following a team."""

from dataclasses import replace

from betting.errors import UserError
from bot.commands.match import match_card
from bot.core.language import N_, _
from bot.core.replies import Reply
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.match_search import Team, coming, next_matches, still_listed, teams_like, unknown_team
from bot.views import teams as views
from services.access import Access
from storage.chats import team_follows
from storage.identity import names

MOST = 20  # for one chat
MOST_CHOICES = 8


@command("team", N_("follow a team: /team arsenal"), Access.OWNER, rank=62)
def team(context: CommandContext, words: str) -> Reply:
    if not words:
        return views.listing(_followed(context))
    fitting = sorted(teams_like(context, words))
    if not fitting:
        raise unknown_team(context, words)
    if len(fitting) > 1:
        keys = views.switches(fitting[:MOST_CHOICES], _followed(context))
        return Reply([[_("Which do you mean? Tap one, or type more of the name.")]], keys, expects="/team")
    _set_follow(context, fitting[0], True)
    listed = next_matches(list(coming(context)), fitting)
    lines = [
        line for one in listed for line in views.preview(one.event, one.match_format, one.forecast, context.formatter)
    ]
    return views.now_following(fitting[0], lines, context.chat.subscribed)


@button("teams", access=Access.OWNER)
def open_teams(context: CommandContext, _argument: str) -> Reply:
    return replace(views.listing(_followed(context)), edit=True)


@button("team", access=Access.OWNER)
def switch_team(context: CommandContext, argument: str) -> Reply:
    state, _colon, key = argument.partition(":")
    sport = key.partition(":")[0]
    with context.bot.database.read() as session:
        known = [
            *team_follows.followed(session, context.chat_id),
            *((sport, name) for name in names.teams(session, sport)),
        ]
    chosen = next((one for one in known if views.key_of(one) == key), None)
    if chosen is None or state not in ("on", "off"):
        return out_of_date(context)
    _set_follow(context, chosen, state == "on")
    return replace(views.listing(_followed(context), [chosen]), edit=True)


@button("side", access=Access.OWNER)
def switch_side(context: CommandContext, argument: str) -> Reply:
    """On a match's card, as "on:EVENT:home"."""
    state, _colon, subject = argument.partition(":")
    event, _colon, side = subject.partition(":")
    if state not in ("on", "off") or side not in ("home", "away"):
        return out_of_date(context)
    listed = still_listed(context, event)
    _set_follow(context, listed.teams[side == "away"], state == "on")
    toast = _("You will get its forecasts and results.") if state == "on" else ""
    return replace(match_card(context, listed), edit=True, toast=toast)


def _followed(context: CommandContext) -> list[Team]:
    with context.bot.database.read() as session:
        return team_follows.followed(session, context.chat_id)


def _set_follow(context: CommandContext, chosen: Team, follows: bool) -> None:
    with context.bot.database.write() as session:
        if follows and len({*team_follows.followed(session, context.chat_id), chosen}) > MOST:
            raise UserError("A chat can follow {most} teams. Leave one in /team first.", most=MOST)
        team_follows.set_follow(session, context.chat_id, *chosen, follows, context.now)
