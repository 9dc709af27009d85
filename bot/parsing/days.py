"""The day that a command names, such as "sunday" or "i går", in any language of ours."""

from datetime import date, timedelta
from functools import cache

from babel.dates import get_day_names

from bot.core.language import Keywords, languages
from services.names import plain

DAYS_AHEAD = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
KEYWORDS = Keywords("typed as a day", "yesterday today tonight tomorrow on")


def day_in(text: str, today: date, *, is_past: bool = False) -> tuple[date | None, str]:
    """Return the day that the text begins or ends with, and its other words. A weekday is the next, or the last."""
    words = text.split()
    meant = [KEYWORDS.meanings.get(word.lower(), plain(word)) for word in words]
    for place, word in enumerate(meant):
        first = place - 1 if place and meant[place - 1] == "on" else place
        if (first == 0 or place == len(words) - 1) and (day := _day(word, today, is_past)):
            return day, " ".join(words[:first] + words[place + 1 :])
    return None, text


def _day(word: str, today: date, is_past: bool) -> date | None:
    if word in DAYS_AHEAD:
        return today + timedelta(DAYS_AHEAD[word])
    if (weekday := _weekdays().get(word)) is None:
        return None
    ahead = (weekday - today.weekday()) % 7
    return today + timedelta(ahead - 7 if is_past and ahead else ahead)


@cache
def _weekdays() -> dict[str, int]:
    names = [get_day_names(width, locale=code) for code in languages() for width in ("wide", "abbreviated")]
    return {plain(name): number for its in names for number, name in its.items()}
