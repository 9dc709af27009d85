"""Writing CSV that a spreadsheet can open safely, and bets in that form."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from betting.bets.money import plain
from betting.bets.own_bets import has_expectation
from betting.bets.wagers import Bet, PoolSystem, Wager

COLUMNS = (
    "bet,strategy,placed_at,date,competition,home,away,market,line,selection,bookmaker,odds,stake,payout,clv,"
    "expected,coupon,multiplier"
)
HARMLESS = re.compile(r"\w[\w .:+-]*|-\d+(\.\d+)?(e[+-]\d+)?")  # plain words and figures, or a negative number
# A spreadsheet that separates by semicolons or tabs ignores our quotation marks, and begins a cell inside ours.
FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+@-])')


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Return CSV in which a spreadsheet finds no formula, whichever separator it expects."""
    cell = cache(_cell)  # most cells are the same in many rows
    return "".join(",".join([cell("" if value is None else str(value)) for value in row]) + "\n" for row in rows)


def _cell(text: str) -> str:
    if HARMLESS.fullmatch(text):
        return text
    text = FORMULA_START.sub("'", text).replace('"', '""')
    return f'"{text}"' if re.search(r'[",;\t\r\n]', text) else text


def bets_csv(bets: Iterable[Bet]) -> str:
    """Return a row for each leg of each coupon. The money and what was expected stand on the first."""
    rows: list[Iterable[object]] = [COLUMNS.split(",")]
    for bet in bets:
        paid, clv = bet.payout, bet.outcome.clv if bet.outcome else None
        money = [plain(bet.stake), "" if paid is None else plain(paid), "" if clv is None else f"{clv:.4f}"]
        money.append(f"{1 + bet.wager.edge:.4f}" if has_expectation(bet) else "")
        for *leg, coupon, multiplier in _legs(bet.wager):
            rows.append(
                [bet.id, bet.strategy, bet.placed_at.isoformat(timespec="seconds"), *leg, *money, coupon, multiplier]
            )
            money = [""] * len(money)
    return csv_text(rows)


def _legs(wager: Wager) -> Iterator[list[object]]:
    """Yield the columns from `date` to `odds`, and then `coupon` and `multiplier`."""
    if isinstance(wager, PoolSystem):
        shared = [wager.day, wager.key, wager.venue, "", wager.game]
        for place, coupon in enumerate(wager.coupons, 1):
            for number, picks in enumerate(coupon.picks, 1):
                yield [*shared, number, " ".join(map(str, picks)), "ATG", "", place, coupon.multiplier]
        return
    for leg in wager.legs:
        names = leg.competition, leg.home, leg.away, leg.pick.market
        line = "" if leg.pick.line is None else f"{leg.pick.line:g}"
        odds = f"{leg.odds:.2f}" if round(leg.odds, 2) == leg.odds else leg.odds
        yield [leg.day, *names, line, leg.pick.selection, wager.bookmaker, odds, 1, 1]


def bets_file(bets: Iterable[Bet]) -> bytes:
    """Return the CSV with the mark that Excel needs to read UTF-8."""
    return bets_csv(bets).encode("utf-8-sig")
