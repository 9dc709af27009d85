from datetime import timedelta
from itertools import count

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlmodel import select

from betting.bets.money import START
from betting.bets.outcomes import Outcome
from betting.preferences import Preferences
from storage.chats import chats
from storage.db.tables import LedgerRow
from storage.money import bets, ledger, wagers
from tests.kit.builders import FRIDAY, KICK_OFF, wager

CHATS = count(1)
outcomes = st.lists(st.tuples(st.integers(0, 2), st.sampled_from([(0, 1), (1, 1), (1, 2), (21, 5), (39, 20)])))
stakes = st.lists(st.tuples(st.integers(1, 200_00), st.booleans()), min_size=3, max_size=3)


@given(placed=stakes, settled=outcomes)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_after_any_payouts_corrections_and_reruns_the_balance_follows_the_last_outcomes(stage, placed, settled):
    with stage.database.write() as session:
        chats.subscribe(session, chat := next(CHATS), None, Preferences(), [], FRIDAY)
        bankroll = chats.find(session, chat).bankroll
        ids = [wagers.intern(session, "football", wager(odds=2.0 + n)) for n in range(3)]
        for number, (stake, told) in zip(ids, placed, strict=True):
            bet = ledger.book(session, bankroll, number, None, "x", stake, FRIDAY)
            bets.mark_told(session, [bet] if told else [], FRIDAY)

        history, own = [], select(LedgerRow.id, LedgerRow.amount).where(LedgerRow.bankroll_id == bankroll)
        for place, ratio in [*settled, *settled[-1:]]:
            ledger.pay(session, [bankroll], {ids[place]: Outcome(ratio, ())}, KICK_OFF + timedelta(1))
            entries = session.exec(own).all()
            assert entries[: len(history)] == history
            history = entries

        last = dict(settled)
        paid = [
            (stake * last[n][0] // last[n][1] if n in last else 0) if told else stake * bool(settled)
            for n, (stake, told) in enumerate(placed)
        ]
        assert ledger.balance(session, bankroll) == START - sum(stake for stake, _ in placed) + sum(paid)
