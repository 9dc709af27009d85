"""Starting a chat's book from a spreadsheet of its past bets."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time

from msgspec import structs

from betting.bets.own_bets import OWN, PastBet, PastLeg, at_its_word, own_wager, unmatched_leg
from betting.bets.wagers import Bet, Leg
from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.prices.markets import MarketCode, OwnMarketCode
from services.access import Caller, OutOfDate
from services.own_bets import sport_of
from storage.db.database import batches
from storage.events import facts
from storage.money import own_bets

AT_A_TIME = 50  # bets, so that tips never wait long for the database


def add(caller: Caller, bets: Sequence[PastBet], message: int) -> int:
    """Enter the bets, and return how many of them are open with a leg that only their holder can settle."""
    with caller.read() as session:
        ids = facts.ids_by_teams(session, {leg.day for bet in bets for leg in bet.legs})
    unmatched = 0
    for batch in batches(bets, AT_A_TIME):
        named = {leg: ids.get(_key(leg)) for bet in batch for leg in bet.legs}
        with caller.read() as session:
            events = facts.by_id(session, set(filter(None, named.values())), caller.now)
        matched = {leg: events[number] for leg, number in named.items() if number in events}
        with caller.write() as session:
            for past in batch:
                placed_at = past.placed_at or min(_midnight(min(leg.day for leg in past.legs)), caller.now)
                wager = own_wager([_leg(leg, matched) for leg in past.legs], past.bookmaker, placed_at)
                bet = Bet(0, OWN, min(placed_at, caller.now), wager, past.stake)
                own_bets.add_past(session, caller.chat_id, sport_of(wager), bet, past.ended, message)
                unmatched += past.ended is None and len(wager.events) < len(wager.legs)
    return unmatched


def set_undone(caller: Caller, message: int, *, undone: bool) -> int:
    """Take all the bets of one file out of the book, or put them back, and return how many they are."""
    with caller.write() as session:
        if count := own_bets.set_file_undone(session, caller.chat_id, message, caller.now if undone else None):
            return count
    raise OutOfDate


def _key(leg: PastLeg) -> tuple[date, str, str]:
    return leg.day, leg.home.casefold(), leg.away.casefold()


def _leg(past: PastLeg, matched: Mapping[PastLeg, Event]) -> Leg:
    event, pick = matched.get(past), past.pick
    if event and pick.market != OwnMarketCode.FREE_TEXT:
        # A three-way price in a sport with overtime is another bet than ours, and so is a two-way one in football.
        main = competition_of(event.competition).rules.main_market
        if (
            pick.line is not None
            or pick.market == main
            or (main == MarketCode.RESULT and pick.market != MarketCode.WINNER)
        ):
            return Leg.on(event, pick, at_its_word(past.odds), past.odds)
    leg = unmatched_leg(pick, past.odds, _midnight(past.day).replace(hour=12))
    return structs.replace(leg, competition=past.competition, home=past.home, away=past.away)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
