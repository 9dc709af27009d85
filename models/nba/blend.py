"""`blend`: `form` joined with the lines of the moment."""

from betting.competitions.nba import SCATTER
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast, MatchForecast
from models.lines import LineBlend

WEIGHT = 0.1  # of `form`, in the margin and the total alike


def blend(form: Forecast | None, event: Event, with_lines: bool = True) -> MatchForecast | None:
    return LineBlend(SCATTER, WEIGHT, WEIGHT).joined(form, event.books)
