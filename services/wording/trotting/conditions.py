"""A player's choices and conditions in words."""

from collections.abc import Iterable
from itertools import groupby

from betting.bets.wagers import PoolSystem
from betting.pools.choices import (
    Choices,
    Condition,
    Horse,
    KeyHorses,
    LeastDividend,
    MostDividend,
    RankCount,
    RowSum,
)
from betting.pools.conditions import Steps
from betting.pools.games import rules_of
from betting.words import N_
from services.wording.language import _
from services.wording.numbers import whole
from services.wording.paragraphs import Bold
from services.wording.trotting import systems
from services.wording.trotting.systems import kronor


def account(choices: Choices, steps: Steps, system: PoolSystem) -> list[str]:
    """Return the rows at each step from the frame to the system, and the choices that lead there."""
    said: list[str] = []
    if choices.conditions or (choices.locked and len(system.coupons) > 1):
        row = rules_of(system.game, system.day).row
        allowed = [("" if steps.is_exact else "≈") + whole(steps.allowed)] if choices.conditions else []
        said.append(Bold(" → ".join([whole(steps.frame), *allowed, systems.rows(system.rows)])))
        said.append(_("The whole frame costs {cost}.", cost=kronor(steps.frame * row)))
        if allowed:
            said.append(_("All rows that meet the conditions cost {cost}.", cost=kronor(steps.allowed * row)))
    unplayed = [horse for horse in choices.locked if horse.number not in system.legs[horse.leg - 1].picks]
    if 0 < len({horse.leg for horse in choices.locked}) < len(system.legs):
        said.append(_("🔒 Locked: {horses}", horses=_horses(choices.locked)))
    if unplayed:
        said.append(_("In the frame, but on no row: {horses}", horses=_horses(unplayed)))
    if choices.excluded:
        said.append(_("🚫 Excluded: {horses}", horses=_horses(choices.excluded)))
    if choices.reserves:
        said.append(_("Your reserves: {horses}", horses=_horses(choices.reserves)))
    said += [f"• {_worded(each)}" for each in choices.conditions]
    if (times := choices.multiplier.times) > 1 and (below := choices.multiplier.below):
        said.append("• " + _("Rows below {amount} are played {times} times", amount=kronor(below), times=times))
    elif times > 1:
        said.append("• " + _("Every row is played {times} times", times=times))
    if any(isinstance(each, LeastDividend | MostDividend) for each in choices.conditions):
        said.append(_("A limit holds for each row's estimate. Real dividends scatter, so the likely range is wider."))
    return said


def listed(game: str, choices: Choices) -> list[str]:
    each_row = [f"• {_worded(each)}" for each in choices.conditions]
    return [Bold(_("{game}: conditions for each row", game=game)), *each_row]


def to_loosen(condition: Condition) -> str:
    return _("⚠️ No row meets them all. Loosen or remove this one: {condition}", condition=_worded(condition))


def freed(horses: Iterable[Horse]) -> list[str]:
    gone = N_("⚠️ Number {number} in leg {leg} is scratched, so its lock is gone.")
    return [_(gone, number=horse.number, leg=horse.leg) for horse in horses]


def title(condition: RankCount | KeyHorses | RowSum | LeastDividend) -> str:
    if isinstance(condition, RankCount):
        return _("{rank} horses", rank=condition.rank)
    if isinstance(condition, RowSum):
        return _("Sum of points") if condition.of == "points" else _("Sum of shares in %")
    return _("Key horses") if isinstance(condition, KeyHorses) else _("Least dividend")


def _worded(condition: Condition) -> str:
    if isinstance(condition, LeastDividend):
        return f"{title(condition)}: {kronor(condition.amount)}"
    if isinstance(condition, MostDividend):
        return _("Highest dividend: {amount}", amount=kronor(condition.amount))
    horses = f" ({_horses(condition.horses)})" if isinstance(condition, KeyHorses) else ""
    return f"{title(condition)}{horses}: {_how_many(condition.least, condition.most)}"


def _how_many(least: int, most: int | None) -> str:
    if most is None:
        return _("at least {least}", least=least)
    if least == most:
        return _("exactly {count}", count=most)
    return f"{least}–{most}" if least else _("at most {most}", most=most)


def _horses(horses: Iterable[Horse]) -> str:
    """Write horses as they are typed, such as "1:3,5 2:7"."""
    by_leg = groupby(sorted(horses, key=lambda horse: horse.leg), key=lambda horse: horse.leg)
    return " ".join(f"{leg}:{','.join(str(horse.number) for horse in its)}" for leg, its in by_leg)
