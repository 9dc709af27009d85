"""A player's choices and conditions in words, and the buttons that set the conditions."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from betting.bets.wagers import PoolSystem
from betting.pools.choices import (
    LEAST_CHANCE,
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
from bot.core.replies import Bold, Button
from bot.trotting import systems
from bot.trotting.systems import kronor
from bot.views.keyboards import rows, tick
from services.wording.language import _
from services.wording.numbers import percent, whole

KEYS, DIVIDEND = "key", "dividend"
SUBJECTS = *LEAST_CHANCE, KEYS, DIVIDEND
DIVIDENDS = 1_000, 5_000, 10_000, 25_000, 50_000, 100_000  # kronor


def subject_of(condition: Condition) -> str:
    """Return the name of the button that sets a condition. The conditions that have none are only typed."""
    if isinstance(condition, RankCount):
        return condition.rank
    return {KeyHorses: KEYS, LeastDividend: DIVIDEND}.get(type(condition), "")


def condition_on(choices: Choices, subject: str) -> Condition:
    """Return the player's condition on this subject, or else one that asks for nothing."""
    unset: list[Condition] = [*map(RankCount, LEAST_CHANCE), KeyHorses(()), LeastDividend(0)]
    return next(each for each in (*choices.conditions, *unset) if subject_of(each) == subject)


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
    return [Bold(_("{game}: conditions for each row", game=game)), *(each_row or [_("None yet.")])]


def to_loosen(condition: Condition) -> str:
    return _("⚠️ No row meets them all. Loosen or remove this one: {condition}", condition=_worded(condition))


def explanation(game: str, subject: str, choices: Choices) -> list[str]:
    command = f"/{game.lower()}"
    if subject == DIVIDEND:
        return [_("Rows that we estimate would pay less when all right are left out.")]
    if subject == KEYS and not choices.keys.horses:
        return [_("Mark your key horses on the race cards first, or send {command} key 2 1:7 3:2 5:4", command=command)]
    if subject == KEYS:
        return [_("Choose how many of your key horses a row has: at least (≥), and at most (≤).")]
    if subject:
        least = {rank.lower(): percent(chance, 0) for rank, chance in LEAST_CHANCE.items()}
        ranks = _(
            "By our chance, A is from {a} and each leg's likeliest, B from {b} and C from {c}. You can change a rank "
            "on the race cards.",
            **least,
        )
        return [_("Choose how many {rank} horses a row has: at least (≥), and at most (≤).", rank=subject), ranks]
    return [
        _("A condition makes the system reduced. It gets the best rows that meet them all, up to your budget."),
        _("You can also type: {command} 500 lock 1:7 exclude 3:2 A 2-4 dividend 5000", command=command),
    ]


def buttons(address: str, subject: str, choices: Choices, legs: int) -> list[Sequence[Button]]:
    keys = [Button(tick(_title(each), each == subject), f"{address}:conditions:{each}") for each in SUBJECTS]
    remove = [
        Button(f"✖ {_title(each)}", f"{address}:drop:{each}")
        for each in dict.fromkeys(map(subject_of, choices.conditions))
        if each
    ]
    values = _values(address, condition_on(choices, subject), legs) if subject else []
    return [*rows(keys, 3), *values, *rows(remove, 3)]


def _values(address: str, condition: Condition, legs: int) -> list[Sequence[Button]]:
    subject = subject_of(condition)
    if isinstance(condition, LeastDividend):
        labels = {least: tick(kronor(least * 100), least * 100 == condition.amount) for least in DIVIDENDS}
        keys = [Button(label, f"{address}:least:{subject}:{least}") for least, label in labels.items()]
        return rows(keys, 3)
    if isinstance(condition, MostDividend) or (isinstance(condition, KeyHorses) and not condition.horses):
        return []
    most = legs if condition.most is None else condition.most
    both_ends = []
    for end, sign, chosen in (("least", "≥", condition.least), ("most", "≤", most)):
        keys = [Button(tick(f"{sign}{n}", n == chosen), f"{address}:{end}:{subject}:{n}") for n in range(legs + 1)]
        both_ends += rows(keys, 5)
    return both_ends


def _title(subject: str) -> str:
    return {KEYS: _("Key horses"), DIVIDEND: _("Least dividend")}.get(subject) or _("{rank} horses", rank=subject)


def _worded(condition: Condition) -> str:
    if isinstance(condition, LeastDividend):
        return f"{_title(DIVIDEND)}: {kronor(condition.amount)}"
    if isinstance(condition, MostDividend):
        return _("Highest dividend: {amount}", amount=kronor(condition.amount))
    if isinstance(condition, RowSum):
        title = _("Sum of points") if condition.of == "points" else _("Sum of shares in %")
        return f"{title}: {_how_many(condition.least, condition.most)}"
    horses = f" ({_horses(condition.horses)})" if isinstance(condition, KeyHorses) else ""
    return f"{_title(subject_of(condition))}{horses}: {_how_many(condition.least, condition.most)}"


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
