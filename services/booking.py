"""Booking the tips that a chat has yet to get into its bankroll, at the prices of this moment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from msgspec import structs
from sqlmodel import Session

from betting.bets.money import Money
from betting.bets.settlement import has_moved
from betting.bets.wagers import FixedOddsWager, HeldBet, PoolSystem, Wager, opposed_leg, rules_out
from betting.tips.journal import Why
from betting.tips.slim import is_public
from services.open_tips import SLIP, ChatTip, OpenTips
from storage.chats import deliveries
from storage.chats.chats import Chat
from storage.chats.deliveries import Delivery
from storage.money import bets, ledger, wagers
from storage.tips.open_tips import StoredTip, untold_events

SAME_EDGE = 0.005


@dataclass
class NewTip:
    """A pick that one chat is about to be told of."""

    tips: list[StoredTip]  # the one that it is booked under, and any others on the same pick
    wager: Wager  # at the chat's bookmaker, or for its budget
    wager_id: int | None
    stake: Money | None = None  # none if it is not booked
    bet: int | None = None
    ruled_out_by: Wager | None = None  # if it is not booked and this is none, the bankroll cannot cover it


@dataclass
class NewTips:
    shown: list[NewTip] = field(default_factory=list)
    slip_repeats: list[NewTip] = field(default_factory=list)  # the slip's picks that are booked in another message
    undecided: set[int] = field(default_factory=set)  # tips that may follow once they are decided
    awaits_refund: bool = False  # one follows once the chat's void bet on its match has been settled


def book(session: Session, chat: Chat, open_tips: OpenTips, now: datetime) -> NewTips:
    """Book the chat's new tips as they stand in this write.

    A pick is told once, however many strategies make it, and a filler that cannot be booked is not told at all.
    The exception is a slip with a bet of its own, which also lists its picks that other messages book.
    Only tips and bets on the same event bear on each other, so no others are read.
    """
    events = untold_events(session, chat.id)
    tips, others = open_tips.on_events(session, chat.preferences, now, chat.follows, events)
    on_events = [*(tip.stored for tip in tips), *others]
    delivered = deliveries.of_tips(session, chat.id, [tip.id for tip in on_events])
    unsettled = _without_dead_bets(session, bets.untold_or_on(session, chat.id, events), tips, now)
    bankroll, earlier = _Bankroll(session, chat, unsettled, now), {held.tip: held for held in unsettled}
    told_as_value = {  # also by a strategy that the chat has left since
        tip.tip.wager.selection_key for tip in on_events if _stands_as_told(tip, delivered.get(tip.id))
    }
    due = [(tip.stored, tip.wager) for tip in tips if tip.wager and tip.stored.id not in delivered]
    due.sort(key=lambda pair: (pair[0].id not in earlier, *_precedence(*pair)))
    new = NewTips(undecided={tip.stored.id for tip in tips if tip.undecided} - delivered.keys())
    by_pick: dict[object, NewTip] = {}
    for stored, wager in due:
        same, tip = by_pick.get(wager.selection_key), None
        is_starred = wager.selection_key in told_as_value or bool(same and same.wager.value)
        if held := earlier.get(stored.id):  # from an attempt that failed, or was cut off
            tip = NewTip([stored], held.bet.wager, held.wager_id, held.bet.stake, held.bet.id)
        elif stored.strategy == SLIP and bankroll.backs(wager) and (is_starred or not wager.value):
            new.slip_repeats.append(NewTip([stored], wager, None))
        elif wager.value and wager.selection_key in told_as_value:
            deliveries.add(session, chat.id, [Delivery(stored.id)], now)
        elif same and (same.wager.value or not wager.value):
            same.tips.append(stored)
        elif any(_is_void_and_in_the_way(each, wager) for each in unsettled):
            new.awaits_refund = True
        else:
            tip = bankroll.offer(stored, wager)
        if tip:
            new.shown.append(tip)
            by_pick[tip.wager.selection_key] = tip
    on_slip = [tip for tip in new.shown if tip.tips[0].strategy == SLIP]
    if all(tip.wager.value for tip in on_slip):  # so a slip would only repeat other messages
        deliveries.add(session, chat.id, [Delivery(tip.tips[0].id) for tip in new.slip_repeats], now)
        new.slip_repeats = []
    else:
        starred = (tip for tip in on_slip if tip.wager.value and len(tip.wager.legs) == 1)
        new.slip_repeats += [NewTip(tip.tips[:1], tip.wager, None) for tip in starred if bankroll.backs(tip.wager)]
    return new


def _precedence(stored: StoredTip, wager: Wager) -> tuple[bool, bool, bool, int]:
    """Return the key by which tips are put in order for booking.

    Value tips come first, public ones before slim ones, and the slip last, with its treble at the end.
    """
    return not wager.value, not is_public(stored.id), stored.strategy == SLIP, len(wager.legs)


class _Bankroll:
    """A bankroll within one write. Stakes are shares of the balance plus the open bets, whatever their order."""

    def __init__(self, session: Session, chat: Chat, unsettled: Sequence[HeldBet], now: datetime) -> None:
        self._session, self._chat, self._now = session, chat, now
        self._cash = ledger.balance(session, chat.bankroll)
        self._worth = self._cash + ledger.in_play(session, chat.bankroll)
        self._held: dict[int, list[Wager]] = defaultdict(list)  # by event
        for held in unsettled:
            self._hold(held.bet.wager)

    def offer(self, stored: StoredTip, wager: Wager) -> NewTip | None:
        """Book the wager if it can be had. Return None if the chat is not to hear of it."""
        session, chat, stake = self._session, self._chat, self._chat.preferences.staking.stake(wager, self._worth)
        rival = next((held for event in wager.events for held in self._held[event] if rules_out(held, wager)), None)
        if rival or not 0 < stake <= self._cash:
            is_opposing_call = stored.strategy == SLIP and rival and opposed_leg(rival, wager)
            if is_opposing_call or (isinstance(wager, FixedOddsWager) and not wager.value):
                deliveries.add(session, chat.id, [Delivery(stored.id)], self._now)
                return None
            terms = wagers.intern(session, stored.sport, wager) if wager.value else None
            return NewTip([stored], wager, terms, ruled_out_by=rival)
        if wagers.is_settled(session, wager):
            return None
        terms = wagers.intern(session, stored.sport, wager)
        bet = ledger.book(session, chat.bankroll, terms, stored.id, stored.strategy, stake, self._now)
        self._cash -= stake
        self._hold(wager)
        return NewTip([stored], wager, terms, stake, bet)

    def backs(self, wager: Wager) -> bool:
        """Say whether the bankroll holds this very pick, and nothing against it."""
        held = [each for event in wager.events for each in self._held[event]]
        is_opposed = any(opposed_leg(each, wager) for each in held)
        return not is_opposed and any(each.selection_key == wager.selection_key for each in held)

    def _hold(self, wager: Wager) -> None:
        for event in wager.events:
            self._held[event].append(wager)


def _stands_as_told(tip: StoredTip, delivery: Delivery | None) -> bool:
    """Say whether the chat has had the tip as value, in a message that is kept true. A match's move ends that."""
    return delivery is not None and delivery.wager is not None and tip.availability.gone is not Why.MOVED


