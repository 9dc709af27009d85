"""What the model of the close knows of an offer. Each input is in points of edge, and a missing one is 0."""

from datetime import timedelta
from math import log

NAMES = "constant", "sharp edge", "consensus", "odds", "far", "far x sharp edge", "form"
SHARP, FORM = NAMES.index("sharp edge"), NAMES.index("form")
UNIT = 0.02  # a usual edge, which gives the inputs that are no edges the same size
USUAL_ODDS = 2.5
FAR = timedelta(hours=72)
WIDEST_FORM = 0.3  # a larger disagreement is the model's error

Inputs = tuple[float, ...]


def inputs_of(odds: float, to_start: timedelta, sharp: float, consensus: float | None, form: float | None) -> Inputs:
    """Return the inputs that describe an offer, in the order of `NAMES`.

    The last three arguments are the pick's chance by the sharp price, by the other bookmakers and by `form`.
    """
    edge, far = odds * sharp - 1, min(to_start / FAR, 1)
    by_consensus = 0.0 if consensus is None else odds * (consensus - sharp)
    by_form = 0.0 if form is None else min(max(odds * (form - sharp), -WIDEST_FORM), WIDEST_FORM)
    return UNIT, edge, by_consensus, UNIT * log(odds / USUAL_ODDS), UNIT * far, far * edge, by_form
