"""`blend`: `form` joined with the lines of the moment."""

from betting.competitions.nba import SCATTER
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.prices.prices import current_books
from models.lines import LineBlend

WEIGHT = 0.1  # of `form`, in the margin and the total alike


def blend(form: Forecast, event: Event) -> Forecast:
    return LineBlend(SCATTER, WEIGHT, WEIGHT).joined(form, current_books(event))
