"""The bets that someone has made at prices of their own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from betting.bets.money import Amount, Money
from betting.bets.outcomes import UNDECIDED, Ending, Outcome
from betting.bets.settlement import MOVED
from betting.bets.wagers import JOINED, NO_EVENT, Bet, FixedOddsWager, Leg, PoolSystem, Wager
from betting.competitions.rules import MatchRules
from betting.errors import UserError
from betting.forecasts.forecasts import WinPushChance
from betting.pools.system_names import SystemName
from betting.prices.markets import MARKETS, MOST_GOALS, MarketCode, OwnMarketCode, Pick
from betting.prices.odds import LONGEST, exact

OWN, LATE = "own", "own/late"  # they stand for the strategy
LARGEST_STAKE: Money = 10_000_000_00
LONGEST_MULTIPLE = 1_000_000.0  # odds
MOST_LEGS, LONGEST_TEXT, LONGEST_LINE = 20, 100, 500
MOST_POINTS = 200  # by one side, in any sport


class LegTerms(NamedTuple):
    event: int  # NO_EVENT for free text
    pick: Pick
    odds: float  # JOINED if it has one price together with the next


@dataclass(frozen=True, slots=True)
class Terms:
    """A single or a multiple, as its maker names it."""

    legs: tuple[LegTerms, ...]
    bookmaker: str = ""


@dataclass(frozen=True, slots=True)
class Draft:
    """A bet that is ready to be entered in the book."""

    terms: Terms
    stake: Money
    corrects: int | None = None  # the number of the bet that it replaces
    message: int | None = None  # in which it was typed, so that an edit of that corrects it


class PastLeg(NamedTuple):
    day: date
    competition: str
    home: str
    away: str
    pick: Pick
    odds: float


@dataclass(frozen=True, slots=True)
class PastBet:
    """A bet in a spreadsheet. Two are equal if they are the same bet, however they are said to have ended."""

    legs: tuple[PastLeg, ...]
    stake: Money
    placed_at: datetime | None = field(compare=False)
    bookmaker: str = field(compare=False)
    ended: "ByHand | None" = field(compare=False)


class ByHand(Struct, frozen=True, omit_defaults=True):
    """A holder's own word on how a bet ended, which stands whatever its matches' results are."""

    ending: Ending
    paid: Money | None = None  # none if that follows from the odds
    clv: float | None = None  # from a file of past bets

    def outcome(self, wager: Wager, stake: Money, by_results: Outcome | None) -> Outcome:
        if self.paid is not None:
            returns = Fraction(self.paid, stake)
        elif self.ending is Ending.WON and isinstance(wager, FixedOddsWager):
            returns = prod((exact(leg.odds) for leg in wager.legs), start=Fraction(1))
        else:
            returns = Fraction(self.ending is Ending.VOID)
        known = by_results or Outcome((1, 1), (UNDECIDED,) * len(wager.legs), None)
        outcome = replace(known, ratio=returns.as_integer_ratio(), void=self.ending is Ending.VOID, by_hand=self.ending)
        if outcome.void:
            return replace(outcome, clv=None, provisional_clv=None)
        return replace(outcome, clv=self.clv) if outcome.clv is None else outcome


@dataclass(frozen=True, slots=True)
class OwnBet:
    bet: Bet
    sport: str
    reported: Money | None  # the profit that the chat last heard of
    name: SystemName | None = None  # of a saved system

    @property
    def late(self) -> bool:
        """Say whether it was recorded after the start, and so has no CLV."""
        return self.bet.strategy == LATE

    @property
    def stamp(self) -> int:
        """Return a timestamp that tells this bet from another that gets its number after a backup is restored."""
        return int(self.bet.placed_at.timestamp())


def check_stake(stake: Money) -> None:
    if not 0 < stake <= LARGEST_STAKE:
        raise UserError("Give a stake above 0 and up to {most}, like 80.", most=Amount(LARGEST_STAKE))


def check_leg_count(legs: int) -> None:
    if not 0 < legs <= MOST_LEGS:
        raise UserError("A bet has from one to {most} legs.", most=MOST_LEGS)


def check_terms(terms: Terms) -> None:
    """Raise a UserError unless a bookmaker could have taken such a bet."""
    check_leg_count(len(terms.legs))
    odds = [leg.odds for leg in terms.legs]
    longest = LONGEST if len(odds) == 1 and terms.legs[0].event != NO_EVENT else LONGEST_MULTIPLE
    if not (min(odds) >= JOINED and odds[-1] > JOINED and prod(odds) <= longest):
        raise UserError("The odds have to be above 1, and at most {most}.", most=int(longest))
    for leg in terms.legs:
        if leg.event == NO_EVENT and not 0 < len(leg.pick.selection) <= LONGEST_TEXT:
            raise UserError("Between the quotation marks, write from 1 to {most} characters.", most=LONGEST_TEXT)
        if leg.event != NO_EVENT and not is_pick(leg.pick):
            raise UserError("I can settle no such pick. Write it in quotation marks, and settle it yourself.")


def is_pick(pick: Pick) -> bool:
    """Say whether the pick is one that a score can settle."""
    if pick.market not in MARKETS or pick.selection not in MARKETS[pick.market].selections:
        return False
    if pick.line is None:
        return not MARKETS[pick.market].has_line
    return MARKETS[pick.market].has_line and abs(pick.line) <= LONGEST_LINE and pick.line % 0.25 == 0


def under_rules(pick: Pick, rules: MatchRules) -> Pick:
    """Return a pick as this sport has it. Where there is no draw, a win is a bet on the winner."""
    if rules.main_market == MarketCode.RESULT or pick.line is not None:
        return pick
    if pick.market in (MarketCode.RESULT, MarketCode.WINNER) and pick.selection != "draw":
        return Pick(rules.main_market, pick.selection)
    if pick.market == MarketCode.RESULT:
        raise UserError("This sport has no bet on the draw. Name a team, a handicap, or over or under.")
    raise UserError("I settle that kind of bet in football only.")


def can_all_win(picks: Sequence[Pick], rules: MatchRules) -> bool:
    """Say whether these picks of one match differ, and some score wins them all."""
    goals = range((MOST_POINTS if rules.scatter else MOST_GOALS) + 1)
    wins = (all(pick.split(pick.measure.of(*score))[0] for pick in picks) for score in product(goals, goals))
    return len(set(picks)) == len(picks) and (len(picks) == 1 or any(wins))


def free_text(words: str, odds: float) -> LegTerms:
    """Return a leg that is described in the bettor's own words.

    Quotation marks become apostrophes, as they would end the text where the bet is read back.
    """
    text = " ".join(words.translate(dict.fromkeys(map(ord, '"“”„«»'), "'")).split())
    return LegTerms(NO_EVENT, Pick(OwnMarketCode.FREE_TEXT, text), odds)


def unmatched_leg(pick: Pick, odds: float, start: datetime) -> Leg:
    return Leg(NO_EVENT, "", "", "", start.date(), start, pick, at_its_word(odds), odds)


def at_its_word(odds: float) -> WinPushChance:
    """Return the chance that a price implies, which stands in where we have no forecast."""
    return WinPushChance(1 / odds)


def own_wager(legs: Sequence[Leg], bookmaker: str, now: datetime) -> FixedOddsWager:
    """Return the wager of an own bet.

    We forecast a bet only if we forecast every leg, and no two legs are on one match.
    """
    events = {leg.event for leg in legs}
    if len(events) < len(legs) or not all(map(has_forecast, legs)):
        legs = [replace(leg, prospect=at_its_word(leg.odds)) for leg in legs]
    start = min((leg.start for leg in legs if leg.event != NO_EVENT), default=None)
    # A wager that is priced after the start is void, but a bet that is only recorded late stands.
    return FixedOddsWager.of(legs, bookmaker, start - MOVED if start and now >= start else now)


def terms_of(wager: FixedOddsWager) -> Terms:
    return Terms(tuple(LegTerms(leg.event, leg.pick, leg.odds) for leg in wager.legs), wager.bookmaker)


def repriced(wager: FixedOddsWager, odds: float | None, bookmaker: str) -> FixedOddsWager:
    """Return the wager with new odds and bookmaker. The odds are the whole bet's, so a multiple's legs share them."""
    legs = list(wager.legs)
    if odds and abs(odds - wager.odds) > 1e-9:
        for place, leg in enumerate(wager.legs):
            price = odds if place == len(legs) - 1 else JOINED
            legs[place] = replace(leg, odds=price, prospect=leg.prospect if has_forecast(leg) else at_its_word(price))
    return FixedOddsWager.of(legs, bookmaker, wager.priced_at)


def reminder_time(wager: Wager, now: datetime) -> datetime | None:
    """Return when to ask how a bet ended, if it is still open then and may need its holder's word."""
    if isinstance(wager, PoolSystem):
        return None
    if len(wager.events) < len(wager.legs):
        return max(wager.last_start, now) + timedelta(days=2)
    return max(wager.last_start, now) + timedelta(days=6) if len(wager.legs) > 1 else None


def has_expectation(bet: Bet) -> bool:
    """Say whether a bet has an expected return. An own bet of which we had no forecast has none."""
    return (
        bet.strategy not in (OWN, LATE) or not isinstance(bet.wager, FixedOddsWager) or has_forecast(bet.wager.legs[0])
    )


def has_forecast(leg: Leg) -> bool:
    return leg.prospect != at_its_word(leg.odds)
