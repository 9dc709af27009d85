"""Pool systems."""

from math import prod

from betting.money import shown
from betting.wagers import Outcome, Wager
from bot.replies import Bold
from bot.views.voice import Voice


def title(wager: Wager) -> str:
    """For lists of bets."""
    return f"{wager.legs[0].pick.market} · {prod(len(leg.pick.selection.split()) for leg in wager.legs):,} rows"


def coupon(wager: Wager, voice: Voice) -> list[str]:
    legs = [f"{leg.pick.line:g}: {leg.pick.selection.replace(' ', ', ')}" for leg in wager.legs]
    return [Bold(f"{title(wager)} · closes {voice.moment(wager.start)}"), *legs, f"{shown(wager.cost or 0)} kr"]


def details(wager: Wager, outcome: Outcome) -> list[str]:
    """What follows a system's line among the results."""
    return [f"{sum(leg.returns > 0 for leg in outcome.legs)} of {len(wager.legs)} right"]
