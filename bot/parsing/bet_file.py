"""A spreadsheet of past bets, in the columns of our own CSV. One row that cannot be read refuses the whole file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from math import prod

from betting.bets import money
from betting.bets.outcomes import Ending
from betting.bets.own_bets import (
    LARGEST_STAKE,
    LONGEST_MULTIPLE,
    LONGEST_TEXT,
    MOST_LEGS,
    ByHand,
    PastBet,
    PastLeg,
    free_text,
    is_pick,
)
from betting.bets.wagers import JOINED
from betting.competitions.competition import COMPETITIONS
from betting.errors import Unreadable, UserError
from betting.events.reports import ParsedBatch
from betting.pools.games import GAMES
from betting.prices.markets import MarketCode, OwnMarketCode, Pick
from services.parsing.bet_figures import MONEY_SIGN, bookmaker_named, price
from sources.formats.cells import Row
from sources.formats.dates import days, instants
from sources.formats.limits import MB
from sources.formats.spreadsheets import number, read_table

REQUIRED = "date", "selection", "odds", "stake"
LARGEST_FILE, MOST_ROWS = 4 * MB, 20_000
SIGNS = {"1": "home", "x": "draw", "2": "away"}


def past_bets(data: bytes, most_rows: int = MOST_ROWS) -> list[PastBet]:
    """Return the bets in a spreadsheet, or raise a UserError.

    Rows that share a `bet` are its legs, and so is a row below them with neither a `bet` nor a stake.
    """
    try:
        table = read_table(data, REQUIRED, most_rows=most_rows)
        dates, times = days(table.column("date")), instants(table.column("placed_at"))
    except Unreadable as error:
        raise UserError("I cannot read that file as bets: {why}.", why=str(error)) from error
    if table.cut_short:
        raise UserError("That file ends in the middle of a row. Save it again.")
    if any("/" in name and not name.lower().startswith("own") for name in table.column("strategy")):
        raise UserError("That file holds play-money bets, which do not belong among your own.")
    groups: dict[str, list[tuple[int, Row]]] = defaultdict(list)
    above = ""
    for (line, _cells), row in zip(table.rows, table.records(ParsedBatch()), strict=True):
        above = row["bet"] or ("" if row["stake"] else above)
        groups[above or f"line {line}"].append((line, row))
    bets = []
    for numbered in groups.values():
        line, rows = numbered[0][0], [row for _line, row in numbered]
        try:
            bets.append(_bet(rows, dates, times))
        except _BadCell as bad:
            column, cell = bad.args
            raise UserError(
                "I recorded nothing, as I cannot read “{cell}” under {column}, in the bet on line {line}.",
                cell=cell[:30],
                column=column,
                line=line,
            ) from None
    return bets


class _BadCell(Exception):
    """The error for a cell that cannot be read. Its arguments are the column and the cell."""


def _bet(rows: Sequence[Row], dates: Mapping[str, date | None], times: Mapping[str, datetime | None]) -> PastBet:
    first, *others = rows = sorted(rows, key=lambda row: not row["stake"])
    stake = _stake(first)
    if any(row["stake"] for row in others):
        raise _BadCell("bet", first["bet"])  # two bets share one name
    if first["market"].upper() in GAMES:  # a system's rows cannot be followed, but its money counts
        title = free_text(f"{first['market'].upper()} {_text(first, 'home')}", JOINED).pick
        legs = [PastLeg(_day(first, dates), "", "", "", title, JOINED)]
    else:
        legs = [_leg(row, _day(row, dates)) for row in rows]
        odds = prod(leg.odds for leg in legs)
        if len(legs) > MOST_LEGS:
            raise _BadCell("bet", first["bet"])
        if odds > LONGEST_MULTIPLE or (odds == JOINED and first["market"] != OwnMarketCode.FREE_TEXT):
            raise _BadCell("odds", first["odds"])
        if legs[-1].odds == JOINED:  # the whole's odds stand on an earlier row
            legs = [*(leg._replace(odds=JOINED) for leg in legs[:-1]), legs[-1]._replace(odds=odds)]
    if first["placed_at"] and not (times[first["placed_at"]] or days([first["placed_at"]])[first["placed_at"]]):
        raise _BadCell("placed_at", first["placed_at"])
    paid = _payout(first, stake, prod(leg.odds for leg in legs)) if first["payout"] else None
    ended = None if paid is None else ByHand(Ending.PAID, paid, _clv(first))
    return PastBet(tuple(legs), stake, times.get(first["placed_at"]), bookmaker_named(_text(first, "bookmaker")), ended)


def _leg(row: Row, day: date) -> PastLeg:
    home, away, selection, market = (_text(row, column) for column in ("home", "away", "selection", "market"))
    odds = JOINED if not row["odds"] or number(row["odds"]) == JOINED else price(row["odds"])
    line = number(row["line"])
    if odds is None:
        raise _BadCell("odds", row["odds"])
    if row["line"] and line is None:
        raise _BadCell("line", row["line"])
    if not selection:
        raise _BadCell("selection", "")
    named = {home.lower(): "home", away.lower(): "away", **SIGNS}.get(selection.lower(), selection.lower())
    # Our own lines are the home side's, but one beside a team's name is that team's.
    is_away_line = market.lower() == MarketCode.HANDICAP and selection.lower() == away.lower()
    pick = Pick(market.lower() or MarketCode.RESULT, named, -line if line and is_away_line else line)
    if not (home and away and is_pick(pick)):
        kind = "" if market.lower() == OwnMarketCode.FREE_TEXT else market
        teams = f"{home} – {away}" if home and away else home + away
        words = " ".join(filter(None, [teams, kind, selection, "" if line is None else f"{line:g}"]))
        home, away, pick = "", "", free_text(words[:LONGEST_TEXT], odds).pick
    codes = (
        code for code, its in COMPETITIONS.items() if row["competition"].lower() in (code.lower(), its.name.lower())
    )
    return PastLeg(day, next(codes, ""), home, away, pick, odds)


def _text(row: Row, column: str) -> str:
    """Return a cell's text, without the apostrophe that our export puts before what would pass for a formula."""
    return " ".join(re.sub(r"(^|;)'(?=\s*[=+@-])", r"\1", row[column]).split())[:LONGEST_TEXT]


