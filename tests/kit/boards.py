"""Matches whose prices move, and the boards that strategies see them on."""

from datetime import timedelta

from msgspec.structs import replace

from betting.bets.wagers import Bet
from betting.edge.fits import LearntEdge
from betting.events.events import EventHistory, FactVersion
from betting.events.facts import Schedule
from betting.forecasts.board import Board
from betting.forecasts.forecasts import MatchForecast
from betting.prices.quotes import Feed, FeedQuotes, Prices
from tests.kit.builders import FRIDAY, KICK_OFF, books

EVEN = MatchForecast(0.5, 0.25, 0.25)
HOUR = timedelta(hours=1)
POLLED, EDITION = Feed(shelf_life=timedelta(days=1), is_live=True), Feed(shelf_life=timedelta(days=4))


def quoted(at=FRIDAY, origin="a feed", feed=POLLED, rank=0, seen=None, **odds):
    """A feed's 1X2 books from `at` on, last seen unchanged at `seen`. No odds withdraw a book."""
    return replace(FeedQuotes.of(Prices(books(**odds)), at, origin, feed, rank), seen_at=seen or at)


def home_at(odds, **options):
    """By EVEN, the home side is the best pick, and value from 2.03."""
    return quoted(Bet365=(odds, 3.4, 3.4), Smarkets=(2.0, 4.0, 4.0), **options)


def fixture(*quotes, id=1, start=KICK_OFF, league="E0", called_off=False):
    schedule = FactVersion.of(Schedule(start.date(), start, called_off=called_off), FRIDAY - timedelta(30))
    return EventHistory(id, league, f"Team {id}", "Dunmere", [schedule], quotes=list(quotes))


def board_at(now, *fixtures, awaited=(), says=EVEN, form=None, fits=()):
    """Of those that have yet to start. With no `fits`, an edge against the sharp price is taken at its word."""
    events = {event.id: event for event in (each.as_of(now) for each in fixtures) if event.start > now}
    forecasts = {"blend": dict.fromkeys(events, says), "form": dict.fromkeys(events, form)}
    return Board(now, events, forecasts, is_unseen=lambda model, event: event.id in awaited, edge=LearntEdge(fits))


def tipped(strategy, board, record=()):
    """With every event changed."""
    return strategy.tips(board, set(board.events), record)


def published(tips):
    return [Bet(number, "any", FRIDAY, tip.wager, tip.stake) for number, tip in enumerate(tips)]
