"""How far a sport has come since its first start. Each query stops at the first rows that answer it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from sqlmodel import Session, col, func, select

from betting.competitions.competition import of_sport
from betting.events.events import FORECAST_HORIZON, VALUE_HORIZON
from betting.forecasts.board import BLEND, Board
from betting.sport import Sport
from storage.db.tables import EventRow, ForecastRow
from storage.events import facts
from storage.status import job_state, source_states


class Stage(Enum):
    LOADING = auto()
    TRAINING = auto()
    READY = auto()  # also out of season, with nothing to forecast


@dataclass(frozen=True, slots=True)
class Outlook:
    stage: Stage
    results: int  # counted up to the sport's minimum of history
    next_start: datetime | None
    next_tips: datetime | None  # by its first strategy; none if no time can be named before more prices come


def stage(session: Session, sport: Sport, now: datetime, models: Collection[str] = (BLEND,)) -> Stage:
    """Return how far a sport has come. It is ready once these models forecast."""
    if not sport.live_models or all(has_forecasts(session, sport.name, model, now) for model in sport.to_train(models)):
        return Stage.READY
    if results_held(session, sport.name, sport.minimum_history) < sport.minimum_history:
        return Stage.LOADING
    if has_coming_events(session, sport.name, now) or job_state.job(session, "train", sport.name).failures:
        return Stage.TRAINING
    is_reading = any(source.history_owed for source in source_states.sources(session, sport.name).values())
    return Stage.LOADING if is_reading else Stage.READY


def outlook(session: Session, sport: Sport, now: datetime) -> Outlook:
    """Return a sport's stage, next start and next tips. Unlike the rest here, it reads all the coming events."""
    coming = [event for event in facts.upcoming(session, sport.name, now, FORECAST_HORIZON) if not event.called_off]
    times = sport.strategies[0].regular_times(Board(now, {event.id: event for event in coming}, {}))
    return Outlook(
        stage(session, sport, now),
        results_held(session, sport.name, sport.minimum_history),
        next_start=min((event.start for event in coming), default=None),
        next_tips=min((at for at in times if at > now), default=None),
    )


def results_held(session: Session, sport: str, at_most: int) -> int:
    ended = select(EventRow.id).where(EventRow.sport == sport, col(EventRow.ended)).limit(at_most)
    return session.exec(select(func.count()).select_from(ended.subquery())).one()


def has_coming_events(session: Session, sport: str, now: datetime) -> bool:
    near = col(EventRow.first_day) <= (now + VALUE_HORIZON).date(), col(EventRow.last_day) >= now.date()
    is_modelled = col(EventRow.competition).not_in([each.code for each in of_sport(sport) if not each.has_models])
    coming = select(EventRow.id).where(EventRow.sport == sport, ~col(EventRow.ended), *near, is_modelled)
    return session.exec(coming.where(col(EventRow.merged_into).is_(None)).limit(1)).first() is not None


def has_forecasts(session: Session, sport: str, model: str, now: datetime) -> bool:
    coming = select(EventRow.id).where(EventRow.sport == sport, EventRow.last_day >= now.date())
    made = select(ForecastRow.event_id).where(ForecastRow.model == model, col(ForecastRow.event_id).in_(coming))
    return session.exec(made.limit(1)).first() is not None
