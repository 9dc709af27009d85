"""A syndicate's list: each member's shares, cost and payment, and in the end their payout."""

from betting.bets.money import Money
from betting.pools.shares import Member, Syndicate
from services.wording.language import _, ngettext
from services.wording.numbers import amount
from services.wording.paragraphs import Bold


def share_lines(syndicate: Syndicate) -> list[str]:
    bet, (*payouts, unsold_payout) = syndicate.bet, syndicate.payouts
    heading = _(
        "Bet #{number}: {shares} at {price} kr",
        number=bet.id,
        shares=_shares(syndicate.shares),
        price=amount(syndicate.price),
    )

    def line(holder: str, shares: int, cost: Money, payout: Money, *remarks: str) -> str:
        won = [_("payout {amount} kr", amount=amount(payout))] if bet.outcome else []
        return " · ".join([holder, _shares(shares), f"{amount(cost)} kr", *remarks, *won])

    said: list[str] = [Bold(heading)]
    for place, (member, payout) in enumerate(zip(syndicate.members, payouts, strict=True), 1):
        name = member.name or _("A member")
        said.append(line(f"{place}. {name}", member.shares, member.cost, payout, *_payment(member, syndicate)))
    if syndicate.unsold:
        said.append(line(_("Unsold"), syndicate.unsold, syndicate.unsold_cost, unsold_payout))
        said.append(_("Whoever handed the system in holds the unsold shares."))
    return said


def _shares(count: int) -> str:
    return ngettext("{count} share", "{count} shares", count)


def _payment(member: Member, syndicate: Syndicate) -> list[str]:
    """Say how a member's payment stands.

    Nobody is called unpaid in a syndicate that has marked no payment, as it may keep no such list.
    """
    if not member.paid:
        return [_("unpaid")] if any(each.paid for each in syndicate.members) else []
    if member.owes > 0:
        return [_("{amount} kr left to pay", amount=amount(member.owes))]
    return [_("paid {amount} kr too much", amount=amount(-member.owes)) if member.owes else _("paid ✓")]
