"""Stored forecasts, and the board of coming events that strategies and the bot work from."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import delete, insert
from sqlmodel import Session, col

from betting.competitions.competition import competition_of
from betting.edge.fits import LearntEdge
from betting.events.events import FORECAST_HORIZON, Event
from betting.forecasts.board import Board
from betting.forecasts.forecasts import KINDS, Forecast
from betting.sport import Sport
from storage.db.driver import JSON_LIST, execute, instant_of
from storage.db.state import State
from storage.db.tables import ForecastRow
from storage.events import changed_events, edges, facts

SERVING = State("forecast", int)  # by "sport/model": the stamp of the saved model that makes its forecasts, if any does


@dataclass(frozen=True)
class StoredForecasts:
    """A sport's stored forecasts and its learnt edge. The forecasts and their bases are by model, and then by event."""

    made: Mapping[str, Mapping[int, Forecast]]
    bases: Mapping[str, Mapping[int, datetime | None]]  # the event's last change that the model knew of
    edge: LearntEdge

    def board(self, sport: Sport, events: Mapping[int, Event], now: datetime, is_form_serving: bool = True) -> Board:
        def is_unseen(model: str, event: Event) -> bool:
            is_due = model in sport.live_models and competition_of(event.competition).has_models
            return is_due and self.bases[model].get(event.id) != _basis(sport, model, event)

        return Board(now, events, self.made, sport.blend, is_unseen, is_form_serving, self.edge)


def read(session: Session, sport: Sport, events: Collection[int]) -> StoredForecasts:
    made: dict[str, dict[int, Forecast]] = defaultdict(dict)
    bases: dict[str, dict[int, datetime | None]] = defaultdict(dict)
    query = f"SELECT event_id, model, kind, body, basis FROM forecast WHERE event_id IN {JSON_LIST}"
    for event, model, kind, body, basis in execute(session, query, json.dumps(list(events))):
        bases[model][event] = basis and instant_of(basis)
        if kind:
            made[model][event] = msgspec.json.decode(body, type=KINDS[kind])
    return StoredForecasts(made, bases, LearntEdge(edges.fits(session, sport.name), sport.priors()))


def board(session: Session, sport: Sport, now: datetime, within: timedelta = FORECAST_HORIZON) -> Board:
    events = {event.id: event for event in facts.upcoming(session, sport.name, now, within)}
    return read(session, sport, events).board(sport, events, now)


def board_of(session: Session, sport: Sport, ids: Collection[int], now: datetime) -> Board:
    """Return a board of those of these events that have yet to start, however far ahead they are."""
    events = {n: event for n, event in facts.by_id(session, ids, now).items() if event.start > now and not event.ended}
    return read(session, sport, events).board(sport, events, now)


def save(
    session: Session, sport: Sport, model: str, asked: Sequence[Event], made: Mapping[int, Forecast], now: datetime
) -> None:
    """Replace the model's earlier forecasts of these events, whose tips are then decided again."""
    drop(session, sport, model, [event.id for event in asked], now)
    rows = [
        {"event_id": event.id, "model": model, "basis": _basis(sport, model, event), **_stored(made.get(event.id))}
        for event in asked
    ]
    if rows:
        session.connection().execute(insert(ForecastRow), rows)


def drop(session: Session, sport: Sport, model: str, events: Collection[int], now: datetime) -> None:
    session.exec(delete(ForecastRow).where(col(ForecastRow.model) == model, col(ForecastRow.event_id).in_(events)))
    changed_events.mark(session, sport.name, [(event, now) for event in events])


def _basis(sport: Sport, model: str, event: Event) -> datetime:
    return event.changed_at(prices=model in sport.price_models)


def _stored(forecast: Forecast | None) -> dict[str, str]:
    if forecast is None:
        return {"kind": "", "body": ""}
    return {"kind": forecast.kind, "body": msgspec.json.encode(forecast).decode()}
