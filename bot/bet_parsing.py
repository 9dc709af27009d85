"""A bet as people type it: arsenal -0,5 4,7 80 kr unibet."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from math import ceil

from betting import money
from betting.bookmakers import known_names
from betting.errors import UserError
from betting.money import Money
from betting.odds import is_price
from bot.input_parsing import among, plain
from bot.own_bet_terms import is_line
from bot.views.numbers import amount

LARGEST_STAKE = 10_000_000_00
CURRENCY = r"(?:kr|kronor|sek|:-|eur|gbp|usd|[£$€])"
FIGURE = re.compile(rf"[£$€]?[+-]?\d[\d.,/']*{CURRENCY}?|evens|evs", re.IGNORECASE)
FILLER = re.compile(rf"{CURRENCY}\.?|@|at|hos|till|på", re.IGNORECASE)
VERSUS = re.compile(r" (?:vs?\.?|mot|-) ", re.IGNORECASE)
SELECTIONS = {
    "draw": "draw", "x": "draw", "oavgjort": "draw", "kryss": "draw",
    "over": "over", "över": "over", "under": "under",
}  # fmt: skip
NO_BET_ON_DRAW = "dnb"


class When(Enum):
    CURRENT = auto()  # the match that is under way, or else the next, or else the last
    NEXT = auto()
    LAST = auto()


WHEN = {"next": When.NEXT, "nästa": When.NEXT, "last": When.LAST, "senaste": When.LAST, "förra": When.LAST}


@dataclass(frozen=True, slots=True)
class Figures:
    """None for what was left out."""

    odds: float | None
    stake: Money | None
    bookmaker: str | None


@dataclass(frozen=True, slots=True)
class TypedBet:
    teams: list[str]  # one name or two, of which the first is backed
    selection: str | None  # none for that team
    line: float | None  # a handicap is that team's
    when: When
    odds: float
    stake: Money
    bookmaker: str


def bet(text: str) -> TypedBet:
    named, numbers, bookmaker = _parts(_words(text))
    when = WHEN[named.pop(0).lower()] if len(named) > 1 and named[0].lower() in WHEN else When.CURRENT
    while len(numbers) > 2 and re.fullmatch(r"0\d|[1-9]\d+", numbers[0]) and not _has_selection(named):
        named.append(numbers.pop(0))  # as in Schalke 04
    selection, line = None, None
    if _has_selection(named):
        selection = SELECTIONS[named.pop().lower()]
    elif len(named) > 1 and named[0].lower() in SELECTIONS:
        selection = SELECTIONS[named.pop(0).lower()]
    if selection in ("over", "under"):
        if len(numbers) < 3:
            raise UserError("Give the line, the odds and the stake, like /bet arsenal over 2.5 1.90 80.")
        line = abs(_line(numbers.pop(0)))
    elif selection is None and len(named) > 1 and named[-1].lower() == NO_BET_ON_DRAW:
        named, line = named[:-1], 0.0
    elif selection is None and len(numbers) > 2 and re.fullmatch(r"0|[+-]\d\d?([.,]\d+)?", numbers[0]):
        line = _line(numbers.pop(0))
    if not named or len(numbers) < 2:
        raise UserError("Give the team, the odds and the stake, like /bet arsenal 2.10 80.")
    teams = VERSUS.split(" ".join(named), maxsplit=1)
    return TypedBet(teams, selection, line, when, _odds(numbers[0]), _stake(numbers[1:]), bookmaker_named(bookmaker))


def figures(text: str) -> Figures:
    """For a bet whose pick is known: a stake, or odds and a stake, and then a bookmaker."""
    words = _words(text)
    count = next((place for place, word in enumerate(words) if not FIGURE.fullmatch(word)), len(words))
    numbers, bookmaker = words[:count], " ".join(words[count:])
    has_odds = len(numbers) > 1 and not re.match(r"0\d\d", numbers[1])  # 1 000 is a stake
    odds = _odds(numbers.pop(0)) if has_odds else None
    return Figures(odds, _stake(numbers) if numbers else None, bookmaker_named(bookmaker) or None)


def bookmaker_named(text: str) -> str:
    """By our name for it if we know it, and else as it was typed."""
    joined = plain(text).replace(" ", "")
    fitting = {name for name in known_names() if plain(name).replace(" ", "") == joined} or among(text, known_names())
    return fitting.pop() if len(fitting) == 1 else text[:30]


def _words(text: str) -> list[str]:
    spaced = text[:200].replace("−", "-").replace("–", "-").replace("@", " @ ")
    words = [word.removesuffix(",") for word in spaced.split()]
    return [word for word in words if word and not FILLER.fullmatch(word)]


def _parts(words: list[str]) -> tuple[list[str], list[str], str]:
    """What stands before the last run of two or more figures, that run, and what follows it."""
    kinds = "".join("9" if FIGURE.fullmatch(word) else "a" for word in words)
    runs = [run.span() for run in re.finditer("99+", kinds)]
    start, end = runs[-1] if runs else (len(words), len(words))
    if words[end - 1 : end] == ["888"] and end - start > 2:  # the bookmaker
        end -= 1
    return words[:start], words[start:end], " ".join(words[end:])


def _has_selection(named: list[str]) -> bool:
    return bool(named) and named[-1].lower() in SELECTIONS


def _line(text: str) -> float:
    written = text.replace(",", ".")
    line = float(written) if re.fullmatch(r"[+-]?\d{1,3}(\.\d\d?)?", written) else None
    if line is None or not is_line(line):
        raise UserError("“{text}” is no line. Write one like 2.5, -1 or +0.25.", text=text[:20])
    return line


def _odds(text: str) -> float:
    """Decimal, fractional or American."""
    written, price = text.lower().replace(",", "."), Fraction(0)
    if written in ("evens", "evs"):
        price = Fraction(2)
    elif re.fullmatch(r"\d{1,4}/[1-9]\d{0,3}", written):
        price = 1 + Fraction(written)
    elif re.fullmatch(r"[+-][1-9]\d{2,5}", written):
        price = 1 + (Fraction(int(written), 100) if written[0] == "+" else Fraction(-100, int(written)))
    elif re.fullmatch(r"\d{1,4}(\.\d{1,4})?", written):
        price = Fraction(written)
    odds = ceil(price * 10**6) / 10**6  # up, as payouts are rounded down: 30.00 at 1/3 has to pay 40.00
    if not is_price(odds):
        raise UserError("“{text}” is no price. Write odds above 1, like 2.10, 11/10 or +110.", text=text[:20])
    return odds


def _stake(words: list[str]) -> Money:
    stake = money.parse(re.sub(rf"^[£$€]|{CURRENCY}$", "", " ".join(words), flags=re.IGNORECASE))
    if not 0 < stake <= LARGEST_STAKE:
        raise UserError("Give a stake above 0 and up to {most}, like 80.", most=amount(LARGEST_STAKE))
    return stake
