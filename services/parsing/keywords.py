"""The small words of commands, such as "off" and "and", in any language of ours."""

import re

from services.wording.language import Keywords

OFF = "off", "none", "no", "never"
ANY = "any", "all"
KEYWORDS = Keywords(
    "typed", "on off all and from to flat full half quarter fractional american hours days vs mine undo"
)


def in_english(text: str) -> str:
    """Return the text in lower case, with its keywords put into English."""
    return KEYWORDS.in_english(text.lower())


def listed(text: str) -> list[str]:
    """Return the parts of "a, b and c"."""
    conjunctions = "|".join(["and", *(word for word, meaning in KEYWORDS.meanings.items() if meaning == "and")])
    return [part.strip() for part in re.split(rf"[,;]|\s(?:{conjunctions})\s", text.lower()) if part.strip()]


def sides(text: str) -> list[str]:
    """Return the two teams of "a v b", or else the text alone."""
    versus = "|".join(word for word, meaning in KEYWORDS.meanings.items() if meaning == "vs")
    return re.split(rf" (?:(?:v|{versus})\.?|[-–@]) ", text, maxsplit=1, flags=re.IGNORECASE)
