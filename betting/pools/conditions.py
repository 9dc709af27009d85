"""A player's conditions as a search of the frame, and how many rows are left at each step."""

from math import inf, log, prod
from typing import NamedTuple

import numpy as np

from betting.pools.choices import (
    MOST_CONDITIONS,
    ChoiceProblem,
    Choices,
    Impossible,
    KeyHorses,
    RankCount,
    RowSum,
    frame,
    points,
    ranks,
)
from betting.pools.payouts import Picks, Pool
from betting.pools.search import Limit, Search, Sum, TooManyStates

NO_CEILING = 10_000  # above any sum


class Steps(NamedTuple):
    """The number of rows in the frame, and the number of them that meet the conditions."""

    frame: int
    allowed: int
    is_exact: bool  # a dividend together with many other conditions is counted on a sample


def steps(pool: Pool, choices: Choices, system_size: int) -> Steps:
    legs = frame(pool.chances, choices)
    return Steps(
        prod(map(len, legs)), *search_of(pool, legs, choices).count(dividend_limit(pool, choices, system_size))
    )


def search_of(pool: Pool, legs: Picks, choices: Choices) -> Search:
    """Return the search for the rows that meet every condition but those on the dividend."""
    if len(choices.conditions) > MOST_CONDITIONS:
        raise Impossible(ChoiceProblem.TOO_MANY_CONDITIONS)
    counted = [each for each in choices.conditions if isinstance(each, RankCount | KeyHorses | RowSum)]
    sums = [
        Sum(_weights(pool, choices, each), each.least, NO_CEILING if each.most is None else each.most)
        for each in counted
    ]
    try:
        return Search(legs, sums)
    except TooManyStates:
        raise Impossible(ChoiceProblem.TOO_MANY_CONDITIONS) from None


def dividend_limit(pool: Pool, choices: Choices, system_size: int) -> Limit | None:
    """Return the conditions on the dividend as a limit for the search, or None if there are none.

    A row's dividend falls as the product of its shares grows, so the limit is on the sum of their logarithms.
    """
    least, most = choices.dividends
    if not (least or most):
        return None
    heaviest = log_backed(pool, least, system_size) if least else inf
    lightest = log_backed(pool, most, system_size) if most else -inf
    return Limit(np.log(pool.share_table.clip(1e-9)), heaviest, lightest)


def log_backed(pool: Pool, dividend: int, system_size: int) -> float:
    """Return the logarithm of the product of a row's shares at which it is estimated to pay this."""
    backed = pool.most_backed(dividend, system_size * pool.rules.row)
    return log(backed) if backed > 0 else -inf


def _weights(pool: Pool, choices: Choices, condition: RankCount | KeyHorses | RowSum) -> list[dict[int, int]]:
    if isinstance(condition, RankCount):
        return [{n: int(rank == condition.rank) for n, rank in leg.items()} for leg in ranks(pool.chances, choices)]
    if isinstance(condition, KeyHorses):
        return [{h.number: 1 for h in condition.horses if h.leg == leg + 1} for leg in range(len(pool.chances))]
    if condition.of == "points":
        return points(pool.chances, choices)
    return [{number: round(100 * share) for number, share in leg.items()} for leg in pool.shares]