def _day(row: Row, dates: Mapping[str, date | None]) -> date:
    if day := dates[row["date"]]:
        return day
    raise _BadCell("date", row["date"])


def _stake(row: Row) -> money.Money:
    """Read a row's stake.

    1.250 is taken for thousands, as a formula leaves no zero at the end. 12.375 can be either, and is refused.
    """
    first, *others = _amounts(row["stake"]) or [0]
    if not 0 < first <= LARGEST_STAKE or (others and first % 10_00):
        raise _BadCell("stake", row["stake"])
    return first


def _payout(row: Row, stake: money.Money, odds: float) -> money.Money:
    """Read a row's payout. 46.375 has decimals if, as thousands, it is far more than the bet can pay."""
    if not (amounts := _amounts(row["payout"])):
        raise _BadCell("payout", row["payout"])
    return amounts[-1] if odds > JOINED and amounts[0] > 10 * stake * odds else amounts[0]


def _amounts(cell: str) -> list[money.Money]:
    """Return the cell as a typed amount, and then as the result of a formula with many decimals, if it can be so."""
    text, amounts = MONEY_SIGN.sub("", cell).strip(), []
    with suppress(UserError):
        amounts.append(money.parse(text))
    if re.fullmatch(r"\d{1,12}[.,]\d{3,}", text):
        amounts.append(round(float(text.replace(",", ".")) * 100))
    return amounts


def _clv(row: Row) -> float | None:
    figure = number(row["clv"].removesuffix("%"))
    clv = figure / 100 if figure is not None and row["clv"].endswith("%") else figure
    if row["clv"] and not (clv is not None and -1 < clv < 10):
        raise _BadCell("clv", row["clv"])
    return clv
