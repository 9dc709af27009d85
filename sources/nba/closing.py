"""An archive's closing lines, as books."""

from betting.competitions.nba import SCATTER
from betting.prices.lines import implied
from betting.prices.markets import MarketCode
from betting.prices.quotes import Closing, MarketOdds
from sources.formats.cells import Row
from sources.formats.prices import are_odds
from sources.nba.games import decimal

# The archives name no bookmaker, and give no price for a spread or a total.
ASSUMED, ARCHIVE = "Assumed -110", "Archive"
USUAL = (1.9091, 1.9091)
CONTRADICTION = 4.5  # points


def closing(margin: float | None, total: float | None, moneyline: tuple[str, str], row: Row) -> Closing | None:
    """Return a game's closing odds, or None if it has no believable ones.

    `margin` is the home side's by the spread, and the home side's moneyline comes first.
    """
    odds = tuple(decimal(cell) or 0.0 for cell in moneyline)
    winner = [MarketOdds(ARCHIVE, MarketCode.WINNER, None, odds)] if are_odds(odds) else []
    by_winner = implied(winner, MarketCode.WINNER, SCATTER)
    if by_winner is None and any(cell.upper() not in ("", "NL") for cell in moneyline):
        row.skip("impossible moneylines")
    if margin is None:
        row.skip("missing or impossible spreads")
    elif by_winner and margin * by_winner < 0 and abs(margin - by_winner) > CONTRADICTION:
        row.skip("spreads and moneylines that name different favourites")  # either can be the wrong one
        margin = by_winner = None
    if total is None:
        row.skip("missing or impossible totals")
    books = [] if by_winner is None else winner
    books += [] if margin is None else [MarketOdds(ASSUMED, MarketCode.HANDICAP, 0.0 - margin, USUAL)]
    books += [] if total is None else [MarketOdds(ASSUMED, MarketCode.TOTAL, total, USUAL)]
    return Closing(tuple(books)) if books else None
