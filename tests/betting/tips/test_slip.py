"""The gate, and the oracles' slip."""

from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.bets.outcomes import Outcome, Void
from betting.bets.settlement import settle
from betting.bets.wagers import Bet
from betting.events.facts import Score
from betting.forecasts.board import Board
from betting.forecasts.forecasts import MatchForecast
from betting.forecasts.oracles import Gate, OracleForecast, SettledCall
from betting.tips.notes import Consulted, NoTreble, SlipWorth, Votes
from betting.tips.strategies.slip import OracleSlip, gate_state
from tests.kit.boards import published, tipped
from tests.kit.builders import FRIDAY, KICK_OFF, event, leg, utc, wager

SLIP = OracleSlip(gate=Gate(2, 2))
DIVIDED = "away", "home", "home", "home", "away"


def match(number, price=1.9, start=KICK_OFF, **odds):
    """Blend gives every home side an even chance."""
    return event(id=number, home=f"Home {number}", start=start, **(odds or {"Bet365": (price, 3.5, 3.9)}))


def board(*matches, votes=("home",) * 5):
    forecasts = {
        "blend": {event.id: MatchForecast(0.5, 0.26, 0.24) for event in matches},
        "oracle": {event.id: OracleForecast(0.9, 0.05, 0.05, votes=votes) for event in matches},
    }
    return Board(FRIDAY, {event.id: event for event in matches}, forecasts)


def past(results, ending=FRIDAY - timedelta(10)):
    """A single on each day: W won, L lost, V void, and O still open."""
    bets = []
    for number, result in enumerate(results):
        start = ending - timedelta(len(results) - number)
        single = wager(start=start)
        played = settle(single, {1: event(Score(int(result == "W"), 0), start=start)})
        outcome = {"V": Outcome.voided(1, Void.MOVED), "O": None}.get(result, played)
        bets.append(Bet(number, "slip", start - timedelta(hours=1), single, 1000, outcome))
    return bets


def daily(losses):
    days = (FRIDAY.date() + timedelta(number) for number in range(len(losses)))
    return [SettledCall(day, day, lost) for day, lost in zip(days, losses, strict=True)]


def backed(tips):
    return [[leg.event for leg in tip.wager.legs] for tip in tips]


@pytest.mark.parametrize(
    ("gate", "results", "alone"),
    [
        (Gate(3, 3), "LLWLL", False),
        (Gate(3, 3), "WLLL", True),
        (Gate(3, 3), "LLLLL", True),
        (Gate(3, 3), "LLLLLL", False),
        (Gate(3, 5), "LWLWL", True),
        (Gate(3, 5), "LWWLWL", False),
    ],
)
def test_the_gate_switches_on_enough_losses_and_then_counts_afresh(gate, results, alone):
    assert gate.after(daily([result == "L" for result in results])).alone is alone


@given(st.lists(st.booleans()), st.integers(0, 20))
def test_the_gate_ends_in_one_state_wherever_the_record_is_cut(losses, cut):
    gate, calls = Gate(3, 5), daily(losses)

    assert gate.after(calls[cut:], gate.after(calls[:cut])) == gate.after(calls)


@pytest.mark.parametrize(("results", "alone"), [("LVL", True), ("LOL", True), ("LV", False), ("LWL", False)])
def test_void_and_open_bets_neither_count_nor_break_a_run(results, alone):
    assert gate_state(SLIP.gate, past(results), FRIDAY).alone is alone


def test_the_gate_goes_by_the_order_of_play_and_not_of_publication():
    lost, won, lost_again = past("LWL")

    assert not gate_state(SLIP.gate, [lost, lost_again, won], FRIDAY).alone


def test_calls_that_the_five_made_are_not_held_against_the_lone_oracle():
    bets = past("LLLL")
    one_weekend = [replace(bet, placed_at=bets[0].placed_at) for bet in bets]

    assert gate_state(SLIP.gate, one_weekend, FRIDAY).alone


def test_a_lost_treble_does_not_move_the_gate():
    single, other = past("LL")

    assert not gate_state(SLIP.gate, [single, replace(other, wager=wager(leg(), leg(), leg()))], FRIDAY).alone


def test_a_season_opens_with_five_oracles():
    in_june = past("LL", ending=utc("2026-06-20"))

    assert [gate_state(SLIP.gate, in_june, utc(day)).alone for day in ("2026-06-30", "2026-07-01")] == [True, False]


@pytest.mark.parametrize(
    ("results", "call", "alone", "switched"),
    [("WL", "home", False, False), ("LL", "away", True, True), ("LLLL", "home", False, True)],
)
def test_the_gate_decides_whose_call_is_backed_and_the_slip_says_why(results, call, alone, switched):
    (tip,) = tipped(SLIP, board(match(1), votes=DIVIDED), past(results))

    assert tip.wager.legs[0].pick.selection == call
    assert (tip.preface[0], tip.notes) == (Consulted(alone, switched, losses=2, calls=2), (Votes(DIVIDED, alone),))


