"""The bets that a chat has made itself."""

from betting.wagers import FixedOddsWager
from bot.language import _
from bot.own_bet_terms import Terms
from bot.replies import Button


def bet_button(wager: FixedOddsWager, label: str = "") -> Button:
    """For a single. It holds the price that it was shown with, so it works however late it is pressed."""
    (leg,) = wager.legs
    return Button(label or _("I bet this"), f"bet:{Terms(leg.event, leg.pick, leg.odds, wager.bookmaker).packed()}")
