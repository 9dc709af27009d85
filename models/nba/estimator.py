"""What the paper's learners share as scikit-learn estimators."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.float64]
Seed = int | RandomState | None

COUNT: Mapping[str, Any] = {"target_type": Integral, "min_val": 1}
SHARE: Mapping[str, Any] = {"target_type": Real, "min_val": 0, "max_val": 1}
SIZE: Mapping[str, Any] = {"target_type": Real, "min_val": 0}


class Learner(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The base estimator, which checks its settings and input, and leaves learning and voting to a subclass."""

    random_state: Seed
    _ranges: ClassVar = {
        **dict.fromkeys(("n_estimators", "min_samples_leaf", "max_features"), COUNT),
        **dict.fromkeys(("n_trials", "n_neighbors", "patience"), COUNT),
        **dict.fromkeys(("determinism", "holdout", "feature_share"), SHARE),
        **dict.fromkeys(("phi", "tau"), SIZE),
    }

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        for name, value in self.get_params().items():
            if name in self._ranges:
                check_scalar(value, name, **self._ranges[name])
        table, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self._learn(table, targets.astype(float), check_random_state(self.random_state))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self._vote(validate_data(self, X, dtype=np.float64, reset=False))

    def _learn(self, X: Floats, y: Floats, rng: RandomState) -> None:
        raise NotImplementedError

    def _vote(self, X: Floats) -> Floats:
        raise NotImplementedError
