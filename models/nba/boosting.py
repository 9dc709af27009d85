"""AdaBoost for regression, over least squares on random subsets of the features."""

from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LinearRegression

from models.nba.estimator import Floats, Learner, Seed

ERROR_RATE = 0.495


@dataclass(kw_only=True, repr=False, eq=False)
class Committee(Learner):
    """A weighted mean of linear learners, which is linear too. With nobody recruited, it says the mean."""

    n_estimators: int = 100
    max_features: int = 10
    patience: int = 200  # weak learners rejected in a row, before it stops
    random_state: Seed = None

    def _judge(self, errors: Floats, y: Floats, weights: Floats) -> tuple[float, Floats] | None:
        """Return a weak learner's vote and the factor for each row's weight, or None to reject it."""
        raise NotImplementedError

    def _learn(self, X: Floats, y: Floats, rng: RandomState) -> None:
        (rows, width), rejected = X.shape, 0
        weights = np.full(rows, 1 / rows)
        lines: list[Floats] = []
        self.votes_: list[float] = []
        while len(lines) < self.n_estimators and rejected < self.patience:
            features = rng.permutation(width)[: self.max_features]
            weak = LinearRegression().fit(X[:, features], y, sample_weight=weights)
            line = np.append(np.bincount(features, weak.coef_, width), weak.intercept_)
            verdict = self._judge(X @ line[:-1] + line[-1] - y, y, weights)
            rejected = 0 if verdict else rejected + 1
            if verdict:
                lines.append(line)
                self.votes_.append(verdict[0])
                weights = weights * verdict[1] / (weights @ verdict[1])
        line = np.average(lines, axis=0, weights=self.votes_) if lines else np.append(np.zeros(width), y.mean())
        self.coef_, self.intercept_ = line[:-1], line[-1]

    def _vote(self, X: Floats) -> Floats:
        return np.asarray(X @ self.coef_ + self.intercept_)


@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostR(Committee):
    """Zemel and Pitassi's boosting for regression.

    Errors are measured in the targets' range, as their exponential cost needs a range of 1.
    """

    tau: float = 0.03  # the squared error that a weak learner must beat

    def _judge(self, errors: Floats, y: Floats, weights: Floats) -> tuple[float, Floats] | None:
        squares = np.minimum((errors / (np.ptp(y) or 1)) ** 2, 1)
        if weights @ np.exp(squares - self.tau) >= 1:
            return None
        cost = minimize_scalar(lambda vote: weights @ np.exp(vote * squares) / vote**0.5, bounds=(1e-3, 1))
        return cost.x, np.exp(cost.x * squares)


@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostRT(Committee):
    """Shrestha and Solomatine's boosting, where a row is wrong if it is missed by more than `phi` of its own size."""

    phi: float = 0.24

    def _judge(self, errors: Floats, y: Floats, weights: Floats) -> tuple[float, Floats] | None:
        wrong = np.abs(errors) > self.phi * np.abs(y)
        beta = max(float(weights @ wrong), 1e-10)
        return (log(1 / beta), np.where(wrong, 1, beta)) if beta < ERROR_RATE else None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # on targets about zero, nearly every row is wrong
        return tags
