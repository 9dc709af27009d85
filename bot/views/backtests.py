"""A strategy's backtest, which is always labelled as one."""

from babel.dates import format_date

from betting.records.backtests import Backtest, Caveat, backtests
from betting.words import N_
from bot.core.language import _, spoken
from bot.views.numbers import percent

CAVEATS = {
    Caveat.TUNED: N_("rules tuned on these years"),
    Caveat.SINGLES: N_("singles only"),
    Caveat.OPENING_PRICES: N_("at opening prices, which flatter it"),
}


def backtest_lines(strategy: str) -> list[str]:
    """One for each period; none where there is no honest figure."""
    return [_line(backtest) for backtest in backtests().get(strategy, ())]


def _line(backtest: Backtest) -> str:
    clv = percent(backtest.clv, sign=True) + (f" ± {percent(backtest.margin)}" if backtest.margin else "")
    line = _("Backtest {period}: CLV {clv}", period=_period(backtest), clv=clv)
    return f"{line} ({_(CAVEATS[backtest.caveat])})" if backtest.caveat else line


def _period(backtest: Backtest) -> str:
    if backtest.first.year != backtest.last.year:
        return f"{backtest.first.year}–{backtest.last.year}"
    first, last = (format_date(day, "MMM", locale=spoken()) for day in (backtest.first, backtest.last))
    return f"{first}–{last} {backtest.last.year}"
