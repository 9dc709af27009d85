"""The open tips as a chat sees them when it asks: each pick once, beside the bet that the chat holds on it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlmodel import Session

from betting.bets.wagers import Bet, FixedOddsWager, PoolSystem
from betting.tips.journal import Why
from bot.open_tips import ChatTip, OpenTips
from bot.views.picks import ListedPick
from bot.views.tips import is_as_offered
from services.context import BotContext
from storage.chats.chats import Chat
from storage.money import bets


@dataclass(frozen=True, slots=True)
class ValueTip:
    id: int
    wager: FixedOddsWager
    held: Bet | None


@dataclass
class StandingTips:
    value: list[ValueTip] = field(default_factory=list)  # the largest edge first
    picks: list[ListedPick] = field(default_factory=list)
    systems: list[PoolSystem] = field(default_factory=list)
    gone: list[tuple[FixedOddsWager, Why]] = field(default_factory=list)  # of the chat's bets
    undecided: int = 0
    undecided_value: int = 0  # those of them that were value when last decided
    filtered_out: int = 0


def standing_tips(
    session: Session, context: BotContext, chat: Chat, strategies: Collection[str], now: datetime
) -> StandingTips:
    by_pick: dict[object, list[ChatTip]] = defaultdict(list)
    for tip in OpenTips(context).for_chat(session, strategies, chat.preferences, now):
        by_pick[tip.stored.tip.wager.selection_key].append(tip)
    held = {each.bet.wager.selection_key: each.bet for each in bets.unsettled(session, chat.id) if each.told}
    standing = StandingTips()
    for pick, tips in by_pick.items():
        _add(standing, tips, held.get(pick), chat.preferences.muted)
    standing.value.sort(key=lambda tip: -tip.wager.edge)
    return standing


def _add(standing: StandingTips, tips: Sequence[ChatTip], bet: Bet | None, muted: Collection[str]) -> None:
    """The tips are all on one pick. Where one of them is value, it speaks for the others."""
    offered = [(tip.stored, tip.wager) for tip in tips if tip.wager]
    if offered:
        stored, wager = max(offered, key=lambda pair: pair[1].value)
        if isinstance(wager, PoolSystem):
            standing.systems.append(bet.wager if bet and isinstance(bet.wager, PoolSystem) else wager)
        elif wager.value:
            standing.value.append(ValueTip(stored.id, wager, bet))
        else:
            tipped_by = list({each.strategy: each.tip for each, _wager in offered}.items())
            stake = bet.stake if bet and is_as_offered(bet, wager) else None
            standing.picks.append(ListedPick(wager, stake, tipped_by, held=bet if stake is None else None))
    elif any(tip.undecided for tip in tips):
        standing.undecided += 1
        standing.undecided_value += any(tip.stored.availability.value_at for tip in tips)
    elif any(tip.filtered_out for tip in tips):
        standing.filtered_out += 1
    elif bet and isinstance(bet.wager, FixedOddsWager) and not _is_offered_at(tips, bet.wager.bookmaker):
        why = tips[-1].stored.availability.gone
        if why or not any(leg.competition in muted for leg in bet.wager.legs):
            standing.gone.append((bet.wager, why or Why.NO_VALUE))


def _is_offered_at(tips: Sequence[ChatTip], bookmaker: str) -> bool:
    """A bet has not gone merely because the chat has since dropped its bookmaker."""
    offers = (offer for tip in tips for offer in tip.stored.availability.offers)
    return any(isinstance(offer, FixedOddsWager) and offer.bookmaker == bookmaker for offer in offers)
