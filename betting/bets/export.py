"""Bets as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator

from betting.bets.money import plain
from betting.bets.own_bets import has_expectation
from betting.bets.wagers import Bet, PoolSystem, Wager

COLUMNS = (
    "bet,strategy,placed_at,date,competition,home,away,market,line,selection,bookmaker,odds,stake,payout,clv,"
    "expected,coupon"
)


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def bets_csv(bets: Iterable[Bet]) -> str:
    """A row for each leg of each coupon; the money and what was expected stand on the first."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS.split(","))
    for bet in bets:
        paid, clv = bet.payout, bet.outcome.clv if bet.outcome else None
        money = [plain(bet.stake), "" if paid is None else plain(paid), "" if clv is None else f"{clv:.4f}"]
        money.append(f"{1 + bet.wager.edge:.4f}" if has_expectation(bet) else "")
        for *leg, coupon in _legs(bet.wager):
            writer.writerow([bet.id, bet.strategy, bet.placed_at.isoformat(timespec="seconds"), *leg, *money, coupon])
            money = [""] * len(money)
    return text.getvalue()


def _legs(wager: Wager) -> Iterator[list[object]]:
    """The columns from `date` to `odds`, and `coupon`."""
    if isinstance(wager, PoolSystem):
        round_ = map(spreadsheet_safe, (wager.key, wager.venue, "", wager.game))
        shared = [wager.day, *round_]
        for place, coupon in enumerate(wager.coupons, 1):
            for number, picks in enumerate(coupon.picks, 1):
                yield [*shared, number, " ".join(map(str, picks)), "ATG", "", place]
        return
    for leg in wager.legs:
        names = map(spreadsheet_safe, (leg.competition, leg.home, leg.away, leg.pick.market))
        line = "" if leg.pick.line is None else f"{leg.pick.line:g}"
        odds = f"{leg.odds:.2f}" if round(leg.odds, 2) == leg.odds else leg.odds
        yield [leg.day, *names, line, leg.pick.selection, spreadsheet_safe(wager.bookmaker), odds, 1]
