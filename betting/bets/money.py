"""Play money, in whole hundredths."""

import re
from fractions import Fraction

from betting.errors import UserError

Money = int

START: Money = 10_000_00
SMALLEST_START, LARGEST_START = 100_00, 10_000_000_00  # of a bankroll whose chat chooses its own


def payout(stake: Money, returns: Fraction) -> Money:
    """Return what a stake pays, itself included, rounded down as bookmakers do."""
    return stake * returns.numerator // returns.denominator


def parse(text: str) -> Money:
    """Read an amount as people type it: 200, 200kr, 1 024, 1,024, 12.50 or 12,5."""
    typed = re.sub(r"^(kr|sek)\.?|(kronor|kr|sek|:-)\.?$", "", text.strip().lower()).strip()
    found = re.fullmatch(r"([1-9]\d{0,2}(?:[\s,.']\d{3}){1,3}|\d{1,12})(?:[.,](\d\d?))?", typed)
    if not found:
        raise UserError("“{text}” is no amount. Write one like 200 or 12.50.", text=text[:40])
    return int(re.sub(r"\D", "", found[1])) * 100 + int((found[2] or "").ljust(2, "0"))


def plain(amount: Money) -> str:
    """Format an amount for a file, as in 10072.56."""
    return shown(amount).replace(",", "")


def shown(amount: Money) -> str:
    """Format an amount for people to read, as in 10,072.56."""
    whole, hundredths = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole:,}.{hundredths:02}"


def signed(amount: Money) -> str:
    return f"+{shown(amount)}" if amount > 0 else shown(amount)


class Amount(int):
    """An amount of money among a UserError's values, marked so that a front end can write it in the user's language."""

    def __str__(self) -> str:
        return shown(self)
