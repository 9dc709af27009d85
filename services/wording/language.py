"""The chat's language. Sentences are written in English, and each file in `locale/` translates them.

Whoever answers a command or composes a push says which language is spoken. Views then need not pass it along.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from gettext import GNUTranslations, NullTranslations
from itertools import product
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

ENGLISH = "en"
FOLDER = Path(__file__).parent / "locale"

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
    """Return the language for a code such as Telegram's "sv-SE": its own if we have it, and else English."""
    language = (code or "").lower().replace("_", "-").partition("-")[0]
    return language if language in languages() else ENGLISH


@cache
def languages() -> dict[str, str]:
    """Return each language's own name for itself, by its code."""
    codes = [ENGLISH, *sorted(file.stem for file in FOLDER.glob("*.po"))]
    return {code: str(Locale.parse(code).get_language_name()).capitalize() for code in codes}


def _(message: str, /, **values: object) -> str:
    """Translate, as in _("Stake {amount}", amount=...). A message with no values may hold a user's braces."""
    text = _catalog(spoken()).gettext(message)
    return text.format(**values) if values else text


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """Translate a message that has a count, as in ngettext("{count} bet", "{count} bets", 3)."""
    written = format_decimal(count, locale=spoken())
    return _catalog(spoken()).ngettext(one, several, count).format(count=written, **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Translate a word whose meanings are one word in English, but not in every language."""
    return _catalog(spoken()).pgettext(context, message).format(**values)


class Keywords:
    """English words that can be typed in any language of ours. A translation lists its forms, with spaces between."""

    def __init__(self, context: str, words: str) -> None:
        self._context, self._words = context, words.split()

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Return the English word for each form."""
        pairs = product(map(_catalog, languages()), self._words)
        return {form: word for catalog, word in pairs for form in catalog.pgettext(self._context, word).split()}

    def in_english(self, text: str) -> str:
        """Replace each keyword by its meaning. All other words stay as they were typed."""
        return re.sub(r"[^\W\d_]+", lambda word: self.meanings.get(word[0].lower(), word[0]), text)


@cache
def _catalog(language: str) -> NullTranslations:
    if language == ENGLISH:
        return NullTranslations()
    compiled = io.BytesIO()
    with (FOLDER / f"{language}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
