"""Settling wagers, and paying the bets on them."""

from datetime import datetime, timedelta

import msgspec

from betting.facts import Role
from betting.settlement import is_abandoned
from betting.sport import Sport
from betting.wagers import Outcome
from jobs.works import Done, Works
from storage import bets, facts, ledger, marks, outbox, progress, wagers
from storage.database import batches
from storage.outbox import News

WATCH = timedelta(minutes=20)  # bets that were never told become void by the clock alone


def settle(works: Works, sport: Sport) -> Done:
    """Safe to stop anywhere and to run again: outcomes are stored first, and stay owing until all are paid."""
    now = works.clock()
    settled = _decide(works, sport, now)
    with works.database.read() as session:
        owing = wagers.owing(session, sport.name)
        bankrolls = ledger.holders(session, owing, now)
    for batch in batches(bankrolls, 40):  # a bankroll's bets stay together, and so make one message
        with works.database.write() as session:
            paid = ledger.pay(session, batch, owing, now)
            listeners = bets.listeners(session, paid)
            outbox.post(session, set(listeners.values()), News.RESULTS, now + outbox.UNHURRIED)
            bets.hush(session, paid - listeners.keys())
    with works.database.write() as session:
        wagers.mark_paid(session, owing)
        waiting = wagers.any_open(session, sport.name)
    return Done(f"{settled} wagers settled" if settled else "", now + WATCH if waiting else None)


def _decide(works: Works, sport: Sport, now: datetime) -> int:
    """Store the outcomes that are new or have changed, and count those that move money."""
    mark = f"settled/{sport.name}"
    with works.database.read() as session:
        horizon, before = facts.horizon(session, sport.name, Role, now), marks.get(session, mark)
        since = msgspec.json.decode(before, type=tuple[int, datetime]) if before else None
        changed = facts.changed(session, sport.name, Role, since, now) if since else set()
        pending = wagers.to_settle(session, sport.name, changed)
        events = facts.by_id(session, {leg.event for wager, _ in pending.values() for leg in wager.legs}, now)
        read, last = progress.results_read(session, sport.name), facts.last_results(session, sport.name, now)
    abandoned = {e.id for e in events.values() if is_abandoned(e, read.get(e.competition), last.get(e.competition))}
    outcomes: list[tuple[int, Outcome]] = []
    moved = 0
    for number, (wager, earlier) in pending.items():
        known = all(leg.event in events for leg in wager.legs)  # a replay can be set back to before them
        if known and (outcome := sport.settle(wager, events, abandoned)) and outcome != earlier:
            outcomes.append((number, outcome))
            moved += earlier is None or earlier.ratio != outcome.ratio
    for batch in batches(outcomes, 200):
        with works.database.write() as session:
            for number, outcome in batch:
                wagers.set_outcome(session, number, outcome)
    if horizon:
        with works.database.write() as session:
            marks.put(session, mark, msgspec.json.encode(horizon).decode())
    return moved
