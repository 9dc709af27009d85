"""Bets in brief: results and lists."""

from collections.abc import Sequence
from math import prod

from msgspec import structs

from betting.bets.money import Money
from betting.bets.outcomes import UNDECIDED, Ending, LegOutcome, Outcome
from betting.bets.wagers import JOINED, Bet, FixedOddsWager, HeldBet, Leg, PoolSystem
from betting.pools.system_names import SystemName
from betting.prices.odds import exact
from bot.core.replies import Bold, Paragraph
from bot.trotting import systems
from services.wording.formatting import Formatter, backed_at, match, stake_words, void_reason
from services.wording.language import _
from services.wording.numbers import amount, percent, signed


def lines(bet: Bet, formatter: Formatter, name: SystemName | None = None) -> list[str]:
    """One line for an open single, and a few for a multiple or a system. A result adds its CLV."""
    wager, outcome = bet.wager, bet.outcome
    if outcome is None:
        mark, money = "⏳", stake_words(bet.stake)
    elif outcome.void or outcome.returns == 1:
        mark, money = "↩️", _("stake back")
    else:
        mark, money = "✅" if bet.profit > 0 else "❌", signed(bet.profit)
    money += by_hand(outcome) if outcome else ""
    if isinstance(wager, PoolSystem):
        details = systems.details(wager, outcome) if outcome and not outcome.by_hand else ()
        return [f"{mark} {systems.title(wager, name)} · {money}", *details]
    shown = wager.legs
    if len(shown) > 1 and wager.odds == shown[-1].odds:  # the odds are the whole's, and not the last leg's
        shown = (*shown[:-1], structs.replace(shown[-1], odds=JOINED))
    legs = [_leg(leg, outcome.legs[place] if outcome else None, formatter) for place, leg in enumerate(shown)]
    close = _close(wager, outcome, formatter) if outcome else []
    if len(legs) == 1:
        return [f"{mark} {legs[0]} · {money}{_halved(bet, wager.legs[0])}", *close]
    return [f"{mark} {backed_at(wager, formatter)} · {money}", *(f"   • {leg}" for leg in legs), *close]


def results(settled: Sequence[HeldBet], bankroll: int, formatter: Formatter) -> Paragraph:
    """The heading sums what is new: for a correction, the change alone."""
    change = sum((held.bet.payout or 0) - _heard(held) for held in settled)
    said: list[str] = [Bold(_("Results: {profit}", profit=signed(change)))]
    for held in sorted(settled, key=lambda held: (held.bet.wager.last_start, held.bet.id)):
        first, *rest = lines(held.bet, formatter)
        if held.reported is not None:
            first += corrected_from(held.reported - held.bet.stake)
        if held.bankroll != bankroll:
            first += " " + _("(earlier bankroll)")
        said += [first, *rest]
    return said


def by_hand(outcome: Outcome) -> str:
    if outcome.by_hand is Ending.CASHED_OUT:
        return " " + _("(cashed out)")
    return "" if outcome.by_hand in (None, Ending.PAID) else " " + _("(settled by you)")


def corrected_from(profit: Money) -> str:
    return " " + _("(corrected from {profit})", profit=signed(profit))


def bankroll_line(balance: Money, in_play: Money) -> str:
    """Open stakes count, so that it shows no loss before a match is played."""
    worth = _("Bankroll {amount} (play money)", amount=amount(balance + in_play))
    return f"{worth} · " + _("{stakes} of it in open bets", stakes=amount(in_play)) if in_play else worth


def headline(balance: Money, in_play: Money) -> list[str]:
    parts = _("In open bets {stakes} · free {balance}", stakes=amount(in_play), balance=amount(balance))
    return [Bold(bankroll_line(balance + in_play, 0)), *([parts] if in_play else [])]


def _close(wager: FixedOddsWager, outcome: Outcome, formatter: Formatter) -> list[str]:
    """The closing price is the one without a margin, which is what CLV is measured against."""
    clv = outcome.provisional_clv if outcome.clv is None else outcome.clv
    if clv is None:
        return []
    odds = prod(leg.odds for leg, ended in zip(wager.legs, outcome.legs, strict=True) if not ended.void)
    figures = {"odds": formatter.odds(max(odds / (1 + clv), 1.01)), "clv": percent(clv, sign=True)}
    if outcome.clv is None:
        return ["   " + _("Polymarket closed at {odds} · provisional CLV {clv}", **figures)]
    return ["   " + _("fair closing odds {odds} · CLV {clv}", **figures)]


def _halved(single: Bet, leg: Leg) -> str:
    """On a quarter line, half the stake can come back."""
    if single.outcome is None or single.outcome.by_hand or single.outcome.returns in (0, 1, exact(leg.odds)):
        return ""
    line = leg.pick.line or 0
    half = _("half won") if single.profit > 0 else _("half lost")
    return f" ({half})" if line % 0.5 else ""


def _leg(leg: Leg, outcome: LegOutcome | None, formatter: Formatter) -> str:
    if not leg.home:
        return formatter.backed(leg)
    if outcome is None or outcome == UNDECIDED:
        return f"{match(leg)} · {formatter.backed(leg)}"
    if outcome.score and not outcome.void:
        title = f"{leg.home} {outcome.score[0]}-{outcome.score[1]} {leg.away}"
    else:
        title = _("{match} (void: {reason})", match=match(leg), reason=void_reason(outcome))
    return f"{title} · {formatter.backed(leg)}"


def _heard(held: HeldBet) -> Money:
    return held.bet.stake if held.reported is None else held.reported
