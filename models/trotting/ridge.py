"""The least squares of `effects`, by conjugate gradients in one TensorFlow graph."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.trotting.features import Array
from models.trotting.runtime import tf

STEPS = 50

Places = NDArray[np.int32]


def solve(inputs: Array, who: Places, races: Places, targets: Array, weights: Array, penalties: Array) -> Array:
    """Return a slope for each input and then the effects, in the order of `penalties`.

    The other arrays have a row for each runner, and `who` counts among the effects. Only differences within a race
    are fitted.
    """
    floats = (part.astype(np.float64) for part in (inputs, targets, weights, penalties))
    found: Array = _solve(who, races, *floats).numpy()
    return found


def _conjugate_gradients(who: Any, races: Any, inputs: Any, targets: Any, weights: Any, penalties: Any) -> Any:
    width = tf.shape(inputs)[1]

    def summed(columns: Any, by_runner: Any) -> Any:
        spread_out = tf.broadcast_to(by_runner[:, None], tf.shape(who))
        by_effect = tf.math.unsorted_segment_sum(spread_out, who, tf.size(penalties) - width)
        return tf.concat([tf.linalg.matvec(columns, by_runner, transpose_a=True), by_effect], 0)

    def pull(scores: Any) -> Any:
        return summed(inputs, weights * (scores - tf.gather(tf.math.segment_mean(scores, races), races)))

    diagonal = summed(inputs**2, weights) + penalties  # dividing by it makes a busy driver as easy as a rare horse

    def advance(found: Any, rest: Any, direction: Any) -> Any:
        scores = tf.linalg.matvec(inputs, direction[:width]) + tf.reduce_sum(tf.gather(direction[width:], who), 1)
        change, error = pull(scores) + penalties * direction, tf.reduce_sum(rest**2 / diagonal)
        length = tf.math.divide_no_nan(error, tf.reduce_sum(direction * change))
        rest -= length * change
        kept = tf.math.divide_no_nan(tf.reduce_sum(rest**2 / diagonal), error)
        return found + length * direction, rest, rest / diagonal + kept * direction

    rest = pull(targets)
    start = tf.zeros_like(rest), rest, rest / diagonal
    return tf.while_loop(lambda *_: True, advance, start, maximum_iterations=STEPS)[0]


_SIGNATURE = [
    *(tf.TensorSpec([None] * rank, tf.int32) for rank in (2, 1)),
    *(tf.TensorSpec([None] * rank, tf.float64) for rank in (2, 1, 1, 1)),
]
_solve = tf.function(_conjugate_gradients, input_signature=_SIGNATURE, autograph=False)
