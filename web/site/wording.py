"""The templates' filters: codes and figures in English."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Any

from betting.bets import money
from betting.bets.wagers import Bet
from betting.bets.wording import VOID, selection
from betting.competitions.competition import competition_of
from betting.records.edge_wording import BETS, GROUPS, STANDINGS
from betting.words import counted

NONE = "–"


def ending(bet: Bet) -> str:
    if bet.outcome is None:
        return "open"
    if bet.outcome.void:
        return "void"
    return "won" if bet.profit > 0 else "lost" if bet.profit < 0 else "push"


def moment(instant: datetime) -> str:
    utc = instant.astimezone(UTC)
    return f"{utc.day} {utc:%b %Y %H:%M}"


FILTERS: dict[str, Callable[..., Any]] = {
    "amount": money.shown,
    "signed": money.signed,
    "counted": counted,
    "whole": "{:,}".format,
    "odds": "{:.2f}".format,
    "percent": "{:.1%}".format,
    "change": "{:+.1%}".format,
    "month": lambda month: f"{date.fromisoformat(f'{month}-01'):%B %Y}",
    "moment": moment,
    "yield": lambda record: record.shown_yield or NONE,
    "clv": lambda record: record.shown_clv or NONE,
    "selection": lambda leg: selection(leg.pick, leg),
    "ending": ending,
    "void": VOID.get,
    "group_name": lambda group: GROUPS.get(group) or competition_of(group).name,
    "bets_name": lambda segment: BETS[segment.source, segment.lines],
    "standing": STANDINGS.get,
}
