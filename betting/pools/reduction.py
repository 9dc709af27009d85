"""The picker `rows`: rows chosen one by one for their expected payout, within the player's choices."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import inf, prod

import numpy as np
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from betting.bets.money import Money
from betting.pools.choices import (
    ChoiceProblem,
    Choices,
    Condition,
    Horse,
    Impossible,
    frame,
)
from betting.pools.conditions import dividend_limit, log_backed, search_of
from betting.pools.merging import merged
from betting.pools.payouts import Floats, Picks, Pool
from betting.pools.row_values import row_values
from betting.pools.search import Packed, Rows, unpacked

# Candidates are the best rows by chance over share to these powers.
LEANINGS = 0, 0.5, 0.7, 0.85, 1
SPARE = 20_000  # candidates beyond the rows wanted, at most, for each leaning
WIDER = 4  # between two limits on the dividend, some part-rows prove to lead nowhere
HALVINGS = 10  # in the search for the weight of being all right


def reduced(pool: Pool, rows: int, choices: Choices, least_chance: float = 0) -> list[Picks]:
    """Return the coupons that pay most with at least this chance of a row all right, or as near to it as can be.

    There are fewer rows if no more meet the conditions. Rows that are multiplied have coupons of their own.
    """
    legs, (times, below) = frame(pool.chances, choices), astuple(choices.multiplier)
    best = _best(pool, legs, choices, rows, rows, least_chance)
    if not len(best):
        raise Impossible(ChoiceProblem.LOOSEN, condition=_to_loosen(pool, legs, choices, rows))
    if locked_rows(choices) <= rows:
        best = _with_every_lock(pool, legs, choices, best, rows)
    chosen = unpacked(best, len(legs))
    is_low = is_below(pool, chosen, below, rows) if below else np.zeros(len(best), bool)
    is_paid_for = np.cumsum(np.where(is_low, times, 1)) <= rows
    groups = (chosen[:, is_paid_for & kind] for kind in (is_low, ~is_low))
    return [coupon for group in groups if group.size for coupon in merged(group)]


def is_below(pool: Pool, rows: Rows, dividend: Money, system_size: int) -> NDArray[np.bool_]:
    """Say of each row whether its estimated top dividend is below this one."""
    return np.log(_product(pool.share_table.clip(1e-9), rows)) > log_backed(pool, dividend, system_size)


def locked_rows(choices: Choices) -> int:
    """Return the rows that the locked horses alone make."""
    return prod(Counter(horse.leg for horse in set(choices.locked)).values())


def _best(pool: Pool, legs: Picks, choices: Choices, many: int, system_size: int, least_chance: float = 0) -> Packed:
    """Return the `many` best rows, the best first.

    Rows rank by payout and chance together, with no more weight on the chance than is needed.
    """
    candidates = _candidates(pool, legs, choices, many, system_size)
    if not len(candidates):
        return candidates
    rows, many = unpacked(candidates, len(legs)), min(many, len(candidates))
    payout, chance = row_values(pool, rows, system_size), _product(pool.chance_table, rows)
    payout_part, chance_part = payout / (payout.mean() or 1), chance / chance.mean()
    too_little, enough = 0.0, 1.0
    for _ in range(HALVINGS):
        weight = (too_little + enough) / 2
        top = np.argpartition((1 - weight) * payout_part + weight * chance_part, -many)[-many:]
        too_little, enough = (too_little, weight) if chance[top].sum() >= least_chance else (weight, enough)
    merit = (1 - enough) * payout_part + enough * chance_part
    return candidates[np.argsort(-merit, kind="stable")[:many]]


def _candidates(pool: Pool, legs: Picks, choices: Choices, many: int, system_size: int) -> Packed:
    search, wanted = search_of(pool, legs, choices), many + min(max(many, 200), SPARE)
    chance, share = (np.log(each.clip(1e-9)) for each in (pool.chance_table, pool.share_table))
    best = search.best
    if limit := dividend_limit(pool, choices, system_size):
        best = partial(search.best_within, limit)
        wanted *= WIDER if limit.least > -inf and limit.most < inf and wanted < SPARE else 1
    candidates = np.zeros(0, np.int64)
    for leaning in LEANINGS:
        candidates = np.sort(np.append(candidates, best(chance - leaning * share, wanted)))
        candidates = candidates[np.diff(candidates, prepend=0) > 0]
    return candidates


def _product(table: Floats, rows: Rows) -> Floats:
    product = np.ones(rows.shape[1])
    for values, numbers in zip(table, rows, strict=True):
        product *= values[numbers]
    return product


def _with_every_lock(pool: Pool, legs: Picks, choices: Choices, best: Packed, rows: int) -> Packed:
    """Return the rows, changed so that each locked horse is on one at least, unless the conditions forbid it."""
    chosen = unpacked(best, len(legs))
    if all(horse.number in chosen[horse.leg - 1] for horse in choices.locked):
        return best
    owed = np.concatenate([_best(pool, _held_to(legs, horse), choices, 1, rows) for horse in choices.locked])
    owed = np.unique(owed)
    return np.append(owed, best[~np.isin(best, owed)])[:rows]


def _held_to(legs: Picks, horse: Horse) -> Picks:
    return [[horse.number] if leg == horse.leg else numbers for leg, numbers in enumerate(legs, 1)]


def _to_loosen(pool: Pool, legs: Picks, choices: Choices, rows: int) -> Condition:
    """Return the condition to loosen when no row meets them all.

    It is the latest without which there are rows or, if dropping one is not enough, the first that leaves none.
    """

    def has_rows(conditions: Sequence[Condition]) -> bool:
        return len(_candidates(pool, legs, replace(choices, conditions=tuple(conditions)), 1, rows)) > 0

    every = choices.conditions
    enough = (condition for condition in reversed(every) if has_rows(choices.drop(condition).conditions))
    return next(enough, None) or next(each for place, each in enumerate(every, 1) if not has_rows(every[:place]))
