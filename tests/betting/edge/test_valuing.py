"""One learnt figure gives a tip's chance, expected return and lowest price."""

from datetime import date, timedelta

import pytest

from betting.edge.fits import PLAIN, Fit, Standing, prior_of, shipped
from betting.edge.inputs import NAMES, inputs_of
from betting.edge.samples import samples_of
from betting.edge.segments import Segment, SharpSource
from betting.forecasts.forecasts import GoalsForecast, MatchForecast
from betting.tips.strategies.singles import Daily, Value
from tests.kit.boards import HOUR, board_at, fixture, home_at, quoted, tipped
from tests.kit.builders import FRIDAY, KICK_OFF

FAIR = 2.0, 4.0, 4.0
MAJOR = Segment("football", "major-leagues", SharpSource.EXCHANGE)


def fit(segment=MAJOR, standing=Standing.PROVEN, **weights):
    named = dict(zip(NAMES, PLAIN, strict=True)) | {name.replace("_", " "): each for name, each in weights.items()}
    return Fit(segment, tuple(named.values()), standing)


def wagers(*feeds, league="E0", **options):
    return [tip.wager for tip in tipped(Value(), board_at(FRIDAY, fixture(*feeds, league=league), **options))]


def test_the_inputs_are_edges_and_a_missing_one_is_nought():
    full = inputs_of(2.5, timedelta(hours=36), sharp=0.42, consensus=0.40, form=0.9)

    assert full == pytest.approx((0.02, 0.05, -0.05, 0, 0.01, 0.025, 0.3))
    assert inputs_of(2.5, timedelta(days=6), 0.42, None, None) == pytest.approx((0.02, 0.05, 0, 0, 0.02, 0.05, 0))


def test_a_tip_claims_the_learnt_edge_and_its_lowest_price_follows_from_the_same_chance():
    (wager,) = wagers(home_at(2.12), fits=[fit(sharp_edge=0.5)])

    assert (wager.edge, wager.chance * wager.odds - 1) == pytest.approx((0.03, 0.03))
    assert wager.chance * wager.min_odds > 1.01 >= wager.chance * (wager.min_odds - 0.01)


def test_each_group_and_source_has_its_own_coefficients():
    doubting = [fit(sharp_edge=0.1)]

    assert not wagers(home_at(2.1), fits=doubting)
    assert wagers(home_at(2.1), league="SC3", fits=doubting)
    assert wagers(quoted(Bet365=(2.1, 3.4, 3.4), Pinnacle=FAIR), fits=doubting)


@pytest.mark.parametrize(("standing", "unproven"), [("unproven", [True]), ("proven", [False]), ("silent", [])])
def test_a_tip_says_whether_its_segment_is_proven_and_a_silent_one_has_none(standing, unproven):
    assert [wager.unproven for wager in wagers(home_at(2.1), fits=[fit(standing=Standing(standing))])] == unproven


def test_nothing_but_form_makes_value_of_a_price_under_the_sharp_fair_odds():
    assert not wagers(home_at(1.98), fits=[fit(constant=1.5)])
    assert [wager.min_odds for wager in wagers(home_at(2.02), fits=[fit(constant=1.5)])] == [2.0]

    (wager,) = wagers(home_at(1.98), fits=[fit(form=0.15)], form=MatchForecast(0.6, 0.2, 0.2))
    assert wager.edge == pytest.approx(-0.01 + 0.15 * 0.198)


def test_not_even_form_makes_value_of_a_price_over_3_percent_under_them():
    assert not wagers(home_at(1.93), fits=[fit(form=0.5)], form=MatchForecast(0.6, 0.2, 0.2))


def test_form_has_no_say_until_it_is_informed():
    for informed in (False, True):
        form = GoalsForecast(0.6, 0.2, 0.2, informed=informed)
        assert bool(wagers(home_at(2.0), fits=[fit(form=0.15)], form=form)) == informed


@pytest.mark.parametrize(("others", "tips"), [(["bwin"], 1), (["Casumo", "Grosvenor"], 1), (["bwin", "Coral"], 0)])
def test_the_consensus_counts_from_three_families_of_soft_bookmakers(others, tips):
    feed = quoted(Bet365=(2.06, 3.4, 3.4), Smarkets=FAIR, **dict.fromkeys(others, (2.05, 3.3, 3.3)))

    assert len(wagers(feed, fits=[fit(consensus=0.5)])) == tips


def test_a_long_shot_is_no_value():
    assert not wagers(quoted(Bet365=(5.6, 4.0, 1.5), Smarkets=(5.0, 5.0, 1 / 0.6)))


def test_the_day_s_picks_are_ranked_by_the_learnt_edge():
    feed, morning = quoted(Bet365=(1.96, 3.86, 3.6), Smarkets=FAIR), FRIDAY + 18 * HOUR

    def pick(**weights):
        (tip,) = tipped(Daily(), board_at(morning, fixture(feed), fits=[fit(**weights)]))
        return tip.wager.legs[0].pick.selection

    assert (pick(), pick(odds=2)) == ("home", "draw")


def test_a_new_segment_starts_from_those_with_its_kind_of_source():
    cups, nfl = (Segment(*names, SharpSource.BOOKMAKER) for names in (("football", "cups"), ("nfl", "NFL")))
    priors = [fit(cups, sharp_edge=0.6, form=0.2), fit(nfl, sharp_edge=0.8), fit(sharp_edge=0.1)]

    assert prior_of(nfl, priors) == priors[1].coefficients
    assert prior_of(Segment("nhl", "NHL", SharpSource.BOOKMAKER), priors) == pytest.approx((0, 0.7, 0, 0, 0, 0, 0.2))


def test_with_no_key_a_small_edge_against_polymarket_is_not_yet_value():
    keyless = Segment("football", "cups", SharpSource.POLYMARKET)
    inputs = inputs_of(2.03, timedelta(hours=24), 0.5, None, None)

    for priors in (shipped(), [fit()]):
        assert sum(a * b for a, b in zip(prior_of(keyless, priors), inputs, strict=True)) < 0.01


def test_every_shipped_fit_has_a_weight_for_each_input_and_says_how_recent_it_is():
    assert shipped() and all(len(each.coefficients) == len(NAMES) and each.until > date.min for each in shipped())


def sampled(*feeds, now=FRIDAY):
    return list(samples_of(board_at(now, fixture(*feeds)), [1], ["1x2"]))


def test_each_best_soft_offer_that_comes_near_value_is_a_sample():
    (sample,) = sampled(quoted(Bet365=(1.96, 3.7, 3.7), bwin=(1.95, 3.7, 3.7), Pinnacle=(1.98, 3.96, 3.96)))

    assert (sample.pick.selection, sample.bookmaker, sample.is_value) == ("home", "Bet365", False)
    assert sampled(home_at(1.93)) == []


def test_each_kind_of_sharp_source_that_is_there_is_learnt():
    samples = sampled(quoted(Bet365=(2.1, 3.4, 3.4), Pinnacle=FAIR, Smarkets=FAIR, Polymarket=FAIR))

    assert sorted(sample.segment.source for sample in samples) == sorted(SharpSource)
    assert len({sample.slot for sample in samples}) == 3


def test_an_offer_that_is_unconfirmed_or_is_its_own_close_is_no_sample():
    later, last = FRIDAY + HOUR / 60, KICK_OFF - HOUR / 60

    assert not sampled(quoted(Bet365=(2.1, 3.4, 3.4)), quoted(later, "sharp", Smarkets=FAIR), now=later)
    assert not sampled(home_at(2.1, at=last), now=last)
