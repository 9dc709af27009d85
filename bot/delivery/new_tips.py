"""Booking the tips that a chat has yet to get, at the prices of this moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from msgspec import structs
from sqlmodel import Session

from betting.bets.money import Money
from betting.bets.settlement import has_moved
from betting.bets.wagers import FixedOddsWager, PoolSystem, Wager, rules_out
from betting.tips.journal import Why
from bot.delivery.messages import Buttons, Message
from bot.trotting import system_buttons, systems
from bot.views.formatting import Formatter
from bot.views.notes import note_lines
from bot.views.tips import not_booked, value_buttons, value_tip
from services.booking import Booking, Objection
from services.open_tips import ChatTip
from storage.chats import deliveries
from storage.chats.chats import Chat
from storage.chats.deliveries import Delivery
from storage.money import bets, ledger, wagers
from storage.money.bets import HeldBet
from storage.tips.open_tips import StoredTip


@dataclass
class NewTip:
    """A pick that one chat is about to be told of."""

    tips: list[StoredTip]  # the one that it is booked under, and any others on the same pick
    wager: Wager  # at the chat's bookmaker, or for its budget
    wager_id: int | None
    stake: Money | None = None
    bet: int | None = None
    objection: Objection | None = None  # why it is not booked

    def message(self, lines: Sequence[str], buttons: Buttons = ()) -> Message:
        stored, *repeats = self.tips
        delivered = [Delivery(stored.id, self.wager_id if self.wager.value else None)]
        delivered += [Delivery(each.id) for each in repeats]
        told, send_by = [self.bet] if self.bet else [], min(self.wager.start, stored.availability.start)
        return Message(lines, [stored], delivered, told, send_by=send_by, buttons=buttons)


@dataclass
class NewTips:
    shown: list[NewTip] = field(default_factory=list)
    undecided: set[int] = field(default_factory=set)  # tips that may follow once they are decided
    awaits_refund: bool = False  # one follows once the chat's void bet on its match has been settled

    @property
    def fillers(self) -> list[NewTip]:
        return [tip for tip in self.shown if _is_filler(tip.wager)]


def book(
    session: Session, chat: Chat, tips: Sequence[ChatTip], delivered: Mapping[int, Delivery], now: datetime
) -> NewTips:
    """Value tips go first, and singles before multiples. `tips` are all that are open, as they stand in this write.

    A pick is told once, however many strategies make it, and a filler that cannot be booked is not told at all.
    """
    unsettled = _without_dead_bets(session, chat, tips, now)
    booking, earlier = Booking(session, chat, unsettled, now), {held.tip: held for held in unsettled}
    told_as_value = {
        tip.stored.tip.wager.selection_key for tip in tips if _stands_as_told(tip, delivered.get(tip.stored.id))
    }
    due = [(tip.stored, tip.wager) for tip in tips if tip.wager and tip.stored.id not in delivered]
    due.sort(key=lambda pair: (pair[0].id not in earlier, not pair[1].value, len(pair[1].legs)))
    new = NewTips(undecided={tip.stored.id for tip in tips if tip.undecided} - delivered.keys())
    by_pick: dict[object, NewTip] = {}
    booked, passed_over = [], []
    for stored, offered in due:
        held = earlier.get(stored.id)  # from an attempt that failed, or was cut off
        wager = held.bet.wager if held else offered
        same, tip = by_pick.get(wager.selection_key), None
        if held:
            tip = NewTip([stored], wager, held.wager_id, held.bet.stake, held.bet.id)
        elif wager.value and wager.selection_key in told_as_value:
            passed_over.append(Delivery(stored.id))
        elif same and (same.wager.value or not wager.value):
            same.tips.append(stored)
        elif any(_is_void_and_in_the_way(each, wager) for each in unsettled):
            new.awaits_refund = True
        elif (objection := booking.objection(wager)) and _is_filler(wager):
            passed_over.append(Delivery(stored.id))
        elif objection:
            terms = wagers.intern(session, stored.sport, wager) if wager.value else None
            tip = NewTip([stored], wager, terms, objection=objection)
        elif (terms := wagers.intern_open(session, stored.sport, wager)) is not None:
            row = booking.add(wager, terms, stored.strategy, stored.id)
            tip = NewTip([stored], wager, terms, row.stake)
            booked.append((tip, row))
        if tip:
            new.shown.append(tip)
            by_pick[wager.selection_key] = tip
    booking.commit()
    for tip, row in booked:
        tip.bet = row.id
    deliveries.add(session, chat.id, passed_over, now)
    return new


def value_messages(shown: Sequence[NewTip], formatter: Formatter) -> list[Message]:
    """One for each, so that it can be edited when its value has gone."""
    messages = []
    for tip in sorted(shown, key=lambda tip: tip.wager.start):
        if isinstance(tip.wager, FixedOddsWager) and tip.wager.value:
            lines = value_tip(tip.wager, tip.stake, tip.objection, formatter)
            messages.append(tip.message(lines, [value_buttons(tip.tips[0].id, tip.wager)]))
    return messages


def system_messages(shown: Sequence[NewTip], formatter: Formatter) -> list[Message]:
    messages = []
    for tip in sorted(shown, key=lambda tip: tip.wager.start):
        if isinstance(tip.wager, PoolSystem):
            published = tip.tips[0].tip
            notes = note_lines((*published.preface, *published.notes), tip.wager)
            unbooked = [not_booked(tip.objection, tip.wager, formatter)] if tip.objection else []
            buttons = system_buttons.pushed(tip.wager, wagers.digest_of(tip.wager) if tip.bet else None)
            messages.append(tip.message([*systems.coupon(tip.wager, formatter), *notes, *unbooked], buttons))
    return messages


def _is_filler(wager: Wager) -> bool:
    return isinstance(wager, FixedOddsWager) and not wager.value


def _stands_as_told(tip: ChatTip, delivery: Delivery | None) -> bool:
    """The chat has had it as value, in a message that is kept true. A tip whose match has moved away is over."""
    return delivery is not None and delivery.wager is not None and tip.stored.availability.gone is not Why.MOVED


def _is_void_and_in_the_way(held: HeldBet, new: Wager) -> bool:
    """A single on the same match, which has moved. The `settle` job has yet to give its stake back."""
    old = held.bet.wager
    if not (isinstance(old, FixedOddsWager) and isinstance(new, FixedOddsWager)) or len(old.legs) > 1:
        return False
    same_match = [leg for leg in new.legs if leg.event == old.legs[0].event]
    return any(held.decided or has_moved(old.legs[0], leg.start) for leg in same_match) and rules_out(old, new)


def _without_dead_bets(session: Session, chat: Chat, tips: Sequence[ChatTip], now: datetime) -> list[HeldBet]:
    """The chat's open bets. One that was booked but never told is refunded unless it is still the chat's offer."""
    unsettled, by_id = bets.unsettled(session, chat.id), {tip.stored.id: tip for tip in tips}

    def is_dead(held: HeldBet) -> bool:
        tip = by_id.get(held.tip or 0)
        if tip is None or tip.undecided:
            return tip is None
        return not (tip.wager and _same_terms(held.bet.wager, tip.wager))

    dead = {held.bet.id for held in unsettled if not held.told and is_dead(held)}
    ledger.refund(session, dead, now)
    return [held for held in unsettled if held.bet.id not in dead]


def _same_terms(booked: Wager, offer: Wager) -> bool:
    """A price that has only been seen again is the same price."""
    return structs.replace(offer, priced_at=booked.priced_at) == booked
