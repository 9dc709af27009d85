"""Marking horses on a coupon. A mark is "pick", a rank, "exclude", "reserve", or "key1" for a group of key horses."""

from collections.abc import Collection, Set

from msgspec.structs import replace

from betting.pools.choices import LEAST_CHANCE, Choices, Horse, KeyHorses
from betting.pools.systems import RESERVES

RANKS = {str(rank): rank for rank in LEAST_CHANCE}


def marks(choices: Choices) -> list[str]:
    """Return the marks that can be made. The last one begins a new group of key horses."""
    return ["pick", *RANKS, "exclude", "reserve", *(f"key{n}" for n in range(1, len(choices.key_groups) + 2))]


def marked(choices: Choices, mark: str) -> set[Horse]:
    """Return the horses that have this mark. A rank's are those that the player has picked and given that rank."""
    if mark in RANKS:
        return {horse for horse, rank in choices.ranks if rank == mark and horse in choices.locked}
    if mark.startswith("key"):
        return set(_group(choices, mark).horses)
    return set({"pick": choices.locked, "exclude": choices.excluded, "reserve": choices.reserves}[mark])


def with_marked(choices: Choices, mark: str, horses: Set[Horse], legs: Collection[int]) -> Choices:
    """Return the choices in which, of these legs' horses, just those have the mark."""
    before = marked(choices, mark)
    added, removed = sorted(horses - before), {horse for horse in before - horses if horse.leg in legs}
    if mark.startswith("key"):
        return _with_group(choices, _group(choices, mark), tuple(sorted(before - removed | horses)))
    if mark == "reserve":
        order = [horse for horse in (*choices.reserves, *added) if horse not in removed]
        for leg in legs:  # a third reserve takes the place of the first
            choices = choices.with_reserves(leg, [horse.number for horse in order if horse.leg == leg][-RESERVES:])
        return choices.free(*added)
    choices = choices.free(*removed)
    choices = replace(
        choices,
        ranks=tuple(each for each in choices.ranks if each[0] not in removed),
        reserves=tuple(horse for horse in choices.reserves if horse not in added),
    )
    for horse in added if mark in RANKS else ():
        choices = choices.rank(horse, RANKS[mark])
    return choices.exclude(*added) if mark == "exclude" else choices.lock(*added)


def _group(choices: Choices, mark: str) -> KeyHorses:
    return next(iter(choices.key_groups[int(mark.removeprefix("key")) - 1 :]), KeyHorses(()))


def _with_group(choices: Choices, old: KeyHorses, horses: tuple[Horse, ...]) -> Choices:
    """Give a group other horses. It keeps its place among the conditions, as its mark is numbered by that."""
    if not horses:
        return choices.drop(old)
    conditions = choices.conditions if old.horses else (*choices.conditions, old)
    return replace(choices, conditions=tuple(replace(old, horses=horses) if c is old else c for c in conditions))
