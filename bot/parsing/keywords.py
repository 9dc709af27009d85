"""The small words of commands, such as "off" and "and", in any language of ours."""

import re

from bot.core.language import meanings, pgettext, with_meanings

OFF = "off", "none", "no", "never"
ANY = "any", "all"


def in_english(text: str) -> str:
    """Return the text in lower case, with its keywords put into English."""
    return with_meanings(text.lower(), _keywords)


def listed(text: str) -> list[str]:
    """Return the parts of "a, b and c"."""
    conjunctions = "|".join(["and", *(word for word, meaning in meanings(_keywords).items() if meaning == "and")])
    return [part.strip() for part in re.split(rf"[,;]|\s(?:{conjunctions})\s", text.lower()) if part.strip()]


def sides(text: str) -> list[str]:
    """Return the two teams of "a v b", or else the text alone."""
    versus = "|".join(word for word, meaning in meanings(_keywords).items() if meaning == "vs")
    return re.split(rf" (?:(?:v|{versus})\.?|[-–@]) ", text, maxsplit=1, flags=re.IGNORECASE)


def _keywords() -> dict[str, str]:
    return {
        "on": pgettext("typed", "on"),
        "off": pgettext("typed", "off"),
        "all": pgettext("typed", "all"),
        "and": pgettext("typed", "and"),
        "from": pgettext("typed", "from"),
        "to": pgettext("typed", "to"),
        "flat": pgettext("typed", "flat"),
        "full": pgettext("typed", "full"),
        "half": pgettext("typed", "half"),
        "quarter": pgettext("typed", "quarter"),
        "fractional": pgettext("typed", "fractional"),
        "american": pgettext("typed", "american"),
        "hours": pgettext("typed", "hours"),
        "days": pgettext("typed", "days"),
        "tomorrow": pgettext("typed", "tomorrow"),
        "vs": pgettext("typed", "vs"),
        "mine": pgettext("typed", "mine"),
        "undo": pgettext("typed", "undo"),
    }
