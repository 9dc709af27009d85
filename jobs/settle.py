"""Settling wagers, and paying the bets on them."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta

from sqlmodel import Session

from betting.bets.outcomes import Outcome
from betting.bets.settlement import is_abandoned, settle_again
from betting.bets.wagers import Wager
from betting.events.facts import Role
from betting.sport import Sport
from betting.words import counted
from jobs.publishing.team_news import post_team_news
from jobs.runtime.context import JobContext, JobResult
from storage.chats import outbox
from storage.chats.outbox import News
from storage.db.database import batches
from storage.db.state import State
from storage.events import facts
from storage.identity import merging, respellings
from storage.identity.names import distinct_teams
from storage.money import bets, ledger, own_bets, wagers
from storage.status import job_state
from storage.tips import journal, summaries

AGAIN = timedelta(minutes=20)  # bets that were never told become void by the clock alone
_MENDED = State("twins-mended", bool)
_SETTLED_UP_TO = State("settled", tuple[int, datetime])  # a watermark of facts


def settle(context: JobContext, sport: Sport) -> JobResult:
    """Safe to stop anywhere and to run again: outcomes are stored first, and stay owing until all are paid."""
    now = context.clock()
    _mend_old_twins(context, sport, now)
    settled = _decide(context, sport, now)
    with context.database.read() as session:
        owing = wagers.owing(session, sport.name)
        bankrolls = ledger.holders(session, owing, now)
    for decided in batches(list(owing.items()), 200):  # first, so that they are in the same message as the rest
        with context.database.write() as session:
            own_bets.settle(session, dict(decided))
    for batch in batches(bankrolls, 40):  # a bankroll's bets stay together, and so make one message
        with context.database.write() as session:
            paid = ledger.pay(session, batch, owing, now)
            subscribed_chats = bets.subscribed_chats(session, paid)
            outbox.post(session, set(subscribed_chats.values()), News.RESULTS, now + outbox.UNHURRIED)
            bets.mark_unannounced(session, paid - subscribed_chats.keys())
    with context.database.write() as session:
        outbox.post(session, own_bets.chats_with_news(session, owing), News.RESULTS, now + outbox.UNHURRIED)
        wagers.mark_paid(session, owing)
        waiting = wagers.any_open(session, sport.name)
    post_team_news(context, sport)
    summaries.refresh(context.database)
    return JobResult(f"{counted(settled, 'wager')} settled" if settled else "", now + AGAIN if waiting else None)


def misjudged(session: Session, sport: Sport) -> Iterator[int]:
    """The wagers whose outcomes do not follow from the results that they were settled on."""
    if since := _SETTLED_UP_TO.get(session, sport.name):
        newer = facts.changed(session, sport.name, Role, since, datetime.max.replace(tzinfo=UTC))
        stored = wagers.settled(session, sport.name)
        same = {
            number: (wager, outcome) for number, (wager, outcome) in stored.items() if newer.isdisjoint(wager.events)
        }
        judged = _judge(session, sport, same, since[1])
        yield from (number for number, outcome in judged.items() if outcome.returns != stored[number][1].returns)


def _mend_old_twins(context: JobContext, sport: Sport, now: datetime) -> None:
    """Release 0.1.0 stored a respelt club's match twice. The recorder mends any new twins as they come."""
    with context.database.read() as session:
        if _MENDED.get(session, sport.name):
            return
    with context.database.write() as session:
        respellings.mend(session, sport.name, now, distinct_teams(sport.aliases()))
        _MENDED.put(session, True, sport.name)


def _decide(context: JobContext, sport: Sport, now: datetime) -> int:
    """Store the outcomes that are new or have changed, and count those that move money."""
    with context.database.read() as session:
        watermark, since = facts.watermark(session, sport.name, Role, now), _SETTLED_UP_TO.get(session, sport.name)
        changed = facts.changed(session, sport.name, Role, since, now) if since else set()
        pending = wagers.to_settle(session, sport.name, changed)
        judged = _judge(session, sport, pending, now)
    earlier = {number: outcome for number, (_, outcome) in pending.items() if outcome}
    outcomes = [(number, outcome) for number, outcome in judged.items() if outcome != earlier.get(number)]
    for batch in batches(outcomes, 200):
        with context.database.write() as session:
            for number, outcome in batch:
                wagers.set_outcome(session, number, outcome)
                journal.settle(session, number, outcome, earlier.get(number), now)
    if watermark:
        with context.database.write() as session:
            _SETTLED_UP_TO.put(session, watermark, sport.name)
    return sum(number not in earlier or earlier[number].ratio != outcome.ratio for number, outcome in outcomes)


def _judge(
    session: Session, sport: Sport, pending: Mapping[int, tuple[Wager, Outcome | None]], now: datetime
) -> dict[int, Outcome]:
    """The outcomes of those that are decided. Each wager comes with the outcome that it has had so far."""
    events = merging.events_named(session, {event for wager, _ in pending.values() for event in wager.events}, now)
    read, last = job_state.results_read(session, sport.name), facts.last_results(session, sport.name, now)
    abandoned = {e.id for e in events.values() if is_abandoned(e, read.get(e.competition), last.get(e.competition))}
    return {
        number: outcome
        for number, (wager, earlier) in pending.items()
        if set(wager.events) <= events.keys()  # a replay can be set back to before them
        and (outcome := settle_again(sport.settle, wager, events, abandoned, earlier))
    }
