"""A syndicate: a system in a set number of equal shares, and what each member pays and gets."""

from collections.abc import Sequence
from dataclasses import dataclass

from betting.bets.money import Money
from betting.bets.wagers import Bet

USUAL_SHARES = 10  # until an admin sets another number


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    user: int | None  # none if an admin added the name, or if the member has been erased, who has no name either
    name: str
    shares: int
    cost: Money  # it changes only with the member's own shares, or with their price
    paid: Money

    @property
    def owes(self) -> Money:
        """Return what is left to pay. It is negative if the cost has fallen since the member paid."""
        return self.cost - self.paid


@dataclass(frozen=True, slots=True)
class Syndicate:
    """A system that is split into equal shares. Whoever handed it in holds those that no member has taken."""

    bet: Bet
    shares: int
    members: tuple[Member, ...]  # in the order in which they joined

    @property
    def price(self) -> Money:
        return share_price(self.bet.stake, self.shares)

    @property
    def unsold(self) -> int:
        return self.shares - sum(member.shares for member in self.members)

    @property
    def unsold_cost(self) -> Money:
        return max(0, self.bet.stake - sum(member.cost for member in self.members)) if self.unsold else 0

    @property
    def payouts(self) -> list[Money]:
        """Return each member's payout, and last that of the unsold shares. They add up to the system's."""
        return split(self.bet.payout or 0, [*(member.shares for member in self.members), self.unsold])


def share_price(stake: Money, shares: int) -> Money:
    """Return the price of one share. It is rounded up, so that whoever paid for the system is never left short."""
    return -(-stake // shares)


def split(total: Money, shares: Sequence[int]) -> list[Money]:
    """Split into whole hundredths that add up. Those left over go to the largest remainders, then to the earliest."""
    parts = [divmod(total * own, sum(shares)) for own in shares]
    left_over = total - sum(whole for whole, _ in parts)
    rounded_up = sorted(range(len(parts)), key=lambda place: -parts[place][1])[:left_over]
    return [whole + (place in rounded_up) for place, (whole, _) in enumerate(parts)]
