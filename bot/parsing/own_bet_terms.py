"""A single's terms, packed short enough for a button."""

from betting.bets.own_bets import LegTerms, Terms, check_terms
from betting.errors import UserError
from betting.prices.markets import MARKETS, Pick
from services.parsing.bet_figures import bookmaker_named

LONGEST = 46  # bytes, which leaves room for a button's name and a stake


def packed(terms: Terms) -> str:
    """Pack a single's terms for a button. The bookmaker comes last, as a long name is cut short."""
    ((event, pick, odds),) = terms.legs
    line = "" if pick.line is None else f"{pick.line:g}"
    text = f"{event}:{pick.market[:2]}{pick.place}:{line}:{odds:g}:{terms.bookmaker}"
    return text.encode()[:LONGEST].decode(errors="ignore")


def unpacked(text: str) -> Terms | None:
    """Return the terms that a button holds, or None if no button of ours holds such data."""
    try:
        event, selected, line, odds, bookmaker = text.split(":", 4)
        (market,) = (market for code, market in MARKETS.items() if code[:2] == selected[:2])
        pick = Pick(market.code, market.selections[int(selected[2:])], float(line) if line else None)
        terms = Terms((LegTerms(int(event[:12]), pick, float(odds)),), bookmaker_named(bookmaker))
        check_terms(terms)
    except (ValueError, IndexError, UserError):
        return None
    return terms if terms.legs[0].event > 0 else None
