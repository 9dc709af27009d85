"""The step by which a Kalman filter learns from one figure."""

import numpy as np

from models.lines import Floats


def observe(mean: Floats, doubt: Floats, terms: Floats, figure: float, noise: float) -> None:
    """`terms @ mean` was seen as `figure`, with this variance. The mean and its covariance change in place."""
    shared = doubt @ terms
    gain = shared / (terms @ shared + noise)
    mean += gain * (figure - terms @ mean)
    doubt -= np.outer(gain, shared)
