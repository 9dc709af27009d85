"""What may follow /v75, in any language of ours. A button's own words count too."""

from functools import cache

from betting.pools import typed_choices
from betting.pools.choices import Draft
from betting.pools.pickers import REDUCING
from betting.words import N_
from services.wording.language import Keywords, _, languages, speaking

KEYWORDS = Keywords(
    "typed", "lock exclude free key dividend clear reduced least most exactly points shares reserves horses"
)
AIMS = {"value": N_("Best payout"), "likeliest": N_("Best chance"), REDUCING: N_("Reduced")}  # by picker
LABELS = [
    *AIMS.items(),
    ("value", N_("One coupon")),
    (REDUCING, N_("Reduced system")),
    ("clear", N_("Clear my choices")),
]


def changed_by(draft: Draft, text: str, legs: int) -> Draft:
    return typed_choices.changed_by(draft, text, legs, _in_english)


def _in_english(text: str) -> str:
    for label, meaning in _labels():
        text = f" {text} ".replace(f" {label} ", f" {meaning} ").strip()
    return KEYWORDS.in_english(text)


@cache
def _labels() -> list[tuple[str, str]]:
    """Return each label in each language with its meaning, the longest first."""
    found = []
    for language in languages():
        with speaking(language):
            found += [(_(label).lower(), meaning) for meaning, label in LABELS]
    return sorted(found, key=lambda pair: -len(pair[0]))
