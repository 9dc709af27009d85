"""What a beginner is told, beside the figures."""

import re
from fractions import Fraction

import pytest

from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Bet
from betting.preferences import Preferences
from betting.prices.markets import MarketCode, Pick
from bot.views import bets
from services.wording.formatting import Formatter
from services.wording.lines import needs
from tests.kit.builders import FRIDAY, wager

FORMATTER = Formatter(Preferences(), FRIDAY)


@pytest.mark.parametrize(
    ("market", "selection", "line", "words"),
    [
        (MarketCode.RESULT, "home", None, ""),
        (MarketCode.HANDICAP, "home", 0.0, "Needs a win; a draw gives the stake back"),
        (MarketCode.HANDICAP, "home", -0.25, "Needs a win; a draw loses half"),
        (MarketCode.HANDICAP, "away", -0.25, "Needs a win; a draw wins half"),
        (MarketCode.HANDICAP, "home", -0.75, "Needs a win by 2 or more; a win by 1 wins half"),
        (MarketCode.HANDICAP, "away", -0.75, "Needs a win or a draw; a loss by 1 loses half"),
        (MarketCode.HANDICAP, "home", 9.5, "Needs no worse than a loss by 9"),
        (MarketCode.TOTAL, "under", 2.5, "Needs a total of 2 or less"),
        (MarketCode.TOTAL, "over", 234.0, "Needs a total of 235 or more; exactly 234 gives the stake back"),
    ],
)
def test_a_line_is_put_in_plain_words(market, selection, line, words):
    assert needs(Pick(market, selection, line)) == words


@pytest.mark.parametrize("selection", ["over", "under"])
def test_the_words_for_a_total_agree_with_its_settlement(selection):
    pays = {"wins half": 1.5, "gives the stake back": 1, "loses half": 0.5, "": 0}
    for quarters in range(8, 16):
        pick = Pick(MarketCode.TOTAL, selection, quarters / 4)
        least, nearly = re.fullmatch(r"Needs a total of (\d) or \w+(?:; exactly \d )?(.*)", needs(pick)).groups()
        totals = int(least), int(least) + (1 if selection == "under" else -1)
        assert [pick.returns(Fraction(2), total, 0) for total in totals] == [2, pays[nearly]]


@pytest.mark.parametrize(
    ("paid", "ending"), [(2, "+10.00"), (1.5, "+5.00 (half won)"), (0.5, "-5.00 (half lost)"), (0, "-10.00")]
)
def test_a_result_says_when_only_half_was_won_or_lost(paid, ending):
    quarter = wager(market=MarketCode.HANDICAP, line=0.25)
    outcome = Outcome(paid.as_integer_ratio(), (LegOutcome(paid, (1, 1)),))
    (line,) = bets.lines(Bet(1, "daily", FRIDAY, quarter, 10_00, outcome), FORMATTER)
    assert line.endswith(ending)
