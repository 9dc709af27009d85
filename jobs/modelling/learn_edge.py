"""The night's refit of the learnt edge, from the samples that the price watcher has stored."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from betting.edge.fits import Fit, Standing
from betting.edge.learning import Evidence
from betting.edge.samples import closing_values
from betting.events.events import FORECAST_HORIZON
from betting.notices import EdgeStanding
from betting.sport import Sport
from betting.words import counted
from jobs.runtime.context import JobContext
from jobs.upkeep.backup import night_of
from storage.chats import outbox
from storage.db.database import batches
from storage.db.state import State
from storage.events import changed_events, edges, facts
from storage.identity import merging

_LEARNT_ON = State("edge-learnt", str)  # by sport: the night of the last refit


def learn_edge(context: JobContext, sport: Sport) -> str:
    """Refit the learnt edge, unless that has been done since last night. Return what was done, for the operator."""
    database, now = context.database, context.clock()
    with database.read() as session:
        if _LEARNT_ON.get(session, sport.name) == night_of(now) or not edges.has_started(session, sport.name, now):
            return ""
    _close_samples(context, sport, now)
    evidence = Evidence(sport.priors())
    with database.read() as session:
        segments = evidence.add(edges.closed(session, sport.name, now))
        coming = facts.upcoming(session, sport.name, now, FORECAST_HORIZON)
    fits = [fit for segment in sorted(segments) if (fit := evidence.fit(segment, now)).closes]
    with database.write() as session:
        for notice in _changes(edges.fits(session, sport.name), fits):
            outbox.post_notice(session, context.admins, notice, now + outbox.UNHURRIED)
        edges.save_fits(session, sport.name, fits)
        changed_events.mark(session, sport.name, [(event.id, now) for event in coming])
        _LEARNT_ON.put(session, night_of(now), sport.name)
    return f"edge fitted on {counted(sum(fit.closes for fit in fits), 'close')}" if fits else ""


def _close_samples(context: JobContext, sport: Sport, now: datetime) -> None:
    """Store the closing-line value of the samples whose events have started.

    A source's own close can come days after the start, and then replaces the last sharp price.
    """
    with context.database.read() as session:
        waiting = edges.to_close(session, sport.name, now)
        events = merging.events_named(session, waiting.keys(), now)
    changed = []
    for event in (event for event in events.values() if event.start <= now):
        numbers, samples, earlier = zip(*waiting[event.id], strict=True)
        values = zip(numbers, closing_values(samples, event), earlier, strict=True)
        changed += [(clv, number) for number, clv, was in values if clv != was]
    for batch in batches(changed, 5000):
        with context.database.write() as session:
            edges.close(session, batch)


def _changes(before: Sequence[Fit], after: Sequence[Fit]) -> Iterator[EdgeStanding]:
    """Yield a notice for each segment that has fallen silent, has tips again, or has earned them."""
    was = {fit.segment: fit.standing for fit in before}
    for fit in after:
        earlier = was.get(fit.segment, Standing.UNPROVEN)
        if fit.standing != earlier and (earlier, fit.standing) != (Standing.PROVEN, Standing.UNPROVEN):
            yield EdgeStanding(fit, earlier is Standing.SILENT)
