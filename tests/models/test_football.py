"""`form`, `blend`, `dixon-coles` and `xg-forest`, on leagues whose true strengths are known."""

from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import poisson
from sklearn.ensemble import RandomForestClassifier

from betting.events.facts import ExpectedGoals, Score, Shots
from betting.prices.markets import Pick
from betting.prices.odds import without_margin
from betting.prices.quotes import Prices
from models.football.blend import blend
from models.football.dixon_coles import DECAY, DixonColes
from models.football.form import Form
from models.football.scores import OVER_UNDER, RESULTS, chances, forecast_of, implied_rates, score_matrices
from models.football.xg_forest import DRY, Forest, XgForest
from tests.kit.builders import books, event
from tests.kit.matches import TEAMS, closing, next_match, rates, season, taught

BEST, WORST = "Team 0", "Team 9"
PRICED = season(2020, odds=True)
PLAIN = [match for year in (2018, 2019, 2020) for match in season(year)]
WITH_XG = [match for year in (2019, 2020) for match in season(year, xg=True)]


class Blend(Form):
    """`blend` over a `form` of its own, to be taught and asked as the models are."""

    def forecast(self, events, now):
        form = super().forecast(events, now)
        return {match.id: blend(form[match.id], match) for match in events}


def results(forecast):
    return forecast.home, forecast.draw, forecast.away


def truth(home, away):
    return chances(score_matrices(np.array([rates(home, away)])), RESULTS)[0]


def after(model, *facts):
    """Team 4's chance at home to Team 5, once they have played a match with these facts."""
    last = event(*facts, start=PRICED[-1].start, home="Team 4", away="Team 5")
    return next_match(taught(model, [*PRICED, last]), PRICED, "Team 4", "Team 5").home


def test_the_goals_that_prices_imply_are_those_that_made_the_prices():
    goals = np.array([[0.5, 2.9], [1.4, 1.1], [3.4, 0.4]])
    matrices = score_matrices(goals)

    for over in (chances(matrices, OVER_UNDER)[:, 0], np.full(3, np.nan)):
        assert implied_rates(chances(matrices, RESULTS), over) == pytest.approx(goals, abs=0.02)


def test_form_learns_the_strengths_behind_one_season_of_closing_prices():
    form = taught(Form(), PRICED)
    forecasts = {pair: next_match(form, PRICED, *pair) for pair in permutations(TEAMS, 2)}

    assert np.abs([results(forecast) - truth(*pair) for pair, forecast in forecasts.items()]).mean() < 0.02
    assert np.abs([forecast.totals.mean - sum(rates(*pair)) for pair, forecast in forecasts.items()]).mean() < 0.08


def test_form_learns_from_goals_alone_where_there_are_no_odds():
    forecast = next_match(taught(Form(), PLAIN), PLAIN, WORST, BEST)

    assert results(forecast) == pytest.approx(truth(WORST, BEST), abs=0.12)


@pytest.mark.parametrize("priced", [True, False])
@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ([Score(3, 0)], [Score(0, 3)]),
        ([Score(1, 1), Shots(22, 4)], [Score(1, 1), Shots(4, 22)]),
        ([Score(1, 1), Shots(12, 12, 9, 1)], [Score(1, 1), Shots(12, 12, 1, 9)]),
        ([Score(1, 1), ExpectedGoals(3, 0.3)], [Score(1, 1), ExpectedGoals(0.3, 3)]),
    ],
)
def test_goals_shots_and_xg_each_move_form(better, worse, priced):
    prices = [closing(1.5, 1.0)] * priced

    assert after(Form(), *better, *prices) > after(Form(), *worse, *prices) + 0.002


@pytest.mark.parametrize("model", [Form, DixonColes])
def test_an_awarded_score_teaches_nothing(model):
    assert after(model(), Score(3, 0, awarded=True)) == after(model(), Score(0, 3, awarded=True))


@pytest.mark.parametrize("model", [Form, DixonColes])
def test_learning_in_steps_ends_where_learning_at_once_does(model):
    stepwise = model()
    for first in range(0, len(PLAIN), 45):
        taught(stepwise, PLAIN[first : first + 45])

    at_once = next_match(taught(model(), PLAIN), PLAIN, BEST, WORST)

    assert results(next_match(stepwise, PLAIN, BEST, WORST)) == pytest.approx(results(at_once), abs=1e-4)


