"""The stored forecasts of events that have ended, each beside its event's result."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, or_, select

from betting.events import facts
from betting.events.events import Event, EventHistory, FactVersion
from betting.events.facts import Role, Schedule
from betting.forecasts import forecasts
from betting.forecasts.forecasts import Forecast
from storage.db.tables import EventRow, FactRow, ForecastRow


def read(session: Session, now: datetime) -> Iterator[tuple[str, Forecast, Event]]:
    """Each with its model's full name, such as "football/form". The events hold only their schedules and results.

    Only what has yet to start is forecast. But if an event began sooner than was known, its last forecast may have
    come too late, and is left out.
    """
    histories = _histories(session)
    stored = col(ForecastRow.event_id), col(ForecastRow.kind), col(ForecastRow.body), col(ForecastRow.basis)
    query = select_columns(col(EventRow.sport), col(ForecastRow.model), *stored).select_from(ForecastRow).join(EventRow)
    rows = session.connection().execute(query.where(col(EventRow.ended), col(ForecastRow.kind) != ""))
    for sport, model, event, kind, body, basis in rows:
        if basis is None or kind not in forecasts.KINDS or event not in histories:
            continue
        asked, ended = histories[event].as_of(basis), histories[event].as_of(now)
        if asked and ended and ended.ended and basis < asked.start <= ended.start:
            yield f"{sport}/{model}", msgspec.json.decode(body, type=forecasts.KINDS[kind]), ended


def _histories(session: Session) -> dict[int, EventHistory]:
    """Without prices or race cards, which are most of an event."""
    names: list[Any] = [EventRow.id, EventRow.competition, EventRow.home, EventRow.away]
    parts: list[Any] = [FactRow.kind, FactRow.body, FactRow.known_at, FactRow.origin, FactRow.rank]
    wanted = or_(col(FactRow.kind) == Schedule.kind, col(FactRow.role) == Role.RESULT)
    query: Any = select_columns(*names, *parts).select_from(FactRow).join(EventRow)
    query = query.where(col(EventRow.id).in_(select(ForecastRow.event_id)), wanted)
    found: dict[int, EventHistory] = {}
    for row in session.connection().execute(query.order_by(col(FactRow.known_at), col(FactRow.id))):
        history = found.setdefault(row.id, EventHistory(row.id, row.competition, row.home, row.away, []))
        history.facts.append(FactVersion(facts.KINDS[row.kind], row.body, row.known_at, row.origin, row.rank))
    return found
