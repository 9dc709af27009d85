"""`blend`: `form` joined with the margin-free prices of the moment."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from betting.events import Event
from betting.forecasts import Forecast
from betting.markets import Market
from betting.prices import Book, consensus, current_books, sharp
from models.football.form import Form
from models.football.scores import OVER_UNDER, RESULTS, Floats, chances, forecast_of

# Each market with its line, its scores, and the weight of `form`. The result comes last, and so is met exactly.
MARKETS = [(Market.TOTAL, 2.5, OVER_UNDER, 0.2), (Market.RESULT, None, RESULTS, 0.04)]


@dataclass
class Blend:
    form: Form = field(default_factory=Form)

    def update(self, results: Sequence[Event], now: datetime) -> None:
        self.form.update(results, now)

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        pairs = zip(events, self.form.matrices(events), strict=True)
        return {event.id: forecast_of(_joined(matrix, current_books(event))) for event, matrix in pairs}


def _joined(matrix: Floats, books: Collection[Book]) -> Floats:
    """The score matrix, scaled until each priced market has the geometric mean of `form` and the prices."""
    targets = []
    for market, line, selections, weight in MARKETS:
        if views := [view for view in (consensus(books, market, line), sharp(books, market, line)) if view]:
            ours = chances(matrix[None], selections)[0]
            joined = ours**weight * np.exp(np.log(views).mean(axis=0)) ** (1 - weight)
            targets.append((selections, joined / joined.sum()))
    for selections, wanted in targets * 3:
        matrix = matrix * np.tensordot(wanted / chances(matrix[None], selections)[0], selections, 1)
    return matrix
