"""Selections and voids in words, for the chat and the site alike."""

from collections.abc import Callable

from betting.bets.outcomes import Void
from betting.bets.wagers import Leg
from betting.events.events import Event
from betting.prices.markets import MarketCode, OwnMarketCode, Pick
from betting.words import N_

SELECTIONS = {"draw": N_("Draw"), "over": N_("Over"), "under": N_("Under")}
SELECTIONS |= {"yes": N_("Both teams score"), "no": N_("Both teams score: no")}
OR_DRAW, EITHER = N_("{team} or draw"), N_("{one} or {other}")
VOID = {
    Void.MOVED: N_("moved"),
    Void.STARTED: N_("already started"),
    Void.ABANDONED: N_("abandoned"),
    Void.AWARDED: N_("awarded"),
    Void.WITHDRAWN: N_("result withdrawn"),
    Void.NOT_PLAYED: N_("not played"),
    Void.NO_RESULT: N_("no result came"),
    Void.CANCELLED: N_("cancelled"),
    Void.UNDELIVERED: N_("not delivered in time"),
}


def selection(
    pick: Pick, teams: Leg | Event, word: Callable[[str], str] = str, figure: Callable[[str], str] = str
) -> str:
    """Name a pick, as in "Leeds -0.5". `word` and `figure` put its parts into another language than English."""
    names = {"home": teams.home, "away": teams.away}
    if pick.market == OwnMarketCode.FREE_TEXT:
        return f"“{pick.selection}”"
    if pick.market == OwnMarketCode.CORRECT_SCORE:
        home, away = map(int, pick.selection.split("-"))
        return f"{teams.home} {home}-{away}" if home >= away else f"{teams.away} {away}-{home}"
    if pick.market == OwnMarketCode.DOUBLE_CHANCE:
        one, *other = [names[side] for side in pick.selection.split("-") if side in names]
        return word(EITHER).format(one=one, other=other[0]) if other else word(OR_DRAW).format(team=one)
    name = names.get(pick.selection) or word(SELECTIONS[pick.selection])
    if pick.line is None:
        return name
    if pick.market == MarketCode.HANDICAP:
        return f"{name} " + figure(f"{(pick.line if pick.selection == 'home' else -pick.line) + 0.0:+g}")
    return f"{name} " + figure(f"{pick.line:g}")
