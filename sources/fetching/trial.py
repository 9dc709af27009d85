"""Trying a source with its own plan and parsers, and storing nothing. No source needs code of its own for this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from betting.errors import Unreadable
from betting.events.events import VALUE_HORIZON, Event, EventHistory, FactVersion
from betting.events.facts import Schedule
from betting.events.reports import EventReport, ParsedBatch
from betting.sources import PlanContext, Request, Response, Source
from sources.fetching.http import Client, Refused, is_missing

MOST_EMPTY = 3  # answers with no match in them, before that is taken for the truth
MOST_MISSING = 8  # a week's calendars
MOST_HISTORY = 2  # pages, if nothing upcoming has a match


@dataclass
class Trial:
    """The outcome of trying a source. A trial ends at the first page that has a match, or at the first fault."""

    asked: list[str] = field(default_factory=list)  # addresses, which hold no secrets
    answers: dict[str, Response] = field(default_factory=dict)  # by address, refusals too
    reading: ParsedBatch = field(default_factory=ParsedBatch)  # of the last page that was read
    memo: dict[str, str] = field(default_factory=dict)
    fault: Unreadable | None = None  # at the last address
    missing: list[Unreadable] = field(default_factory=list)  # pages that need not be there
    lists: int = 0  # answers that show matches, and leave the rest to another page
    tokens: set[str] = field(default_factory=set)  # that the source handed out, and was sent back

    @property
    def is_over(self) -> bool:
        return bool(self.fault or self.reading.reports)


def try_source(
    source: Source, client: Client, listed: Iterable[EventReport], competitions: Iterable[str], now: datetime
) -> Trial:
    """Fetch a source's pages until one has a match or fails, and return the outcome.

    A feed that asks nothing without fixtures gets those that other sources have `listed`, or else made-up ones.
    """
    choices: list[list[Event]] = [[], _listed_fixtures(listed, now), _made_up_fixtures(competitions, now)]
    events = next((events for events in choices if any(source.plan(PlanContext(now, events, {})))), [])
    trial = Trial()

    def ask_next(backfill: bool) -> bool:
        plan = source.plan(PlanContext(now, events, dict(trial.memo)))
        request = _first_free((request for request in plan if request.backfill == backfill), trial)
        if request is None:
            return False
        while request:
            request = _first_free(_ask(request, client, trial, now), trial)
        return True

    while not trial.is_over and len(trial.answers) - trial.lists < MOST_EMPTY and len(trial.missing) < MOST_MISSING:
        if not ask_next(backfill=False):
            break
    for _ in range(MOST_HISTORY):
        if not trial.is_over:
            ask_next(backfill=True)
    if trial.missing and not trial.answers and not trial.fault:
        trial.fault = trial.missing[-1]
    return trial


def _listed_fixtures(reports: Iterable[EventReport], now: datetime) -> list[Event]:
    return [
        _fixture(number, report.competition, report.home, report.away, Schedule(report.day, report.start), now)
        for number, report in enumerate(reports)
        if report.start and now < report.start <= now + VALUE_HORIZON
    ]


def _made_up_fixtures(competitions: Iterable[str], now: datetime) -> list[Event]:
    tomorrow = now + timedelta(days=1)
    schedule = Schedule(tomorrow.date(), tomorrow)
    return [_fixture(number, code, "", "", schedule, now) for number, code in enumerate(competitions)]


def _fixture(number: int, competition: str, home: str, away: str, schedule: Schedule, now: datetime) -> Event:
    event = EventHistory(number, competition, home, away, [FactVersion.of(schedule, now)]).as_of(now)
    assert event is not None
    return event


def _first_free(requests: Iterable[Request], trial: Trial) -> Request | None:
    return next((request for request in requests if not request.is_paid and request.url not in trial.asked), None)


def _ask(request: Request, client: Client, trial: Trial, now: datetime) -> Sequence[Request]:
    """Fetch one page for the trial, and return the pages that it points to unless it has a match itself."""
    trial.asked.append(request.url)
    trial.tokens |= {value for name, value in request.headers.items() if name.lower() != "user-agent"}
    try:
        answer = trial.answers[request.url] = client.fetch(request) or Response(b"")
        parsed = request.read(answer, now)
    except Unreadable as fault:
        if is_missing(request, fault):
            trial.missing.append(fault)
            return ()
        if isinstance(fault, Refused):
            trial.answers[request.url] = fault.answer
        if request.url in trial.answers:
            trial.memo |= request.memo_on_failure(replace(trial.answers[request.url], at=now))
        trial.fault = fault
        return ()
    trial.reading = replace(parsed.reading, reports=parsed.reading.all_reports(), listings=None)
    trial.memo |= parsed.memo
    trial.lists += parsed.lists_matches
    return () if trial.reading.reports else parsed.follow
