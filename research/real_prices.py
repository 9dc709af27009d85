"""Which of a backtest's bets can be said to have a yield, and which a closing-line value."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from msgspec import structs

from betting.bets.wagers import Bet, FixedOddsWager, Leg
from betting.events.events import Event
from betting.prices.quotes import Closing
from sources.nba.closing import ASSUMED


def has_assumed_price(bet: Bet) -> bool:
    """Say whether a bet's price is assumed, because an archive gave its line but no price for it."""
    return isinstance(bet.wager, FixedOddsWager) and bet.wager.bookmaker == ASSUMED


def with_real_clv(bet: Bet, ended: Mapping[int, Event], at_closing: Collection[int]) -> Bet:
    """Return the bet without its CLV if it was struck at the close, or if its closing price is only assumed."""
    if not (bet.outcome and isinstance(bet.wager, FixedOddsWager)):
        return bet
    if any(leg.event in at_closing or _has_assumed_close(leg, ended[leg.event]) for leg in bet.wager.legs):
        return replace(bet, outcome=structs.replace(bet.outcome, clv=None))
    return bet


def _has_assumed_close(leg: Leg, event: Event) -> bool:
    books = closing.books if (closing := event.get(Closing)) else ()
    return any(book.bookmaker == ASSUMED and book.market == leg.pick.market for book in books)
