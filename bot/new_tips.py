"""Booking the tips that a chat has yet to get, at the prices of this moment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlmodel import Session

from betting.wagers import FixedOddsWager, Wager
from bot.booking import Booking
from bot.messages import Message
from bot.open_tips import ChatTip
from bot.views.formatting import Formatter
from bot.views.tips import ShownTip, sections, value_tip
from storage import bets, deliveries, ledger, wagers
from storage.bets import HeldBet
from storage.chats import Chat
from storage.deliveries import Delivery


def book(
    session: Session, chat: Chat, tips: Sequence[ChatTip], delivered: Mapping[int, Delivery], now: datetime
) -> list[ShownTip]:
    """Value tips go first, and singles before multiples. `tips` are all that are open, as they stand in this write."""
    unsettled = _without_dead_bets(session, chat, tips, now)
    booking, earlier = Booking(session, chat, unsettled, now), {held.tip: held for held in unsettled}
    told_as_value = {tip.stored.tip.wager.backs for tip in tips if _told_as_value(delivered.get(tip.stored.id))}
    due = [(tip.stored, tip.wager) for tip in tips if tip.wager and tip.stored.id not in delivered]
    shown, booked, passed_over = [], [], []
    for stored, offered in sorted(
        due, key=lambda pair: (pair[0].id not in earlier, not pair[1].value, len(pair[1].legs))
    ):
        held = earlier.get(stored.id)  # from an attempt that failed, or was cut off
        wager = held.bet.wager if held else offered
        if held is None and wager.value and wager.backs in told_as_value:  # by another strategy
            passed_over.append(Delivery(stored.id))
            continue
        if wager.value:
            told_as_value.add(wager.backs)
        if held:
            shown.append(ShownTip(stored, wager, held.bet.stake, bet=held.bet.id, wager_id=held.wager_id))
        elif objection := booking.objection(wager):
            terms = wagers.intern(session, stored.sport, wager) if wager.value else None
            shown.append(ShownTip(stored, wager, None, objection, wager_id=terms))
        elif (terms := wagers.intern_open(session, stored.sport, wager)) is not None:
            row = booking.add(wager, terms, stored.strategy, stored.id)
            booked.append((ShownTip(stored, wager, row.stake, wager_id=terms), row))
    booking.commit()
    deliveries.add(session, chat.id, passed_over, now)
    return shown + [replace(tip, bet=row.id) for tip, row in booked]


def value_messages(shown: Sequence[ShownTip], formatter: Formatter) -> list[Message]:
    """One for each, so that it can be edited when its value has gone."""
    value = sorted((tip for tip in shown if tip.wager.value), key=lambda tip: tip.wager.start)
    return [_message(value_tip(tip, formatter), tip, Delivery(tip.stored.id, tip.wager_id)) for tip in value]


def other_parts(shown: Sequence[ShownTip], formatter: Formatter) -> list[Message]:
    others = [tip for tip in shown if not tip.wager.value]
    return [_message(lines, tip, Delivery(tip.stored.id)) for lines, tip in sections(others, formatter)]


def _message(lines: Sequence[str], tip: ShownTip, delivery: Delivery) -> Message:
    send_by = min(tip.wager.start, tip.stored.availability.start)
    return Message(lines, [tip.stored], [delivery], told=[tip.bet] if tip.bet else [], send_by=send_by)


def _told_as_value(delivery: Delivery | None) -> bool:
    return delivery is not None and delivery.wager is not None


def _without_dead_bets(session: Session, chat: Chat, tips: Sequence[ChatTip], now: datetime) -> list[HeldBet]:
    """The chat's open bets. One that was booked but never told is refunded if its price has gone meanwhile."""
    unsettled, by_id = bets.unsettled(session, chat.id), {tip.stored.id: tip for tip in tips}

    def is_dead(held: HeldBet) -> bool:
        tip = by_id.get(held.tip or 0)
        if tip is None or tip.undecided:
            return tip is None
        return not (tip.wager and any(_same_price(held.bet.wager, offer) for offer in tip.stored.availability.offers))

    dead = {held.bet.id for held in unsettled if not held.told and is_dead(held)}
    ledger.refund(session, dead, now)
    return [held for held in unsettled if held.bet.id not in dead]


def _same_price(booked: Wager, offer: Wager) -> bool:
    if isinstance(booked, FixedOddsWager) and isinstance(offer, FixedOddsWager):
        return (booked.bookmaker, booked.odds, booked.start) == (offer.bookmaker, offer.odds, offer.start)
    return True  # a pool has no fixed price
