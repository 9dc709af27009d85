"""Matching typed words with names, by likeness. Only a person's words are matched so, never a source's."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

FILLERS = "fc", "afc", "the", "and"


def among(text: str, names: Iterable[str], *, with_typos: bool = True) -> set[str]:
    """Return the names that someone may mean by the text."""
    wanted, spelt = _words(text[:60]), {name: _words(name) for name in names}
    if not wanted:
        return set()
    if exact := {name for name, words in spelt.items() if words == wanted}:
        return exact
    for parts in (wanted, [word for word in wanted if word not in FILLERS]):
        begun = {name for name, words in spelt.items() if all(any(w.startswith(p) for w in words) for p in parts)}
        if parts and begun:
            return begun
    joined, typed = {"".join(words): name for name, words in spelt.items()}, "".join(wanted)
    if not with_typos:
        return {joined[typed]} if typed in joined else set()
    return {joined[close] for close in _closest(typed, joined, 3, 80)}


def has_whole_words(name: str, text: str) -> bool:
    """Say whether each typed word is a whole word of the name. Such words as FC do not count."""
    typed = set(_words(text[:60])) - set(FILLERS)
    return bool(typed) and typed <= set(_words(name))


def has_every_word(name: str, text: str) -> bool:
    """Say whether the name accounts for every typed word, as `among` can pass over a short one."""
    typed, left = [word for word in _words(text[:60]) if word not in FILLERS], list(_words(name))
    if "".join(typed) == "".join(left) or (len(typed) == 1 and typed[0].isalpha()):
        return True
    for word in typed:
        begun = [each for each in left if each.startswith(word)]
        fitting = begun or (_closest(word, left, 1, 70) if word.isalpha() else [])
        if not fitting:
            return False
        left.remove(fitting[0])
    return True


def plain(text: str) -> str:
    """Return the text without accents, case or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ø", "o").replace("'", "").replace("’", ""))
    return " ".join(re.findall(r"[^\W_]+", "".join(char for char in letters if not unicodedata.combining(char))))


def _closest(typed: str, names: Iterable[str], most: int, percent_alike: int) -> list[str]:
    from rapidfuzz import fuzz, process  # it takes 2 MB, and only a misspelt name needs it

    found = process.extract(typed, sorted(names), scorer=fuzz.ratio, limit=most, score_cutoff=percent_alike)
    return [name for name, _score, _place in found]


@lru_cache(maxsize=2**13)  # every spelling of every team, for each way to split what was typed
def _words(name: str) -> tuple[str, ...]:
    return tuple("united" if word == "utd" else word for word in plain(name).split())
