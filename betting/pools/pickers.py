"""Ways to spend a number of rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from math import inf, log, prod

from betting.errors import UserError
from betting.pools.payouts import Picks, Pool, expected_payout

Scores = Sequence[Mapping[int, float]]  # by start number, leg by leg; higher is better
Picker = Callable[[Pool, int], Picks]

LEANINGS = (0, 0.2, 0.4, 0.6, 0.8, 1)  # from the chances alone, to the chances over the shares


def ranked(scores: Mapping[int, float]) -> list[int]:
    return sorted(scores, key=lambda number: (-scores[number], number))


def likeliest(legs: Scores, rows: int) -> Picks:
    """The highest product of the legs' covered chances. It is exact, as a leg's best n horses are its n likeliest."""
    orders = [ranked(leg) for leg in legs]
    covered = [list(accumulate(leg[number] for number in order)) for leg, order in zip(legs, orders, strict=True)]

    @cache
    def best(leg: int, left: int) -> tuple[float, tuple[int, ...]]:
        """For the legs from this one on. Dividing leaves few distinct numbers of rows, however many there were."""
        if leg == len(legs):
            return 1.0, ()
        options = ((chance, size, *best(leg + 1, left // size)) for size, chance in enumerate(covered[leg][:left], 1))
        chance, size, rest, sizes = max(options, key=lambda option: option[0] * option[2])
        return chance * rest, (size, *sizes)

    return [sorted(order[:size]) for order, size in zip(orders, best(0, rows)[1], strict=True)]


def greedy(legs: Scores, rows: int, singles: int = 0) -> Picks:
    """Hagstrand's: each leg's best horse, and then whichever is least behind its leg's best, if the budget allows.

    The `singles` legs with the clearest winner get no second horse.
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


def value(pool: Pool, rows: int) -> Picks:
    """The best-paying of the exact systems for chances that lean further and further away from the shares.

    A row's worth in the top tier is the product of its horses' chances over their shares, until it would win alone.
    The lower tiers and the size of the pool pull back towards likelier horses, and a jackpot pulls the other way.
    """
    legs = list(zip(pool.chances, pool.shares, strict=True))
    leaning = ([{n: ours[n] / theirs[n] ** lean for n in ours} for ours, theirs in legs] for lean in LEANINGS)
    return max((likeliest(scores, rows) for scores in leaning), key=partial(expected_payout, pool))


def rows_of(picks: Picks) -> int:
    return prod(map(len, picks))


def _greedy(pool: Pool, rows: int, singles: int = 0) -> Picks:
    """On log chances, which for `gap-network` are its gaps to scale."""
    return greedy([{number: log(chance) for number, chance in leg.items()} for leg in pool.chances], rows, singles)


PICKERS: dict[str, Picker] = {
    "likeliest": lambda pool, rows: likeliest(pool.chances, rows),
    "value": value,
    "greedy": _greedy,
    **{f"greedy-{singles}": partial(_greedy, singles=singles) for singles in range(1, 5)},
}


def picker_named(name: str) -> Picker:
    if name.lower() not in PICKERS:
        raise UserError(f"There is no picker {name!r}. Choose from: {', '.join(PICKERS)}.")
    return PICKERS[name.lower()]
