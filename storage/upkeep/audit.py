"""The rules that a sound database keeps. Each check yields the rows that break one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import combinations, groupby
from typing import Any

import msgspec
from sqlmodel import Session, col, select

from betting.bets.money import payout
from betting.bets.outcomes import Outcome
from betting.bets.wagers import Bet, FixedOddsWager, Wager, rules_out
from betting.events.facts import KINDS
from betting.notices import Notice
from betting.preferences import Preferences
from betting.prices.quotes import MarketOdds
from betting.records.proof.findings import Fault
from betting.records.proof.verifying import verify
from betting.tips.availability import Availability
from betting.tips.journal import PUBLISHED, Corrected, Entry, Settled
from storage.chats import saved_systems
from storage.db.driver import FAILURES
from storage.db.state import State
from storage.db.tables import BetRow, JournalRow, TipRow, WagerRow
from storage.money import own_bets, wagers
from storage.tips import chain, journal

Check = Callable[[Session], Iterable[object]]

GUARDS = {
    *(f"{table}_refuses_update" for table in ("ledger", "tip", "journal", "chain", "wager")),
    *(f"{table}_refuses_delete" for table in ("ledger", "tip", "journal", "chain", "bankroll")),
}
# The last bet of release 0.1.0, which let a multiple oppose a single. Its migration sets this.
LAST_UNDER_OLD_RULES = State("last-bet-under-old-rules", int)
MARKING = timedelta(minutes=1)  # a message that arrives just before the start is marked as told just after


@dataclass(frozen=True, slots=True)
class Finding:
    fault: str
    count: int
    first: str

    def __str__(self) -> str:
        return f"{self.fault}: {self.count:,} (first: {self.first})"


def findings(session: Session, more: Iterable[tuple[str, Check]] = ()) -> Iterator[Finding]:
    """Yield the faults that the checks find. What is stored must be readable before its sums can be judged."""
    for checks in (SOUNDNESS.items(), [*BOOKS.items(), *more]):
        found = [finding for fault, check in checks if (finding := _apply(session, fault, check))]
        yield from found
        if found:
            return


def _apply(session: Session, fault: str, check: Check) -> Finding | None:
    try:
        rows = iter(check(session))
        first = next(rows, None)
        return None if first is None else Finding(fault, 1 + sum(1 for _ in rows), " ".join(str(first).split()))
    except (*FAILURES, TypeError, ValueError, msgspec.DecodeError) as error:  # also a cell of the wrong kind
        return Finding(f"could not look for {fault}", 1, str(getattr(error, "orig", error)))


def _sql(query: str) -> Check:
    return lambda session: session.connection().exec_driver_sql(query).scalars()


def _undecodable(query: str, kind: Callable[[str], type], session: Session) -> Iterator[str]:
    for row, name, body in session.connection().exec_driver_sql(query):
        try:
            msgspec.json.decode(body, type=kind(name))
        except (KeyError, TypeError, msgspec.DecodeError):
            yield row


def _missing_guards(session: Session) -> list[str]:
    return sorted(GUARDS.difference(_sql("SELECT name FROM sqlite_master WHERE type = 'trigger'")(session)))


def _altered_terms(session: Session) -> Iterator[str]:
    for row in session.connection().execute(select(WagerRow)):
        if row.digest != wagers.digest_of(row.body.encode()) or row.start != wagers.wager_of(row.body).start:
            yield f"wager {row.id}"


def _late_tips(session: Session) -> Iterator[str]:
    published = select(TipRow.id).join(WagerRow).join(JournalRow).where(JournalRow.kind == PUBLISHED)
    late = published.where(JournalRow.at >= WagerRow.start)
    return (f"tip {tip}" for tip in session.exec(late))


def _late_bets(session: Session) -> Iterator[str]:
    start, told = col(WagerRow.start), col(BetRow.told_at)
    late = select(BetRow.id, BetRow.placed_at, told, start).join(WagerRow)
    rows: Iterable[tuple[int, datetime, datetime | None, datetime]]
    rows = session.exec(late.where((col(BetRow.placed_at) >= start) | (told > start)))
    return (f"bet {bet}" for bet, placed, heard, at in rows if placed >= at or (heard and heard > at + MARKING))


def _wrong_payouts(session: Session) -> Iterator[str]:
    """Yield the bets whose payout does not follow from their outcome.

    A wager that is still owing is in the middle of being paid, and is left to the next look.
    """
    paid_up = select(WagerRow.id, WagerRow.outcome).where(~col(WagerRow.owing))
    for wager, body in session.exec(paid_up).all():
        outcome = wagers.outcome_of(body)
        held = select(BetRow.id, BetRow.stake, BetRow.payout, BetRow.told_at).where(BetRow.wager_id == wager)
        for bet, stake, paid, told in session.exec(held):
            if told and paid != (payout(stake, outcome.for_bet_made(told).returns) if outcome else None):
                yield f"bet {bet}"


def _wrong_own_profits(session: Session) -> Iterator[str]:
    return (f"own bet {number}" for number in own_bets.with_wrong_profit(session))


def _clashes(session: Session) -> Iterator[str]:
    waiting = select(WagerRow.id, WagerRow.body).join(BetRow).where(col(BetRow.payout).is_(None)).distinct()
    terms = {number: wagers.wager_of(body) for number, body in session.exec(waiting)}
    clash = cache(lambda earlier, later: rules_out(terms[earlier], terms[later]))
    exempt = LAST_UNDER_OLD_RULES.get(session) or 0
    held = select(BetRow.bankroll_id, BetRow.id, BetRow.wager_id).where(col(BetRow.payout).is_(None))
    rows = session.exec(held.order_by(col(BetRow.bankroll_id), col(BetRow.id)))
    for bankroll, its in groupby(rows, lambda row: row[0]):
        if any(bet > exempt and clash(earlier, later) for (*_, earlier), (_, bet, later) in combinations(its, 2)):
            yield f"bankroll {bankroll}"


def _wrong_stories(session: Session) -> Iterator[str]:
    """Yield the tips whose entries are out of order, or disagree with their outcome.

    A tip is published once, goes and comes back by turns, and is settled once before any correction.
    """
    stories: dict[int, str] = defaultdict(str)
    outcomes: dict[int, Outcome] = {}
    for line in journal.lines(session):
        stories[line.tip] += f"{line.entry.__struct_config__.tag} "
        if isinstance(line.entry, Settled | Corrected):
            outcomes[line.tip] = line.entry.outcome
    recorded = {bet.id: bet.outcome for bet in journal.every_tip(session)}
    for tip in session.exec(select(TipRow.id)):
        offers, results = (re.sub(others, "", stories[tip]) for others in ("settled |corrected ", "gone |back "))
        in_order = re.fullmatch("published (gone back )*(gone )?", offers)
        settled_once = re.fullmatch("published (settled (corrected )*)?", results)
        if not (in_order and settled_once) or outcomes.get(tip) != recorded.get(tip):
            yield f"tip {tip}"


def _chain_faults(session: Session) -> Iterator[str]:
    """Check the chain as a stranger would, and then against the journal."""
    try:
        chained = verify(chain.lines(session)).bets
    except Fault as fault:
        yield str(fault)
        return
    yield from chain.unentered(session)
    for bet in journal.record(session) if chained else ():
        told = chained.get(bet.id)
        if told is None or _terms(told) != _terms(bet):
            yield f"tip {bet.id}"


def _terms(bet: Bet) -> tuple[object, ...]:
    odds = bet.wager.odds if isinstance(bet.wager, FixedOddsWager) else bet.wager.coupons
    return bet.strategy, bet.placed_at, bet.wager.start, odds, bet.stake, bet.payout


_RECORDS: dict[str, Any] = {
    "wager": Wager,
    "outcome": Outcome,
    "chat": Preferences,
    "entry": Entry,
    "offers": Availability,
    "books": list[MarketOdds],
    "notice": Notice,
}
_ENTRIES = "SELECT {} FROM ledger WHERE bet_id = bet.id AND kind IN ({})".format

SOUNDNESS: dict[str, Check] = {
    "faults in the file": _sql("SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'"),
    "rows whose parent is gone": _sql("""SELECT "table" || ' ' || rowid FROM pragma_foreign_key_check"""),
    "amounts that are not whole hundredths": _sql("""
        SELECT 'entry ' || id FROM ledger WHERE typeof(amount) != 'integer' UNION ALL
        SELECT 'own bet ' || id FROM own_bet WHERE typeof(stake) != 'integer' UNION ALL
        SELECT 'bet ' || id FROM bet WHERE typeof(stake) != 'integer' OR typeof(payout) NOT IN ('integer', 'null')"""),
    "records that cannot be read": partial(
        _undecodable,
        """SELECT 'wager ' || id, 'wager', body FROM wager UNION ALL
        SELECT 'outcome of wager ' || id, 'outcome', outcome FROM wager WHERE outcome IS NOT NULL UNION ALL
        SELECT 'journal entry ' || id, 'entry', body FROM journal UNION ALL
        SELECT 'offers of tip ' || tip_id, 'offers', body FROM open_tip UNION ALL
        SELECT 'quote ' || id, 'books', body FROM quote UNION ALL
        SELECT 'change of quote ' || quote_id, 'books', body FROM quote_change UNION ALL
        SELECT 'notice ' || id, 'notice', body FROM outbox WHERE kind = 'notice' UNION ALL
        SELECT 'settings of chat ' || id, 'chat', preferences FROM chat""",
        _RECORDS.__getitem__,
    ),
    "facts that cannot be read": partial(_undecodable, "SELECT 'fact ' || id, kind, body FROM fact", KINDS.__getitem__),
}

BOOKS: dict[str, Check] = {
    "append-only guards that have been removed": _missing_guards,
    "chats with no bankroll": _sql("SELECT 'chat ' || id FROM chat WHERE id NOT IN (SELECT chat_id FROM bankroll)"),
    "bankrolls that did not open once with their starting amount": _sql("""
        SELECT 'bankroll ' || id FROM bankroll WHERE (1, opening) IS NOT
            (SELECT count(*), sum(amount) FROM ledger WHERE bankroll_id = bankroll.id AND kind = 'opening')"""),
    "entries that belong to no bet of their bankroll": _sql("""
        SELECT 'entry ' || ledger.id FROM ledger LEFT JOIN bet ON bet.id = bet_id WHERE kind != 'opening'
        AND (bet.bankroll_id IS NOT ledger.bankroll_id OR kind NOT IN ('stake', 'payout', 'correction'))"""),
    "bets whose stake did not leave exactly once": _sql(f"""
        SELECT 'bet ' || id FROM bet
        WHERE stake <= 0 OR (1, -stake) IS NOT ({_ENTRIES("count(*), sum(amount)", "'stake'")})"""),
    "bets whose entries do not add up to one payout": _sql(f"""
        SELECT 'bet ' || id FROM bet WHERE (payout IS NOT NULL, payout) IS NOT
            ({_ENTRIES("total(kind = 'payout'), sum(amount)", "'payout', 'correction'")})"""),
    "stakes that a bankroll could not cover": _sql("""
        SELECT 'bet ' || bet_id FROM
            (SELECT bet_id, kind, sum(amount) OVER (PARTITION BY bankroll_id ORDER BY id) AS balance FROM ledger)
        WHERE kind = 'stake' AND balance < 0"""),
    "bets that were not paid what their outcome gives": _wrong_payouts,
    "own bets whose profit does not follow from their stake and outcome": _wrong_own_profits,
    "untold bets that won or lost": _sql("SELECT 'bet ' || id FROM bet WHERE told_at IS NULL AND payout != stake"),
    "bets that were booked or told after their start": _late_bets,
    "bankrolls whose open bets repeat or oppose each other": _clashes,
    "wagers whose terms have been changed": _altered_terms,
    "saved systems whose rows have been changed": saved_systems.with_other_rows,
    "tips that were published after their start": _late_tips,
    "tips that were published twice": _sql(
        "SELECT 'tip ' || max(id) FROM tip GROUP BY strategy, wager_id HAVING count(*) > 1"
    ),
    "tips whose journal does not tell their story": _wrong_stories,
    "faults in the chain": _chain_faults,
    "holes in the journal": _sql(
        "SELECT 'before entry ' || id FROM journal WHERE id > 1 AND id - 1 NOT IN (SELECT id FROM journal)"
    ),
    "holes in the record of tips": _sql(
        "SELECT 'before tip ' || id FROM tip WHERE abs(id) > 1 AND id - id / abs(id) NOT IN (SELECT id FROM tip)"
    ),
}
