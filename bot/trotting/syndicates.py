"""The members' shares in a group's system."""

from collections.abc import Sequence

from betting.bets.own_bets import OwnBet
from betting.bets.wagers import Bet
from betting.pools.shares import Holding, split
from bot.core.language import _, ngettext
from bot.core.replies import Bold, Button, Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.views.numbers import amount
from bot.views.own_bets import recorded
from services import syndicates
from services.systems import SPORT

SHARES = "1", "2", "3", "4", "5", "10", "0"


def after_recording(context: CommandContext, own: OwnBet) -> Reply:
    """Return the answer to a system that has entered the book. In a group, it offers the shares."""
    return recorded(own, context.formatter) if context.is_private else take_shares(context, str(own.bet.id), "")


@button("shares", f"{NUMBER}(?::({'|'.join(SHARES)}))?", sport=SPORT)
def take_shares(context: CommandContext, number: str, count: str) -> Reply:
    """With no count, only show the shares."""
    if count:
        syndicates.take_shares(context, int(number), int(count))
    own, holdings, is_open = syndicates.shares_in(context, int(number))
    reply = recorded(own, context.formatter)
    said = [*reply.paragraphs, *filter(None, [share_lines(own.bet, holdings)])]
    if not is_open:
        return Reply(said, reply.buttons)
    invitation = _(
        "Tap how many shares you take, or 0 to leave. Cost and payout are split by the shares that are taken when the "
        "round closes. Your first name is kept with yours. No money passes through this bot."
    )
    keys = [Button(each, f"shares:{own.bet.id}:{each}") for each in SHARES]
    return Reply([*said, [invitation]], [keys, *reply.buttons], edit=bool(count))


def share_lines(bet: Bet, holdings: Sequence[Holding]) -> list[str]:
    """List each member's cost in a group's system, and once it is settled, his payout."""
    if not holdings:
        return []
    counts = [holding.shares for holding in holdings]
    said: list[str] = [Bold(_("Shares in bet #{number}", number=bet.id))]
    for holding, cost, paid in zip(holdings, split(bet.stake, counts), split(bet.payout or 0, counts), strict=True):
        parts = [holding.name or _("A member"), ngettext("{count} share", "{count} shares", holding.shares)]
        parts.append(_("cost {amount} kr", amount=amount(cost)))
        if bet.outcome:
            parts.append(_("payout {amount} kr", amount=amount(paid)))
        said.append(" · ".join(parts))
    return said
