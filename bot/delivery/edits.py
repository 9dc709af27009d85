"""Keeping a value tip's message true: it says when the value has gone or is back, and when the start has changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager
from betting.tips.journal import Why
from bot.delivery.messages import Message
from bot.views.formatting import Formatter
from bot.views.tips import value_buttons, value_gone, value_now
from services.open_tips import ChatTip
from storage.chats.chats import Chat
from storage.chats.deliveries import Delivery
from storage.money import bets, wagers


def edits(
    session: Session, chat: Chat, tips: Sequence[ChatTip], delivered: Mapping[int, Delivery], formatter: Formatter
) -> Iterator[Message]:
    """Only where the message differs from how the tip stands now, so value that went and came back needs none."""
    own = [(tip.stored, delivered[tip.stored.id]) for tip in tips if tip.stored.id in delivered and not tip.undecided]
    terms = wagers.by_id(session, [delivery.wager for _, delivery in own if delivery.wager and delivery.message])
    held = bets.told_by_pick(session, chat.id)
    for stored, delivery in own:
        told = terms.get(delivery.wager or 0)
        if delivery.message is None or not isinstance(told, FixedOddsWager):
            continue
        usable = chat.preferences.bookmakers and (*chat.preferences.bookmakers, told.bookmaker)
        value = (offer for offer in stored.availability.offers if isinstance(offer, FixedOddsWager) and offer.value)
        best = next((offer for offer in value if not usable or offer.bookmaker in usable), None)
        start = stored.availability.start
        if (best is None, start) == (delivery.gone, delivery.start or told.start):
            continue
        bet, why = held.get(told.selection_key), stored.availability.gone or Why.NO_VALUE
        if best:
            lines = value_now(best, told, bet, formatter, is_back=delivery.gone)
        else:
            lines = value_gone(told, why, start, bet, formatter)
        edited = replace(delivery, gone=best is None, start=start)
        yield Message(lines, [stored], edits=edited, buttons=[value_buttons(stored.id, best)])
