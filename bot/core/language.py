"""The chat's language. Sentences are written in English, and each file in `locale/` translates them.

Whoever answers a command or composes a push says which language is spoken. Views then need not pass it along.
"""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

from betting.words import N_ as N_

ENGLISH = "en"
FOLDER = Path(__file__).parents[1] / "locale"

_spoken = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _spoken.set(supported(language))
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> str:
    return _spoken.get()


def supported(code: str | None) -> str:
    """The language for a code such as Telegram's "sv-SE": its own if we have it, and else English."""
    language = (code or "").lower().replace("_", "-").partition("-")[0]
    return language if language in languages() else ENGLISH


@cache
def languages() -> dict[str, str]:
    """Each one's own name for itself, by its code."""
    codes = [ENGLISH, *sorted(file.stem for file in FOLDER.glob("*.po"))]
    return {code: str(Locale.parse(code).get_language_name()).capitalize() for code in codes}


def _(message: str, /, **values: object) -> str:
    """As in _("Stake {amount}", amount=...). The values are never read as part of the template."""
    return _catalog(spoken()).gettext(message).format(**values)


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """As in ngettext("{count} bet", "{count} bets", 3)."""
    written = format_decimal(count, locale=spoken())
    return _catalog(spoken()).ngettext(one, several, count).format(count=written, **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For a word that is the same in English, but not in every language."""
    return _catalog(spoken()).pgettext(context, message).format(**values)


@cache
def meanings(forms: Callable[[], Mapping[str, str]]) -> dict[str, str]:
    """What each keyword means, as typed in any language. `forms` gives a meaning's words, with spaces between."""
    found: dict[str, str] = {}
    for code in languages():
        with speaking(code):
            found |= {word: meaning for meaning, words in forms().items() for word in words.split()}
    return found


def with_meanings(text: str, forms: Callable[[], Mapping[str, str]]) -> str:
    """Each keyword is replaced by its meaning, and all other words stay as they were typed."""
    keywords = meanings(forms)
    return re.sub(r"[^\W\d_]+", lambda word: keywords.get(word[0].lower(), word[0]), text)


def translated(template: str, values: Mapping[str, object]) -> str:
    """One with no values may be whole already, with a user's braces in it."""
    text = _catalog(spoken()).gettext(template)
    return text.format(**values) if values else text


@cache
def _catalog(language: str) -> NullTranslations:
    if language == ENGLISH:
        return NullTranslations()
    compiled = io.BytesIO()
    with (FOLDER / f"{language}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
