"""What every publisher's teams and lines have to be."""

import re
from unicodedata import normalize

LONGEST_NAME = 200  # characters; normalising can make eighteen of one


def are_teams(home: str, away: str) -> bool:
    """Say whether these are two different, plain names. One with markup in it would become a new team."""
    names = {" ".join(name.casefold().split()) for name in (home, away)} - {""}
    return len(names) == 2 and not re.search(r"[<>*\x00-\x1f]", home + away)


def line(figure: float | None, lowest: float, highest: float, step: float = 0.25) -> float | None:
    """Return a handicap or a total, or None if no bookmaker would offer it."""
    if figure is None or not lowest <= figure <= highest or figure % step:
        return None
    return figure + 0.0  # turns -0 into 0


def tidied(name: str) -> str:
    """Return a name with single spaces and ordinary letters, whichever way its accents were stored."""
    return " ".join(normalize("NFKC", name[:LONGEST_NAME]).split())[:LONGEST_NAME]
