"""The coefficients that are in use: those that this bot has fitted, or else those that we ship."""

from collections.abc import Iterable, Sequence
from datetime import date
from enum import StrEnum
from functools import cache
from importlib.resources import files
from statistics import fmean

import msgspec
from msgspec import Struct

from betting.edge.segments import Segment, SharpSource

VALUE_FROM = 0.01  # the learnt edge at which the public record takes a tip
SLIM_FROM = 0.005  # the lowest that a chat can ask for
PLAIN = 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0  # these take the edge against the sharp price at its word
# Polymarket's price lies about half a point from Pinnacle's, which at even odds is 1% of edge that is not there.
WARY = -0.5, *PLAIN[1:]
SHIPPED = "coefficients.json"

Coefficients = tuple[float, ...]


class Standing(StrEnum):
    UNPROVEN = "unproven"  # it has too few closes of its own
    PROVEN = "proven"
    SILENT = "silent"  # its offers do not beat the close, so it has no value tips


class Claims(Struct, frozen=True):
    """The record of the offers that we called value, each at the first price at which we did."""

    closes: int
    claimed: float  # their mean learnt edge at the time
    came: float  # their mean closing-line value
    margin: float | None  # half its 95% interval


class Fit(Struct, frozen=True, omit_defaults=True):
    """One segment's coefficients, and the evidence for them. The field names are the stored format."""

    segment: Segment
    coefficients: Coefficients
    standing: Standing = Standing.UNPROVEN
    closes: int = 0  # of selections that came near value, tipped or not
    until: date = date.min  # the day of the last of them
    claims: Claims | None = None


class LearntEdge:
    """The learnt edge's coefficients for all segments. A segment with no fit of its own gets its prior."""

    def __init__(self, fits: Iterable[Fit] = (), priors: Sequence[Fit] = ()) -> None:
        self._fits = {fit.segment: fit for fit in fits}
        self._priors = priors

    def fit(self, segment: Segment) -> Fit:
        if segment not in self._fits:
            self._fits[segment] = Fit(segment, prior_of(segment, self._priors))
        return self._fits[segment]


def prior_of(segment: Segment, priors: Sequence[Fit]) -> Coefficients:
    """Return the segment's own coefficients, or else the mean of those of the segments that are most like it."""
    same_source = [fit for fit in priors if fit.segment.source == segment.source]
    same_kind = [fit for fit in same_source if fit.segment.lines == segment.lines]
    alike = [fit for fit in same_kind if fit.segment == segment] or same_kind or same_source
    if not alike and segment.source is not SharpSource.POLYMARKET:
        alike = list(priors)
    if not alike:
        return WARY if segment.source is SharpSource.POLYMARKET else PLAIN
    columns = zip(*(fit.coefficients for fit in alike), strict=True)
    # A segment that never had an input, such as `form` in a sport with no model, says nothing of its weight.
    return tuple(fmean([weight for weight in column if weight] or [0.0]) for column in columns)


@cache
def shipped() -> list[Fit]:
    """Return the fits that `tipster study edge` has written."""
    return msgspec.json.decode(files(__package__).joinpath(SHIPPED).read_bytes(), type=list[Fit])
