"""The messages of a chat's new tips, those that tell of a value tip again, and the edits that keep them true."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from msgspec import structs
from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager, PoolSystem
from betting.tips.journal import Why
from bot.core.replies import Button, Paragraph, pack
from bot.delivery.messages import Buttons, Message
from bot.trotting import system_buttons
from bot.views import picks as pick_views
from bot.views import tips as views
from bot.views.notes import note_lines
from services.booking import NewTip, NewTips
from services.open_tips import SLIP
from services.tips import ListedPick
from services.told_tips import Update
from services.wording.formatting import Formatter
from services.wording.language import _
from services.wording.trotting import systems
from storage.chats.deliveries import Delivery, PickList, Said, StoredPick
from storage.events import links
from storage.money import wagers
from storage.tips import chain

ListView = Callable[[Sequence[ListedPick], Formatter], list[Paragraph]]


def tip_messages(session: Session, new: NewTips, formatter: Formatter) -> list[Message]:
    """Write a message for each value tip, one for the picks, one for the slip, and one for each system.

    The seal ends the last of the lists, which are never edited.
    """
    value, picks, slip, pools = [], [], [], []
    for tip in sorted(new.shown, key=lambda tip: tip.wager.start):
        wager, first = tip.wager, tip.tips[0]
        unbooked = [views.not_booked(tip.ruled_out_by, wager, formatter)] if tip.stake is None else []
        if isinstance(wager, PoolSystem):
            lines = [*systems.coupon(wager, formatter), *note_lines((*first.tip.preface, *first.tip.notes), wager)]
            buttons = system_buttons.pushed(wager, wagers.digest_of(wager) if tip.bet else None)
            pools.append(_message([tip], [*lines, *unbooked], buttons))
        elif wager.value and len(wager.legs) == 1:
            lines = [*views.value_tip(wager, tip.stake, formatter), *views.record_lines(first.id)]
            value.append(message := _message([tip], [*lines, *unbooked], _value_buttons(session, first.id, wager)))
            said = Said.pushed(first.availability.offers, formatter.preferences.bookmakers, formatter.now)
            message.delivered[0] = Delivery(first.id, tip.wager_id, said=said)
        elif first.strategy == SLIP:
            slip.append(tip)
        else:
            picks.append(tip)
    slip += new.slip_repeats
    last_lines = seal_lines(session) if picks or slip else []
    lists = [
        *_lists(picks, pick_views.brief, [] if slip else last_lines, formatter),
        *_lists(slip, pick_views.slip, last_lines, formatter),
    ]
    return [*value, *lists, *pools]


def alert_messages(session: Session, alerts: Iterable[Update], formatter: Formatter) -> Iterator[Message]:
    for alert in sorted(alerts, key=lambda alert: alert.stored.availability.start):
        assert alert.best and alert.better
        tip, lines = alert.stored, views.value_again(alert.best, alert.told, alert.better, alert.held, formatter)
        lines += views.record_lines(alert.in_record or tip.id)
        buttons = _value_buttons(session, tip.id, alert.best)
        yield Message(lines, [tip], delivered=[alert.after], send_by=tip.availability.start, buttons=buttons)


def edit_messages(session: Session, updates: Iterable[Update], formatter: Formatter) -> Iterator[Message]:
    """Point each replaced message to the later one, and bring that one up to date."""
    for update in updates:
        tip, told, best, standing = update.stored, update.told, update.best, update.before
        for message in standing.said.replaced:
            standing = replace(standing, said=structs.replace(standing.said, replaced=standing.said.replaced[1:]))
            yield Message(views.value_replaced(told, formatter), edits=replace(standing, message=message))
        if update.after == update.before:
            continue
        if best:
            lines = views.value_now(best, told, update.held, formatter, is_back=standing.gone)
            lines += views.record_lines(update.in_record or tip.id)
        else:
            why = tip.availability.gone or Why.NO_VALUE
            lines = views.value_gone(told, why, tip.availability.start, update.held, formatter)
        edited = replace(update.after, said=structs.replace(update.after.said, replaced=()))
        yield Message(lines, [tip], edits=edited, buttons=_value_buttons(session, tip.id, best))


def seal_lines(session: Session) -> list[str]:
    """Return the line that ends a message which is never edited."""
    seal = chain.newest_seal(session)
    return [_("🔏 Seal {seal} · /proof", seal=seal)] if seal else []


def _value_buttons(session: Session, tip: int, offer: FixedOddsWager | None) -> Buttons:
    if offer is None:
        return [views.value_buttons(tip, None)]
    prices = Button(_("All prices"), screen=f"/match/{offer.legs[0].event}")
    return [views.value_buttons(tip, offer, link=links.page_of(session, offer)), [prices]]


def _lists(new: Sequence[NewTip], view: ListView, last_lines: Paragraph, formatter: Formatter) -> list[Message]:
    """Write one message, unless it would be too long. What it books is stored, so that [Details] can list it again."""
    if not new:
        return []
    new = sorted(new, key=lambda tip: tip.bet is None)
    picks = [
        ListedPick(tip.tips[0].id, tip.wager, tip.stake, [(each.strategy, each.tip) for each in tip.tips],
                   is_repeat=tip.bet is None)
        for tip in new
        if isinstance(tip.wager, FixedOddsWager)
    ]  # fmt: skip
    *paragraphs, last = view(picks, formatter)
    texts = pack([*paragraphs, [*last, *last_lines]])
    if len(texts) > 1 and (half := len(new) // 2):
        return [*_lists(new[:half], view, [], formatter), *_lists(new[half:], view, last_lines, formatter)]
    message = _message(new, texts[0].lines, [])
    if booked := [tip for tip in new if tip.bet]:
        stored = (StoredPick(tuple(each.id for each in tip.tips), tip.wager_id or 0, tip.stake or 0) for tip in booked)
        message.delivered[0] = replace(message.delivered[0], picks=PickList(tuple(stored)))
        message.buttons = [[pick_views.details_button(f"picks:{picks[0].id}:0")]]
    return [message]


def _message(told: Sequence[NewTip], lines: Sequence[str], buttons: Buttons) -> Message:
    message = Message(lines, [tip.tips[0] for tip in told], told=[tip.bet for tip in told if tip.bet], buttons=buttons)
    message.send_by = min(min(tip.wager.start, tip.tips[0].availability.start) for tip in told)
    message.delivered = [Delivery(each.id) for tip in told for each in tip.tips]
    return message
