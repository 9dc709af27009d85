"""A single's terms, packed short enough for a button."""

from betting.prices.markets import MARKETS, Pick
from betting.prices.odds import is_price
from bot.parsing.bet_parsing import bookmaker_named, is_line
from services.own_bets import Terms

LONGEST = 46  # bytes, which leaves room for a button's name and a stake


def packed(terms: Terms) -> str:
    """Put the bookmaker last, as a long name is cut short."""
    line = "" if terms.pick.line is None else f"{terms.pick.line:g}"
    text = f"{terms.event}:{terms.pick.market[:2]}{terms.pick.place}:{line}:{terms.odds:g}:{terms.bookmaker}"
    return text.encode()[:LONGEST].decode(errors="ignore")


def unpacked(text: str) -> Terms | None:
    """Return None for what no button of ours holds."""
    try:
        event, selected, line, odds, bookmaker = text.split(":", 4)
        (market,) = (market for code, market in MARKETS.items() if code[:2] == selected[:2])
        pick = Pick(market.code, market.selections[int(selected[2:])], float(line) if line else None)
        terms = Terms(int(event[:12]), pick, float(odds), bookmaker_named(bookmaker))
    except (ValueError, IndexError):
        return None
    fits = is_line(pick.line) if market.has_line else pick.line is None
    return terms if fits and is_price(terms.odds) else None
