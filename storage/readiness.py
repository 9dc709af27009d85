"""How far a sport has come since its first start. Each query stops at the first rows that answer it."""

from datetime import datetime

from sqlmodel import Session, col, func, select

from betting.events import VALUE_HORIZON
from storage.tables import EventRow, ForecastRow


def results_held(session: Session, sport: str, at_most: int) -> int:
    ended = select(EventRow.id).where(EventRow.sport == sport, col(EventRow.ended)).limit(at_most)
    return session.exec(select(func.count()).select_from(ended.subquery())).one()


def has_coming_events(session: Session, sport: str, now: datetime) -> bool:
    near = col(EventRow.first_day) <= (now + VALUE_HORIZON).date(), col(EventRow.last_day) >= now.date()
    coming = select(EventRow.id).where(EventRow.sport == sport, ~col(EventRow.ended), *near)
    return session.exec(coming.where(col(EventRow.merged_into).is_(None)).limit(1)).first() is not None


def has_forecasts(session: Session, sport: str, model: str, now: datetime) -> bool:
    coming = select(EventRow.id).where(EventRow.sport == sport, EventRow.last_day >= now.date())
    made = select(ForecastRow.event_id).where(ForecastRow.model == model, col(ForecastRow.event_id).in_(coming))
    return session.exec(made.limit(1)).first() is not None
