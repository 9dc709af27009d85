"""Stored forecasts, and the board of open events that strategies and the bot work from."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

import msgspec
from sqlmodel import Session, col, delete, select

from betting.events import TIP_HORIZON
from betting.forecasts import KINDS, Forecast
from betting.strategies import Board
from storage import facts
from storage.tables import ForecastRow


def board(session: Session, sport: str, now: datetime, within: timedelta = TIP_HORIZON) -> Board:
    events = {event.id: event for event in facts.upcoming(session, sport, now, within)}
    return Board(now, events, of_events(session, events))


def of_events(session: Session, events: Collection[int]) -> dict[str, dict[int, Forecast]]:
    """By model, then by event. A model that has made none has an empty entry."""
    found: dict[str, dict[int, Forecast]] = defaultdict(dict)
    for row in session.exec(select(ForecastRow).where(col(ForecastRow.event_id).in_(events))):
        found[row.model][row.event_id] = msgspec.json.decode(row.body, type=KINDS[row.kind])
    return found


def save_forecasts(session: Session, model: str, asked: Collection[int], made: Mapping[int, Forecast]) -> None:
    """They replace the model's earlier forecasts of all the events that it was asked about."""
    session.exec(delete(ForecastRow).where(col(ForecastRow.model) == model, col(ForecastRow.event_id).in_(asked)))
    session.add_all(
        ForecastRow(event_id=event, model=model, kind=forecast.kind, body=msgspec.json.encode(forecast).decode())
        for event, forecast in made.items()
    )
