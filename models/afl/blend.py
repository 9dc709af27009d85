"""`blend`: `form` joined with the line of the moment. With no line, it is `form`."""

from datetime import timedelta

from betting.competitions.afl import SCATTER
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast, MatchForecast
from models.lines import LineBlend

WEIGHT = 0.3  # of `form` against an early line; fitted on the results of 2010 to 2013
FADE = timedelta(days=4)


def blend(form: Forecast | None, event: Event, with_lines: bool = True) -> MatchForecast | None:
    """Return `form`'s forecast joined with the event's lines.

    A closing line knows all that `form` does, and the team news too, so a late price leaves `form` little say.
    """
    seen_at = max((quote.seen_at for quote in event.quotes), default=event.start)
    weight = WEIGHT * min(max((event.start - seen_at) / FADE, 0), 1)
    return LineBlend(SCATTER, weight)(form, event)
