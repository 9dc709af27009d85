"""Bets in brief: results and lists."""

from collections.abc import Sequence

from betting.bets.money import Money
from betting.bets.wagers import Bet, HeldBet, PoolSystem
from betting.pools.system_names import SystemName
from bot.core.replies import Bold, Paragraph
from services.wording.bets import by_hand, closing_price, halved, leg_lines
from services.wording.formatting import Formatter, backed_at, stake_words
from services.wording.language import _
from services.wording.numbers import amount, signed
from services.wording.trotting import systems


def lines(bet: Bet, formatter: Formatter, name: SystemName | None = None) -> list[str]:
    """Write a bet: one line for an open single, and a few for a multiple or a system. A result adds its CLV."""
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
    legs = leg_lines(wager, outcome, formatter)
    close = [f"   {line}" for line in closing_price(wager, outcome, formatter)] if outcome else []
    if len(legs) == 1:
        return [f"{mark} {legs[0]} · {money}{halved(bet, wager.legs[0])}", *close]
    return [f"{mark} {backed_at(wager, formatter)} · {money}", *(f"   • {leg}" for leg in legs), *close]


def results(settled: Sequence[HeldBet], bankroll: int, formatter: Formatter) -> Paragraph:
    """List the settled bets. The heading sums what is new: for a correction, the change alone."""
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


def corrected_from(profit: Money) -> str:
    return " " + _("(corrected from {profit})", profit=signed(profit))


def bankroll_line(balance: Money, in_play: Money) -> str:
    """Write how the bankroll stands. Open stakes count, so that it shows no loss before a match is played."""
    worth = _("Bankroll {amount} (play money)", amount=amount(balance + in_play))
    return f"{worth} · " + _("{stakes} of it in open bets", stakes=amount(in_play)) if in_play else worth


def headline(balance: Money, in_play: Money) -> list[str]:
    parts = _("In open bets {stakes} · free {balance}", stakes=amount(in_play), balance=amount(balance))
    return [Bold(bankroll_line(balance + in_play, 0)), *([parts] if in_play else [])]


def _heard(held: HeldBet) -> Money:
    return held.bet.stake if held.reported is None else held.reported
