"""The form of a system's grid. It holds every choice on show, so sending it twice or late does no harm."""

from collections.abc import Iterator

from msgspec.structs import replace

from betting.bets.money import Money, parse
from betting.errors import UserError
from betting.pools import marks
from betting.pools.choices import (
    Choices,
    Condition,
    Draft,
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


def dividends(choices: Choices) -> tuple[Money, Money]:
    """Return the least and the highest dividend, with 0 for one that is not set."""
    ends = {type(each): each.amount for each in choices.conditions if isinstance(each, LeastDividend | MostDividend)}
    return ends.get(LeastDividend, 0), ends.get(MostDividend, 0)


def changed_by(draft: Draft, form: Form, legs: range) -> Draft:
    """Return the draft as the form has it. Whatever the form does not show stays as it was."""
    choices, mark = draft.choices, form["mark"]
    if form["times"]:
        times = form.number("times")
        below = parse(form["below"]) if form["below"] and times > 1 else None
        asked = list(_conditions(choices, form))
        kept = [each for each in choices.conditions if each in asked]
        is_same = len(kept) == len(asked) == len(choices.conditions)  # their order is part of a saved draft
        choices = replace(choices, conditions=tuple(kept if is_same else asked), multiplier=Multiplier(times, below))
    if mark:
        if mark not in marks.marks(choices):
            raise OutOfDate
        choices = marks.with_marked(choices, mark, {h for text in form.all("horse") for h in horses_in(text)}, legs)
    budget = parse(form["budget"]) if form["budget"] else draft.budget
    return Draft(budget, form["aim"] if form["aim"] in AIMS else draft.picker, choices)


def _conditions(choices: Choices, form: Form) -> Iterator[Condition]:
    for name, condition in ranges(choices).items():
        if form.all(f"least-{name}"):
            least, most = _count(form[f"least-{name}"]) or 0, _count(form[f"most-{name}"])
            _check_order(least, most)
            condition = replace(condition, least=least, most=most)
        if isinstance(condition, KeyHorses) or condition.least or condition.most is not None:
            yield condition
    lowest, highest = (parse(form[name] or "0") for name in ("least-dividend", "most-dividend"))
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
