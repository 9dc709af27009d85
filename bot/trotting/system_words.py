"""What may follow /v75, as in `500 reduced lock 1:7 exclude 3:2,5 A 2-4`."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from betting.bets.money import Money, parse
from betting.errors import UserError
from betting.pools.choices import (
    LEAST_CHANCE,
    NO_CHOICES,
    Choices,
    Draft,
    Horse,
    KeyHorses,
    LeastDividend,
    RankCount,
    horses_in,
)
from betting.pools.pickers import PICKERS, REDUCING
from bot.core.language import Keywords

KEYWORDS = Keywords("typed", "lock exclude free key dividend clear reduced")
RANKS = {rank.lower(): rank for rank in LEAST_CHANCE}
LARGEST_FIELD = 15

Clause = tuple[str, list[str]]  # a keyword's meaning, and the words after it


def changed_by(draft: Draft, text: str) -> Draft:
    """What the words do not name stays as it was."""
    clauses: list[Clause] = [("budget", [])]
    keywords = {form: REDUCING if word == "reduced" else word for form, word in KEYWORDS.meanings.items()}
    for word in _words(text):
        meaning = keywords.get(word, word)
        if meaning in PICKERS or meaning == "clear":
            draft = replace(draft, choices=NO_CHOICES) if meaning == "clear" else replace(draft, picker=meaning)
            clauses.append(("budget", []))
        elif word in keywords or word in RANKS:
            clauses.append((meaning, []))
        else:
            clauses[-1][1].append(word)
    clauses = [part for clause in clauses for part in _budget_apart(*clause)]
    budget = _budget([words for meaning, words in clauses if meaning == "budget" and words])
    draft = replace(draft, choices=_with_clauses(draft.choices, clauses))
    return draft if budget is None else replace(draft, budget=budget)


def _budget_apart(meaning: str, words: list[str]) -> list[Clause]:
    """An amount after the clause's own words is the budget, unless it may be one more horse, as in `3:2 5`."""
    if meaning == "budget":
        return [(meaning, words)]
    ends = range(1, len(words) + 1)
    if meaning == "dividend":
        end = max((end for end in ends if _is_amount(words[:end])), default=len(words))
    else:
        end = max((end for end in ends if _names_horse(words[end - 1])), default=1)
    rest = " ".join(words[end:])
    may_be_horses = re.fullmatch(r"\d\d?(,\d\d?)?", rest) and int(rest.split(",")[0]) <= LARGEST_FIELD
    if may_be_horses or not _is_amount(words[end:]):
        return [(meaning, words)]
    return [(meaning, words[:end]), ("budget", words[end:])]


def _budget(written: Sequence[Sequence[str]]) -> Money | None:
    if any(_names_horse(word) for words in written for word in words):
        raise UserError("Say what to do with the horse, like lock 1:7 or exclude 3:2.")
    amounts = {parse(" ".join(words)) for words in written}
    if len(amounts) > 1:
        raise UserError("That is more than one budget. Write one, like 500 lock 1:7.")
    return next(iter(amounts), None)


def _with_clauses(choices: Choices, clauses: Sequence[Clause]) -> Choices:
    # Locks take the place of those legs' earlier ones, or a new single would not be one. One command's add up.
    legs = {horse.leg for meaning, words in clauses if meaning == "lock" for horse in _horses(words)}
    choices = choices.free(*(horse for horse in choices.locked if horse.leg in legs))
    for meaning, words in clauses:
        if meaning in RANKS:
            choices = choices.require(RankCount(RANKS[meaning], *_how_many(" ".join(words))))
        elif meaning == "dividend":
            choices = choices.require(LeastDividend(parse(" ".join(words))))
        elif meaning == "lock":
            choices = choices.lock(*_horses(words))
        elif meaning == "exclude":
            choices = choices.exclude(*_horses(words))
        elif meaning == "free":
            choices = choices.free(*_horses(words))
    keys = [words for meaning, words in clauses if meaning == "key"]
    return choices.with_keys(_key_horses(keys)) if keys else choices


def _key_horses(written: Sequence[Sequence[str]]) -> KeyHorses:
    horses: set[Horse] = set()
    counts = []
    for words in written:
        is_counted = bool(words) and ":" not in words[0]
        if is_counted:
            counts.append(_how_many(words[0]))
        horses.update(_horses(words[is_counted:]))
    if len(counts) > 1:
        raise UserError("A system has one set of key horses. Write them together, like key 2 1:7 2:4 3:5.")
    return KeyHorses(tuple(sorted(horses)), *(counts[0] if counts else (1, None)))


def _names_horse(word: str) -> bool:
    return ":" in word.removesuffix(":-")


def _is_amount(words: Sequence[str]) -> bool:
    try:
        parse(" ".join(words))
    except UserError:
        return False
    return True


def _horses(words: Sequence[str]) -> list[Horse]:
    if not words:
        raise UserError("Name a horse by its leg and number, like lock 1:7 or exclude 3:2,5.")
    return [horse for word in words for horse in horses_in(word)]


def _how_many(text: str) -> tuple[int, int | None]:
    """2-4, or 2 for at least two."""
    found = re.fullmatch(r"([0-8])(?:\+|[-–]([0-8]))?", text)
    if not found or int(found[2] or found[1]) < int(found[1]):
        raise UserError("“{text}” is no number of horses. Write A 2-4, or A 2 for at least two.", text=text[:40])
    return int(found[1]), int(found[2]) if found[2] else None


def _words(text: str) -> list[str]:
    """A comma parts one leg's numbers, as in `3:2, 5`, or else what a space would."""
    spaced = re.sub(r",\s*(?=\d+:|[^\d\s]|$)", " ", re.sub(r":\s+(?=\d)", ":", text.lower()))
    spaced = re.sub(r",\s+(?=\d{3}|\d+\s*(?:kr|sek))", " ", spaced)  # before an amount
    return re.sub(r",\s+", ",", spaced).split()
