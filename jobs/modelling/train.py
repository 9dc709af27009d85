"""Bringing a sport's models up to date with its results, and its learnt edge with its closing prices."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.events.facts import Role
from betting.sport import Sport
from betting.words import counted
from jobs.modelling.learn_edge import learn_edge
from jobs.modelling.model_store import ModelStore, Trained
from jobs.runtime.context import JobContext, JobResult
from storage.events import facts
from storage.identity import merging
from storage.status import job_state

log = logging.getLogger(__name__)

TRAINING_ROLES = Role.RESULT, Role.DETAIL, Role.CLOSING
LATE_RACE = timedelta(days=2)  # single races are read the morning after, when later rounds may have been learnt


def train(context: JobContext, sport: Sport, in_turns: bool = False) -> JobResult:
    """Refit a sport's learnt edge, and train its models.

    With `in_turns`, a run that gives the default strategies their models ends there, to let other sports in.
    """
    learnt = learn_edge(context, sport)
    trained = _train_models(context, sport, in_turns) if sport.live_models else ""
    return JobResult(", ".join(filter(None, (trained, learnt))))


def _train_models(context: JobContext, sport: Sport, in_turns: bool) -> str:
    now, awaited = context.clock(), awaited_models(context, sport)
    with context.database.read() as session:
        watermark = facts.watermark(session, sport.name, TRAINING_ROLES, now)
        ended = (event for event in facts.events(session, sport.name, now) if event.confirmed)
        history = [event for event in ended if competition_of(event.competition).has_models]
    if watermark is None or len(history) < sport.minimum_history:
        return f"tips begin at {sport.minimum_history:,} results; {len(history):,} so far"
    said: list[str] = []
    failed: list[str] = []
    for name in dict.fromkeys([*awaited, *sport.live_models]):
        if in_turns and awaited and name not in awaited and not failed:
            break
        try:
            if how := _train(context, sport, name, history, watermark, now):
                said.append(f"{name} {how}")
        except Exception as error:  # one broken model must not silence the other strategies
            log.exception("%s: training %s failed", sport.name, name)
            failed.append(f"{name}: {error!r}")
    if failed:
        raise RuntimeError("; ".join(failed))
    return ", ".join(said)


def awaited_models(context: JobContext, sport: Sport) -> list[str]:
    """Return the models that a new chat's strategies need, and that have not been trained yet."""
    needed = sport.to_train(model for strategy in sport.strategies if strategy.default for model in strategy.models)
    store = ModelStore(context.home, sport.name)
    return [model for model in needed if model in sport.live_models and store.stamp(model) is None]


def _train(
    context: JobContext,
    sport: Sport,
    name: str,
    history: Sequence[Event],
    watermark: tuple[int, datetime],
    now: datetime,
) -> str:
    store = ModelStore(context.home, sport.name)
    trained = store.load(name)
    with context.database.read() as session:
        merges = merging.merges(session, sport.name)
    if trained is None or trained.merges != merges or _past_has_changed(context, sport, trained, history, now):
        trained = Trained(sport.model(name), watermark, merges=merges)
    fresh = [event for event in history if event.id not in trained.learnt]
    if not fresh:
        return ""
    how = "updated with" if trained.learnt else "fitted on"
    trained.model.update(fresh, now)
    trained.watermark = watermark
    trained.learnt |= {event.id for event in fresh}
    trained.latest |= {event.competition: event.start for event in fresh}
    store.save(name, trained)
    with context.database.write() as session:  # the scheduler sees no file change, and the next model may take long
        job_state.ask_for(session, "forecast", sport.name)
    return f"{how} {counted(len(fresh), 'result')}"


def _past_has_changed(
    context: JobContext, sport: Sport, trained: Trained, history: Sequence[Event], now: datetime
) -> bool:
    """Say whether the past that a model has learnt has changed.

    A correction, a backfill or a replay that is set back changes it, and no update can put that in its place.
    """
    if trained.watermark[1] > now:
        return True
    with context.database.read() as session:
        if facts.changed(session, sport.name, TRAINING_ROLES, trained.watermark, now) & trained.learnt:
            return True
    fresh = (event for event in history if event.id not in trained.learnt)
    if sport.rules is None:  # a horse runs in every game, so an old race is out of order whichever game it is from
        newest = max(trained.latest.values())
        return any(event.start < newest - LATE_RACE for event in fresh)
    return any(event.start < trained.latest.get(event.competition, event.start) for event in fresh)
