"""The templates' filters: codes and figures in English."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from math import prod
from typing import Any

from betting.bets import money
from betting.bets.outcomes import UNDECIDED, Outcome
from betting.bets.wagers import Bet, FixedOddsWager
from betting.bets.wording import VOID, selection
from betting.competitions.competition import competition_of
from betting.forecasts.board import BLEND
from betting.records.edge_wording import BETS, GROUPS, STANDINGS
from betting.records.luck import Finding, Verdict
from betting.records.strategy_wording import describe, sport_name
from betting.words import counted
from storage.tips.journal import Replaced

NONE = "–"


def ending(outcome: Outcome | None) -> str:
    if outcome is None:
        return "open"
    if outcome.void:
        return "void"
    paid, staked = outcome.ratio
    return "won" if paid > staked else "lost" if paid < staked else "push"


def odds(price: float, places: int = 6) -> str:
    """Write two decimals, and as many more as the price has, so that a payout adds up."""
    whole, _, decimals = f"{price:.{places}f}".partition(".")
    return f"{whole}.{decimals.rstrip('0'):0<2}"


def closing_price(wager: FixedOddsWager, outcome: Outcome, clv: float) -> str:
    """Write the margin-free closing odds of the legs that stood."""
    taken = prod(leg.odds for leg, ended in zip(wager.legs, outcome.legs, strict=True) if not ended.void)
    return odds(taken / (1 + clv), places=3)


def correction(bet: Bet, change: Replaced) -> str:
    """Say what a correction replaced, or nothing if it only brought a first closing price or a later leg's score."""
    was, when = change.was, moment(change.at)
    legs = zip(was.legs, change.became.legs, strict=False)
    if was.returns != change.became.returns or any(old not in (new, UNDECIDED) for old, new in legs):
        scores = ", ".join("{}–{}".format(*leg.score) for leg in was.legs if leg.score)
        paid = money.shown(money.payout(bet.stake, was.returns))
        return f"Corrected {when}: it stood as {ending(was)}{f' on {scores}' if scores else ''}, and paid {paid}."
    if was.clv is not None and was.clv != change.became.clv and isinstance(bet.wager, FixedOddsWager):
        return f"Closing price replaced {when}: it was {closing_price(bet.wager, was, was.clv)}."
    return ""


def can_be_luck(verdict: Verdict) -> str:
    """Say whether a strategy's record can be luck. One that wins by shopping around gets no plain yes or no."""
    answer = "Hardly. " if verdict.skilled else "" if verdict.words is Finding.SHOPPING else "Yes. "
    return f"{answer}{verdict.words.capitalize()}."


def strategy_name(code: str) -> str:
    return describe(code).name


def model_name(code: str) -> str:
    """Return a model's name. Most models have the name of the experiment that backs them."""
    sport, _, model = code.partition("/")
    return f"{sport_name(sport)} form and prices" if model == BLEND else strategy_name(code)


def moment(instant: datetime) -> str:
    utc = instant.astimezone(UTC)
    return f"{utc.day} {utc:%b %Y %H:%M}"


FILTERS: dict[str, Callable[..., Any]] = {
    "amount": money.shown,
    "signed": money.signed,
    "counted": counted,
    "whole": "{:,}".format,
    "odds": odds,
    "closing_price": closing_price,
    "correction": correction,
    "can_be_luck": can_be_luck,
    "name": strategy_name,
    "about": lambda strategy: describe(strategy).about,
    "day": lambda day: f"{day:%A} {day.day} {day:%B}",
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
