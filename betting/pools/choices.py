"""A player's own choices for one round. The tags and field names are the stored format, and legs count from 1."""

import re
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from betting.bets.money import Money
from betting.errors import UserError
from betting.pools.facts import Chances
from betting.words import N_

Rank = Literal["A", "B", "C", "D"]

LEAST_CHANCE: dict[Rank, float] = {"A": 0.25, "B": 0.1, "C": 0.04, "D": 0}
MOST_CONDITIONS, MOST_POINTS = 12, 99  # the points are one horse's


class Horse(NamedTuple):
    leg: int
    number: int


class RankCount(Struct, frozen=True, tag="rank-count"):
    """The condition that each row has from `least` to `most` horses of a rank."""

    rank: Rank
    least: int = 0
    most: int | None = None


class KeyHorses(Struct, frozen=True, tag="key-horses"):
    """The condition that each row has from `least` to `most` of these horses."""

    horses: tuple[Horse, ...]
    least: int = 1
    most: int | None = None


class LeastDividend(Struct, frozen=True, tag="least-dividend"):
    """The condition that each row's estimated top dividend is at least this amount."""

    amount: Money


class MostDividend(Struct, frozen=True, tag="most-dividend"):
    """The condition that each row's estimated top dividend is at most this amount."""

    amount: Money


class RowSum(Struct, frozen=True, tag="row-sum"):
    """The condition that each row's points, or its shares in whole per cent, add up to between `least` and `most`."""

    of: Literal["points", "shares"]
    least: int = 0
    most: int | None = None


Condition = RankCount | KeyHorses | RowSum | LeastDividend | MostDividend


class Multiplier(Struct, frozen=True):
    """The number of times that rows are played: all rows, or those whose estimated top dividend is under `below`."""

    times: int = 1
    below: Money | None = None


class Choices(Struct, frozen=True, omit_defaults=True):
    locked: tuple[Horse, ...] = ()  # the frame: a leg that has any is held to them
    excluded: tuple[Horse, ...] = ()
    ranks: tuple[tuple[Horse, Rank], ...] = ()  # where the player departs from ours
    conditions: tuple[Condition, ...] = ()
    points: tuple[tuple[Horse, int], ...] = ()  # likewise
    reserves: tuple[Horse, ...] = ()  # in their order, before ours
    multiplier: Multiplier = Multiplier()

    def hold(self, leg: int, numbers: Iterable[int]) -> "Choices":
        """Hold a leg to these horses in place of any earlier ones. With none, it is free."""
        return self.free(*(h for h in self.locked if h.leg == leg)).lock(*(Horse(leg, n) for n in numbers))

    def with_reserves(self, leg: int, numbers: Iterable[int]) -> "Choices":
        others = (horse for horse in self.reserves if horse.leg != leg)
        return replace(self, reserves=(*others, *(Horse(leg, number) for number in dict.fromkeys(numbers))))

    def with_points(self, horse: Horse, points: int) -> "Choices":
        return replace(self, points=tuple(sorted((dict(self.points) | {horse: points}).items())))

    def lock(self, *horses: Horse) -> "Choices":
        freed = self.free(*horses)
        return replace(freed, locked=tuple(sorted({*freed.locked, *horses})))

    def exclude(self, *horses: Horse) -> "Choices":
        freed = self.free(*horses)
        return replace(freed, excluded=tuple(sorted({*freed.excluded, *horses})))

    def free(self, *horses: Horse) -> "Choices":
        locked, excluded = (tuple(h for h in held if h not in horses) for held in (self.locked, self.excluded))
        return replace(self, locked=locked, excluded=excluded)

    def rank(self, horse: Horse, rank: Rank) -> "Choices":
        return replace(self, ranks=tuple(sorted((dict(self.ranks) | {horse: rank}).items())))

    def require(self, condition: Condition) -> "Choices":
        """Return the choices with this condition added.

        It replaces any on the same rank, on the same horses or sum, or on the same end of the dividend.
        """
        kept = (held for held in self.conditions if _subject(held) != _subject(condition))
        return replace(self, conditions=(*kept, condition))

    def drop(self, condition: Condition) -> "Choices":
        return replace(self, conditions=tuple(held for held in self.conditions if held != condition))

    @property
    def key_groups(self) -> list[KeyHorses]:
        return [held for held in self.conditions if isinstance(held, KeyHorses)]

    @property
    def dividends(self) -> tuple[Money, Money]:
        """Return the least and the highest dividend, with 0 for one that is not set."""
        ends = {type(each): each.amount for each in self.conditions if isinstance(each, LeastDividend | MostDividend)}
        return ends.get(LeastDividend, 0), ends.get(MostDividend, 0)

    def locks_in(self, leg: int) -> list[int]:
        return sorted({horse.number for horse in self.locked if horse.leg == leg})


