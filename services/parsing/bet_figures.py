"""What follows the picks of a typed bet: the odds, the stake and the bookmaker, in every way that they can be read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from betting.bets import money
from betting.bets.money import Money
from betting.bets.own_bets import LONGEST_MULTIPLE, check_stake
from betting.errors import UserError
from betting.prices.bookmakers import known_names
from betting.words import N_
from services.names import among, has_every_word, plain

CURRENCY = r"(?:kr|kronor|sek|:-|eur|gbp|usd|[£$€])"
MONEY_SIGN = re.compile(rf"^[£$€]|{CURRENCY}$", re.IGNORECASE)
FIGURE = re.compile(rf"@?(?:[£$€]?[+-]?\d[\d.,/']*{CURRENCY}?|evens|evs)", re.IGNORECASE)
AT = "@"  # before the odds, or before a bookmaker
QUOTE = '"'
LONG_ODDS = 10  # from here on, a whole number is more often a stake than a price
NUMBERED_BOOKMAKERS = {"365": "Bet365", "888": "888sport"}
LONGEST_BOOKMAKER = 30
INCOMPLETE = N_("Give the pick, the odds and the stake, like /bet arsenal 2.10 80.")


class Figures(NamedTuple):
    odds: float
    stake: Money
    bookmaker: str
    is_doubtful: bool = False


def figures_of_bet(words: Sequence[str], stake: Money | None) -> list[Figures]:
    """Return each reading, or raise a UserError. `stake` is one that was named as such, and is not among the words."""
    numbers, bookmaker = _parted(words)
    readings = [(numbers, bookmaker)]
    if not bookmaker and (numbered := NUMBERED_BOOKMAKERS.get(numbers[-1].removeprefix(AT))):
        readings.append((numbers[:-1], numbered))
    if found := [
        Figures(odds, staked, name, doubt)
        for its, name in readings
        for odds, staked, doubt in _odds_and_stake(its, stake)
    ]:
        return found
    odds_of(numbers[0])
    if stake is None and len(numbers) > 1:
        stake_of(numbers[1:])
    raise UserError(INCOMPLETE)


def figures_alone(words: Sequence[str], stake_was_asked: bool) -> tuple[float | None, Money | None, str | None]:
    """Read the odds, the stake and the bookmaker of a bet whose picks are known. Each is None if it is left out."""
    numbers, bookmaker = _parted(words)
    if len(numbers) == 1:
        return *_one_figure(numbers[0], stake_was_asked), bookmaker or None
    if (whole := _stake_or_none(numbers)) is None:
        found, *others = figures_of_bet(words, None)
        if not (others or found.is_doubtful):
            return found.odds, found.stake, found.bookmaker or None
    elif not any(_odds_and_stake(numbers, None)):
        return None, whole, bookmaker or None
    raise UserError(
        "“{text}” can be read in two ways. Write the odds with decimals, and then the stake with no space in it.",
        text=" ".join(numbers),
    )


def price(figure: str) -> float | None:
    """Read decimal, fractional or American odds."""
    written, exact = figure.removeprefix(AT).lower().replace(",", "."), Fraction(0)
    if written in ("evens", "evs"):
        exact = Fraction(2)
    elif re.fullmatch(r"\d{1,5}/[1-9]\d{0,3}", written):
        exact = 1 + Fraction(written)
    elif re.fullmatch(r"[+-][1-9]\d{2,7}", written):
        exact = 1 + (Fraction(int(written), 100) if written[0] == "+" else Fraction(-100, int(written)))
    elif re.fullmatch(r"[1-9]\d{0,6}(\.\d{1,16})?", written):
        exact = Fraction(written)
    odds = ceil(exact * 10**6) / 10**6  # up, as payouts are rounded down: 30.00 at 1/3 has to pay 40.00
    return odds if 1 < odds <= LONGEST_MULTIPLE else None


def stake_of(figures: Sequence[str]) -> Money:
    written = MONEY_SIGN.sub("", " ".join(figures))
    if re.match(r"0\d", written):  # the end of 1 000 or 2 050, and no stake of its own
        raise UserError("“{text}” is no amount. Write one like 200 or 12.50.", text=written[:40])
    stake = money.parse(written)
    check_stake(stake)
    return stake


def bookmaker_named(text: str) -> str:
    """Return our name for a bookmaker if we know it, and else the text."""
    fitting = _bookmakers_like(text)
    return fitting.pop() if len(fitting) == 1 else text[:LONGEST_BOOKMAKER]


def _odds_and_stake(numbers: Sequence[str], named: Money | None) -> Iterator[tuple[float, Money, bool]]:
    """Yield the odds, the stake, and whether to ask. The odds come first, unless a sign says otherwise."""
    if named or len(numbers) < 2:
        if named and len(numbers) == 1 and (odds := price(numbers[0])):
            yield odds, named, False
        return
    first, *rest = numbers
    odds, stake = price(first), _stake_or_none(rest)
    if odds and stake:
        yield odds, stake, _is_doubtful_stake(first, rest)
    if odds and len(rest) == 2 and (least := _stake_or_none(rest[:1])) and (paid := _stake_or_none(rest[1:])):
        is_return = min(abs(least * odds - paid), abs(least * (odds - 1) - paid)) < 100
        if is_return:
            yield odds, least, True
    last_odds, first_stake = price(numbers[-1]), _stake_or_none(numbers[:-1])
    if last_odds and first_stake:
        may_be_stake = re.fullmatch(r"\d+(?:[.,]\d00)?", first) and first_stake / 100 > last_odds
        if MONEY_SIGN.search(first) or _stake_or_none(numbers[-1:]) is None:
            yield last_odds, first_stake, False
        elif may_be_stake and (_has_decimals(numbers[-1]) or last_odds < LONG_ODDS <= first_stake / 100):
            yield last_odds, first_stake, True


def _is_doubtful_stake(odds: str, stake: Sequence[str]) -> bool:
    """Say whether a stake with a space in it may be two figures, as in 2.10 100 210 or 2.5 2 100."""
    if len(stake) != 2 or not (price(stake[0]) and _stake_or_none(stake[1:])):
        return False
    may_be_no_odds = not _has_decimals(odds) or re.fullmatch(r"\d+[.,]5|\d\d[.,]\d[05]", odds)  # a line, or a time
    return bool(may_be_no_odds or re.fullmatch(r"\d\d+ \d(?!00)\d\d", " ".join(stake)))


def _one_figure(figure: str, stake_was_asked: bool) -> tuple[float | None, Money | None]:
    odds = price(figure)
    if figure.startswith(AT) or (odds and not _stake_or_none([figure])):
        return odds_of(figure), None
    if odds:
        signs_of_a_price = _has_decimals(figure), odds < LONG_ODDS
        if all(signs_of_a_price) if stake_was_asked else any(signs_of_a_price):
            raise UserError(
                "Is {figure} the odds or the stake? Give both, like {figure} 80, or a stake alone as {figure} kr.",
                figure=figure,
            )
    return None, stake_of([figure])


def _parted(words: Sequence[str]) -> tuple[list[str], str]:
    """Return the figures that the words begin with, and the bookmaker that the rest name."""
    count = next((place for place, word in enumerate(words) if not FIGURE.fullmatch(word)), len(words))
    numbers, rest = list(words[:count]), words[count:]
    name = " ".join(word for word in rest if word != AT)
    if not name:
        return numbers, ""
    if name.startswith(QUOTE) and len([word for word in rest if word != AT]) == 1:
        return numbers, name.strip(QUOTE)[:LONGEST_BOOKMAKER]
    if rest[0] != AT and not _bookmakers_like(name):
        raise UserError(
            "I know no bookmaker “{text}”. If it is one, write “at {text}”. What you bet on goes before the odds.",
            text=name[:LONGEST_BOOKMAKER],
        )
    return numbers, bookmaker_named(name)


def _bookmakers_like(text: str) -> set[str]:
    joined = plain(text).replace(" ", "")
    if same := {name for name in known_names() if plain(name).replace(" ", "") == joined}:
        return same
    return {name for name in among(text, known_names()) if len(joined) > 2 and has_every_word(name, text)}


def _has_decimals(figure: str) -> bool:
    return bool(re.fullmatch(r"\d+[.,]\d+", figure))


def odds_of(figure: str) -> float:
    if odds := price(figure):
        return odds
    raise UserError("“{text}” is no price. Write odds above 1, like 2.10, 11/10 or +110.", text=figure[:20])


def _stake_or_none(figures: Sequence[str]) -> Money | None:
    with suppress(UserError):
        return stake_of(figures)
    return None