def _is_void_and_in_the_way(held: HeldBet, new: Wager) -> bool:
    """Say whether this is a single on the same match, which has moved, whose stake `settle` has yet to give back."""
    old = held.bet.wager
    if not (isinstance(old, FixedOddsWager) and isinstance(new, FixedOddsWager)) or len(old.legs) > 1:
        return False
    same_match = [leg for leg in new.legs if leg.event == old.legs[0].event]
    return any(held.decided or has_moved(old.legs[0], leg.start) for leg in same_match) and rules_out(old, new)


def _without_dead_bets(
    session: Session, unsettled: Sequence[HeldBet], tips: Sequence[ChatTip], now: datetime
) -> list[HeldBet]:
    """Refund each bet that was booked but never told, unless it is still the chat's offer. Return the others."""
    by_id, standing = {tip.stored.id: tip for tip in tips}, []
    for held in unsettled:
        tip, booked = by_id.get(held.tip or 0), held.bet.wager
        is_offered = tip and tip.wager and _is_same_offer(tip.wager, booked)
        if held.told or is_offered or (tip and tip.undecided):
            standing.append(held)
        else:
            ledger.refund(session, held.bankroll, held.bet.id, held.bet.stake, now)
    return standing


def _is_same_offer(wager: Wager, booked: Wager) -> bool:
    """Say whether the price stands and is worth about as much, as an edge drifts with the hours to the start."""
    if isinstance(wager, PoolSystem) or isinstance(booked, PoolSystem):
        return structs.replace(wager, priced_at=booked.priced_at) == booked
    now, then = ([(leg.event, leg.start, leg.pick, leg.odds) for leg in each.legs] for each in (wager, booked))
    is_same_price = (now, wager.bookmaker, wager.value) == (then, booked.bookmaker, booked.value)
    return is_same_price and abs(wager.edge - booked.edge) < SAME_EDGE
