"""Cutting a typed bet into words, each in the one spelling that the grammar knows."""

import re
from datetime import time
from functools import cache

from babel.dates import get_month_names

from betting.errors import UserError
from bot.parsing.days import DAYS_AHEAD, NO_DAY_AFTER, weekdays
from services.bet_search import Moment, When
from services.parsing.bet_figures import AT, CURRENCY, QUOTE
from services.wording.language import Keywords, languages

KEYWORDS = Keywords(
    "typed in a bet",
    "draw over under to win goals points handicap at next last game and or both teams score yes no stake for "
    "double treble fold today tomorrow yesterday won lost void cashout open",
)
LONGEST_BET = 2000  # characters
MOMENT = "·"  # it begins a word that says when a match is played, whose parts it also joins
QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]')
# Other ways to write the same, in the order in which they are replaced.
SPELLINGS = (
    (r"[−–]", "-"),
    (r"[()·]|(?<=\d),(?= |$)|,(?= [\d@£$€]|$)|(?<=\d)\.$", " "),  # a comma between two names stays
    (r"\bdraw no bet\b", "dnb"),  # not shown
    (r"\b(?:to win|wins|ml|moneyline)\b", "win"),  # not shown
    (r"\b(?:both teams (?:to )?score(?: goals)?|btts|blgm):?", "btts"),  # not shown
    (r"\bno btts\b", "btts no"),  # not shown
    (r"\b(?:win )?(?:correct score:? )?(\d+-\d+)(?: correct score)?(?!\S)", r"\1"),  # not shown
    (r"\bdouble chance:? (?=[^+&]* or )|\bwin (?=or )", ""),  # not shown
    (r"(?:or draw )?\b(?:double chance|dubbelchans)\b", "or draw"),  # not shown
    (r"\bto beat\b", "v"),  # not shown
    (r"(?<=[^\W\d])(?=[+-]\d(?:\d?[.,]\d+)?(?!\S))", " "),  # a handicap with no space before it
    (r"(?<!\S)([£$]) (?=\d)", r"\1"),
    (r"(?<!\S)(?:over|o) ?(?=\d)", "over "),
    (r"(?<!\S)(?:under|u(?!(?:1[5-9]|2[0-3])\s))(?=\d)", "under "),  # U21 is a team
    (r"(?<!man )(?<!\S)u (?=\d+[.,][27]?5 (?:&|\+(?!\d)|[@+-]?\d\S* (?:[£$€\d]|stake|for)))", "under "),
    (r"\b((?:over|under) [\d.,]+) (?:goals?|points|runs)\b", r"\1"),
    (r"(?<!\S)(?:ah|asian handicap|handicap|hcp|spread|puck ?line|run ?line) ?(?=[+-]\d|0\s)", ""),  # not shown
    (r"\+ (?=\d\d?(?:[.,]\d+)? (?:[+&@\d]|at ))", "+"),  # a handicap
    (r"\+(?![\d.,]+(?: |$))", " + "),
    (r"(?<!\S)and(?!\S)", "&"),
    (r"(?<!\S)(\d+) ?-? ?fold\b", r"\1-fold"),
    (rf"(?<=\d) ?({CURRENCY})\.?(?!\S)", r"\1"),
    (r"(?<!\S)(?:at odds(?: of)?|at|odds|with)(?!\S)|@", f" {AT} "),  # not shown
    (r"@[\s@]*(?=[+-]?\d[\d.,/]*(?!\S)|ev(?:en)?s\b)", AT),
)


def words_of(text: str) -> list[str]:
    """Return the words of a typed bet. What stands between quotation marks is one word, which stays as it was typed."""
    if len(text) > LONGEST_BET:
        raise UserError("A bet can have {most} characters at most.", most=LONGEST_BET)
    words = []
    for place, part in enumerate(QUOTED.split(text)):
        if place % 2:
            words.append(QUOTE + " ".join(part.split()) + QUOTE)
            continue
        if re.search('["“”„«»]', part):
            raise UserError("A quotation mark is missing.")
        part = KEYWORDS.in_english(" ".join(part.split()))
        for pattern, plainer in SPELLINGS:
            part = " ".join(re.sub(pattern, plainer, part, flags=re.IGNORECASE).split())
        words += _moment_pattern().sub(_one_word, part).removeprefix(",").split()
    return words


def as_typed(words: str, text: str) -> str:
    """Give the keywords among some words of a text the spelling that they have there."""
    typed = {KEYWORDS.in_english(word): word for word in text.split()}
    return " ".join(typed.get(word, word) for word in words.split())


def moment_of(word: str) -> Moment:
    """Read a word that begins with MOMENT."""
    parts = word.lower().replace(".", "").split(MOMENT)
    figure = next((int(part) for part in parts if part.isdecimal()), 0)
    month = next((_months()[part] for part in parts if part in _months()), None)
    clock = next((time.fromisoformat(part.zfill(5)) for part in parts if ":" in part), None)
    return Moment(
        when=When.NEXT if "next" in parts else When.LAST if "last" in parts else When.CURRENT,
        game=int(parts[parts.index("game") + 1]) if "game" in parts else None,
        days_ahead=next((DAYS_AHEAD[part] for part in parts if part in DAYS_AHEAD), None),
        weekday=next((weekdays()[part] for part in parts if part in weekdays()), None),
        date=(month, figure) if month else None,
        clock=clock,
    )


def _one_word(found: re.Match[str]) -> str:
    return MOMENT + MOMENT.join(found[0].split())


@cache
def _moment_pattern() -> re.Pattern[str]:
    not_in_a_name = "".join(f"(?<!{word} )" for word in NO_DAY_AFTER)
    day = rf"{not_in_a_name}(?:{'|'.join([*weekdays(), *DAYS_AHEAD])})\.?"
    date = rf"\d\d? (?:{'|'.join(_months())})\.?"
    part = rf"(?:(?:on |@ )?(?:{day}|{date})|(?:@ )?(?:[01]?\d|2[0-3]):[0-5]\d|next|last|game [12])(?!\S)"
    return re.compile(rf"(?<!\S){part}(?: {part})*", re.IGNORECASE)


@cache
def _months() -> dict[str, int]:
    names = [get_month_names(width, locale=code) for code in languages() for width in ("wide", "abbreviated")]
    return {name.lower().rstrip("."): number for its in names for number, name in its.items()}
