"""The odds and the stake of a typed bet. Figures that can be read in two ways are asked about."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil

from betting.bets import money
from betting.bets.money import Money
from betting.bets.own_bets import check_stake
from betting.errors import UserError
from betting.prices.odds import is_price

CURRENCY = r"(?:kr|kronor|sek|:-|eur|gbp|usd|[£$€])"
MONEY_SIGN = re.compile(rf"^[£$€]|{CURRENCY}$", re.IGNORECASE)
PRICE_SIGN = "@"
LONG_ODDS = 10  # from here on, a whole number is more often a stake than a price


def odds_and_stake(figures: Sequence[str]) -> tuple[float, Money]:
    """Of two figures or more. The odds come first, unless a sign says otherwise, as in 80 @2.10 or 80kr 2.10."""
    is_stake_first = figures[-1].startswith(PRICE_SIGN) or any(MONEY_SIGN.search(each) for each in figures[:-1])
    priced, staked = (figures[-1], figures[:-1]) if is_stake_first else (figures[0], figures[1:])
    odds, stake = _odds(priced), _stake(staked)
    whole = priced.removeprefix(PRICE_SIGN)
    if whole.isdecimal() and odds >= LONG_ODDS and _has_decimals(staked[0]) and 1 < stake / 100 < odds:
        raise two_ways(figures, f"{staked[0]} {whole}", f"{whole}.00 {staked[0]}")
    return odds, stake


def odds_or_stake(figures: Sequence[str], stake_was_asked: bool) -> tuple[float | None, Money | None]:
    """Either may be left out."""
    if not figures:
        return None, None
    if len(figures) == 1:
        return _one_figure(figures[0], stake_was_asked)
    if not is_stake(figures):
        return odds_and_stake(figures)
    if are_odds_and_stake(figures):  # 2 500
        raise two_ways(figures, "".join(figures), f"{figures[0]}.00 {''.join(figures[1:])}")
    return None, _stake(figures)


def are_odds_and_stake(figures: Sequence[str]) -> bool:
    return len(figures) > 1 and price(figures[0]) is not None and is_stake(figures[1:])


def is_stake(figures: Sequence[str]) -> bool:
    with suppress(UserError):
        return bool(_stake(figures))
    return False


def two_ways(figures: Sequence[str], one: str, other: str) -> UserError:
    return UserError(
        "“{text}” can be read in two ways. Send it again with “{one}” or “{other}” in its place.",
        text=" ".join(figures),
        one=one,
        other=other,
    )


def _one_figure(figure: str, stake_was_asked: bool) -> tuple[float | None, Money | None]:
    odds = price(figure)
    if figure.startswith(PRICE_SIGN) or (odds and not is_stake([figure])):
        return _odds(figure), None
    if odds:
        signs_of_a_price = _has_decimals(figure), odds < LONG_ODDS
        if all(signs_of_a_price) if stake_was_asked else any(signs_of_a_price):
            raise UserError(
                "Is {figure} the odds or the stake? Give both, like {figure} 80, or a stake alone as {figure} kr.",
                figure=figure,
            )
    return None, _stake([figure])


def _has_decimals(figure: str) -> bool:
    return bool(re.fullmatch(r"\d+[.,]\d+", figure))


def price(figure: str) -> float | None:
    """Decimal, fractional or American."""
    written, exact = figure.removeprefix(PRICE_SIGN).lower().replace(",", "."), Fraction(0)
    if written in ("evens", "evs"):
        exact = Fraction(2)
    elif re.fullmatch(r"\d{1,4}/[1-9]\d{0,3}", written):
        exact = 1 + Fraction(written)
    elif re.fullmatch(r"[+-][1-9]\d{2,5}", written):
        exact = 1 + (Fraction(int(written), 100) if written[0] == "+" else Fraction(-100, int(written)))
    elif re.fullmatch(r"[1-9]\d{0,3}(\.\d{1,4})?", written):
        exact = Fraction(written)
    odds = ceil(exact * 10**6) / 10**6  # up, as payouts are rounded down: 30.00 at 1/3 has to pay 40.00
    return odds if is_price(odds) else None


def _odds(figure: str) -> float:
    if odds := price(figure):
        return odds
    raise UserError("“{text}” is no price. Write odds above 1, like 2.10, 11/10 or +110.", text=figure[:20])


def _stake(figures: Sequence[str]) -> Money:
    written = MONEY_SIGN.sub("", " ".join(figures))
    if re.match(r"0\d", written):  # the end of 1 000 or 2 050, and no stake of its own
        raise UserError("“{text}” is no amount. Write one like 200 or 12.50.", text=written[:40])
    stake = money.parse(written)
    check_stake(stake)
    return stake
