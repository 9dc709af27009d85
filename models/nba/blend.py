"""`blend`: `form` joined with the lines of the moment."""

from betting.events import Event
from betting.forecasts import Forecast
from betting.prices import current_books
from betting.sports.nba import SCATTER
from models.lines import LineBlend

WEIGHT = 0.1  # of `form`, in the margin and the total alike


def blend(form: Forecast, event: Event) -> Forecast:
    return LineBlend(SCATTER, WEIGHT, WEIGHT).joined(form, current_books(event))
