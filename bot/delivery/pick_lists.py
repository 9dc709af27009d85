"""The message of a chat's new picks. What it lists is stored with it, so that [Details] can build it again."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from betting.bets.wagers import FixedOddsWager
from betting.tips.notes import Consulted
from bot.core.replies import pack
from bot.delivery.messages import Message
from bot.delivery.new_tips import NewTip
from bot.views import picks as views
from bot.views.formatting import Formatter
from services.tips import ListedPick
from storage.chats.deliveries import PickList, StoredPick


def consulted_for(new: Sequence[NewTip]) -> Consulted | None:
    """Which oracles are behind the latest slip among these."""
    latest_first = sorted((stored for tip in new for stored in tip.tips), key=lambda stored: -stored.id)
    return next((note for each in latest_first for note in each.tip.preface if isinstance(note, Consulted)), None)


def messages(new: Sequence[NewTip], ending: PickList, formatter: Formatter) -> list[Message]:
    """One, unless it would be too long. `ending` has what is said below the last pick."""
    if not new:
        return []
    new = sorted(new, key=lambda tip: tip.wager.start)
    picks = [_listed(tip) for tip in new]
    texts = pack(views.brief(picks, formatter, ending.consulted if ending.has_switched else None))
    if len(texts) > 1 and len(new) > 1:
        half = len(new) // 2
        return [*messages(new[:half], PickList(), formatter), *messages(new[half:], ending, formatter)]
    stored = tuple(StoredPick(tuple(each.id for each in tip.tips), tip.wager_id or 0, tip.stake or 0) for tip in new)
    parts = [tip.message([]) for tip in new]
    first, *rest = (delivery for part in parts for delivery in part.delivered)
    message = Message(
        texts[0].lines,
        tips=[tip for part in parts for tip in part.tips],
        delivered=[replace(first, picks=structs.replace(ending, picks=stored)), *rest],
        told=[bet for part in parts for bet in part.told],
        send_by=min(part.send_by for part in parts if part.send_by),
        buttons=[[views.details_button(f"picks:{first.tip}")]],
    )
    return [message]


def _listed(tip: NewTip) -> ListedPick:
    assert isinstance(tip.wager, FixedOddsWager)
    return ListedPick(tip.tips[0].id, tip.wager, tip.stake, [(each.strategy, each.tip) for each in tip.tips])
