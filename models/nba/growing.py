"""Growing and pruning many trees on one table."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from models.nba import kernels
from models.nba.kernels import Floats, Sample, Scratch, Tree


@dataclass(frozen=True, kw_only=True)
class Splits:
    """The settings for how a tree's nodes are split."""

    least: int  # rows in a leaf
    determinism: float = 1.0  # the chance of taking the best split, and not a random one
    tried: int | None = None  # features; None for all
    trials: int | None = None  # random sums of the tried features; None for one feature at a time


class TreeGrower:
    """A grower of trees on one table, which it sorts once for them all."""

    def __init__(self, X: Floats, y: Floats, rng: RandomState) -> None:
        self.columns, self.targets, self.rng = columns_of(X), np.array(y, dtype=float), rng
        self.order = np.argsort(self.columns, axis=1, kind="stable").astype(np.int32)
        self.width, self.rows = self.columns.shape

    def with_holdout(self, splits: Splits, holdout: float, weights: Floats | float = 1.0) -> Tree:
        """Grow a tree, and prune it on a random share of the rows from which it has not learnt."""
        held_out = self.rng.permutation(self.rows) < min(int(holdout * self.rows), self.rows - 1)
        return self.grown(splits, ~held_out * np.asarray(weights), held_out * np.asarray(weights))

    def bagged(self, splits: Splits, pruned: bool) -> Tree:
        """Grow a tree on a bootstrap sample and, if `pruned`, prune it on the rows that the sample left out."""
        draws = np.bincount(self.rng.randint(self.rows, size=self.rows), minlength=self.rows)
        return self.grown(splits, draws.astype(float), ((draws == 0) & pruned).astype(float))

    def grown(self, splits: Splits, weights: Floats, held_out: Floats) -> Tree:
        """Grow a tree by the rows' `weights`, and prune it by their `held_out` weights unless all of those are 0."""
        tried = min(splits.tried or self.width, self.width)
        sorted_by = self.order[:1] if splits.trials else self.order  # sums are sorted anew anyway
        order = sorted_by[(weights > 0)[sorted_by]].reshape(len(sorted_by), -1)
        most, terms = 2 * order.shape[1] // splits.least + 1, tried if splits.trials else 1
        tree = Tree(_ints(most), _ints(most, terms), np.zeros((most, terms)), np.zeros(most), np.zeros(most))
        deck, sides = np.arange(self.width, dtype=np.int32), np.zeros(self.rows, np.uint8)
        scratch = Scratch(_ints(most, 2), deck, np.zeros(self.rows), sides, _ints(self.rows + 1), np.zeros(terms))
        sample, seed = Sample(self.columns, self.targets, weights, order), int(self.rng.randint(2**31))
        nodes = kernels.grow(tree, sample, scratch, float(splits.determinism), tried, splits.trials, splits.least, seed)
        if held_out.any():
            kernels.prune(tree, self.columns, self.targets, held_out, np.zeros(nodes))
        return _compact(tree)


def columns_of(X: Floats) -> Floats:
    return np.array(X.T, dtype=float, order="C")


def predictions(tree: Tree, columns: Floats) -> Floats:
    values = np.zeros(columns.shape[1])
    kernels.predict(tree, columns, values)
    return values


def _compact(tree: Tree) -> Tree:
    """Return the tree without the nodes that were never grown, or were cut off."""
    reached = np.zeros(len(tree.child), bool)
    kernels.mark_reached(tree.child, reached)
    places = np.cumsum(reached, dtype=np.int32) - 1
    child, features, weights, threshold, value = tree
    return Tree(places[child[reached]], features[reached], weights[reached], threshold[reached], value[reached])


def _ints(*shape: int) -> kernels.Ints:
    return np.zeros(shape, np.int32)