NO_CHOICES = Choices()


class Draft(Struct, frozen=True):
    """A draft is all that a player has asked of a system."""

    budget: Money
    picker: str
    choices: Choices = NO_CHOICES


class ChoiceProblem(StrEnum):
    """A reason why choices give no system. Each value is the problem's words, which the chat translates."""

    NO_SUCH_LEG = N_("This round has no leg {leg}.")
    NOT_RUNNING = N_("Number {number} does not run in leg {leg}. Choose another.")
    LOCKED_AND_EXCLUDED = N_("Number {number} in leg {leg} is both locked and excluded. Choose one.")
    EMPTY_LEG = N_("Every horse in leg {leg} is excluded. Let one back in.")
    RESERVES = N_("A leg has two reserves at most, and number {number} in leg {leg} is one too many.")
    RESERVE_IS_OUT = N_("Number {number} in leg {leg} is excluded, so it cannot be a reserve.")
    TOO_MANY_CONDITIONS = N_("These conditions are too many to work out together. Remove one.")
    LOOSEN = N_("No row meets the conditions. Loosen one.")


class Impossible(UserError):
    """The error for choices that give no system. It names the horse or the condition at fault."""

    def __init__(self, problem: ChoiceProblem, horse: Horse | None = None, condition: Condition | None = None) -> None:
        super().__init__(problem.value, **(horse._asdict() if horse else {}))
        self.problem, self.horse, self.condition = problem, horse, condition

    def __reduce__(self) -> tuple[object, ...]:
        """Let it come back from the process that builds large systems."""
        return Impossible, (self.problem, self.horse, self.condition)


def horses_in(text: str) -> list[Horse]:
    """Return the horses that a text such as `3:2` or `3:2,7` names, where the leg stands before the colon."""
    found = re.fullmatch(r"(\d{1,2}):(\d{1,2}(?:,\d{1,2})*)", "".join(text.split()))
    if not found:
        raise UserError("“{text}” names no horse. Write the leg and its numbers, like 1:7 or 3:2,5.", text=text[:40])
    return [Horse(int(found[1]), int(number)) for number in found[2].split(",")]


def ranks(chances: Sequence[Chances], choices: Choices = NO_CHOICES) -> list[dict[int, Rank]]:
    """Return each horse's rank, by leg and start number.

    It is the player's own, or else follows from our chance, by which each leg's likeliest horse is an A.
    """
    return [ranks_in(leg, field, choices) for leg, field in enumerate(chances, 1)]


def ranks_in(leg: int, field: Chances, choices: Choices) -> dict[int, Rank]:
    own = dict(choices.ranks)
    return {number: own.get(Horse(leg, number)) or _rank(chance, field.values()) for number, chance in field.items()}


def points(chances: Sequence[Chances], choices: Choices) -> list[dict[int, int]]:
    """Return each horse's points, by leg and start number.

    They are the player's own, or else the horse's place by our chance, where 1 is the likeliest.
    """
    own = dict(choices.points)
    return [
        {n: own.get(Horse(leg, n), place) for place, n in enumerate(sorted(field, key=lambda n: -field[n]), 1)}
        for leg, field in enumerate(chances, 1)
    ]


def check_on_card(horses: Iterable[Horse], fields: Sequence[Collection[int]]) -> None:
    for horse in horses:
        if not 1 <= horse.leg <= len(fields):
            raise Impossible(ChoiceProblem.NO_SUCH_LEG, horse)
        if horse.number not in fields[horse.leg - 1]:
            raise Impossible(ChoiceProblem.NOT_RUNNING, horse)


def frame(runners: Sequence[Collection[int]], choices: Choices) -> list[list[int]]:
    """Return the horses that the locks and exclusions leave in each leg."""
    check_on_card(choices.locked, runners)
    if both := set(choices.locked) & set(choices.excluded):
        raise Impossible(ChoiceProblem.LOCKED_AND_EXCLUDED, min(both))
    legs = []
    for leg, field in enumerate(runners, 1):
        legs.append(choices.locks_in(leg) or [n for n in sorted(field) if (leg, n) not in choices.excluded])
        if not legs[-1]:
            raise Impossible(ChoiceProblem.EMPTY_LEG, Horse(leg, min(field)))
    return legs


def _rank(chance: float, field: Iterable[float]) -> Rank:
    return "A" if chance == max(field) else next(rank for rank, least in LEAST_CHANCE.items() if chance >= least)


def _subject(condition: Condition) -> object:
    if isinstance(condition, KeyHorses):
        return frozenset(condition.horses)
    if isinstance(condition, RowSum):
        return condition.of
    return condition.rank if isinstance(condition, RankCount) else type(condition)
