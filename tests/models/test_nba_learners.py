import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from models.nba.boosting import AdaBoostR, AdaBoostRT
from models.nba.forests import (
    Bagging,
    Coalescence,
    ForestNeighbors,
    MultiBoost,
    RandomForest,
    RandomProjections,
    VariableRandomTree,
)
from models.nba.paper import LEARNERS

DICE = np.random.default_rng(0)
X, UNSEEN = DICE.uniform(-1, 1, (2, 600, 6)).astype(np.float32).astype(float)
NOISE = DICE.normal(size=600)


def step(table):
    return 10.0 * (table[:, 2] > 0.3)


def plane(table):
    return 200 + 10 * table[:, 0] - 5 * table[:, 1]


def error(learner, truth, noise=1.0):
    return np.sqrt(np.mean((learner.fit(X, truth(X) + noise * NOISE).predict(UNSEEN) - truth(UNSEEN)) ** 2))


def roots(forest):
    return [int(tree.features[0, 0]) for tree in forest.fit(X, step(X) + NOISE).trees_]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", ["tree", *LEARNERS])
def test_it_is_a_scikit_learn_estimator(name):
    small = {"n_estimators": 5, **({"patience": 3} if "adaboost" in name else {})}
    check_estimator(VariableRandomTree(determinism=0.9) if name == "tree" else LEARNERS[name](**small))


def test_a_setting_out_of_range_is_refused_by_name():
    with pytest.raises(ValueError, match="determinism"):
        Bagging(determinism=2).fit(X, NOISE)


@pytest.mark.parametrize("least", [8, 25])
def test_an_unpruned_deterministic_tree_is_scikit_learns(least):
    table, y = X.round(1), plane(X) + NOISE  # with ties
    ours = VariableRandomTree(determinism=1, holdout=0, min_samples_leaf=least).fit(table, y)

    assert ours.predict(table) == pytest.approx(
        DecisionTreeRegressor(min_samples_leaf=least).fit(table, y).predict(table)
    )


def test_a_random_tree_leaves_no_leaf_too_small_and_ignores_the_target():
    trees = [VariableRandomTree(determinism=0, holdout=0, random_state=1).fit(X, y) for y in (NOISE, plane(X))]

    assert np.unique(trees[0].predict(X), return_counts=True)[1].min() == 10
    assert np.array_equal(trees[0].trees_[0].threshold, trees[1].trees_[0].threshold)


def test_pruning_cuts_a_noisy_step_back_to_little_more_than_the_step():
    grown, pruned = (VariableRandomTree(determinism=1, holdout=h, min_samples_leaf=5, random_state=0) for h in (0, 0.2))

    assert error(pruned, step) < error(grown, step)
    assert len(pruned.trees_[0].child) < len(grown.trees_[0].child) / 4
    assert (pruned.trees_[0].features[0, 0], pruned.trees_[0].threshold[0]) == (2, pytest.approx(0.3, abs=0.02))


@pytest.mark.parametrize("name", LEARNERS)
def test_each_learner_finds_a_plane_in_noise(name):
    assert error(LEARNERS[name](n_estimators=25, random_state=0), plane, noise=3) < 0.45 * plane(UNSEEN).std()


def test_deterministic_bagging_is_as_good_as_scikit_learns():
    ours = Bagging(n_estimators=30, determinism=1, pruned=False, min_samples_leaf=1, random_state=0)

    assert error(ours, plane) == pytest.approx(error(RandomForestRegressor(30, random_state=0), plane), rel=0.08)


def test_coalescence_runs_from_deterministic_trees_to_random_ones():
    found = np.array(roots(Coalescence(n_estimators=90, random_state=0))) == 2

    assert found[:20].mean() > 0.8 and found[-20:].mean() < 0.45


def test_a_forests_root_finds_the_feature_as_often_as_it_is_drawn():
    assert roots(RandomForest(max_features=2, n_estimators=150, random_state=0)).count(2) == pytest.approx(50, abs=15)


def test_random_projections_follow_a_slanted_border_better_than_upright_splits():
    def slanted(table):
        return 10.0 * (table[:, :2].sum(axis=1) > 0)

    stump = {"n_estimators": 1, "min_samples_leaf": 200, "holdout": 0, "random_state": 0}
    projected = RandomProjections(max_features=2, n_trials=400, **stump)

    assert error(projected, slanted) < 0.7 * error(Coalescence(**stump), slanted)


def test_multiboost_corrects_the_bias_that_bagging_keeps():
    coarse = {"n_estimators": 49, "determinism": 1, "min_samples_leaf": 80, "random_state": 0}

    assert error(MultiBoost(**coarse), plane) < 0.9 * error(Bagging(**coarse), plane)


def test_the_forest_leads_the_neighbours_to_the_feature_that_matters():
    guided = ForestNeighbors(n_neighbors=15, feature_share=0.1, n_estimators=5, random_state=0)

    assert error(guided, step) < 0.5 * error(KNeighborsRegressor(15), step)
    assert guided.features_ == [[2]] * 5


@pytest.mark.parametrize("booster", [AdaBoostR, AdaBoostRT])
def test_one_weak_learner_on_every_feature_is_least_squares(booster):
    y = plane(X) + NOISE

    assert booster(n_estimators=1).fit(X, y).coef_ == pytest.approx(LinearRegression().fit(X, y).coef_)


def test_adaboost_rt_recruits_only_the_subsets_that_are_right_often_enough():
    booster = AdaBoostRT(phi=0.005, max_features=2, n_estimators=3, random_state=0).fit(X, plane(X))

    assert booster.coef_ == pytest.approx([10, -5, 0, 0, 0, 0])


def test_adaboost_r_gives_a_smaller_vote_to_a_learner_with_large_errors():
    booster, y, even = AdaBoostR(tau=2), np.array([0.0, 1.0]), np.array([0.5, 0.5])

    # With equal squared errors s, the cost is least at a vote of 1 / 2s, and no vote is above 1.
    assert booster._judge(np.array([1.0, 1.0]), y, even)[0] == pytest.approx(0.5, abs=1e-3)
    assert booster._judge(np.array([0.1, 0.1]), y, even)[0] == pytest.approx(1, abs=1e-3)


def test_adaboost_rt_collapses_on_the_same_problem_moved_to_zero():
    y = plane(X) + 12 * NOISE
    totals, margins = (AdaBoostRT(patience=20, random_state=0).fit(X, y - level) for level in (0, 200))

    assert totals.predict(UNSEEN).std() > 4
    assert margins.predict(UNSEEN).std() == pytest.approx(0) and not margins.votes_
