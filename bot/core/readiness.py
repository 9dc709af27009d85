"""Whether a sport is still loading or training, so that an empty answer can say so."""

from collections.abc import Collection
from datetime import datetime

from sqlmodel import Session

from betting.forecasts.board import BLEND
from betting.sport import Sport
from bot.core.language import _
from bot.views.strategies import sport_title
from storage.status import job_state, readiness, source_states
from storage.status.readiness import Stage


def not_ready_line(session: Session, sport: Sport, now: datetime, models: Collection[str] = (BLEND,)) -> str:
    """Empty once these models forecast, and also out of season, when they have nothing to forecast."""
    stage, title = readiness.stage(session, sport, now, models), sport_title(sport)
    if stage is Stage.READY:
        return ""
    if stage is Stage.TRAINING:
        if job_state.job(session, "train", sport.name).error:
            return _("{sport} has no forecasts, since its models could not be trained. I keep trying.", sport=title)
        return _("{sport} is still training its models. Ask again in a few minutes.", sport=title)
    is_gone = any(source.all_missing for source in source_states.sources(session, sport.name).values())
    if is_gone or job_state.job(session, "collect", sport.name).error:
        return _("{sport} is still loading, and a source cannot be read just now. I keep trying.", sport=title)
    return _("{sport} is still loading its history. Ask again in a while.", sport=title)
