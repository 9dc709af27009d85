"""Small records, with the details that a test does not care about filled in."""

from datetime import UTC, datetime, timedelta

from msgspec import structs

from betting.bets.wagers import FixedOddsWager, Leg
from betting.edge.fits import VALUE_FROM
from betting.events.events import EventHistory, FactVersion
from betting.events.facts import Schedule
from betting.forecasts.forecasts import WinPushChance
from betting.prices.markets import Pick
from betting.prices.offers import best_odds, offers
from betting.prices.quotes import ARCHIVE, FeedQuotes, MarketOdds, Prices

FRIDAY = datetime(2026, 4, 17, 16, tzinfo=UTC)
KICK_OFF = FRIDAY + timedelta(hours=22)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def books(market="1x2", line=None, **odds):
    """books(Bet365=(2.0, 3.4, 3.8), Betfair_Exchange=...)"""
    return tuple(MarketOdds(firm.replace("_", " "), market, line, prices) for firm, prices in odds.items())


def event(*facts, id=1, start=KICK_OFF, home="Ashwick", away="Dunmere", competition="E0", **odds):
    """With all these facts known since Friday; keywords are 1X2 books."""
    every = [Schedule(start.date(), start), *facts, *([Prices(books(**odds))] if odds else [])]
    return history_of([(fact, FRIDAY, "") for fact in every], id, competition, home, away).as_of(FRIDAY)


def history_of(said, id=1, competition="E0", home="Ashwick", away="Dunmere", feed=ARCHIVE):
    """From facts and prices, each with its instant and its origin."""
    said = sorted(said, key=lambda each: each[1])
    facts = [FactVersion.of(*each) for each in said if not isinstance(each[0], Prices)]
    quotes = [FeedQuotes.of(*each, feed) for each in said if isinstance(each[0], Prices)]
    return EventHistory(id, competition, home, away, facts, quotes=quotes)


def leg(selection="home", odds=2.0, chance=0.5, market="1x2", line=None, event=1, start=KICK_OFF):
    match = event, "E0", "Ashwick", "Dunmere", start.date(), start
    return Leg(*match, Pick(market, selection, line), WinPushChance(chance), odds, fair=chance)


def wager(*legs, **single):
    legs = legs or [leg(**single)]
    made = FixedOddsWager.of(legs, "Bet365", min(FRIDAY, *(leg.start for leg in legs)))
    if made.edge <= VALUE_FROM:
        return made
    return structs.replace(
        made, value=True, min_odds=legs[0].prospect.lowest_odds(VALUE_FROM) if len(legs) == 1 else None
    )


def no_aliases(namespace):
    return {}


def offers_in(match, market):
    """By pick, for those that have any."""
    return {pick: its for pick in best_odds(match, market) if (its := offers(match, pick))}
