"""Other forecasters' published chances, for studies to measure ours against. No model reads them."""

from betting.events.facts import Fact, Role


class Prediction(Fact, frozen=True):
    kind = "prediction"
    role = Role.PRE_MATCH

    home: float
    draw: float
    away: float
