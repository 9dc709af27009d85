"""The stored summaries, which must always agree with the journal."""

from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Bet, Tip
from betting.records.splits import Split, split
from betting.records.summary import STRETCHES, curve_of, summarise
from storage.db.tables import EventRow, StateRow
from storage.money import wagers
from storage.tips import journal, summaries
from tests.kit.builders import FRIDAY, KICK_OFF, leg, wager

NAME = "football/value"


def outcome(returns, clv=None):
    return Outcome((returns, 1), (LegOutcome(returns, (1, 0)),), clv)


def tip(database, event, strategy=NAME, **terms):
    with database.write() as session:
        days = {"first_day": KICK_OFF.date(), "last_day": KICK_OFF.date()}
        session.add(EventRow(id=event, sport="football", key="", competition="E0", home="A", away="B", **days))
        made = replace(wager(event=event, chance=0.55), **terms)
        journal.publish(session, "football", strategy, Tip(made, 10_00), FRIDAY)
        return wagers.intern(session, "football", made)


def end(database, number, result, earlier=None):
    with database.write() as session:
        wagers.set_outcome(session, number, result)
        journal.settle(session, number, result, earlier, KICK_OFF)


def test_a_reader_sees_each_tip_result_and_correction_at_once(database):
    def seen():
        with database.read() as session:
            afresh = {name: summarise(journal.record(session, name)) for name in journal.strategies(session)}
        assert summaries.read(database) == afresh == summaries.refresh(database) == summaries.read(database)
        return afresh[NAME].record.profit, afresh[NAME].record.open

    first = tip(database, 1)
    assert seen() == (0, 1)
    end(database, first, outcome(2, 0.05))
    assert seen() == (10_00, 0)
    tip(database, 2, bookmaker="Coral", reference="Smarkets")
    tip(database, 3, "football/daily")
    assert seen() == (10_00, 1)
    end(database, first, outcome(0, 0.05), outcome(2, 0.05))
    assert seen() == (-10_00, 1)


@pytest.mark.parametrize(("release", "profit"), [(summaries.RELEASE, 777), ("0.0.1", 10_00), ('"', 10_00)])
def test_only_what_this_release_has_stored_is_used(database, release, profit):
    end(database, tip(database, 1), outcome(2))
    summaries.refresh(database)
    with database.write() as session:
        row = session.get(StateRow, "summaries/")
        row.value = row.value.replace('"profit":1000', '"profit":777').replace(summaries.RELEASE, release, 1)
    assert summaries.read(database)[NAME].record.profit == profit


def test_bets_are_split_by_bookmaker_league_and_month():
    in_may = replace(leg(event=2, start=KICK_OFF + timedelta(days=20)), competition="D1")
    value = replace(wager(chance=0.6), bookmaker="Coral")
    bets = [Bet(n, NAME, FRIDAY, each, 1_00) for n, each in enumerate([value, wager(in_may), wager(leg(), in_may)])]
    assert {by: {name: [bet.id for bet in its] for name, its in split(bets, by).items()} for by in Split} == {
        Split.BOOKMAKER: {"Coral": [0], "Bet365": [1, 2]},
        Split.LEAGUE: {"E0": [0], "D1": [1], "": [2]},
        Split.MONTH: {"2026-04": [0], "2026-05": [1, 2]},
    }


def test_a_long_curve_is_thinned_but_keeps_its_peak_its_trough_and_its_totals():
    dice, terms = Random(1), wager(chance=0.55)
    ends = [outcome(dice.choice([0, 2]), 0.03 if n % 2 else None) for n in range(2000)]
    bets = [Bet(n, NAME, FRIDAY, terms, 1_00, each) for n, each in enumerate(ends)]
    levels = [0]
    for bet in bets:
        levels.append(levels[-1] + bet.profit)
    curve = curve_of(bets)
    assert len(curve) <= 3 * STRETCHES and all(point.profit == levels[point.bets] for point in curve)
    assert {max(levels[1:]), min(levels[1:])} <= {point.profit for point in curve}
    assert (curve[-1].bets, curve[-1].claimed, curve[-1].at_close) == (2000, 200_00, 30_00)
