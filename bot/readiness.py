"""Whether a sport is still loading or training, so that an empty answer can say so."""

from collections.abc import Collection
from datetime import datetime

from sqlmodel import Session

from betting.board import BLEND
from betting.sport import Sport
from bot.language import _
from bot.views.strategies import sport_title
from storage import job_state, readiness


def not_ready_line(session: Session, sport: Sport, now: datetime, models: Collection[str] = (BLEND,)) -> str:
    """Empty once these models forecast, and also out of season, when they have nothing to forecast."""
    if all(readiness.has_forecasts(session, sport.name, model, now) for model in sport.to_train(models)):
        return ""
    title = sport_title(sport)
    has_history = readiness.results_held(session, sport.name, sport.minimum_history) >= sport.minimum_history
    if has_history and readiness.has_coming_events(session, sport.name, now):
        if job_state.job(session, "train", sport.name).error:
            return _("{sport} has no forecasts, since its models could not be trained. I keep trying.", sport=title)
        return _("{sport} is still training its models. Ask again in a few minutes.", sport=title)
    if has_history and not any(source.history_owed for source in job_state.sources(session, sport.name).values()):
        return ""
    if job_state.job(session, "collect", sport.name).error:
        return _("{sport} is still loading, and a source cannot be read just now. I keep trying.", sport=title)
    return _("{sport} is still loading its history. Ask again in a while.", sport=title)
