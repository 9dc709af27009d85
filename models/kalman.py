"""The step by which a Kalman filter learns from one figure."""

from models.lines import Floats


def observe(mean: Floats, covariance: Floats, terms: Floats, figure: float, noise: float) -> None:
    """Update the mean and its covariance in place, after `terms @ mean` was seen as `figure` with variance `noise`."""
    shared = covariance @ terms
    scale = float(shared @ terms + noise) ** -0.5
    shared *= scale
    mean += shared * (scale * (figure - terms @ mean))
    covariance -= shared[:, None] * shared  # exactly symmetric, so rounding errors do not grow
