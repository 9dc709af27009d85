"""Handicaps and totals in plain words."""

from math import ceil

from betting.markets import MarketCode, Pick, market_of

NEARLY = {0.25: "wins half", 0.0: "gives the stake back", -0.25: "loses half"}  # by how far it clears the line


def needs(pick: Pick) -> str:
    """What wins the bet in full, and what the nearest miss pays. Empty for a pick with no line."""
    if pick.line is None:
        return ""
    # With the sign turned for the away side and for an under, the bet wins on a figure above `line`.
    sign = 1 if pick.place == 0 else -1
    line = sign * market_of(pick.market).hurdle(pick.line)
    least = ceil(line + 0.5)
    if pick.market == MarketCode.HANDICAP:
        wins, near = _at_least(least), _margin(least - 1)
    else:
        wins, near = f"a total of {sign * least} or {'more' if sign > 0 else 'less'}", f"exactly {sign * (least - 1)}"
    pays = NEARLY.get(least - 1 - line)
    return f"Needs {wins}; {near} {pays}" if pays else f"Needs {wins}"


def _at_least(margin: int) -> str:
    if margin < 0:
        return f"no worse than {_margin(margin)}"
    return {0: "a win or a draw", 1: "a win"}.get(margin, f"a win by {margin} or more")


def _margin(margin: int) -> str:
    return f"a {'win' if margin > 0 else 'loss'} by {abs(margin)}" if margin else "a draw"
