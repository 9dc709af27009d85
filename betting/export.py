"""Bets as CSV."""

import csv
import io
from collections.abc import Iterable

from betting.money import plain
from betting.wagers import Bet

COLUMNS = "bet,strategy,placed_at,date,competition,home,away,market,line,selection,bookmaker,odds,stake,payout,clv"


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def bets_csv(bets: Iterable[Bet]) -> str:
    """A row for each leg; the money stands on the first."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS.split(","))
    for bet in bets:
        paid, clv = bet.payout, bet.outcome.clv if bet.outcome else None
        money = [plain(bet.stake), "" if paid is None else plain(paid), "" if clv is None else f"{clv:.4f}"]
        for leg in bet.wager.legs:
            line = "" if leg.pick.line is None else f"{leg.pick.line:g}"
            odds = "" if leg.odds is None else f"{leg.odds:.2f}" if round(leg.odds, 2) == leg.odds else leg.odds
            writer.writerow([
                bet.id, bet.strategy, bet.placed_at.isoformat(timespec="seconds"), leg.day,
                *map(spreadsheet_safe, (leg.competition, leg.home, leg.away, leg.pick.market)), line,
                *map(spreadsheet_safe, (leg.pick.selection, bet.wager.bookmaker)), odds, *money,
            ])  # fmt: skip
            money = ["", "", ""]
    return text.getvalue()
