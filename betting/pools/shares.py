"""Splitting a system's cost and payout between those who have shares in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from betting.bets.money import Money


@dataclass(frozen=True, slots=True)
class Holding:
    user: int | None  # none, and no name, for a member who has been erased
    name: str
    shares: int


def split(total: Money, shares: Sequence[int]) -> list[Money]:
    """In whole hundredths that add up. Those left over go to the largest remainders, and then to the earliest."""
    parts = [divmod(total * own, sum(shares)) for own in shares]
    left_over = total - sum(whole for whole, _ in parts)
    rounded_up = sorted(range(len(parts)), key=lambda place: -parts[place][1])[:left_over]
    return [whole + (place in rounded_up) for place, (whole, _) in enumerate(parts)]
