"""The picker `rows`: rows chosen one by one for their expected payout, within the player's choices."""

from collections.abc import Sequence
from functools import partial
from math import inf, log

import numpy as np
from msgspec.structs import replace

from betting.pools.choices import (
    MOST_CONDITIONS,
    ChoiceProblem,
    Choices,
    Condition,
    Horse,
    Impossible,
    KeyHorses,
    LeastDividend,
    RankCount,
    frame,
    ranks,
)
from betting.pools.merging import merged
from betting.pools.payouts import Floats, Picks, Pool
from betting.pools.row_values import row_values
from betting.pools.search import Count, Limit, Packed, Rows, Search, unpacked

# Candidates are the best rows by chance over share to these powers.
LEANINGS = 0, 0.5, 0.7, 0.85, 1
SPARE = 20_000  # candidates beyond the rows wanted, at most, for each leaning
HALVINGS = 10  # in the search for the weight of being all right


def reduced(pool: Pool, rows: int, choices: Choices, least_chance: float = 0) -> list[Picks]:
    """The most payout for at least this chance of a row all right, or as near to that chance as can be.

    There are fewer rows if no more meet the conditions.
    """
    if len(choices.conditions) > MOST_CONDITIONS:
        raise Impossible(ChoiceProblem.TOO_MANY_CONDITIONS)
    legs = frame(pool.chances, choices)
    best = _best(pool, legs, choices, rows, rows, least_chance)
    if not len(best):
        raise Impossible(ChoiceProblem.LOOSEN, condition=_to_loosen(pool, legs, choices, rows))
    return merged(unpacked(_with_every_lock(pool, legs, choices, best, rows), len(legs)))


def _best(pool: Pool, legs: Picks, choices: Choices, many: int, system_size: int, least_chance: float = 0) -> Packed:
    """The best first. Rows rank by payout and chance together, with no more weight on the chance than is needed."""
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
    search, wanted = Search(legs, _counts(pool, choices)), many + min(max(many, 200), SPARE)
    chance, share = (np.log(each.clip(1e-9)) for each in (pool.chance_table, pool.share_table))
    least = max((each.amount for each in choices.conditions if isinstance(each, LeastDividend)), default=0)
    best = search.best
    if least:
        backed = pool.most_backed(least, system_size * pool.rules.row)
        best = partial(search.best_within, Limit(share, log(backed) if backed > 0 else -inf))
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


def _counts(pool: Pool, choices: Choices) -> list[Count]:
    ranked, counts = ranks(pool.chances, choices), []
    for condition in choices.conditions:
        if isinstance(condition, RankCount):
            horses = [{number for number, rank in leg.items() if rank == condition.rank} for leg in ranked]
        elif isinstance(condition, KeyHorses):
            horses = [{n for n in field if (leg, n) in condition.horses} for leg, field in enumerate(ranked, 1)]
        else:
            continue
        counts.append(Count(horses, condition.least, len(ranked) if condition.most is None else condition.most))
    return counts


def _with_every_lock(pool: Pool, legs: Picks, choices: Choices, best: Packed, rows: int) -> Packed:
    """A locked horse is on one row at least, unless the conditions forbid it."""
    chosen = unpacked(best, len(legs))
    if all(horse.number in chosen[horse.leg - 1] for horse in choices.locked):
        return best
    owed = np.concatenate([_best(pool, _held_to(legs, horse), choices, 1, rows) for horse in choices.locked])
    owed = np.unique(owed)
    if len(owed) > rows:
        raise Impossible(ChoiceProblem.LOCKS_OVER_BUDGET)
    return np.append(owed, best[~np.isin(best, owed)])[:rows]


def _held_to(legs: Picks, horse: Horse) -> Picks:
    return [[horse.number] if leg == horse.leg else numbers for leg, numbers in enumerate(legs, 1)]


def _to_loosen(pool: Pool, legs: Picks, choices: Choices, rows: int) -> Condition:
    """The latest without which there are rows; or, if no one is enough, the first that leaves none."""

    def has_rows(conditions: Sequence[Condition]) -> bool:
        return len(_candidates(pool, legs, replace(choices, conditions=tuple(conditions)), 1, rows)) > 0

    every = choices.conditions
    enough = (condition for condition in reversed(every) if has_rows(choices.drop(condition).conditions))
    return next(enough, None) or next(each for place, each in enumerate(every, 1) if not has_rows(every[:place]))
