"""The tasks of every job, and their order on a first start."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from math import inf

from sqlmodel import Session

from betting.events.facts import Role
from betting.sport import Sport
from jobs.collecting.collect import BACKFILL_SECONDS, collect, is_backfilling, read_feed
from jobs.modelling.forecast import forecast
from jobs.modelling.model_store import ModelStore
from jobs.modelling.train import TRAINING_ROLES, awaited_models, train
from jobs.publishing.digest import digest
from jobs.publishing.publish import publish
from jobs.runtime import running
from jobs.runtime.context import JobContext, JobResult
from jobs.runtime.running import Task
from jobs.settle import settle
from jobs.upkeep.backup import backup, night_of
from storage.chats import chats
from storage.events import changed_events, confirmations, edges, facts, quotes
from storage.money import own_bets
from storage.status import job_state
from storage.status.job_state import FEED

REFIT_WHILE_BACKFILLING = timedelta(minutes=30)
FIRST_BACKFILL_SECONDS = 20.0  # enough for about a season, so that the first tips need not wait for the rest
LONG = timedelta(hours=6)  # for a first fit, or the audit of a large ledger, on a slow server


def scheduled(context: JobContext, in_turns: bool = True) -> list[Task]:
    """Return the tasks that run as child processes, in the order in which they should start when several are due.

    With `in_turns`, a first start's runs are short, so that the default strategies can tip soon.
    """
    own = [task for sport in context.sports for task in _of_sport(context, sport, in_turns)]
    nightly = Task("backup", "", partial(backup, context), lambda session, now: night_of(now), time_limit=LONG)
    return [*own, Task("digest", "", partial(digest, context), _digests_waiting), nightly]


def watched(context: JobContext) -> list[Task]:
    """Return the tasks that the price watcher runs."""
    return [task for sport in context.sports for task in _watched(context, sport)]


def of_job(context: JobContext, job: str) -> list[Task]:
    """Return the tasks that `tipster job` runs.

    They may be all that runs, so `collect` reads the feeds too and `publish` forecasts.
    """
    every = _in_order(context)
    if job == "collect":
        return [task for task in every if task.name == job or task.name.startswith(FEED)]
    return [task for task in every if task.name in (("forecast", job) if job == "publish" else (job,))]


def catch_up(context: JobContext) -> None:
    """Run in this process whatever is due, until nothing is: for a world whose clock moves in steps."""
    every = _in_order(context)
    while True:
        ran = False
        for task in every:
            with context.database.read() as session:
                due = running.is_due(session, task, context.clock())
            if due:
                running.run(context, task)
                ran = True
        if not ran:
            return


def _in_order(context: JobContext) -> list[Task]:
    """Return every task, each after those that it works from."""
    places = {"collect": 0, "train": 2, "forecast": 3, "publish": 4}
    every = [*scheduled(context, in_turns=False), *watched(context)]
    return sorted(every, key=lambda task: 1 if task.name.startswith(FEED) else places.get(task.name, 5))


def _watched(context: JobContext, sport: Sport) -> Iterator[Task]:
    def fixtures(session: Session, now: datetime) -> str:
        """Return a feed task's inputs: what is coming, and the prices that a tip waits for."""
        return f"{quotes.count_coming(session, sport.name, now)} {confirmations.wanted(session, sport.name)}"

    def changes(session: Session, now: datetime) -> str:
        return str(max(changed_events.due(session, sport.name, now), default=""))

    for feed in sport.feeds():
        yield Task(FEED + feed.name, sport.name, partial(read_feed, context, sport, feed), fixtures)
    yield Task("publish", sport.name, partial(publish, context, sport), changes)


def _of_sport(context: JobContext, sport: Sport, in_turns: bool) -> Iterator[Task]:
    store = ModelStore(context.home, sport.name)

    def news(session: Session, now: datetime) -> str:
        watermark = facts.watermark(session, sport.name, Role, now)
        return f"{watermark or ''} {own_bets.newest_undecided(session, sport.name, now) or ''}".strip()

    def news_or_models(session: Session, now: datetime) -> str:
        stamps = [store.stamp(model) for model in sport.live_models]
        if not any(stamps):
            return ""
        notices = facts.watermark(session, sport.name, (Role.PRE_MATCH, Role.PRICE), now)
        return f"{notices} {quotes.last_change(session, sport.name, now) if sport.price_models else ''} {stamps}"

    def results(session: Session, now: datetime) -> str:
        row = job_state.job(session, "train", sport.name)
        missing = [model for model in sport.live_models if store.stamp(model) is None]
        recent = row.succeeded_at and now - row.succeeded_at < REFIT_WHILE_BACKFILLING
        watermark = facts.watermark(session, sport.name, TRAINING_ROLES, now)
        if recent and not missing and is_backfilling(session, sport):
            return ""
        night = night_of(now) if edges.has_started(session, sport.name, now) else ""
        return f"{watermark} {missing}{night}" if watermark and sport.live_models else night

    def priority(session: Session) -> float:
        """Return the sport's place in the queue.

        Sports whose default strategies lack a model come first, in their order, unless their training fails.
        """
        is_awaited = awaited_models(context, sport) and not job_state.job(session, "train", sport.name).failures
        return context.sports.index(sport) if is_awaited else inf

    def has_never_collected(session: Session) -> bool:
        return job_state.job(session, "collect", sport.name).succeeded_at is None

    def collecting() -> JobResult:
        with context.database.read() as session:
            is_short = in_turns and has_never_collected(session) and awaited_models(context, sport)
        return collect(context, sport, seconds=FIRST_BACKFILL_SECONDS if is_short else BACKFILL_SECONDS)

    yield Task("forecast", sport.name, partial(forecast, context, sport), news_or_models)
    yield Task("settle", sport.name, partial(settle, context, sport), news, after="collect")
    yield Task(
        "train",
        sport.name,
        partial(train, context, sport, in_turns),
        results,
        after="collect",
        exclusive=True,
        time_limit=LONG,
        priority=priority,
        yields=lambda session: True,
    )
    wanted = f"{list(sport.competitions)} {context.client is not None}"
    yield Task(
        "collect",
        sport.name,
        collecting,
        lambda session, now: wanted,
        mostly_waits=True,
        priority=priority,
        yields=has_never_collected,
    )


def _digests_waiting(session: Session, now: datetime) -> str:
    return now.isoformat() if chats.digests_due(session, now, limit=1) or own_bets.has_reminders(session, now) else ""