def test_a_team_takes_its_rating_to_another_division():
    lower = {f"Lower {team}": strength for team, strength in TEAMS.items()}
    form = taught(taught(Form(), PRICED), season(2020, lower, "E1", odds=True))

    def chance(home, away, league):
        return next_match(form, PRICED, home, away, days=90, league=league).home

    assert chance(BEST, "Team 5", "E0") > chance(f"Lower {BEST}", "Team 5", "E0") + 0.1
    assert chance(f"Lower {BEST}", "Team 5", "E0") > chance("Lower Team 3", "Team 5", "E0") + 0.03
    assert chance(WORST, "Lower Team 5", "E1") > chance(f"Lower {WORST}", "Lower Team 5", "E1") + 0.1


def test_another_countrys_namesake_changes_no_forecast_of_form():
    abroad = season(2020, {team: -strength for team, strength in TEAMS.items()}, "D1", odds=True)
    both = sorted([*PRICED, *abroad], key=lambda match: match.start)

    assert "D1" not in Form().learns_from(["E0"]) and "E1" in Form().learns_from(["E0"])
    assert next_match(taught(Form(), both), both, BEST, WORST) == next_match(taught(Form(), PRICED), both, BEST, WORST)


def test_thirty_seasons_of_changing_teams_leave_form_small_and_sound():
    form = Form()
    for year in range(1995, 2025):
        teams = {f"New {year}" if team == WORST else team: strength for team, strength in TEAMS.items()}
        taught(form, matches := season(year, teams, odds=year % 3 == 0 or year == 2024))

    for held in form.leagues["E0"].qualities:
        assert len(held.state) <= 1 + 2 * 12
        assert (held.covariance == held.covariance.T).all() and np.linalg.eigvalsh(held.covariance).min() > -1e-12
    assert results(next_match(form, matches, "Team 8", BEST)) == pytest.approx(truth("Team 8", BEST), abs=0.03)


@pytest.mark.parametrize("model", [Form, Blend, DixonColes])
def test_a_team_or_a_league_that_was_never_seen_is_forecast(model):
    learnt = taught(model(), PLAIN)

    assert 0.03 < next_match(learnt, PLAIN, "Newcomers", BEST).home < 0.35
    assert 0.38 < next_match(learnt, PLAIN, "Here", "There", league="SWE").home < 0.52


def test_blend_without_prices_is_form():
    form = next_match(taught(Form(), PRICED), PRICED, BEST, WORST)

    assert results(blend(form, event())) == pytest.approx(results(form))


def test_blend_follows_each_market_far_more_than_form():
    odds = (1.3, 6.0, 11.0)
    lines = books("total", 3.25, Bet365=(1.95, 1.95)) + books("handicap", -1.75, Bet365=(1.95, 1.95))

    forecast = next_match(taught(Blend(), PRICED), PRICED, "Team 2", "Team 6", Prices(books(Bet365=odds) + lines))

    assert 0 < without_margin(odds)[0] - forecast.home < 0.03
    for pick in (Pick("total", "over", 3.25), Pick("handicap", "home", -1.75)):
        assert 0.45 < forecast.prospect(pick).chance < 0.5
    assert forecast.prospect(Pick("handicap", "home", -0.5)).win == pytest.approx(forecast.home)


@pytest.mark.parametrize("held", [PRICED[:5], season(2020, league="D1")], ids=["one round", "another league"])
def test_blend_is_the_prices_alone_in_a_league_that_form_hardly_knows(held):
    odds = (1.45, 4.8, 6.5)

    forecast = next_match(taught(Blend(), held), held, BEST, WORST, Bet365=odds)

    assert results(forecast) == pytest.approx(without_margin(odds))


def test_blend_sees_no_value_in_a_handicap_whose_sign_is_wrong():
    prices = Prices(books(Bet365=(1.55, 4.3, 6.0)) + books("handicap", 1, Bet365=(1.95, 1.95)))

    forecast = next_match(taught(Blend(), PRICED), PRICED, "Team 3", "Team 6", prices)

    assert forecast.prospect(Pick("handicap", "home", 1)) is None and forecast.home > 0.55


