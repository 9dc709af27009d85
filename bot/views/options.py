"""The settings' values, in words."""

from datetime import time
from fractions import Fraction

from betting.bets.money import Money
from betting.bets.staking import Staking
from betting.prices.odds import written
from betting.words import N_
from bot.core.language import _, ngettext, pgettext
from bot.views import numbers

STYLES = {"decimal": N_("decimal"), "fractional": N_("fractional"), "american": N_("american")}


def on_or_off(on: bool) -> str:
    return pgettext("setting", "on") if on else pgettext("setting", "off")


def city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


def time_of_day(clock: time | None) -> str:
    return f"{clock:%H:%M}" if clock else on_or_off(False)


def hours(ends: tuple[time, time] | None) -> str:
    return "–".join(map(time_of_day, ends)) if ends else on_or_off(False)


def staking(rule: Staking) -> str:
    if rule.flat:
        return _("flat {stake}", stake=_round_amount(rule.flat))
    share = Fraction(rule.kelly).limit_denominator(100)
    if share == 1:
        return _("full Kelly")
    return f"{share if share.numerator == 1 else numbers.percent(rule.kelly, 0)} Kelly"


def odds_style(style: str) -> str:
    return _(STYLES[style])


def odds_example(style: str) -> str:
    return f"{odds_style(style)} {numbers.local(written(2.5, style))}"


def edge(least: float) -> str:
    return numbers.percent(least, sign=True) if least else _("no limit")


def odds_range(ends: tuple[float, float] | None) -> str:
    return "–".join(numbers.decimal(end, 2) for end in ends) if ends else _("no limit")


def hours_before(count: int | None) -> str:
    return ngettext("{count} hour", "{count} hours", count) if count else _("no limit")


def budget(amount: Money) -> str:
    return f"{_round_amount(amount)} kr"


def _round_amount(amount: Money) -> str:
    return numbers.amount(amount) if amount % 100 else numbers.whole(amount // 100)
