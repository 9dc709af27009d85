"""The tips as a chat sees them when it asks: each pick once, beside the bet that the chat holds on it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from msgspec import structs
from sqlmodel import Session

from betting.bets.money import Money
from betting.bets.wagers import Bet, FixedOddsWager, PoolSystem, Tip, Wager, opposed_leg
from betting.competitions.competition import competition_of
from betting.events.events import TIP_HORIZON, Event, Team
from betting.preferences import Preferences
from betting.prices.offers import offers
from betting.sport import Sport
from betting.tips.journal import Why
from betting.tips.slim import is_public
from betting.tips.strategies.fixed_odds import FixedOdds
from services import rounds
from services.access import Caller, OutOfDate
from services.matches import Match
from services.open_tips import SLIP, ChatTip, OpenTips
from storage.chats import deliveries
from storage.events import facts, forecasts, links
from storage.money import bets, ledger, wagers
from storage.tips import journal

MOST_BEING_CHECKED = 10  # tips that are named


@dataclass(frozen=True, slots=True)
class Scope:
    """A filter that narrows a list of tips to some leagues or teams, or to a day.

    What is left empty narrows nothing.
    """

    leagues: Collection[str] = ()
    teams: Collection[Team] = ()
    day: date | None = None

    def holds(self, wager: Wager, mine: Preferences) -> bool:
        if self.day and mine.local(wager.start).date() != self.day:
            return False
        if not (self.leagues or self.teams):
            return True
        legs = wager.legs if isinstance(wager, FixedOddsWager) else ()
        sides = {(competition_of(leg.competition).namespace, side) for leg in legs for side in (leg.home, leg.away)}
        return any(leg.competition in self.leagues for leg in legs) or not sides.isdisjoint(self.teams)


EVERYTHING = Scope()


@dataclass(frozen=True, slots=True)
class ListedPick:
    id: int  # of the tip that speaks for it
    wager: FixedOddsWager  # at the chat's bookmaker
    stake: Money | None  # none unless it is booked at this price
    tipped_by: Sequence[tuple[str, Tip]]  # each strategy that made it, with its tip
    held: Bet | None = None  # the chat's bet on it, at another price
    link: str = ""  # of a value tip: its match at the bookmaker
    is_repeat: bool = False  # another message has booked it
    is_from_before_reset: bool = False  # `held` is in an earlier bankroll, and `stake` is what this one would bet

    @property
    def slip_tip(self) -> Tip | None:
        return next((tip for strategy, tip in self.tipped_by if strategy == SLIP), None)


@dataclass
class StandingTips:
    value: list[ListedPick] = field(default_factory=list)  # the largest edge first
    picks: list[ListedPick] = field(default_factory=list)  # those that are not value, but for the slip's own
    slip: list[ListedPick] = field(default_factory=list)  # whichever other strategies make them too
    opposed: int = 0  # the slip's picks that are left out, as they oppose a bet that the chat holds
    systems: list[PoolSystem] = field(default_factory=list)
    rounds: dict[int, Event] = field(default_factory=dict)  # of those systems
    gone: list[tuple[FixedOddsWager, Why]] = field(default_factory=list)  # of the chat's bets
    undecided: int = 0
    was_value: list[FixedOddsWager] = field(default_factory=list)  # those of them that were the chat's value tips
    filtered_out: int = 0


def standing(caller: Caller, strategies: Collection[str], scope: Scope = EVERYTHING) -> StandingTips:
    """Return these strategies' open tips, at the prices of this moment. A league that is named is not muted."""
    found, by_pick = StandingTips(), defaultdict(list)
    mine = structs.replace(caller.preferences, muted=()) if scope.leagues or scope.teams else caller.preferences
    with caller.read() as session:
        for tip in OpenTips(caller.bot).for_chat(session, mine, caller.now, strategies):
            if scope.holds(tip.stored.tip.wager, mine):
                by_pick[tip.stored.tip.wager.selection_key].append(tip)
        held = bets.told_by_pick(session, caller.chat_id)
        for pick, tips in by_pick.items():
            _add(found, tips, held.get(pick), mine, caller.now)
        found.value = [replace(pick, link=links.page_of(session, pick.wager)) for pick in found.value]
        _set_slip_apart(found, held.values())
        found.value = _for_this_bankroll(session, caller, found.value)
        if found.systems:
            found.rounds = facts.by_id(session, [system.event for system in found.systems], caller.now)
    found.systems = [rounds.as_it_stands(caller, system, found.rounds[system.event]) for system in found.systems]
    found.value.sort(key=lambda tip: -tip.wager.edge)
    return found


def value_now(caller: Caller, scope: Scope = EVERYTHING) -> StandingTips:
    """Return the tips on matches that the chat may see, followed or not. Their `value` is what is value now."""
    strategies = [name for name in caller.open_to if isinstance(caller.bot.running[name], FixedOdds)]
    return standing(caller, strategies, scope)


