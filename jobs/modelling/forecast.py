"""Storing the models' forecasts of what is coming, so that nothing else has to load a model."""

import logging
from datetime import timedelta

from betting.forecasts.board import Board
from betting.sport import Sport
from jobs.modelling.league_tables import store_tables
from jobs.modelling.model_store import ModelStore
from jobs.publishing.team_news import post_team_news
from jobs.runtime.context import JobContext, JobResult
from storage.db.state import State
from storage.events import forecasts

log = logging.getLogger(__name__)

AGAIN = timedelta(hours=1)  # events come into view by the clock alone
_STAMPS = State("forecast", int)  # of the saved model that made the stored forecasts


def forecast(context: JobContext, sport: Sport) -> JobResult:
    now = context.clock()
    with context.database.read() as session:
        board = forecasts.board(session, sport, now)
    failed = []
    for model in sport.live_models if board.events else ():
        try:
            _forecast(context, sport, model, board)
        except Exception as error:  # one broken model must not silence the other strategies
            log.exception("%s: forecasting with %s failed", sport.name, model)
            failed.append(f"{model}: {error!r}")
    post_team_news(context, sport)
    try:
        store_tables(context, sport)
    except Exception as error:  # the job would back off, and no tip must wait for a table
        log.exception("%s: working out the tables failed", sport.name)
        failed.append(f"tables: {error!r}")
    return JobResult(next_at=now + AGAIN, trouble="; ".join(failed))


def _forecast(context: JobContext, sport: Sport, model: str, board: Board) -> None:
    """Unless the stored forecasts are current, as loading a model can be slow."""
    store, name = ModelStore(context.home, sport.name), f"{sport.name}/{model}"
    stamp = store.stamp(model)
    with context.database.read() as session:
        if _STAMPS.get(session, name) == stamp and not board.awaited[model]:
            return
    trained = store.load(model)
    if trained is None or stamp is None:  # its last forecasts serve until it has been trained again
        return
    if trained.watermark[1] > board.now:  # a replay was set back, and the model knows what is to come
        with context.database.write() as session:
            forecasts.drop(session, model, board.events)
        return
    events = list(board.events.values())
    made = trained.model.forecast(events, board.now)
    with context.database.write() as session:
        forecasts.save(session, sport, model, events, made, context.clock())
        _STAMPS.put(session, stamp, name)
