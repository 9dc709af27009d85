"""The bets that someone has made at prices of their own."""

from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from betting.bets.money import Amount, Money
from betting.bets.settlement import MOVED
from betting.bets.wagers import Bet, FixedOddsWager, Leg
from betting.errors import UserError
from betting.events.events import Event
from betting.forecasts.forecasts import WinPushChance
from betting.prices.markets import Pick

OWN, LATE = "own", "own/late"  # they stand for the strategy
LARGEST_STAKE: Money = 10_000_000_00


@dataclass(frozen=True, slots=True)
class OwnBet:
    bet: Bet
    sport: str
    reported: Money | None  # the profit that the chat last heard of

    @property
    def late(self) -> bool:
        """Say whether it was recorded after the start, and so has no CLV."""
        return self.bet.strategy == LATE


def check_stake(stake: Money) -> None:
    if not 0 < stake <= LARGEST_STAKE:
        raise UserError("Give a stake above 0 and up to {most}, like 80.", most=Amount(LARGEST_STAKE))


def own_single(
    event: Event, pick: Pick, odds: float, bookmaker: str, prospect: WinPushChance | None, now: datetime
) -> FixedOddsWager:
    """Where we have no forecast, the price is taken at its word."""
    prospect = prospect or WinPushChance(1 / odds)
    leg = Leg(event.id, event.competition, event.home, event.away, event.day, event.start, pick, prospect, odds)
    # A wager that is priced after the start is void, but a bet that is only recorded late stands.
    priced_at = now if now < event.start else event.start - MOVED
    return FixedOddsWager((leg,), bookmaker, priced_at, prospect.edge(odds))


def repriced(single: FixedOddsWager, odds: float, bookmaker: str) -> FixedOddsWager:
    (leg,) = single.legs
    prospect = leg.prospect if _has_forecast(leg) else WinPushChance(1 / odds)
    return FixedOddsWager(
        (replace(leg, odds=odds, prospect=prospect),), bookmaker, single.priced_at, prospect.edge(odds)
    )


def has_expectation(bet: Bet) -> bool:
    """False for an own bet of which we had no forecast."""
    return (
        bet.strategy not in (OWN, LATE) or not isinstance(bet.wager, FixedOddsWager) or _has_forecast(bet.wager.legs[0])
    )


def _has_forecast(leg: Leg) -> bool:
    return leg.prospect != WinPushChance(1 / leg.odds)
