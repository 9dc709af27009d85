"""Whether two names could be spellings of one team. That alone never makes them one; a fixture has to agree too."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from os.path import commonprefix

CLUB_WORDS = frozenset(("fc", "afc", "cf", "sc", "ac", "fk", "sk", "if", "bk", "cd", "club", "and", "de", "of", "the"))
SPELT_OUT = {"utd": "united", "st": "saint"}
# A women's, youth or reserve team has the name of its club and one of these.
OTHER_SIDES = re.compile(
    r"\b(?:(?:u|under|sub)[ -]?\d\ds?|women'?s?|ladies|girls|wfc|fem\w*|frauen|dam(?:e[nrs]?)?|vrouwen|kvinn\w*|"
    r"youth|academy|jong|juniors?|primavera|res(?:erves?)?|castilla|ii|iii)\b|\((?:w|d|f|r)\)|\s[bw2]$"
)
PLACEHOLDER = re.compile(r"\b(?:tb[acd]|winners?|losers?|runners?[ -]up|(?:2nd|3rd|third) place)\b|^\d[a-l]$", re.I)
SAME_STEM = 5  # letters, as in Wolves and Wolverhampton
SAME_WORD = 0.8  # of their letters, as in Olympiacos and Olympiakos
_PLAIN = str.maketrans({"ø": "o", "æ": "ae", "ł": "l", "đ": "d", "ı": "i", "'": "", "’": "", ".": ""})


def is_placeholder(name: str) -> bool:
    """Say whether a name only stands for a team that is yet to be decided."""
    return bool(PLACEHOLDER.search(name))


def are_same_kind(one: str, other: str) -> bool:
    """Say whether both are first teams, or both are marked as some other side of a club."""
    return bool(OTHER_SIDES.search(one.casefold())) == bool(OTHER_SIDES.search(other.casefold()))


def resembles(one: str, other: str) -> bool:
    """Say whether two names could be spellings of one team.

    Every word of the shorter name has to stand in the longer, so Bristol City is not like Bristol Rovers.
    """
    fewer, more = sorted((_words(one), _words(other)), key=len)
    if not (fewer and are_same_kind(one, other)):
        return False
    return "".join(fewer) == "".join(more) or all(any(_is_like(word, each) for each in more) for word in fewer)


@lru_cache(maxsize=2**12)
def _words(name: str) -> tuple[str, ...]:
    """Return the words without accents, numbers and such words as FC."""
    plain = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN))
    words = re.findall(r"[^\W\d_]+", "".join(letter for letter in plain if not unicodedata.combining(letter)))
    return tuple(SPELT_OUT.get(word, word) for word in words if word not in CLUB_WORDS)


def _is_like(one: str, other: str) -> bool:
    shared = len(commonprefix([one, other]))  # noqa: RUF071
    is_short_form = shared == min(len(one), len(other)) >= 3
    return is_short_form or shared >= SAME_STEM or SequenceMatcher(None, one, other).ratio() >= SAME_WORD
