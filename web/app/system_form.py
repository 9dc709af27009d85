"""The form of a system's grid. Sending it twice or late does no harm.

Only the fields that its reader has changed count, so that choices typed in the chat meanwhile stay.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from betting.bets.money import Money, parse
from betting.errors import UserError
from betting.pools import marks
from betting.pools.choices import (
    Choices,
    Condition,
    Draft,
    Horse,
    KeyHorses,
    LeastDividend,
    MostDividend,
    Multiplier,
    RankCount,
    RowSum,
    horses_in,
)
from services.access import OutOfDate
from services.parsing.system_words import AIMS
from web.app.routing import Form

Range = RankCount | KeyHorses | RowSum


def ranges(choices: Choices) -> dict[str, Range]:
    """Return each condition that has two ends, by its fields' name. One that is not set asks for nothing."""
    found: dict[str, Range] = {name: RankCount(rank) for name, rank in marks.RANKS.items()}
    found |= {each.rank: each for each in choices.conditions if isinstance(each, RankCount)}
    found |= {f"key{number}": group for number, group in enumerate(choices.key_groups, 1)}
    found |= {"points": RowSum("points"), "shares": RowSum("shares")}
    return found | {each.of: each for each in choices.conditions if isinstance(each, RowSum)}


def changed_by(draft: Draft, form: Form, legs: range) -> Draft:
    """Return the draft as the form has it. Whatever the form does not show stays as it was."""
    choices, mark = draft.choices, form["mark"]
    if form["times"]:
        times = form.number("times") if form.has_changed("times") else choices.multiplier.times
        below = _amount(form, "below", choices.multiplier.below or 0) or None
        asked = list(_conditions(choices, form))
        kept = [each for each in choices.conditions if each in asked]
        is_same = len(kept) == len(asked) == len(choices.conditions)  # their order is part of a saved draft
        multiplier = Multiplier(times, below if times > 1 else None)
        choices = replace(choices, conditions=tuple(kept if is_same else asked), multiplier=multiplier)
    if mark and form.has_changed("horse"):
        if mark not in marks.marks(choices):
            raise OutOfDate
        choices = marks.with_marked(choices, mark, _horses(form, marks.marked(choices, mark)), legs)
    budget = _amount(form, "budget", draft.budget) if form["budget"] else draft.budget
    return Draft(budget, form["aim"] if form["aim"] in AIMS and form.has_changed("aim") else draft.picker, choices)


def _horses(form: Form, marked: set[Horse]) -> set[Horse]:
    """Return the horses that are to have the mark: the tapped ones that are ticked, and the others that have it."""
    ticked = {horse for text in form.all("horse") for horse in horses_in(text)}
    return {h for h in ticked | marked if h in (ticked if form.has_changed(f"horse={h.leg}:{h.number}") else marked)}


def _amount(form: Form, name: str, held: Money) -> Money:
    return parse(form[name] or "0") if form.has_changed(name) else held


def _conditions(choices: Choices, form: Form) -> Iterator[Condition]:
    for name, condition in ranges(choices).items():
        if form.all(f"least-{name}"):
            least = (_count(form[f"least-{name}"]) or 0) if form.has_changed(f"least-{name}") else condition.least
            most = _count(form[f"most-{name}"]) if form.has_changed(f"most-{name}") else condition.most
            _check_order(least, most)
            condition = replace(condition, least=least, most=most)
        if isinstance(condition, KeyHorses) or condition.least or condition.most is not None:
            yield condition
    lowest, highest = choices.dividends
    lowest, highest = _amount(form, "least-dividend", lowest), _amount(form, "most-dividend", highest)
    _check_order(lowest, highest or None)
    yield from [LeastDividend(lowest)] if lowest else []
    yield from [MostDividend(highest)] if highest else []


def _count(text: str) -> int | None:
    if text and not (text.isdecimal() and len(text) < 4):
        raise UserError("“{text}” is no whole number from 0 to 999.", text=text[:20])
    return int(text) if text else None


def _check_order(least: int, most: int | None) -> None:
    if most is not None and most < least:
        raise UserError("A condition's “at most” cannot be below its “at least”.")
