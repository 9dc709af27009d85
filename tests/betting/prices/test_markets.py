from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.prices.markets import MARKETS, MarketCode, Pick

LINES = st.integers(-16, 16).map(lambda quarters: quarters / 4)


@pytest.mark.parametrize(
    "pick", [Pick("corners", "home", 0.5), Pick("1x2", "over"), Pick("total", "over"), Pick("winner", "home", 1.5)]
)
def test_a_pick_that_no_market_has_is_refused_and_never_settled_as_another(pick):
    with pytest.raises(ValueError, match=pick.market):
        pick.returns(Fraction(2), 1, 0)


@pytest.mark.parametrize("market", [MARKETS[code] for code in MarketCode], ids=list(MarketCode))
@given(LINES, st.integers(-6, 6))
def test_backing_every_selection_at_fair_odds_neither_wins_nor_loses(market, line, figure):
    splits = [market.split(selection, line if market.has_line else None, figure) for selection in market.selections]

    assert sum(won * len(splits) + pushed for won, pushed in splits) == len(splits)


@pytest.mark.parametrize("market", [MARKETS[code] for code in MarketCode], ids=list(MarketCode))
@given(LINES, st.integers(0, 5), st.integers(0, 5))
def test_a_book_that_is_turned_round_pays_the_same_on_the_turned_score(market, line, home, away):
    def paid(line, odds, *score):
        picks = [Pick(market.code, selection, line) for selection in market.selections]
        return {price: pick.returns(Fraction(price), *score) for pick, price in zip(picks, odds, strict=True)}

    book = line if market.has_line else None, (2, 3, 5)[: len(market.selections)]

    assert paid(*market.turned(*book), away, home) == paid(*book, home, away)


@pytest.mark.parametrize("market", MARKETS.values(), ids=MARKETS)
@given(st.data(), LINES, st.integers(0, 3), st.integers(0, 3))
def test_a_pick_that_is_turned_round_pays_the_same_on_the_turned_score(market, data, line, home, away):
    pick = Pick(market.code, data.draw(st.sampled_from(market.selections[:52])), line if market.has_line else None)

    assert pick.turned().returns(Fraction(3), away, home) == pick.returns(Fraction(3), home, away)
