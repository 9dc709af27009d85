"""Ways to spend a number of rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from math import inf, log, prod

from betting.errors import UserError
from betting.pools.choices import Choices, Horse, frame
from betting.pools.payouts import Picks, Pool, estimate
from betting.pools.reduction import locked_rows, reduced

Scores = Sequence[Mapping[int, float]]  # by start number, leg by leg; higher is better
Picker = Callable[[Pool, int, Choices], Sequence[Picks]]  # from a number of rows to coupons

REDUCING = "rows"  # the one picker that gives several coupons, and so can meet conditions
HITS_KEPT = 2 / 3
LEANINGS = (0, 0.2, 0.4, 0.6, 0.8, 1)  # from the chances alone, to the chances over the shares


def ranked(scores: Mapping[int, float]) -> list[int]:
    return sorted(scores, key=lambda number: (-scores[number], number))


def likeliest(legs: Scores, rows: int) -> Picks:
    """Return the coupon of at most so many rows with the highest product of the legs' covered chances.

    The search is exact, as a leg's best n horses are its n likeliest.
    """
    orders = [ranked(leg) for leg in legs]
    covered = [list(accumulate(leg[number] for number in order)) for leg, order in zip(legs, orders, strict=True)]

    @cache
    def best(leg: int, left: int) -> tuple[float, tuple[int, ...]]:
        """Return the best chance for the legs from this one on, and how many horses each of them gets.

        The cache stays small, as dividing leaves few distinct numbers of rows.
        """
        if leg == len(legs):
            return 1.0, ()
        most = -1.0
        sizes: tuple[int, ...] = ()
        for size, chance in enumerate(covered[leg][:left], 1):
            rest, its_sizes = best(leg + 1, left // size)
            if chance * rest > most:
                most, sizes = chance * rest, (size, *its_sizes)
        return most, sizes

    return [sorted(order[:size]) for order, size in zip(orders, best(0, rows)[1], strict=True)]


def greedy(legs: Scores, rows: int, singles: int = 0) -> Picks:
    """Return a coupon that is filled greedily, as in Hagstrand's thesis (2023).

    It takes each leg's best horse, and then whichever is least behind its leg's best. The `singles` legs with the
    clearest winner get no second horse.
    """
    orders = [ranked(leg) for leg in legs]
    behind = [[(leg[order[0]] - leg[n], n) for n in order[1:]] for leg, order in zip(legs, orders, strict=True)]
    clearest_first = sorted(range(len(legs)), key=lambda leg: -behind[leg][0][0] if behind[leg] else -inf)
    picks = [order[:1] for order in orders]
    queue = sorted((gap, leg, number) for leg in clearest_first[singles:] for gap, number in behind[leg])
    for _, leg, number in queue:
        if rows_of(picks) // len(picks[leg]) * (len(picks[leg]) + 1) <= rows:
            picks[leg].append(number)
    return [sorted(picked) for picked in picks]


def value(pool: Pool, rows: int, choices: Choices) -> list[Picks]:
    """Return the best-paying of the exact coupons for chances that lean further and further away from the shares.

    A row's worth in the top tier is the product of its horses' chances over their shares, until it would win alone. The
    lower tiers and the size of the pool pull back towards likelier horses, and a jackpot pulls the other way.
    """
    legs = list(zip(pool.chances, pool.shares, strict=True))
    leaning = ([{n: ours[n] / theirs[n] ** lean for n in ours} for ours, theirs in legs] for lean in LEANINGS)
    found = [_one_coupon(likeliest, scores, rows, choices) for scores in leaning]
    rivals = [coupons for place, coupons in enumerate(found) if coupons not in found[:place]]
    return max(rivals, key=lambda coupons: estimate(pool, coupons).payout) if rivals[1:] else rivals[0]


def row_by_row(pool: Pool, rows: int, choices: Choices) -> list[Picks]:
    """Return a reduced system whose rows are chosen one by one for their payout.

    By payout alone it would hardly ever be all right, so it keeps a part of the chance of `value`'s one coupon.
    """
    (coupon,) = value(pool, rows, choices if locked_rows(choices) <= rows else _as_exclusions(pool, choices))
    return reduced(pool, rows, choices, HITS_KEPT * pool.chance_of(coupon))


def _as_exclusions(pool: Pool, choices: Choices) -> Choices:
    """Return the same frame with no horse that has to be played."""
    legs = zip(pool.chances, frame(pool.chances, choices), strict=True)
    return Choices(
        excluded=tuple(Horse(leg, n) for leg, (field, kept) in enumerate(legs, 1) for n in field if n not in kept)
    )


def rows_of(picks: Picks) -> int:
    return prod(map(len, picks))


def _one_coupon(pick: Callable[[Scores, int], Picks], legs: Scores, rows: int, choices: Choices) -> list[Picks]:
    """Return one coupon that has every locked horse, and lets `pick` spend the rows that are left on the other legs.

    The rows must be enough for the locked horses.
    """
    allowed = frame(legs, choices)
    free = [leg for leg in range(len(legs)) if not choices.locks_in(leg + 1)]
    left = rows // rows_of([numbers for leg, numbers in enumerate(allowed) if leg not in free])
    picked = dict(zip(free, pick([{n: legs[leg][n] for n in allowed[leg]} for leg in free], left), strict=True))
    return [[picked.get(leg, numbers) for leg, numbers in enumerate(allowed)]]


def _greedy(pool: Pool, rows: int, choices: Choices, singles: int = 0) -> list[Picks]:
    """Return the greedy coupon by log chances, which for `gap-network` are its gaps to scale."""
    scores = [{number: log(chance) for number, chance in leg.items()} for leg in pool.chances]
    return _one_coupon(partial(greedy, singles=singles), scores, rows, choices)


PICKERS: dict[str, Picker] = {
    "likeliest": lambda pool, rows, choices: _one_coupon(likeliest, pool.chances, rows, choices),
    "value": value,
    REDUCING: row_by_row,
    "greedy": _greedy,
    **{f"greedy-{singles}": partial(_greedy, singles=singles) for singles in range(1, 5)},
}


def picker_named(name: str) -> Picker:
    if name.lower() not in PICKERS:
        raise UserError(f"There is no picker {name!r}. Choose from: {', '.join(PICKERS)}.")
    return PICKERS[name.lower()]
