"""The message that a chat gets when it subscribes, which is edited as the chat answers it."""

from collections.abc import Sequence

from betting.countries import COUNTRIES, country_of
from betting.preferences import Preferences
from betting.sport import Sport
from bot.core.replies import Bold, Button, Reply
from bot.views.keyboards import rows, switch, tick
from bot.views.settings import bookmakers_line, line, no_tips
from services.access import Caller
from services.options import OPTIONS
from services.wording.formatting import country_name
from services.wording.language import _
from services.wording.strategies import sport_title


def app_hint(caller: Caller) -> list[str]:
    """Return a line about the Mini App, if this chat can open one."""
    if not (caller.bot.app_url and caller.is_private):
        return []
    return [_("/app opens the app, with prices side by side, your bets and charts.")]


def welcome(
    mine: Preferences,
    sports: Sequence[Sport],
    followed: Sequence[Sport],
    unpriced: Sequence[Sport],
    tapped: str,
    hints: Sequence[str],
) -> Reply:
    """Offer countries and sports, in a tap each. `tapped` is the country that has just been chosen, if any."""
    said = [
        Bold(_("You are subscribed.")),
        _("Tips come by themselves. /today has the coming matches, /help explains the tips, and /stop ends them."),
        *hints,
    ]
    asked = [
        Bold(_("Where do you bet?")),
        _("Tap your country for its time and bookmakers, and tick your sports. /settings has the rest."),
    ]
    chosen = [line(OPTIONS["zone"], mine), bookmakers_line(mine), *no_tips(unpriced)]
    if tapped and not mine.bookmakers:
        chosen.append(_("We have no prices from that country's bookmakers, so tips come at any."))
    ticked = tapped or country_of(mine.bookmakers)
    countries = [Button(tick(country_name(code), code == ticked), f"country:{code}") for code in COUNTRIES]
    countries.append(Button(_("Elsewhere"), "elsewhere"))
    switches = [switch(sport_title(sport), sport in followed, "sport", sport.name) for sport in sports]
    return Reply([said, asked, chosen], [*rows(countries, 3), *rows(switches, 4)])
