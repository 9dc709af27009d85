"""Forecasting what is upcoming, and publishing the strategies' new tips."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta

from betting.events import FORECAST_HORIZON, Event
from betting.facts import Role
from betting.sport import Sport
from betting.strategies import Board
from betting.wagers import Tip
from betting.words import counted
from jobs.context import JobContext, JobResult
from jobs.model_store import ModelStore
from storage import bets, facts, forecasts, marks, outbox, tips, wagers
from storage.outbox import News

log = logging.getLogger(__name__)

LAST_CALL = timedelta(minutes=2)  # a later tip could reach nobody in time
BUSY, IDLE = timedelta(minutes=10), timedelta(hours=1)  # a strategy may be waiting for its time of day


def publish(context: JobContext, sport: Sport) -> JobResult:
    now = context.clock()
    with context.database.read() as session:  # one view, so that the forecasts are of these very prices
        board = forecasts.board(session, sport.name, now, FORECAST_HORIZON)
        watermark = facts.watermark(session, sport.name, Role, now)
    if not board.events:
        return JobResult(next_at=now + IDLE)
    ready, failed = set(), []
    for model in sport.live_models:
        try:
            if _forecast(context, sport, model, board, str(watermark)):
                ready.add(model)
        except Exception as error:  # one broken model must not silence the other strategies
            log.exception("%s: forecasting with %s failed", sport.name, model)
            failed.append(f"{model}: {error!r}")
    published = _publish(context, sport, _choose(context, sport, board, ready))
    _alert(context, sport, board)
    return JobResult(counted(published, "new tip") if published else "", now + BUSY, "; ".join(failed))


def _forecast(context: JobContext, sport: Sport, model: str, board: Board, watermark: str) -> bool:
    """Store the model's forecasts unless they are current, as loading it can be slow. False if it is not trained."""
    store, mark = ModelStore(context.home, sport.name), f"forecast/{sport.name}/{model}"
    inputs = f"{store.stamp(model)} {watermark} {max(event.start for event in board.events.values())}"
    with context.database.read() as session:
        before = marks.get(session, mark)
    if before == inputs:
        return True
    trained = store.load(model)
    if trained and trained.watermark[1] > board.now:  # a replay was set back, and the model knows what is to come
        trained = None
    made = trained.model.forecast(list(board.events.values()), board.now) if trained else {}
    if trained or before:
        with context.database.write() as session:
            forecasts.save_forecasts(session, model, board.events, made)
            marks.put(session, mark, inputs if trained else "")
    return trained is not None


def _choose(context: JobContext, sport: Sport, board: Board, ready: set[str]) -> dict[str, list[Tip]]:
    with context.database.read() as session:
        events = {event.id: event for event in board.events.values() if _can_be_tipped(event, board.now)}
        board = replace(board, events=events, forecasts=forecasts.of_events(session, events))
        return {
            sport.full_name(strategy): strategy.tips(board, tips.record(session, sport.full_name(strategy)))
            for strategy in sport.strategies
            if ready.issuperset(strategy.models)
        }


def _can_be_tipped(event: Event, now: datetime) -> bool:
    """A postponed match can be listed again with no prices, and those for its old date are long gone."""
    priced = [known.at for kind, versions in event.known.items() if kind.role is Role.PRICE for known in versions]
    return event.is_open(now + LAST_CALL) and now - max(priced, default=now) <= FORECAST_HORIZON


def _publish(context: JobContext, sport: Sport, chosen: dict[str, list[Tip]]) -> int:
    """Tips and the news of them go in together, or not at all."""
    published = 0
    with context.database.write() as session:
        now = context.clock()
        for strategy, offered in chosen.items():
            in_time = sorted((tip for tip in offered if tip.wager.start > now), key=lambda tip: tip.wager.start)
            for tip in in_time:
                tips.publish(session, sport.name, strategy, tip, now)
            if in_time:
                outbox.post(session, outbox.followers(session, strategy), News.TIPS, in_time[0].wager.start)
            published += len(in_time)
    return published


def _alert(context: JobContext, sport: Sport, board: Board) -> None:
    """Tell the holders of an open bet what has happened to it, such as a scratching."""
    with context.database.read() as session:
        waiting = wagers.not_started(session, sport.name, board.now)
    for number, wager in waiting.items():
        if all(leg.event in board.events for leg in wager.legs):
            for text in sport.alerts(wager, board.events):
                with context.database.write() as session:
                    if wagers.is_new_alert(session, number, text):
                        outbox.post(session, bets.told_holders(session, number), News.NOTICE, wager.start, text)
