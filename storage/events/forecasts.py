"""Stored forecasts, and the board of coming events that strategies and the bot work from."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import insert
from sqlmodel import Session, col, delete, select

from betting.events.events import FORECAST_HORIZON, Event
from betting.forecasts.board import Board, board_of
from betting.forecasts.forecasts import KINDS, Forecast
from betting.sport import Sport
from storage.db.tables import ForecastRow
from storage.events import changed_events, facts


def board(
    session: Session, sport: Sport, now: datetime, within: timedelta = FORECAST_HORIZON, also: Collection[int] = ()
) -> Board:
    """The events in `also` are on it however far ahead they have moved."""
    events = {event.id: event for event in facts.upcoming(session, sport.name, now, within)}
    if beyond := set(also) - events.keys():
        events |= {n: e for n, e in facts.by_id(session, beyond, now).items() if e.start > now and not e.ended}
    made: dict[str, dict[int, Forecast]] = defaultdict(dict)
    awaited = {model: set(events) for model in sport.live_models}
    for row in session.connection().execute(select(ForecastRow).where(col(ForecastRow.event_id).in_(events))):
        if row.kind:
            made[row.model][row.event_id] = msgspec.json.decode(row.body, type=KINDS[row.kind])
        if row.model in awaited and row.basis == _basis(sport, row.model, events[row.event_id]):
            awaited[row.model].discard(row.event_id)
    return board_of(now, events, made, sport.blend, awaited)


def save(
    session: Session, sport: Sport, model: str, asked: Sequence[Event], made: Mapping[int, Forecast], now: datetime
) -> None:
    """They replace the model's earlier forecasts of these events, whose tips are then decided again."""
    drop(session, model, [event.id for event in asked])
    rows = [
        {"event_id": event.id, "model": model, "basis": _basis(sport, model, event), **_stored(made.get(event.id))}
        for event in asked
    ]
    session.connection().execute(insert(ForecastRow), rows)
    changed_events.mark(session, sport.name, [(event.id, now) for event in asked])


def drop(session: Session, model: str, events: Collection[int]) -> None:
    session.exec(delete(ForecastRow).where(col(ForecastRow.model) == model, col(ForecastRow.event_id).in_(events)))


def _basis(sport: Sport, model: str, event: Event) -> datetime:
    return event.changed_at(prices=model in sport.price_models)


def _stored(forecast: Forecast | None) -> dict[str, str]:
    return (
        {"kind": forecast.kind, "body": msgspec.json.encode(forecast).decode()}
        if forecast
        else {"kind": "", "body": ""}
    )
