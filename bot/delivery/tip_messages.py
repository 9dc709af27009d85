"""The messages of a chat's new tips, and the edits that say when a tip's value or its start has changed."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager, PoolSystem
from betting.tips.journal import Why
from betting.tips.notes import Consulted
from betting.tips.slim import is_public
from bot.core.replies import pack
from bot.delivery.messages import Buttons, Message
from bot.trotting import system_buttons, systems
from bot.views import picks as pick_views
from bot.views.formatting import Formatter
from bot.views.notes import note_lines
from bot.views.tips import not_booked, record_lines, value_buttons, value_gone, value_now, value_tip
from services.booking import NewTip
from services.open_tips import OpenTips
from services.tips import ListedPick
from storage.chats import deliveries
from storage.chats.chats import Chat
from storage.chats.deliveries import Delivery, PickList, StoredPick
from storage.events import links
from storage.money import bets, wagers


def tip_messages(session: Session, chat: int, new: Sequence[NewTip], formatter: Formatter) -> list[Message]:
    """Write a message for each value tip, one for all the picks, and one for each system."""
    value, picks, pools = [], [], []
    for tip in sorted(new, key=lambda tip: tip.wager.start):
        wager, first = tip.wager, tip.tips[0]
        unbooked = [not_booked(tip.ruled_out_by, wager, formatter)] if tip.stake is None else []
        if isinstance(wager, PoolSystem):
            lines = [*systems.coupon(wager, formatter), *note_lines((*first.tip.preface, *first.tip.notes), wager)]
            buttons = system_buttons.pushed(wager, wagers.digest_of(wager) if tip.bet else None)
            pools.append(_message([tip], [*lines, *unbooked], buttons))
        elif wager.value:
            lines = [*value_tip(wager, tip.stake, formatter), *record_lines(first.id)]
            keys = value_buttons(first.id, wager, link=links.page_of(session, wager))
            value.append(_message([tip], [*lines, *unbooked], [keys]))
        else:
            picks.append(tip)
    if not picks:
        return [*value, *pools]
    latest_first = sorted((stored for tip in picks for stored in tip.tips), key=lambda stored: -stored.id)
    consulted = next((note for each in latest_first for note in each.tip.preface if isinstance(note, Consulted)), None)
    before = deliveries.last_consulted(session, chat) if consulted and consulted.switched else None
    has_switched = consulted is not None and before is not None and before.alone != consulted.alone
    return [*value, *_pick_lists(picks, consulted, has_switched, formatter), *pools]


def edits(session: Session, chat: Chat, open_tips: OpenTips, formatter: Formatter) -> tuple[list[Message], set[int]]:
    """Return an edit for each message that differs from how its tip stands now, and the tips that are undecided."""
    tips = {tip.stored.id: tip for tip in open_tips.for_chat(session, chat.preferences, formatter.now)}
    editable = [each for _tip, each in sorted(deliveries.of_tips(session, chat.id, tips).items()) if each.message]
    terms = wagers.by_id(session, [delivery.wager for delivery in editable if delivery.wager])
    held, messages, undecided = bets.told_by_pick(session, chat.id), [], set()
    followed = (tip for tip in tips.values() if tip.stored.strategy in chat.follows)
    slim = {tip.stored.tip.wager.selection_key: tip for tip in followed if not is_public(tip.stored.id)}
    for delivery in editable:
        stored, told = tips[delivery.tip].stored, terms.get(delivery.wager or 0)
        if not isinstance(told, FixedOddsWager):
            continue
        # For a chat with a lower edge, a public tip has not gone while it is slim value.
        on_pick = [*filter(None, (tips[delivery.tip], slim.get(told.selection_key)))]
        if waiting := {tip.stored.id for tip in on_pick if tip.undecided}:
            undecided |= waiting
            continue
        usable = chat.preferences.bookmakers and (*chat.preferences.bookmakers, told.bookmaker)
        offers = (offer for tip in on_pick for offer in tip.stored.availability.offers)
        value = (offer for offer in offers if isinstance(offer, FixedOddsWager) and offer.value)
        best = next((offer for offer in value if not usable or offer.bookmaker in usable), None)
        start = stored.availability.start
        if (best is None, start) == (delivery.gone, delivery.start or told.start):
            continue
        bet, why = held.get(told.selection_key), stored.availability.gone or Why.NO_VALUE
        if best:
            lines = [*value_now(best, told, bet, formatter, is_back=delivery.gone), *record_lines(stored.id)]
        else:
            lines = value_gone(told, why, start, bet, formatter)
        edited = replace(delivery, gone=best is None, start=start)
        keys = value_buttons(stored.id, best, link=links.page_of(session, best) if best else "")
        messages.append(Message(lines, [stored], edits=edited, buttons=[keys]))
    return messages, undecided


def _pick_lists(
    new: Sequence[NewTip], consulted: Consulted | None, has_switched: bool, formatter: Formatter
) -> list[Message]:
    """Write one message, unless it would be too long. What it lists is stored, so that [Details] can list it again."""
    picks = [
        ListedPick(tip.tips[0].id, tip.wager, tip.stake, [(each.strategy, each.tip) for each in tip.tips])
        for tip in new
        if isinstance(tip.wager, FixedOddsWager)
    ]
    texts = pack(pick_views.brief(picks, formatter, consulted if has_switched else None))
    if len(texts) > 1 and (half := len(new) // 2):
        first_half = _pick_lists(new[:half], None, False, formatter)
        return [*first_half, *_pick_lists(new[half:], consulted, has_switched, formatter)]
    message = _message(new, texts[0].lines, [[pick_views.details_button(f"picks:{picks[0].id}")]])
    stored = tuple(StoredPick(tuple(each.id for each in tip.tips), tip.wager_id or 0, tip.stake or 0) for tip in new)
    message.delivered[0] = replace(message.delivered[0], picks=PickList(stored, consulted, has_switched))
    return [message]


def _message(told: Sequence[NewTip], lines: Sequence[str], buttons: Buttons) -> Message:
    message = Message(lines, [tip.tips[0] for tip in told], told=[tip.bet for tip in told if tip.bet], buttons=buttons)
    message.send_by = min(min(tip.wager.start, tip.tips[0].availability.start) for tip in told)
    for tip in told:
        first, *repeats = tip.tips
        message.delivered.append(Delivery(first.id, tip.wager_id if tip.wager.value else None))
        message.delivered += [Delivery(each.id) for each in repeats]
    return message
