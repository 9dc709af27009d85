"""/tips and /slip."""

from collections.abc import Collection

from bot.offering import Offering
from bot.replies import Reply, say
from bot.routing import Visit, command
from bot.views.tips import Shown, sections
from storage import bets

SLIP = "football/oracle-slip"


@command("tips", "the open tips", rank=10)
def open_tips(visit: Visit, _words: str) -> Reply:
    if not visit.chat.follows.keys() & visit.house.strategies.keys():
        return say("You follow no strategy, so you get no tips. Choose one with /follow.")
    return _open(visit, visit.chat.follows)


@command("slip", "the oracles' bet slip", sport="football", rank=11)
def slip(visit: Visit, _words: str) -> Reply:
    return _open(visit, [SLIP])


def _open(visit: Visit, strategies: Collection[str]) -> Reply:
    chat = visit.chat
    with visit.house.database.read() as session:
        offered = Offering(visit.house).open_to(session, strategies, chat.preferences, visit.now)
        held = {held.tip: held.bet for held in bets.unsettled(session, chat.id)}
    shown = [
        Shown(tip, held[tip.id].wager, held[tip.id].stake) if tip.id in held else Shown(tip, wager, None)
        for tip, wager in offered
    ]
    if shown:
        return Reply([lines for lines, _ in sections(shown, visit.voice)])
    sports = [sport for sport in visit.house.sports if any(name.startswith(f"{sport.name}/") for name in strategies)]
    choosy = chat.preferences.bookmakers or chat.preferences.muted
    why = "No tip is open at your bookmakers and in your leagues (/settings)." if choosy else "No tip is open just now."
    return say(why, *(f"{sport.title} tips come {sport.rhythm}." for sport in sports))
