"""What may follow /v75, as in `500 reduced lock 1:7 exclude 3:2,5 A 2-4`."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from betting.errors import UserError
from betting.money import parse
from betting.pools.choices import (
    LEAST_CHANCE,
    NO_CHOICES,
    Choices,
    Horse,
    KeyHorses,
    LeastDividend,
    RankCount,
    horses_in,
)
from betting.pools.pickers import PICKERS, REDUCING
from bot.language import languages, pgettext, speaking
from storage.system_drafts import Draft

RANKS = {rank.lower(): rank for rank in LEAST_CHANCE}


def changed_by(draft: Draft, text: str) -> Draft:
    """What the words do not name stays as it was."""
    budget: list[str] = []
    clauses: list[tuple[str, list[str]]] = []
    for word in _words(text):
        meaning = _keywords().get(word, word)
        if meaning in PICKERS:
            draft = replace(draft, picker=meaning)
        elif meaning == "clear":
            draft = replace(draft, choices=NO_CHOICES)
        elif word in _keywords() or word in RANKS:
            clauses.append((meaning, []))
        else:
            (clauses[-1][1] if clauses else budget).append(word)
    if any(":" in word.removesuffix(":-") for word in budget):
        raise UserError("Say what to do with the horse, like lock 1:7 or exclude 3:2.")
    for meaning, words in clauses:
        draft = replace(draft, choices=_with_clause(draft.choices, meaning, words))
    return replace(draft, budget=parse(" ".join(budget))) if budget else draft


def _with_clause(choices: Choices, meaning: str, words: Sequence[str]) -> Choices:
    if meaning in RANKS:
        return choices.require(RankCount(RANKS[meaning], *_how_many(" ".join(words))))
    if meaning == "dividend":
        return choices.require(LeastDividend(parse(" ".join(words))))
    if meaning == "key":
        is_counted = bool(words) and ":" not in words[0]
        least, most = _how_many(words[0]) if is_counted else (1, None)
        return choices.with_keys(KeyHorses(tuple(sorted(set(_horses(words[is_counted:])))), least, most))
    horses = _horses(words)
    if meaning == "lock":  # in place of those legs' earlier locks, or a new single would not be one
        legs = {horse.leg for horse in horses}
        return choices.free(*(horse for horse in choices.locked if horse.leg in legs)).lock(*horses)
    return choices.exclude(*horses) if meaning == "exclude" else choices.free(*horses)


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
    return re.sub(r",\s+", ",", spaced).split()


@cache
def _keywords() -> dict[str, str]:
    """Each translation lists the forms in which the word is typed, with spaces between."""
    found: dict[str, str] = {}
    for code in languages():
        with speaking(code):
            forms = {
                "lock": pgettext("typed", "lock"),
                "exclude": pgettext("typed", "exclude"),
                "free": pgettext("typed", "free"),
                "key": pgettext("typed", "key"),
                "dividend": pgettext("typed", "dividend"),
                "clear": pgettext("typed", "clear"),
                REDUCING: pgettext("typed", "reduced"),
            }
        found |= {form: meaning for meaning, written in forms.items() for form in written.split()}
    return found
