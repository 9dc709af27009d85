"""The thesis's Keras model, its stopping rule and its keras-tuner search."""

from collections.abc import Sequence
from math import inf
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from models.trotting.features import Array
from models.trotting.runtime import tf

Data = tuple[Array, Array]  # inputs and gaps, by race

CHOICES = {"activation": ["tanh", "sigmoid"], "units": [128, 256, 512, 1024]}  # as in the thesis's listing
RATE = 1e-4
BATCH, MOST_EPOCHS = 200, 10_000
PLATEAU, PATIENCE, PROGRESS = 40, 80, 0.001  # epochs without such progress, before a tenth of the rate and a stop


def train(training: Data, held_out: Data, activation: str, units: int) -> list[Array]:
    return _fit(_build(training, activation, units), training, held_out)[1]


def tune(weights: Sequence[Array], recent: Data, activation: str) -> list[Array]:
    model = _build(recent, activation, len(weights[-2]), RATE / 10)
    model.set_weights(weights)
    model.train_on_batch(*recent)
    return list(model.get_weights())


def search(training: Data, held_out: Data, trials: int) -> tuple[dict[str, Any], list[Array]]:
    """Train so many random designs, and return the best with its weights."""
    import keras_tuner

    weights = {}

    class Search(keras_tuner.RandomSearch):  # type: ignore[misc]
        def run_trial(self, trial: Any) -> float:
            model = _build(training, **trial.hyperparameters.values)
            error, weights[trial.trial_id] = _fit(model, training, held_out)
            return error

    space = keras_tuner.HyperParameters()
    for name, values in CHOICES.items():
        space.Choice(name, values)
    with TemporaryDirectory() as folder:
        tuner = Search(max_trials=trials, seed=1, hyperparameters=space, directory=folder)
        tuner.oracle.verbose = 0
        tuner.search()
        (best,) = tuner.oracle.get_best_trials()
    return dict(best.hyperparameters.values), weights[best.trial_id]


def _build(data: Data, activation: str, units: int, rate: float = RATE) -> Any:
    """Build and compile the model.

    The outputs start at their medians, which the thesis's network spends its first epochs finding.
    """
    keras, (inputs, gaps) = tf.keras, data
    keras.utils.set_random_seed(0)
    model = keras.Sequential(
        [
            keras.Input(inputs.shape[1:]),
            keras.layers.Dense(inputs.shape[1] + 1, activation),
            keras.layers.Dense(units, activation),
            keras.layers.Dense(gaps.shape[1]),
        ]
    )
    model.layers[-1].bias.assign(np.median(gaps, axis=0))
    model.compile(keras.optimizers.Adam(rate), "mae")
    return model


def _fit(model: Any, training: Data, held_out: Data) -> tuple[float, list[Array]]:
    """Train the model, and return the least held-out error with its weights.

    `Model.fit` would spend most of such short epochs on itself.
    """
    (inputs, gaps), random = training, np.random.default_rng(0)
    least, weights, stale = inf, model.get_weights(), 0
    for _ in range(MOST_EPOCHS):
        for batch in np.array_split(random.permutation(len(inputs)), range(BATCH, len(inputs), BATCH)):
            model.train_on_batch(inputs[batch], gaps[batch])
        error, stale = float(np.abs(model.predict_on_batch(held_out[0]) - held_out[1]).mean()), stale + 1
        if error < least - PROGRESS:
            least, weights, stale = error, model.get_weights(), 0
        elif stale == PLATEAU:
            model.optimizer.learning_rate = model.optimizer.learning_rate / 10
        elif stale == PATIENCE:
            break
    return least, weights
