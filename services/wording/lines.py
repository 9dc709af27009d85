"""Handicaps and totals in plain words."""

from math import ceil

from betting.prices.markets import MarketCode, Pick, market_of
from betting.words import N_
from services.wording.language import _

NEARLY = {  # by how far the nearest miss clears the line
    0.25: N_("Needs {result}; {near} wins half"),
    0.0: N_("Needs {result}; {near} gives the stake back"),
    -0.25: N_("Needs {result}; {near} loses half"),
}


def needs(pick: Pick) -> str:
    """Say what wins the bet in full, and what the nearest miss pays. Return "" for a pick with no line."""
    if pick.line is None:
        return ""
    # With the sign turned for the away side and for an under, the bet wins on a figure above `line`.
    sign = 1 if pick.place == 0 else -1
    line = sign * market_of(pick.market).hurdle(pick.line)
    least = ceil(line + 0.5)
    if pick.market == MarketCode.HANDICAP:
        result, near = _at_least(least), _margin(least - 1)
    else:
        result, near = _total(sign * least, is_over=sign > 0), _("exactly {total}", total=sign * (least - 1))
    sentence = NEARLY.get(least - 1 - line)
    return _(sentence, result=result, near=near) if sentence else _("Needs {result}", result=result)


def _total(total: int, *, is_over: bool) -> str:
    return _("a total of {total} or more", total=total) if is_over else _("a total of {total} or less", total=total)


def _at_least(margin: int) -> str:
    if margin < 0:
        return _("no worse than a loss by {margin}", margin=-margin)
    if margin > 1:
        return _("a win by {margin} or more", margin=margin)
    return _("a win") if margin else _("a win or a draw")


def _margin(margin: int) -> str:
    if margin < 0:
        return _("a loss by {margin}", margin=-margin)
    return _("a win by {margin}", margin=margin) if margin else _("a draw")
