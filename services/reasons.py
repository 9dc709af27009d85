"""What lies behind a tip: the sharp price and its course, the bookmakers' prices, our edge, and the teams' form."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager, Leg
from betting.edge.fits import Fit
from betting.edge.segments import segment_of
from betting.events.events import EventHistory
from betting.forecasts.forecasts import WinPushChance
from betting.prices.market_view import SharpPrice
from betting.prices.offers import Offer, offers
from betting.tips.pricing import priced, worth_of
from betting.tips.reasons import Course, EdgeParts, course_of, sharp_price
from services.access import Caller, OutOfDate
from services.matches import Match
from services.scores import Form, form_of
from storage.events import facts
from storage.tips import journal
from storage.tips.journal import PublishedTip

BEFORE_THE_TIP = timedelta(hours=1)  # value mostly comes from a move in this time


class Judgement(NamedTuple):
    """What we make of a pick, and from which sharp price."""

    prospect: WinPushChance | None
    sharp: SharpPrice | None
    parts: EdgeParts | None = None  # of a learnt edge
    is_under_sharp: bool = False  # `form` has taken the tip's lowest price under the sharp fair odds


@dataclass(frozen=True, slots=True)
class Reasons:
    leg: Leg  # as it was published
    has_started: bool  # the prices and our chance are then as they stood when it was tipped
    match: Match
    ours: Judgement
    course: Course | None  # this and the next need a sharp price
    fit: Fit | None
    offers: Sequence[Offer]  # the best first
    form: Sequence[Form]  # the home side's first


def of_tip(caller: Caller, number: int) -> tuple[PublishedTip, list[Reasons]]:
    """Return a tip, and the reasons for each of its legs."""
    with caller.read() as session:
        published = journal.tips_by_id(session, [number]).get(number)
        if published and published.strategy in caller.bot.running:
            wager = published.tip.wager
            if isinstance(wager, FixedOddsWager):
                found = [_of_leg(session, caller, published, wager, leg) for leg in wager.legs]
                if any(found):
                    return published, [*filter(None, found)]
    raise OutOfDate


def _of_leg(session: Session, caller: Caller, tip: PublishedTip, wager: FixedOddsWager, leg: Leg) -> Reasons | None:
    history = facts.read_histories(session, [leg.event], None).get(leg.event)
    latest = history.as_of(caller.now) if history else None
    if history is None or latest is None:
        return None
    has_started, (sport,) = latest.start <= caller.now, caller.bot.sports_of([tip.strategy])
    at = tip.at if has_started else caller.now
    match = Match.read(session, sport, history.as_of(at) or latest, at)
    if has_started:
        ours = _as_recorded(history, wager, leg, at)
    else:
        ours = _as_now(history, wager, leg, match, caller.preferences.bookmakers)
    course = fit = None
    if ours.sharp:
        course = course_of(history, leg.pick, ours.sharp.firms, [tip.at - BEFORE_THE_TIP, tip.at], at)
        fit = match.board.edge.fit(segment_of(leg.competition, ours.sharp.firms, leg.pick.line is not None))
    form = [form_of(session, team, at) for team in match.event.teams]
    return Reasons(leg, has_started, match, ours, course, fit, offers(match.event, leg.pick), form)


def _as_recorded(history: EventHistory, wager: FixedOddsWager, leg: Leg, at: datetime) -> Judgement:
    """Return how a leg was judged when it was tipped.

    A wager holds our chance and names the sharp firms, but does not hold what `form` added.
    """
    sharp = sharp_price(history, leg.pick, at, tuple(wager.reference.split(" + ")) if wager.reference else ())
    if sharp is None or not wager.reference:
        return Judgement(leg.prospect, sharp)
    chance = sharp.chances[leg.pick.place]
    return Judgement(leg.prospect, sharp, EdgeParts.of(leg.odds, leg.prospect, chance, None), _is_under(wager, chance))


def _as_now(history: EventHistory, wager: FixedOddsWager, leg: Leg, match: Match, mine: Collection[str]) -> Judgement:
    """Judge the chat's best offer as a tip does, taking first those that can be value."""
    legs = [each for each in priced(match.board, match.event, leg.pick) if not mine or each.offer.bookmaker in mine]
    best = max(legs, key=lambda each: wager.value and each.can_be_value and not each.offer.outdated, default=None)
    worth = best or worth_of(match.board, match.event, leg.pick)
    if worth is None or (learnt := worth.valuation) is None:
        return Judgement(worth.prospect if worth else None, sharp_price(history, leg.pick, match.board.now))
    chance = learnt.sharp.chances[leg.pick.place]
    parts = EdgeParts.of(best.offer.odds if best else leg.odds, worth.prospect, chance, learnt.form_part)
    # Where `form` does not cover the gap, the sharp price has moved since the tip.
    is_by_form = _is_under(wager, chance) and learnt.least_odds <= (wager.min_odds or wager.odds)
    return Judgement(worth.prospect, learnt.sharp, parts, is_by_form)


def _is_under(wager: FixedOddsWager, sharp_chance: float) -> bool:
    return wager.value and (wager.min_odds or wager.odds) < round(1 / sharp_chance, 2)
