"""Calibration: do things that are given a chance of 30% happen three times in ten?"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from betting.records.record import margin_of_share

EDGES = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1)

Claim = tuple[float, bool]  # a chance, and whether the thing happened


@dataclass(frozen=True, slots=True)
class Band:
    """The claims within a range of probabilities."""

    count: int
    said: float
    happened: float

    @property
    def margin(self) -> float:
        """Return how far from the claimed chance 95% of such bands would fall, if the claims were right."""
        return margin_of_share(self.said, self.count)


def calibration(claims: Iterable[Claim], edges: Sequence[float] = EDGES) -> dict[str, Band]:
    """Group the claims into bands, and return those by their names, such as "10-20%", from the lowest up."""
    bands: dict[int, list[Claim]] = defaultdict(list)
    for claim in claims:
        bands[bisect_right(edges, claim[0], 1, len(edges) - 1)].append(claim)
    return {
        f"{100 * edges[top - 1]:.0f}-{edges[top]:.0%}": Band(len(band), *map(fmean, zip(*band, strict=True)))
        for top, band in sorted(bands.items())
    }
