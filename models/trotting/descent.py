"""Training a scorer. The whole descent is one TensorFlow graph, traced once, as a backtest runs it very often."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from models.trotting.features import Array
from models.trotting.runtime import tf

BATCH = 128  # races


def descend(
    weights: Sequence[Array], data: Sequence[Array], penalties: Sequence[float], rate: float, steps: int
) -> list[Array]:
    """Train the weights with Adam on the cross-entropy of each field's softmax, at a rate that falls to nothing.

    `data` is the inputs, the offsets and the targets, each by race and runner.
    """
    races = len(data[0])
    random = np.random.default_rng(races)
    order = np.concatenate([random.permutation(races) for _ in range(steps * BATCH // races + 1)])
    batches = order[: steps * BATCH].reshape(steps, BATCH).astype(np.int32)
    found = _descend(list(weights), list(data), batches, np.array(penalties, np.float32), np.float32(rate))
    return [weight.numpy() for weight in found]


def _loss(weights: Any, inputs: Any, offsets: Any, targets: Any, penalties: Any) -> Any:
    direct, inner, bias, outer = weights
    rows = tf.reshape(inputs, (-1, tf.shape(inputs)[2]))
    scores = tf.linalg.matvec(rows, direct) + tf.linalg.matvec(tf.tanh(rows @ inner + bias), outer)
    logits = tf.reshape(scores, tf.shape(offsets)) + offsets
    surprise = -tf.reduce_sum(targets * tf.nn.log_softmax(logits)) / BATCH
    return (
        surprise + penalties[0] * tf.nn.l2_loss(direct) + penalties[1] * (tf.nn.l2_loss(inner) + tf.nn.l2_loss(outer))
    )


def _adam(weights: Any, data: Any, batches: Any, penalties: Any, rate: Any) -> Any:
    steps = tf.cast(tf.shape(batches)[0], tf.float32)

    def advance(step: Any, weights: Any, means: Any, squares: Any) -> Any:
        batch = [tf.gather(part, batches[tf.cast(step, tf.int32)]) for part in data]
        slopes = tf.gradients(_loss(weights, batch[0], batch[1], batch[2], penalties), weights)
        means = [0.9 * mean + 0.1 * slope for mean, slope in zip(means, slopes, strict=True)]
        squares = [0.99 * square + 0.01 * slope**2 for square, slope in zip(squares, slopes, strict=True)]
        size = rate * (1 - step / steps) * tf.sqrt(1 - 0.99 ** (step + 1)) / (1 - 0.9 ** (step + 1))
        moves = (size * mean / (tf.sqrt(square) + 1e-7) for mean, square in zip(means, squares, strict=True))
        return step + 1, [weight - move for weight, move in zip(weights, moves, strict=True)], means, squares

    zeros = [tf.zeros_like(weight) for weight in weights]
    return tf.while_loop(lambda step, *_: step < steps, advance, (0.0, weights, zeros, zeros))[1]


def _floats(*ranks: int) -> list[Any]:
    return [tf.TensorSpec([None] * rank) for rank in ranks]


_SIGNATURE = _floats(1, 2, 1, 1), _floats(3, 2, 2), tf.TensorSpec([None, BATCH], tf.int32), *_floats(1, 0)
_descend = tf.function(_adam, input_signature=_SIGNATURE, autograph=False)
