"""The day that a command names, such as "sunday" or "i går", in any language of ours."""

from datetime import date, timedelta
from functools import cache

from babel.dates import get_day_names

from services.names import plain
from services.wording.language import Keywords, languages

DAYS_AHEAD = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
NO_DAY_AFTER = "sheffield", "sheff"  # Wednesday is then part of a team's name
KEYWORDS = Keywords("typed as a day", "yesterday today tonight tomorrow on")


def day_in(text: str, today: date, *, is_past: bool = False) -> tuple[date | None, str]:
    """Return the day that the text begins or ends with, and its other words. A weekday is the next, or the last."""
    words = text.split()
    meant = [KEYWORDS.meanings.get(word, word) for word in (word.lower().strip("?!.,") for word in words)]
    for place, word in enumerate(meant):
        if place and meant[place - 1] in NO_DAY_AFTER:
            continue
        first = place - 1 if place and meant[place - 1] == "on" else place
        if (first == 0 or place == len(words) - 1) and (day := _day(word, today, is_past)):
            return day, " ".join(words[:first] + words[place + 1 :])
    return None, text


def _day(word: str, today: date, is_past: bool) -> date | None:
    if word in DAYS_AHEAD:
        return today + timedelta(DAYS_AHEAD[word])
    if (weekday := weekdays().get(word)) is None:
        return None
    ahead = (weekday - today.weekday()) % 7
    return today + timedelta(ahead - 7 if is_past and ahead else ahead)


@cache
def weekdays() -> dict[str, int]:
    """Return each weekday's number by its names. Only a whole name may lose its accents, as "man" is not "mån"."""
    found: dict[str, int] = {}
    for code in languages():
        for number, name in get_day_names("wide", locale=code).items():
            short = get_day_names("abbreviated", locale=code)[number]
            found |= dict.fromkeys([name.lower(), plain(name), short.lower().rstrip(".")], number)
    return found
