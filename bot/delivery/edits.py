"""Keeping a value tip's message true: it says when the value has gone or is back, and when the start has changed."""

from dataclasses import replace

from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager
from betting.tips.journal import Why
from bot.delivery.messages import Message
from bot.views.formatting import Formatter
from bot.views.tips import value_buttons, value_gone, value_now
from services.open_tips import OpenTips
from storage.chats import deliveries
from storage.chats.chats import Chat
from storage.money import bets, wagers


def edits(session: Session, chat: Chat, open_tips: OpenTips, formatter: Formatter) -> tuple[list[Message], set[int]]:
    """Return an edit for each message that differs from how its tip stands now, and the tips that are undecided."""
    tips = {tip.stored.id: tip for tip in open_tips.for_chat(session, chat.preferences, formatter.now)}
    editable = [each for _tip, each in sorted(deliveries.of_tips(session, chat.id, tips).items()) if each.message]
    terms = wagers.by_id(session, [delivery.wager for delivery in editable if delivery.wager])
    held, messages = bets.told_by_pick(session, chat.id), []
    for delivery in editable:
        stored, told = tips[delivery.tip].stored, terms.get(delivery.wager or 0)
        if tips[delivery.tip].undecided or not isinstance(told, FixedOddsWager):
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
        messages.append(Message(lines, [stored], edits=edited, buttons=[value_buttons(stored.id, best)]))
    return messages, {delivery.tip for delivery in editable if tips[delivery.tip].undecided}
