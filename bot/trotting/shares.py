"""Members' shares in their group's system."""

from collections.abc import Sequence

from betting.bets.wagers import Bet
from betting.pools.shares import split
from bot.core.language import _, ngettext
from bot.core.replies import Bold, Button
from bot.views.numbers import amount
from storage.chats.system_shares import Holding

COUNTS = 1, 2, 3, 4, 5, 10, 0


def invitation() -> str:
    return _(
        "Tap how many shares you take, or 0 to leave. Cost and payout are split by the shares that are taken when the "
        "round closes. Your first name is kept with yours. No money passes through this bot."
    )


def buttons(own_bet: int) -> list[Button]:
    return [Button(str(count), f"shares:{own_bet}:{count}") for count in COUNTS]


def listed(bet: Bet, holdings: Sequence[Holding]) -> list[str]:
    """Each one's cost, and once the bet is settled, his payout."""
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
