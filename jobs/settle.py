"""Settling wagers, and paying the bets on them."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from msgspec import structs
from sqlmodel import Session

from betting.bets import settlement
from betting.bets.outcomes import Outcome, Void
from betting.bets.settlement import is_overdue
from betting.bets.wagers import Wager
from betting.events.events import END_OF_TIME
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
from storage.identity import clashes, merging
from storage.money import bets, ledger, own_bets, wagers
from storage.status import source_states
from storage.tips import journal, summaries

AGAIN = timedelta(minutes=20)  # bets that were never told become void by the clock alone
_SETTLED_UP_TO = State("settled", tuple[int, datetime])  # a watermark of facts


def settle(context: JobContext, sport: Sport) -> JobResult:
    """Settle a sport's wagers, and pay their bets.

    It is safe to stop anywhere and to run again: outcomes are stored first, and stay owing until all are paid.
    """
    now = context.clock()
    settled, waits = _decide(context, sport, now)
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
    summary, trouble = f"{counted(settled, 'wager')} settled" if settled else "", "; ".join(waits[:3])
    return JobResult(summary, now + AGAIN if waiting else None, trouble and f"bets wait: {trouble}")


def misjudged(session: Session, sport: Sport) -> Iterator[int]:
    """Yield the wagers whose outcomes do not follow from the results that they were settled on."""
    if since := _SETTLED_UP_TO.get(session, sport.name):
        newer = facts.changed(session, sport.name, Role, since, END_OF_TIME)
        stored = wagers.settled(session, sport.name)
        same = {
            number: (wager, outcome) for number, (wager, outcome) in stored.items() if newer.isdisjoint(wager.events)
        }
        judged, _ = _judge(session, sport, same, since[1])
        for number, outcome in judged.items():
            was = stored[number][1]
            # Earlier releases voided a bet for good as soon as its match was listed at another time.
            if outcome and outcome.returns != was.returns and not any(leg.void and not leg.score for leg in was.legs):
                yield number


def _decide(context: JobContext, sport: Sport, now: datetime) -> tuple[int, list[str]]:
    """Store the outcomes that are new or have changed. Return how many move money, and why some bets have to wait."""
    with context.database.read() as session:
        watermark, since = facts.watermark(session, sport.name, Role, now), _SETTLED_UP_TO.get(session, sport.name)
        changed = facts.changed(session, sport.name, Role, since, now) if since else set()
        pending = wagers.to_settle(session, sport.name, changed)
        judged, waits = _judge(session, sport, pending, now)
    earlier = {number: outcome for number, (_, outcome) in pending.items() if outcome}
    outcomes = [(number, new) for number, new in judged.items() if new and _is_news(new, earlier.get(number))]
    for number, was in earlier.items():
        if len(was.legs) > 1 and not was.void and judged.get(number, was) is None:  # a correction has undecided it
            with context.database.write() as session:
                own_bets.reopen(session, number, now)
    for batch in batches(outcomes, 200):
        with context.database.write() as session:
            for number, outcome in batch:
                wagers.set_outcome(session, number, outcome)
                journal.settle(session, number, outcome, earlier.get(number), now)
    if watermark:
        with context.database.write() as session:
            _SETTLED_UP_TO.put(session, watermark, sport.name)
    return sum(number not in earlier or earlier[number].ratio != outcome.ratio for number, outcome in outcomes), waits


def _is_news(outcome: Outcome, earlier: Outcome | None) -> bool:
    """Say whether an outcome differs from the earlier one in a way that matters.

    A bet that was void before its match had a score needs no correction for being void with one.
    """
    if earlier and earlier.void and outcome.void and not any(leg.score for leg in earlier.legs):
        return False
    if earlier and outcome.best_row and not earlier.best_row:  # earlier releases did not store it
        return structs.replace(outcome, best_row=()) != earlier
    return outcome != earlier


def _judge(
    session: Session, sport: Sport, pending: Mapping[int, tuple[Wager, Outcome | None]], now: datetime
) -> tuple[dict[int, Outcome | None], list[str]]:
    """Return each wager's outcome, which is None if it is undecided, and the merges that some more wait for."""
    events = merging.events_named(session, {event for wager, _ in pending.values() for event in wager.events}, now)
    read, last = source_states.results_read(session, sport.name), facts.last_results(session, sport.name, now)
    overdue = (e for e in events.values() if is_overdue(e, read.get(e.competition), last.get(e.competition)))
    unplayed, waits = {event.id: Void.NO_RESULT for event in overdue}, {}
    for clash in clashes.with_played(session, sport.name, events.values(), now):
        if clash.may_be_one_match:
            waits[clash.unplayed.id] = clash.suggestion
        else:
            unplayed[clash.unplayed.id] = Void.CANCELLED
    known = events.keys() - waits.keys()  # a replay can be set back to before some of them
    judged = {
        n: settlement.settle(wager, events, unplayed) for n, (wager, _) in pending.items() if set(wager.events) <= known
    }
    return judged, list(waits.values())
