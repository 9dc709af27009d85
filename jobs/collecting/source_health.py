"""How a source stands after a round of reading, by the pages that it still wants."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from betting.events.events import VALUE_HORIZON, Event
from betting.events.facts import Schedule
from betting.sources import Request
from jobs.collecting.pages import MISSING, Pages
from storage.status.pages import Page
from storage.status.source_states import SourceState

LATE_RESULT = timedelta(days=5)  # football-data can take four

Wanted = Sequence[tuple[Request, Page]]


def state_of(
    source: str,
    plan: Sequence[Request],
    pages: Pages,
    events: Sequence[Event],
    before: SourceState,
    read_at: datetime | None,
    has_yielded: bool,
    now: datetime,
) -> SourceState:
    wanted = [(request, pages.page(source, request.url)) for request in plan]
    history = [page for request, page in wanted if request.backfill]
    owed = sum(not page.read_at and not page.is_missing for page in history)
    has_history = any(page.read_at for page in history)
    is_empty = read_at is not None and not has_yielded
    is_quiet = is_empty and not history and not any(now < event.start <= now + VALUE_HORIZON for event in events)
    return SourceState(
        read_at=read_at,
        fault=_fault(wanted, pages.whole(source), now) if plan else "",
        all_missing=_all_missing(wanted, read_at, now),
        owes_from=_owes_results_from(source, plan, events, before.owes_from, now),
        is_idle=is_quiet or not plan,
        empty_since=(before.empty_since if before.empty_since and not before.is_idle else now) if is_empty else None,
        history_read=len(history) - owed if has_history else 0,
        history_owed=owed,
        history_whole=not history or (has_history and has_yielded and not owed),
    )


def _fault(wanted: Wanted, whole: Page, now: datetime) -> str:
    """Return the source's error, or "" if it has none. One failure of a page whose moment has passed does not count."""
    failing = []
    for request, page in wanted:
        is_held_back = request.not_before is not None and request.not_before > now
        if page.failures > (1 if is_held_back else 0):
            failing.append(page)
    return whole.error or _first_of(failing)


def _all_missing(wanted: Wanted, read_at: datetime | None, now: datetime) -> str:
    """Return how the first page was answered if all the wanted pages are missing, or else "".

    Those of a new season may all be missing, if the source has answered before.
    """
    unfinished = [(request, page) for request, page in wanted if not page.read_at or request.again(page.read_at)]
    missing = [page for _, page in unfinished if page.is_missing]
    for request, page in unfinished:
        is_seldom_read = not request.may_be_missing and page.read_at and page.read_at < now - MISSING
        if not page.is_missing and not is_seldom_read:
            return ""
    return _first_of(missing) if read_at is None or any(page.read_at for page in missing) else ""


def _first_of(pages: Sequence[Page]) -> str:
    if not pages:
        return ""
    more = f" (and {len(pages) - 1} more)" if len(pages) > 1 else ""
    return f"{pages[0].error or 'missing'} at /{pages[0].url.split('/', 3)[-1]}{more}"


def _owes_results_from(
    source: str, plan: Sequence[Request], events: Sequence[Event], before: date | None, now: datetime
) -> date | None:
    """Return the day from which a source has given no result, though it listed events that should long have had one.

    Out of season nothing is listed, so nothing is owed. One postponed match is no sign either.
    """
    covered = {competition for request in plan for competition in request.results_of}
    if not covered:
        return None
    events = [event for event in events if event.competition in covered]
    latest = max((event.start for event in events if event.confirmed), default=None)
    if latest is None and before:  # the events that showed it have grown too old to be looked at
        return before
    overdue = [
        event.day
        for event in events
        if event.start < now - LATE_RESULT
        and (latest is None or event.start > latest)
        and any(known.origin.startswith(source) for known in event.versions(Schedule))
    ]
    return min(overdue) if len(overdue) > 1 else None