def still_quoted(caller: Caller, singles: Sequence[FixedOddsWager]) -> list[FixedOddsWager]:
    """Return the best of these singles whose prices are still on offer, whatever they are worth now."""
    best = sorted(singles, key=lambda single: -single.edge)[:MOST_BEING_CHECKED]
    with caller.read() as session:
        events = facts.by_id(session, [single.events[0] for single in best], caller.now)

    def is_quoted(single: FixedOddsWager) -> bool:
        (leg,) = single.legs
        quoted = offers(events[leg.event], leg.pick) if leg.event in events else []
        return any((offer.bookmaker, offer.odds) == (single.bookmaker, leg.odds) for offer in quoted)

    return list(filter(is_quoted, best))


def unpriced(caller: Caller, sport: Sport) -> list[Match]:
    """Return the chat's coming matches in a sport that has no price at all, as their forecasts stand in for tips."""
    with caller.read() as session:
        if not sport.rules or facts.has_prices(session, sport.name, caller.now, TIP_HORIZON):
            return []
        board = forecasts.board(session, sport, caller.now, TIP_HORIZON)
    coming = [Match(sport, board, event) for event in board.events.values()]
    wanted = (match for match in coming if match.event.competition not in caller.preferences.muted)
    return [match for match in wanted if match.forecast and not match.event.called_off]


def told_picks(caller: Caller, first_tip: int) -> tuple[list[ListedPick], datetime]:
    """Return a pushed list of picks at the prices that were told, and when."""
    with caller.read() as session:
        if not (found := deliveries.pick_list(session, caller.chat_id, first_tip)):
            raise OutOfDate
        listed, told_at = found
        tips = journal.tips_by_id(session, [tip for pick in listed.picks for tip in pick.tips])
        terms = wagers.by_id(session, [pick.wager for pick in listed.picks])
    picks = [
        ListedPick(pick.tips[0], wager, pick.stake, [(tips[tip].strategy, tips[tip].tip) for tip in pick.tips])
        for pick in listed.picks
        if isinstance(wager := terms[pick.wager], FixedOddsWager)
    ]
    return picks, told_at


def _set_slip_apart(found: StandingTips, held: Collection[Bet]) -> None:
    called = [pick for pick in (*found.value, *found.picks) if pick.slip_tip]
    found.slip = [pick for pick in called if not any(opposed_leg(bet.wager, pick.wager) for bet in held)]
    found.opposed = len(called) - len(found.slip)
    found.picks = [pick for pick in found.picks if any(strategy != SLIP for strategy, _tip in pick.tipped_by)]


def _for_this_bankroll(session: Session, caller: Caller, picks: list[ListedPick]) -> list[ListedPick]:
    """Return the picks with a new stake for those that were booked before /reset.

    The old stake is no advice for the new bankroll.
    """
    bankroll, staking = caller.chat.bankroll, caller.preferences.staking
    earlier = (held for held in bets.unsettled(session, caller.chat_id) if held.told and held.bankroll != bankroll)
    if not (old := {held.bet.wager.selection_key: held.bet for held in earlier}):
        return picks
    worth = ledger.balance(session, bankroll) + ledger.in_play(session, bankroll)
    return [
        replace(pick, stake=staking.stake(pick.wager, worth) or None, held=bet, is_from_before_reset=True)
        if (bet := old.get(pick.wager.selection_key))
        else pick
        for pick in picks
    ]


def _last_value(tips: Sequence[ChatTip], mine: Preferences, now: datetime) -> list[FixedOddsWager]:
    """Return the chat's value single among these tips' offers as they were last decided, if it had one."""
    for offer in (offer for tip in tips for offer in tip.stored.availability.offers):
        if isinstance(offer, FixedOddsWager) and offer.value and len(offer.legs) == 1:
            is_mine = not mine.bookmakers or offer.bookmaker in mine.bookmakers
            if is_mine and offer.legs[0].competition not in mine.muted and mine.accepts(offer, now):
                return [offer]
    return []


def _add(found: StandingTips, tips: Sequence[ChatTip], bet: Bet | None, mine: Preferences, now: datetime) -> None:
    """Add the tips on one pick. One that is value speaks for the others, and a public one before a slim one."""
    held = bet.wager if bet else None
    if offered := [(tip.stored, tip.wager) for tip in tips if tip.wager]:
        stored, wager = max(offered, key=lambda pair: (pair[1].value, is_public(pair[0].id)))
        if isinstance(wager, PoolSystem):
            found.systems.append(held if isinstance(held, PoolSystem) else wager)
            return
        tipped_by = list({each.strategy: each.tip for each, _wager in offered}.items())
        is_same = isinstance(held, FixedOddsWager) and (held.bookmaker, held.odds) == (wager.bookmaker, wager.odds)
        pick = ListedPick(stored.id, wager, bet.stake if bet and is_same else None, tipped_by, None if is_same else bet)
        (found.value if wager.value and len(wager.legs) == 1 else found.picks).append(pick)
    elif any(tip.undecided for tip in tips):
        found.undecided += 1
        found.was_value += _last_value(tips, mine, now)
    elif any(tip.filtered_out for tip in tips):
        found.filtered_out += 1
    # A bet has not gone merely because the chat has since dropped its bookmaker.
    elif isinstance(held, FixedOddsWager) and all(held.bookmaker not in t.stored.availability.bookmakers for t in tips):
        why = tips[-1].stored.availability.gone
        if why or not any(leg.competition in mine.muted for leg in held.legs):
            found.gone.append((held, why or Why.NO_VALUE))
