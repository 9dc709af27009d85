"""Booking the tips that a chat has yet to get, at the prices of this moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from msgspec import structs
from sqlmodel import Session

from betting.journal import Why
from betting.settlement import has_moved
from betting.wagers import FixedOddsWager, Wager, rules_out
from bot.booking import Booking
from bot.messages import Message
from bot.open_tips import ChatTip
from bot.views.formatting import Formatter
from bot.views.tips import ShownTip, sections, value_tip
from storage import bets, deliveries, ledger, wagers
from storage.bets import HeldBet
from storage.chats import Chat
from storage.deliveries import Delivery


@dataclass
class NewTips:
    shown: list[ShownTip] = field(default_factory=list)
    undecided: set[int] = field(default_factory=set)  # tips that may follow once they are decided
    awaits_refund: bool = False  # one follows once the chat's void bet on its match has been settled


def book(
    session: Session, chat: Chat, tips: Sequence[ChatTip], delivered: Mapping[int, Delivery], now: datetime
) -> NewTips:
    """Value tips go first, and singles before multiples. `tips` are all that are open, as they stand in this write."""
    unsettled = _without_dead_bets(session, chat, tips, now)
    booking, earlier = Booking(session, chat, unsettled, now), {held.tip: held for held in unsettled}
    told_as_value = {tip.stored.tip.wager.backs for tip in tips if _stands_as_told(tip, delivered.get(tip.stored.id))}
    due = [(tip.stored, tip.wager) for tip in tips if tip.wager and tip.stored.id not in delivered]
    due.sort(key=lambda pair: (pair[0].id not in earlier, not pair[1].value, len(pair[1].legs)))
    new = NewTips(undecided={tip.stored.id for tip in tips if tip.undecided} - delivered.keys())
    booked, passed_over = [], []
    repeats: dict[object, list[int]] = {}  # by value pick: the other tips that its message stands for
    for stored, offered in due:
        held = earlier.get(stored.id)  # from an attempt that failed, or was cut off
        wager = held.bet.wager if held else offered
        if held is None and wager.value and wager.backs in told_as_value:
            passed_over.append(Delivery(stored.id))
            continue
        if held is None and wager.value and wager.backs in repeats:
            repeats[wager.backs].append(stored.id)
            continue
        if wager.value:
            repeats.setdefault(wager.backs, [])
        if held:
            new.shown.append(ShownTip(stored, wager, held.bet.stake, bet=held.bet.id, wager_id=held.wager_id))
        elif any(_is_void_and_in_the_way(each, wager) for each in unsettled):
            new.awaits_refund = True
        elif objection := booking.objection(wager):
            terms = wagers.intern(session, stored.sport, wager) if wager.value else None
            new.shown.append(ShownTip(stored, wager, None, objection, wager_id=terms))
        elif (terms := wagers.intern_open(session, stored.sport, wager)) is not None:
            row = booking.add(wager, terms, stored.strategy, stored.id)
            booked.append((ShownTip(stored, wager, row.stake, wager_id=terms), row))
    booking.commit()
    deliveries.add(session, chat.id, passed_over, now)
    shown = new.shown + [replace(tip, bet=row.id) for tip, row in booked]
    new.shown = [replace(tip, repeats=repeats[tip.wager.backs]) if tip.wager.value else tip for tip in shown]
    return new


def value_messages(shown: Sequence[ShownTip], formatter: Formatter) -> list[Message]:
    """One for each, so that it can be edited when its value has gone."""
    value = sorted((tip for tip in shown if tip.wager.value), key=lambda tip: tip.wager.start)
    return [_message(value_tip(tip, formatter), tip, Delivery(tip.stored.id, tip.wager_id)) for tip in value]


def other_parts(shown: Sequence[ShownTip], formatter: Formatter) -> list[Message]:
    others = [tip for tip in shown if not tip.wager.value]
    return [_message(lines, tip, Delivery(tip.stored.id)) for lines, tip in sections(others, formatter)]


def _message(lines: Sequence[str], tip: ShownTip, delivery: Delivery) -> Message:
    send_by = min(tip.wager.start, tip.stored.availability.start)
    delivered = [delivery, *map(Delivery, tip.repeats)]
    return Message(lines, [tip.stored], delivered, told=[tip.bet] if tip.bet else [], send_by=send_by)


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
