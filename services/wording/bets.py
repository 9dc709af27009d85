"""A bet's legs and its result, in words."""

from math import prod

from msgspec import structs

from betting.bets.outcomes import UNDECIDED, Ending, LegOutcome, Outcome
from betting.bets.wagers import JOINED, Bet, FixedOddsWager, Leg
from betting.prices.odds import STYLES, exact, written
from services.parsing.bet_figures import price
from services.wording.formatting import Formatter, match, void_reason
from services.wording.language import _
from services.wording.numbers import local, percent


def leg_lines(wager: FixedOddsWager, outcome: Outcome | None, formatter: Formatter) -> list[str]:
    """Return a line for each leg, with its score if that is known."""
    shown = wager.legs
    if len(shown) > 1 and wager.odds == shown[-1].odds:  # the odds are the whole's, and not the last leg's
        shown = (*shown[:-1], structs.replace(shown[-1], odds=JOINED))
    return [_leg(leg, outcome.legs[place] if outcome else None, formatter) for place, leg in enumerate(shown)]


def by_hand(outcome: Outcome) -> str:
    if outcome.by_hand is Ending.CASHED_OUT:
        return " " + _("(cashed out)")
    return "" if outcome.by_hand in (None, Ending.PAID) else " " + _("(settled by you)")


def closing_price(wager: FixedOddsWager, outcome: Outcome, formatter: Formatter) -> list[str]:
    """Write a bet's closing price and CLV.

    The price is the one without a margin, which is what CLV is measured against.
    """
    clv = outcome.provisional_clv if outcome.clv is None else outcome.clv
    if clv is None:
        return []
    odds = prod(leg.odds for leg, ended in zip(wager.legs, outcome.legs, strict=True) if not ended.void)
    figures = {"odds": formatter.odds(max(odds / (1 + clv), 1.01)), "clv": percent(clv, sign=True)}
    if outcome.clv is None:
        return [_("Polymarket closed at {odds} · provisional CLV {clv}", **figures)]
    return [_("fair closing odds {odds} · CLV {clv}", **figures)]


def halved(single: Bet, leg: Leg) -> str:
    """Return a note if a single was half won or half lost, as it can be on a quarter line."""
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


def exact_odds(odds: float, formatter: Formatter) -> str:
    """Write the odds in the chat's format, or in another if that would round them."""
    ways = [written(odds, style) for style in (formatter.preferences.odds_format, *STYLES)]
    return local(next((text for text in ways if price(text) == odds), f"{odds:.6f}".rstrip("0")))
