"""The variable-random tree of Liu, Ting, Yu and Zhou, and the paper's ensembles of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil, isqrt, log

import numpy as np
from numpy.random import RandomState
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from models.nba.estimator import Floats, Learner, Seed
from models.nba.growing import Splits, TreeGrower, columns_of, predictions
from models.nba.kernels import LEAF, Tree

SLIGHTEST = 1e-10


@dataclass(kw_only=True, repr=False, eq=False)
class Forest(Learner):
    """A forest forecasts a weighted mean of its trees."""

    n_estimators: int = 100
    min_samples_leaf: int = 10
    random_state: Seed = None

    def _trees(self, grower: TreeGrower) -> Iterable[tuple[Tree, float]]:
        """Yield each tree, with the weight of its vote."""
        raise NotImplementedError

    def _learn(self, X: Floats, y: Floats, rng: RandomState) -> None:
        self.trees_, self.votes_ = zip(*self._trees(TreeGrower(X, y, rng)), strict=True)

    def _vote(self, X: Floats) -> Floats:
        columns = columns_of(X)
        return np.asarray(np.average([predictions(tree, columns) for tree in self.trees_], axis=0, weights=self.votes_))


@dataclass(kw_only=True, repr=False, eq=False)
class Bagging(Forest):
    """Variable-random trees on bootstrap samples, each pruned on the rows that its sample left out."""

    determinism: float = 0.5
    pruned: bool = True

    def _trees(self, grower: TreeGrower) -> Iterator[tuple[Tree, float]]:
        splits = Splits(least=self.min_samples_leaf, determinism=self.determinism)
        return ((grower.bagged(splits, self.pruned), 1) for _ in range(self.n_estimators))


@dataclass(kw_only=True, repr=False, eq=False)
class Coalescence(Forest):
    """Variable-random trees whose `determinism` is spread evenly from 0 to the one given."""

    determinism: float = 1.0  # the chance that a node takes the best split, and not a random one
    holdout: float = 0.2  # the share of the rows that prune a tree

    def _trees(self, grower: TreeGrower) -> Iterator[tuple[Tree, float]]:
        for determinism in np.linspace(self.determinism, 0, self.n_estimators):
            yield grower.with_holdout(Splits(least=self.min_samples_leaf, determinism=determinism), self.holdout), 1


VariableRandomTree = partial(Coalescence, n_estimators=1, determinism=0.5)


@dataclass(kw_only=True, repr=False, eq=False)
class RandomForest(Forest):
    """Bagging in which each node takes the best split among `max_features` drawn at random."""

    max_features: int = 12
    pruned: bool = True

    def _trees(self, grower: TreeGrower) -> Iterator[tuple[Tree, float]]:
        splits = Splits(least=self.min_samples_leaf, tried=self.max_features)
        return ((grower.bagged(splits, self.pruned), 1) for _ in range(self.n_estimators))


@dataclass(kw_only=True, repr=False, eq=False)
class RandomProjections(Forest):
    """A forest whose nodes take the best split of `n_trials` random sums of `max_features` standardised features."""

    n_estimators: int = 25
    max_features: int = 4
    n_trials: int = 10
    holdout: float = 0.2

    def _learn(self, X: Floats, y: Floats, rng: RandomState) -> None:
        self.scaler_ = StandardScaler().fit(X)
        super()._learn(self.scaler_.transform(X), y, rng)

    def _vote(self, X: Floats) -> Floats:
        return super()._vote(self.scaler_.transform(X))

    def _trees(self, grower: TreeGrower) -> Iterator[tuple[Tree, float]]:
        splits = Splits(least=self.min_samples_leaf, tried=self.max_features, trials=self.n_trials)
        return ((grower.with_holdout(splits, self.holdout), 1) for _ in range(self.n_estimators))


@dataclass(kw_only=True, repr=False, eq=False)
class MultiBoost(Forest):
    """Webb's scheme: short runs of boosting (here AdaBoost.R2), each begun again from random weights."""

    determinism: float = 0.5
    holdout: float = 0.2

    def _trees(self, grower: TreeGrower) -> Iterator[tuple[Tree, float]]:
        splits, run = Splits(least=self.min_samples_leaf, determinism=self.determinism), isqrt(self.n_estimators)
        weights: Floats = np.ones(grower.rows)
        for grown in range(1, self.n_estimators + 1):
            tree = grower.with_holdout(splits, self.holdout, weights)
            errors = np.abs(predictions(tree, grower.columns) - grower.targets)
            losses = errors / max(errors.max(), SLIGHTEST)
            loss = float(np.clip(np.average(losses, weights=weights), SLIGHTEST, 0.5 - SLIGHTEST))
            beta = loss / (1 - loss)
            yield tree, log(1 / beta)  # next to nothing for a tree whose loss is a half or more
            if grown % run and SLIGHTEST < loss < 0.5 - SLIGHTEST:
                weights = weights * beta ** (1 - losses)
            else:
                weights = np.asarray(grower.rng.exponential(size=grower.rows))
            weights = np.maximum(weights / weights.mean(), SLIGHTEST)


@dataclass(kw_only=True, repr=False, eq=False)
class ForestNeighbors(Learner):
    """A kNN for each tree of a random forest, on the share of that tree's features that lie nearest its root."""

    n_estimators: int = 25
    n_neighbors: int = 50
    feature_share: float = 0.5
    max_features: int = 12
    min_samples_leaf: int = 10
    random_state: Seed = None

    def _learn(self, X: Floats, y: Floats, rng: RandomState) -> None:
        shared = {name: getattr(self, name) for name in ("n_estimators", "max_features", "min_samples_leaf")}
        forest = RandomForest(**shared, random_state=rng).fit(X, y)
        self.scaler_ = StandardScaler().fit(X)
        self.features_ = [self._leading(tree) or list(range(X.shape[1])) for tree in forest.trees_]
        scaled, neighbors = self.scaler_.transform(X), min(self.n_neighbors, len(y))
        self.estimators_ = [KNeighborsRegressor(neighbors).fit(scaled[:, features], y) for features in self.features_]

    def _vote(self, X: Floats) -> Floats:
        scaled, voters = self.scaler_.transform(X), zip(self.estimators_, self.features_, strict=True)
        return np.asarray(np.mean([voter.predict(scaled[:, features]) for voter, features in voters], axis=0))

    def _leading(self, tree: Tree) -> list[int]:
        used = list(dict.fromkeys(tree.features[tree.child != LEAF, 0].tolist()))  # nodes lie level by level
        return used[: max(1, ceil(self.feature_share * len(used)))]
