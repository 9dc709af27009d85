"""Storing the models' forecasts of what is coming, so that nothing else has to load a model."""

import logging
from datetime import timedelta

from betting.competitions.competition import competition_of
from betting.forecasts.board import FORM, Board
from betting.sport import Sport
from jobs.modelling.league_tables import store_tables
from jobs.modelling.model_store import ModelStore
from jobs.publishing.team_news import post_team_news
from jobs.runtime.context import JobContext, JobResult
from storage.events import forecasts

log = logging.getLogger(__name__)

AGAIN = timedelta(hours=1)  # events come into view by the clock alone


def forecast(context: JobContext, sport: Sport) -> JobResult:
    now = context.clock()
    with context.database.read() as session:
        board = forecasts.board(session, sport, now)
    failed = []
    # With no match in view, `form` is still tried, so that the first value tips know whether to wait for it.
    for model in (name for name in sport.live_models if board.events or (name == FORM and sport.rules)):
        try:
            if _forecast(context, sport, model, board):
                continue
        except Exception as error:  # one broken model must not silence the other strategies
            log.exception("%s: forecasting with %s failed", sport.name, model)
            failed.append(f"{model}: {error!r}")
        with context.database.write() as session:  # value tips then go by the market, and do not wait for the model
            forecasts.SERVING.drop(session, f"{sport.name}/{model}")
    post_team_news(context, sport)
    try:
        store_tables(context, sport)
    except Exception as error:  # the job would back off, and no tip must wait for a table
        log.exception("%s: working out the tables failed", sport.name)
        failed.append(f"tables: {error!r}")
    return JobResult(next_at=now + AGAIN, trouble="; ".join(failed))


def _forecast(context: JobContext, sport: Sport, model: str, board: Board) -> bool:
    """Store a model's forecasts, and return whether the model serves.

    It is not loaded if its stored forecasts are current, as that can be slow.
    """
    store, name = ModelStore(context.home, sport.name), f"{sport.name}/{model}"
    stamp = store.stamp(model)
    is_current = not any(board.awaits(model, event) for event in board.events)
    with context.database.read() as session:
        if is_current and forecasts.SERVING.get(session, name) == stamp:
            return True
    trained = store.load(model)
    if trained is None or stamp is None:  # its last forecasts serve until it has been trained again
        return False
    if trained.watermark[1] > board.now:  # a replay was set back, and the model knows what is to come
        with context.database.write() as session:
            forecasts.drop(session, sport, model, board.events, board.now)
        return False
    events = [event for event in board.events.values() if competition_of(event.competition).has_models]
    made = trained.model.forecast(events, board.now) if events else {}
    with context.database.write() as session:
        forecasts.save(session, sport, model, events, made, context.clock())
        forecasts.SERVING.put(session, stamp, name)
    return True
