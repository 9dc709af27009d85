"""What lies behind a tip: the sharp price and its course, the bookmakers' prices, and the teams' form."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager, Leg
from betting.events.events import Event
from betting.prices.markets import Pick
from betting.prices.offers import Offer, offers
from betting.sport import Sport
from betting.tips.reasons import SharpOdds, earlier_sharp_prices, sharp_price
from services.access import Caller, OutOfDate
from services.matches import Match
from storage.events import facts
from storage.tips import journal
from storage.tips.journal import PublishedTip

MATCHES, RECENT = 5, timedelta(days=365)  # of recent form
BEFORE_THE_TIP = timedelta(hours=1)  # value mostly comes from a move in this time


@dataclass(frozen=True, slots=True)
class Reasons:
    leg: Leg  # as it was published
    has_started: bool  # all else is then as it stood when it was tipped
    match: Match
    sharp_pick: Pick  # the leg's own, or its team's win where no sharp firm quotes its line
    sharp: SharpOdds | None
    earlier: Sequence[SharpOdds]
    offers: Sequence[Offer]  # the best first
    form: Sequence[Sequence[Event]]  # each side's last matches, the latest first


def of_tip(caller: Caller, number: int) -> tuple[PublishedTip, list[Reasons]]:
    """Return a tip, and the reasons for each of its legs."""
    with caller.read() as session:
        published = journal.tips_by_id(session, [number]).get(number)
        if published and published.strategy in caller.bot.strategies:
            wager, (sport,) = published.tip.wager, caller.bot.sports_of([published.strategy])
            legs = wager.legs if isinstance(wager, FixedOddsWager) else ()
            if found := [each for leg in legs if (each := _of_leg(session, sport, leg, published.at, caller.now))]:
                return published, found
    raise OutOfDate


def _of_leg(session: Session, sport: Sport, leg: Leg, tipped_at: datetime, now: datetime) -> Reasons | None:
    history = facts.read_histories(session, [leg.event], None).get(leg.event)
    latest = history.as_of(now) if history else None
    if history is None or latest is None:
        return None
    at = tipped_at if latest.start <= now else now
    match = Match.read(session, sport, history.as_of(at) or latest, at)
    pick, sharp = leg.pick, sharp_price(history, leg.pick, at)
    if sharp is None and pick.selection in ("home", "away"):
        pick = Pick(match.rules.main_market, pick.selection)
        sharp = sharp_price(history, pick, at)
    earlier = earlier_sharp_prices(history, pick, [tipped_at - BEFORE_THE_TIP], sharp) if sharp else []
    seasons = (facts.of_team(session, team, (at - RECENT).date(), at) for team in match.event.teams)
    form = [[event for event in reversed(its) if event.ended][:MATCHES] for its in seasons]
    offered = offers(match.event, leg.pick)
    return Reasons(leg, latest.start <= now, match, pick, sharp, earlier, offered, form)
