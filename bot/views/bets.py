"""Bets in brief: results, the digest and lists."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from msgspec import structs

from betting.money import Money, shown, signed
from betting.odds import exact
from betting.outcomes import LegOutcome
from betting.wagers import Bet, Leg, PoolSystem
from bot.replies import Bold, Paragraph
from bot.views import systems
from bot.views.formatting import Formatter, match, multiple, void_reason
from storage.bets import HeldBet


def lines(bet: Bet, formatter: Formatter) -> list[str]:
    """One line for a single, and a few for a multiple or a system."""
    wager, outcome = bet.wager, bet.outcome
    if outcome is None:
        mark, money = "⏳", f"stake {shown(bet.stake)}"
    elif outcome.void or outcome.returns == 1:
        mark, money = "↩️", "stake back"
    else:
        mark, money = "✅" if bet.profit > 0 else "❌", signed(bet.profit)
    if isinstance(wager, PoolSystem):
        return [f"{mark} {systems.title(wager)} · {money}", *(systems.details(wager, outcome) if outcome else ())]
    legs = [_leg(leg, outcome.legs[place] if outcome else None, formatter) for place, leg in enumerate(wager.legs)]
    if len(legs) == 1:
        return [f"{mark} {legs[0]} · {money}{_halved(bet, wager.legs[0])}"]
    return [f"{mark} {multiple(len(legs))} at {formatter.odds(wager.odds)} · {money}", *(f"   • {leg}" for leg in legs)]


def rescheduled(bet: Bet, starts: Mapping[int, datetime]) -> Bet:
    """An open bet at its events' present starts, only to be shown."""
    wager = bet.wager
    if bet.outcome:
        return bet
    if isinstance(wager, PoolSystem):
        return replace(bet, wager=structs.replace(wager, start=starts.get(wager.event, wager.start)))
    legs = tuple(structs.replace(leg, start=starts.get(leg.event, leg.start)) for leg in wager.legs)
    return replace(bet, wager=structs.replace(wager, legs=legs))


def results(settled: Sequence[HeldBet], bankroll: int, formatter: Formatter) -> Paragraph:
    """The heading sums what is new: for a correction, the change alone."""
    change = sum((held.bet.payout or 0) - _heard(held) for held in settled)
    said: list[str] = [Bold(f"Results: {signed(change)}")]
    for held in sorted(settled, key=lambda held: (held.bet.wager.last_start, held.bet.id)):
        first, *rest = lines(held.bet, formatter)
        if held.reported is not None:
            first += f" (corrected from {signed(held.reported - held.bet.stake)})"
        said += [first + (" (earlier bankroll)" if held.bankroll != bankroll else ""), *rest]
    return said


def digest(bets: Sequence[Bet], formatter: Formatter) -> Paragraph:
    """From the chat's open bets, as one paragraph so that no split parts it. Empty on a day with nothing to say."""
    ordered = sorted(bets, key=lambda bet: bet.wager.start)
    today = [bet for bet in ordered if bet.wager.start > formatter.now and formatter.is_today(bet.wager.start)]
    started = [bet for bet in ordered if bet.wager.start <= formatter.now]
    said: list[str] = []
    if today:
        said += [
            Bold(f"Today, {formatter.day(formatter.now)}"),
            *(line for bet in today for line in _timed(bet, formatter)),
        ]
    if started:
        title = f"Awaiting a result on {formatter.day(formatter.now)}"
        said += [*[""] * bool(today), Bold(title), *(line for bet in started for line in lines(bet, formatter))]
    return said


def bankroll_line(balance: Money, in_play: Money) -> str:
    return f"Bankroll {shown(balance)} (play money)" + (f" · {shown(in_play)} more in open bets" if in_play else "")


def _halved(single: Bet, leg: Leg) -> str:
    """On a quarter line, half the stake can come back."""
    if single.outcome is None or single.outcome.returns in (0, 1, exact(leg.odds)):
        return ""
    line = leg.pick.line or 0
    return f" (half {'won' if single.profit > 0 else 'lost'})" if line % 0.5 else ""


def _timed(bet: Bet, formatter: Formatter) -> list[str]:
    first, *rest = lines(bet, formatter)
    return [first.replace("⏳", formatter.time(bet.wager.start), 1), *rest]


def _leg(leg: Leg, outcome: LegOutcome | None, formatter: Formatter) -> str:
    if outcome is None:
        return f"{match(leg)} · {formatter.backed(leg)}"
    if outcome.score and not outcome.void:
        title = f"{leg.home} {outcome.score[0]}-{outcome.score[1]} {leg.away}"
    else:
        title = f"{match(leg)} (void: {void_reason(outcome)})"
    return f"{title} · {formatter.backed(leg)}"


def _heard(held: HeldBet) -> Money:
    return held.bet.stake if held.reported is None else held.reported
