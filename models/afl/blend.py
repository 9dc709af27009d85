"""`blend`: `form` joined with the line of the moment. With no line, it is `form`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from betting.events import Event
from betting.forecasts import Forecast
from betting.prices import current_books
from betting.sports.afl import SCATTER
from models import lines
from models.afl.form import Form

WEIGHT = 0.3  # of `form` against an early line; fitted on the results of 2010 to 2013
FADE = timedelta(days=4)


@dataclass
class Blend:
    form: Form = field(default_factory=Form)

    def update(self, results: Sequence[Event], now: datetime) -> None:
        self.form.update(results, now)

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        return {e.id: lines.Blend(self.form, SCATTER, _weight(e)).forecast([e], now)[e.id] for e in events}


def _weight(event: Event) -> float:
    """A closing line knows all that `form` does, and the team news too, so a late price leaves `form` little say."""
    priced_at = max(current_books(event).values(), default=event.start)
    return WEIGHT * min(max((event.start - priced_at) / FADE, 0), 1)
