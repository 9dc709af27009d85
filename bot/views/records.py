"""What bets have been worth."""

from collections.abc import Sequence

from babel.dates import format_date

from betting.bets.wagers import Bet
from betting.records.backtests import Backtest, Caveat, backtests
from betting.records.record import Record
from betting.records.splits import Split
from betting.records.summary import Summary
from betting.words import N_
from bot.core.replies import Bold, Button
from services.wording.language import _, ngettext, spoken
from services.wording.numbers import amount, local, percent, signed, whole
from services.wording.splits import SPLITS, split_records
from services.wording.strategies import strategy_name

SPLIT = f"({'|'.join(SPLITS)})"  # the pattern of a split's button
CAVEATS = {
    Caveat.TUNED: N_("rules tuned on these years"),
    Caveat.SINGLES: N_("singles only"),
    Caveat.OPENING_PRICES: N_("at opening prices, which flatter it"),
}


def figures(record: Record) -> list[str]:
    """Write the yield and the CLV, each with its 95% interval, as far as there are bets enough."""
    if record.shown_yield:
        return [_("Yield {figure}", figure=local(record.shown_yield)) + f" · {_clv(record)}"]
    if record.bets:
        return [f"{_clv(record)} · " + _("too few bets for a yield")]
    return []


def profit_line(record: Record) -> str:
    if not record.bets:
        waiting = ngettext("no result yet, {count} bet open", "no result yet, {count} bets open", record.open)
        return waiting if record.open else _("no result yet")
    profit = signed(record.profit)
    settled = ngettext("{profit} from {count} bet", "{profit} from {count} bets", record.bets, profit=profit)
    return _("{settled}, {count} open", settled=settled, count=whole(record.open)) if record.open else settled


def standing(record: Record) -> list[str]:
    fall = [_("Deepest fall {amount}", amount=amount(record.deepest_fall))] if record.bets else []
    return [_("Profit: {profit}", profit=profit_line(record)), *figures(record), *fall]


def share(name: str, record: Record) -> str:
    clv = f" · CLV {percent(record.clv.mean, sign=True)}" if record.clv else ""
    return f"{name}: {profit_line(record)}{clv}"


def split_buttons(handler: str) -> list[Button]:
    return [Button(_(label), f"{handler}:{by}") for by, label in SPLITS.items()]


def split_lines(title: str, bets: Sequence[Bet], by: Split) -> list[str]:
    said = [share(name, record) for name, record in split_records(bets, by)]
    return [Bold(f"{title} · {_(SPLITS[by])}"), *said]


def strategy_lines(name: str, summary: Summary | None, rivals: int) -> list[str]:
    """Write a strategy's live record, and then its backtest. The two are never added together."""
    if summary is None:
        return [Bold(strategy_name(name)), _("Live: no tips yet, so too early to tell"), *backtest_lines(name)]
    return [
        Bold(strategy_name(name)),
        _("Live: {profit}", profit=profit_line(summary.record)),
        *figures(summary.record),
        _("Verdict: {verdict}", verdict=_(summary.verdict(rivals).words)),
        *backtest_lines(name),
    ]


def _clv(record: Record) -> str:
    return f"CLV {local(record.shown_clv)}" if record.clv else _("no CLV")


def backtest_lines(strategy: str) -> list[str]:
    """Return a line for each period, which says that it is a backtest. There is none without an honest figure."""
    return [_backtest_line(backtest) for backtest in backtests().get(strategy, ())]


def _backtest_line(backtest: Backtest) -> str:
    clv = percent(backtest.clv, sign=True) + (f" ± {percent(backtest.margin)}" if backtest.margin else "")
    line = _("Backtest {period}: CLV {clv}", period=_period(backtest), clv=clv)
    return f"{line} ({_(CAVEATS[backtest.caveat])})" if backtest.caveat else line


def _period(backtest: Backtest) -> str:
    if backtest.first.year != backtest.last.year:
        return f"{backtest.first.year}–{backtest.last.year}"
    first, last = (format_date(day, "MMM", locale=spoken()) for day in (backtest.first, backtest.last))
    return f"{first}–{last} {backtest.last.year}"
