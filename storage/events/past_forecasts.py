"""The stored forecasts of events that have ended, each beside its event's result."""

from collections.abc import Iterator
from datetime import datetime

import msgspec
from sqlmodel import Session

from betting.events import facts as kinds
from betting.events.events import Event
from betting.forecasts.forecasts import KINDS, Forecast
from storage.db.driver import execute, instant_of
from storage.events import facts

STORED = """SELECT sport || '/' || model, event_id, kind, body, basis FROM forecast JOIN event ON event.id = event_id
    WHERE ended AND basis IS NOT NULL"""


def read(session: Session, now: datetime) -> Iterator[tuple[str, Forecast, Event]]:
    """Yield the forecasts of ended events, each with its model's full name, such as "football/form".

    The events hold only schedules and results. Only what has yet to start is forecast. But if an event began sooner
    than was known, its last forecast may have come too late, and is left out.
    """
    results = [kind for kind in kinds.KINDS.values() if kind.role is kinds.Role.RESULT]
    events = [event for (event,) in execute(session, "SELECT DISTINCT event_id FROM forecast")]
    histories = facts.with_facts(session, events, [kinds.Schedule, *results])
    for model, event, kind, body, basis in execute(session, STORED):
        made_at = instant_of(basis)
        asked, ended = histories[event].as_of(made_at), histories[event].as_of(now)
        if kind in KINDS and asked and ended and ended.ended and made_at < asked.start <= ended.start:
            yield model, msgspec.json.decode(body, type=KINDS[kind]), ended
