"""Figures, as the chat's language writes them."""

from functools import cache

from babel.numbers import get_decimal_symbol, get_group_symbol

from betting.bets import money
from services.wording.language import spoken


def local(figure: str) -> str:
    """Give a figure such as 1,024.50 the separators of the chat's language.

    Telegram's text is copied and searched, so the minus stays ASCII.
    """
    return figure.translate(_separators(spoken()))


def amount(hundredths: money.Money) -> str:
    return local(money.shown(hundredths))


def signed(hundredths: money.Money) -> str:
    return local(money.signed(hundredths))


def whole(count: float) -> str:
    return local(f"{count:,.0f}")


def decimal(figure: float, places: int = 1) -> str:
    return local(f"{figure:,.{places}f}")


def percent(share: float, places: int = 1, *, sign: bool = False) -> str:
    return local(f"{share:{'+' if sign else ''},.{places}%}")


@cache
def _separators(language: str) -> dict[int, str]:
    return {ord(","): get_group_symbol(language), ord("."): get_decimal_symbol(language)}