def test_blend_leans_on_an_exchange_as_it_did_on_pinnacle_but_not_on_a_faulty_price():
    def home(**sharp):
        return next_match(taught(Blend(), PRICED), PRICED, "Team 4", "Team 5", Average=(2.0, 3.5, 3.7), **sharp).home

    assert home(Betfair_Exchange=(1.9, 3.9, 4.4)) == home(Pinnacle=(1.9, 3.9, 4.4)) > home() + 0.015
    assert home(Pinnacle=(4.4, 3.9, 1.9)) == home()


def test_dixon_coles_finds_the_optimum_of_the_published_likelihood():
    home, away = (np.array([list(TEAMS).index(getattr(m, side)) for m in PLAIN]) for side in ("home", "away"))
    x, y = np.array([(m.score.home, m.score.away) for m in PLAIN]).T
    weights = np.exp([DECAY * (m.day - PLAIN[-1].day).days for m in PLAIN])

    def goals(p, home, away):
        return np.exp(p[home] + p[10 + away] + p[20]), np.exp(p[away] + p[10 + home])

    def loss(p):
        (lam, mu), rho = goals(p, home, away), p[21]
        low = [(x == i) & (y == j) for i in (0, 1) for j in (0, 1)]
        tau = np.select(low, [1 - lam * mu * rho, 1 + lam * rho, 1 + mu * rho, 1 - rho], 1)
        return -weights @ (np.log(np.maximum(tau, 1e-9)) + poisson.logpmf(x, lam) + poisson.logpmf(y, mu))

    best = minimize(loss, np.zeros(22), method="L-BFGS-B").x
    expected = chances(score_matrices(np.array([goals(best, 3, 7)]), best[21]), RESULTS)[0]

    forecast = next_match(taught(DixonColes(), PLAIN), PLAIN, "Team 3", "Team 7")

    assert results(forecast) == pytest.approx(expected, abs=5e-4)


def test_one_heavy_defeat_does_not_make_a_team_hopeless_to_dixon_coles():
    rout = event(Score(0, 6), start=PLAIN[-1].start, home="Newcomers", away="Team 5")

    assert next_match(taught(DixonColes(), [*PLAIN, rout]), PLAIN, "Newcomers", "Team 5").home > 0.1


def test_the_quick_forest_votes_as_scikit_learns_does():
    dice = np.random.default_rng(1)
    features, classes = dice.normal(size=(80, 4)), dice.integers(3, size=80)
    forest = Forest(10, class_weight="balanced", min_samples_leaf=3, random_state=1).fit(features, classes)

    assert forest.predict_proba(features) == pytest.approx(RandomForestClassifier.predict_proba(forest, features))


def test_xg_forest_favours_the_side_with_the_better_xg():
    forest = taught(XgForest(trees=60), WITH_XG)

    strong, weak = next_match(forest, WITH_XG, BEST, WORST), next_match(forest, WITH_XG, WORST, BEST)

    assert sum(results(strong)) == pytest.approx(1)
    assert strong.home > weak.home + 0.15


def test_xg_forest_forecasts_only_leagues_that_have_xg():
    forest = taught(taught(XgForest(trees=8), WITH_XG), season(2020, league="D1"))
    assert next_match(forest, WITH_XG, BEST, WORST)
    assert next_match(forest, WITH_XG, BEST, WORST, league="D1") is None

    taught(forest, without := season(2021)[:DRY])
    assert next_match(forest, without, BEST, WORST) is None


def test_no_example_of_xg_forest_knows_its_own_match():
    def last_features(xg):
        last = event(Score(1, 1), xg, start=WITH_XG[60].start, home=BEST, away=WORST)
        return taught(XgForest(), [*WITH_XG[:60], last]).examples[-1]

    assert last_features(ExpectedGoals(5, 0.1)) == last_features(ExpectedGoals(0.1, 5))


def test_both_teams_score_as_often_as_neither_is_kept_to_nil():
    both = forecast_of(score_matrices(np.array([[1.6, 1.1]]))[0]).both_score

    assert both == pytest.approx((1 - np.exp(-1.6)) * (1 - np.exp(-1.1)), abs=0.02)
