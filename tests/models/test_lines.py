import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec import structs

from betting.bets.settlement import settle
from betting.events.facts import Score
from betting.prices.lines import NORMAL, Scatter, chance_at_moved_line, implied_margin, implied_total
from betting.prices.markets import Pick
from betting.prices.quotes import Closing, Prices
from models.lines import LineBlend, forecast_of
from tests.kit.builders import books, event, leg, offers_in, wager

NO_DRAWS, DRAWS = Scatter(12, 18, narrow=(0, 0.7)), Scatter(34, 28)
EVEN = (1.91, 1.91)


def blended(game, margin, total, scatter=NO_DRAWS, weight=0.0):
    return LineBlend(scatter, weight, weight)(forecast_of(margin, total, scatter), game)


def priced(chance):
    return tuple(round(side**-0.94, 3) for side in (chance, 1 - chance))


@given(st.floats(-25, 25), st.floats(150, 260), st.sampled_from([NO_DRAWS, DRAWS]))
def test_a_forecast_keeps_the_means_that_it_was_given(margin, total, scatter):
    forecast = forecast_of(margin, total, scatter)

    assert (forecast.margins.mean, forecast.totals.mean) == pytest.approx((margin, total), abs=0.005)
    assert forecast.home + forecast.draw + forecast.away == pytest.approx(1)
    assert (forecast.draw > 0) == (scatter is DRAWS)


def test_only_a_whole_line_can_push():
    forecast = forecast_of(5, 220, NO_DRAWS)

    assert forecast.prospect(Pick("handicap", "home", -5)).push == pytest.approx(0.034, abs=0.003)
    assert forecast.prospect(Pick("total", "over", 220)).push == pytest.approx(0.022, abs=0.001)
    assert forecast.prospect(Pick("handicap", "home", -5.5)).push == 0


def test_uneven_prices_move_the_implied_figure_off_the_line():
    assert implied_margin(books("handicap", -4.5, A=EVEN), NO_DRAWS) == pytest.approx(4.5)
    assert 5 < implied_margin(books("handicap", -4.5, A=(1.8, 2.02)), NO_DRAWS) < 5.6
    assert 218 < implied_total(books("total", 220, A=(2.02, 1.8)), NO_DRAWS) < 219


def test_the_winners_prices_stand_in_for_a_missing_handicap():
    assert implied_margin(books("winner", A=priced(NORMAL.cdf(0.5))), NO_DRAWS) == pytest.approx(6, abs=0.05)
    assert implied_margin((), NO_DRAWS) is None


@given(st.integers(-36, 36), st.floats(0.47, 0.53), st.floats(0.8, 1.25), st.sampled_from([NO_DRAWS, DRAWS]))
def test_blend_finds_no_edge_in_one_bookmakers_own_prices(halves, cover, steepness, scatter):
    assume(abs(halves) != 1)  # with no draws, half a point asks the same as the winner's market
    line = halves / 2
    win = NORMAL.cdf(NORMAL.inv_cdf(cover) - steepness * line / scatter.margin)
    quoted = books("handicap", line, A=priced(cover)) + books("winner", A=priced(win))
    game = event(Prices(quoted + books("total", 221, A=priced(cover))))

    forecast = blended(game, 9, 200, scatter)

    every = [offer for market in ("handicap", "total", "winner") for (offer,) in offers_in(game, market).values()]
    assert len(every) == 6
    for offer in every:
        assert forecast.prospect(offer.pick).chance == pytest.approx(offer.fair, abs=0.012)
        assert forecast.prospect(offer.pick).edge(offer.odds) < 0


def test_blend_finds_the_bookmaker_whose_line_is_out_of_step():
    game = event(Prices(books("handicap", -7.5, A=EVEN, B=EVEN) + books("handicap", -4.5, C=EVEN)))

    assert blended(game, 7, None).prospect(Pick("handicap", "home", -4.5)).edge(1.91) > 0.08


def test_form_pulls_the_line_by_its_weight_but_wild_dissent_pulls_no_further():
    game = event(Prices(books("total", 220, A=EVEN)))

    totals = [blended(game, 0, ours, weight=0.25).totals.mean for ours in (224, 229, 260)]

    assert totals == pytest.approx([221, 222.25, 222.25], abs=0.01)


def test_with_no_line_blend_is_form():
    assert blended(event(), 3, None).margins.mean == pytest.approx(3, abs=0.01)
    assert blended(event(), 3, None).totals is None


@pytest.mark.parametrize(
    ("market", "selection", "taken", "closed", "chance"),
    [
        ("handicap", "home", -3.5, -6.5, NORMAL.cdf(3 / 12)),
        ("handicap", "away", -3.5, -6.5, NORMAL.cdf(-3 / 12)),
        ("total", "under", 220.5, 216, NORMAL.cdf(4.5 / 18)),
        ("total", "over", 220.5, 220.5, 0.5),
    ],
)
def test_closing_value_follows_a_line_that_has_moved(market, selection, taken, closed, chance):
    close = books(market, closed, A=EVEN)

    assert chance_at_moved_line(Pick(market, selection, taken), close, NO_DRAWS) == pytest.approx(chance)


def test_a_game_s_closing_value_goes_by_its_own_sport_s_scatter():
    game = event(Score(110, 100), Closing(books("total", 216, A=EVEN)), competition="NBA")
    taken = structs.replace(leg("under", 1.91, market="total", line=220.5), competition="NBA")

    assert settle(wager(taken), {game.id: game}).clv == pytest.approx(1.91 * NORMAL.cdf(4.5 / 18) - 1)