def test_a_day_has_the_five_best_priced_calls_and_a_treble_of_the_best_three():
    prices = [1.90, 1.96, 1.84, 1.98, 1.92, 1.86, 1.94]

    tips = tipped(SLIP, board(*(match(number, price) for number, price in enumerate(prices))))

    assert backed(tips) == [[3], [1], [6], [4], [0], [1, 3, 6]]
    assert {leg.prospect.win for tip in tips for leg in tip.wager.legs} == {0.5}  # blend's, and not the oracles'


def test_a_better_price_on_what_the_oracles_did_not_call_is_left_alone():
    (tip,) = tipped(SLIP, board(match(1, Bet365=(1.8, 3.5, 5.0))))

    assert tip.wager.legs[0].pick.selection == "home"


def test_the_treble_is_at_the_one_bookmaker_that_pays_most_for_it():
    prices = [(1.98, 1.94), (1.97, 1.94), (1.80, 1.94)]
    matches = (match(n, Bet365=(one, 3.5, 3.9), bwin=(other, 3.5, 3.9)) for n, (one, other) in enumerate(prices))

    *singles, treble = tipped(SLIP, board(*matches))

    assert [single.wager.bookmaker for single in singles] == ["Bet365", "Bet365", "bwin"]
    assert (treble.wager.bookmaker, treble.wager.odds) == ("bwin", pytest.approx(1.94**3))


def test_a_call_that_no_bookmaker_joins_with_the_others_gives_way_or_leaves_no_treble():
    lonely, others = match(0, bwin=(1.99, 3.5, 3.9)), [match(number) for number in (1, 2, 3)]

    assert backed(tipped(SLIP, board(lonely, *others)))[-1] == [1, 2, 3]
    assert tipped(SLIP, board(lonely, *others[:2]))[-1].preface[-1] == NoTreble(too_few=False)


def test_each_day_has_a_slip_of_its_own_and_a_thin_one_says_why_it_has_no_treble():
    sunday = [match(number, start=KICK_OFF + timedelta(1)) for number in (4, 5)]

    tips = tipped(SLIP, board(match(1), match(2), match(3), *sunday))

    assert backed(tips) == [[1], [2], [3], [1, 2, 3], [4], [5]]
    assert [tip.preface[2:] for tip in tips] == [()] * 4 + [(NoTreble(too_few=True),)] * 2


def test_the_slip_states_its_expected_return_with_the_treble_counted():
    tips = tipped(SLIP, board(match(1), match(2), match(3)))

    assert tips[0].preface[1] == SlipWorth(pytest.approx((3 * 0.95 + 0.95**3) / 4), extended=False)


def test_prices_that_come_in_instalments_still_make_five_singles_and_one_treble():
    matches, tips = [match(number, 1.9 + number / 100) for number in range(7)], []
    for priced in (2, 2, 4, 7, 7):
        tips += tipped(SLIP, board(*matches[:priced]), published(tips))

    assert backed(tips) == [[1], [0], [3], [2], [1, 2, 3], [6]]
    _, worth = tips[-1].preface  # and no word of a missing treble
    assert worth.extended


def test_a_day_that_is_priced_far_ahead_waits_until_all_its_matches_can_be_tipped():
    noon, evening = (FRIDAY + timedelta(days=4, hours=hours) for hours in (-4, 4))
    tuesday = board(match(1, start=noon), match(2, start=evening))

    assert tipped(SLIP, tuesday) == []
    assert backed(tipped(SLIP, replace(tuesday, now=FRIDAY + timedelta(hours=4)))) == [[1], [2]]


def test_a_match_that_has_begun_is_no_leg_of_a_later_treble():
    early = tipped(SLIP, board(match(1), match(2)))

    assert backed(tipped(SLIP, board(match(2), match(3)), published(early))) == [[3]]


def test_a_void_leg_leaves_a_double():
    treble = tipped(SLIP, board(match(1, 2.0), match(2, 1.8), match(3)))[-1].wager
    ended = {number: event(Score(1, 0), id=number) for number in (1, 2)}

    outcome = settle(treble, ended | {3: event(Score(1, 0), id=3, start=KICK_OFF + timedelta(30))})

    assert float(outcome.returns) == pytest.approx(3.6)


def test_a_match_that_the_oracles_have_not_forecast_is_passed_over():
    offered = board(match(1), match(2))
    del offered.forecasts["oracle"][1]

    assert backed(tipped(SLIP, offered)) == [[2]]


def test_a_treble_is_never_value_though_each_of_its_singles_is():
    odds = {"Smarkets": (2.0, 4.0, 4.0), "Bet365": (2.1, 3.6, 3.6)}

    *singles, treble = tipped(SLIP, board(*(match(number, **odds) for number in (1, 2, 3))))

    assert [tip.wager.value for tip in singles] == [True] * 3
    assert (len(treble.wager.legs), treble.wager.value, treble.stake) == (3, False, 10_00)
