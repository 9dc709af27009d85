"""The welcome: sports and a time zone in a tap each. All works if it is ignored."""

from dataclasses import replace

from bot.commands.follow import set_follows
from bot.commands.settings import change
from bot.core.language import _
from bot.core.options import ZONES
from bot.core.replies import Bold, Button, Reply
from bot.core.routing import CommandContext, button, out_of_date
from bot.parsing import setting_values
from bot.views.keyboards import rows, switch, tick
from bot.views.strategies import sport_title
from services.access import Access


def welcome(context: CommandContext) -> Reply:
    chat = context.chat
    said = [
        Bold(_("You are subscribed.")),
        _("Tips come by themselves. If you like, tap your sports and your time zone; /settings has the rest."),
        _("/today has the coming matches, /help explains the tips, and /stop ends them."),
    ]
    followed = {name.partition("/")[0] for name in chat.follows}
    sports = [switch(sport_title(sport), sport.name in followed, "sport", sport.name) for sport in context.bot.sports]
    zones = [Button(tick(city, setting_values.zone(city) == chat.preferences.zone), f"zone:{city}") for city in ZONES]
    return Reply([said], [*rows(sports, 4), *rows(zones, 3)])


@button("sport", access=Access.OWNER)
def switch_sport(context: CommandContext, argument: str) -> Reply:
    state, _colon, name = argument.partition(":")
    sport = next((sport for sport in context.bot.sports if sport.name == name), None)
    if sport is None or state not in ("on", "off"):
        return out_of_date(context)
    usual = [strategy for strategy in sport.strategies if strategy.default] or sport.strategies[:1]
    set_follows(
        context, [sport.full_name(one) for one in (usual if state == "on" else sport.strategies)], state == "on"
    )
    return replace(welcome(context), edit=True)


@button("zone", access=Access.OWNER)
def choose_zone(context: CommandContext, city: str) -> Reply:
    if city not in ZONES:
        return out_of_date(context)
    change(context, zone=setting_values.zone(city))
    return replace(welcome(context), edit=True)
