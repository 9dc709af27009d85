from datetime import date, timedelta
from itertools import combinations, product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.board import Board
from betting.errors import UserError
from betting.pools.facts import Shares, normalised
from betting.pools.games import RULES, Rules, check_budget, rules_of
from betting.pools.payouts import Pool, expected_payout
from betting.pools.pickers import PICKERS, greedy, likeliest, rows_of, value
from betting.pools.systems import next_round, pool_of, saturdays, system
from betting.preferences import Preferences
from betting.strategies.pools import Systems
from betting.wagers import Bet
from tests.betting.boards import tipped
from tests.kit.rounds import FALLING, SATURDAY, forecast, pool_round

V75 = rules_of("V75", SATURDAY.date())
field = st.lists(st.floats(0.01, 1), min_size=1, max_size=4).map(
    lambda weights: normalised(dict(enumerate(weights, 1)))
)
three_legs = st.lists(field, min_size=3, max_size=3)


def chance_of(legs, picks):
    return prod(sum(leg[number] for number in picked) for leg, picked in zip(legs, picks, strict=True))


def board(*events, hours_before=2):
    forecasts = {event.id: forecast(rules_of(event.competition, event.day).legs) for event in events}
    return Board(events[0].start - timedelta(hours=hours_before), {e.id: e for e in events}, {"blend": forecasts})


def for_chat(tip, rounds, preferences):
    return Systems().for_chat([tip.wager], preferences, lambda: rounds)


def test_a_row_costs_what_it_did_on_that_date():
    assert [rules_of("V75", date(2026, 11, day)).row for day in (27, 28)] == [50, 60]


def test_the_tiers_share_out_the_whole_prize_pool():
    assert all(sum(rules.tiers.values()) == pytest.approx(1) and max(rules.tiers) == rules.legs for rules in RULES)


@pytest.mark.parametrize(("budget", "cause"), [(99, "1.00 kr"), (100_000_01, "100,000 kr")])
def test_a_standing_budget_must_suit_every_game(budget, cause):
    with pytest.raises(UserError, match=cause):
        check_budget(budget)


@given(three_legs, st.integers(1, 70))
def test_no_system_within_the_budget_is_likelier_than_the_likeliest(legs, rows):
    subsets = ([picked for size in range(len(leg)) for picked in combinations(leg, size + 1)] for leg in legs)
    best = max(chance_of(legs, picks) for picks in product(*subsets) if rows_of(picks) <= rows)

    assert chance_of(legs, likeliest(legs, rows)) == pytest.approx(best)


@pytest.mark.parametrize("picker", PICKERS)
@pytest.mark.parametrize("rows", [1, 7, 248, 10**7])
def test_every_picker_fills_every_leg_within_the_budget(picker, rows):
    picks = PICKERS[picker](Pool(V75, [FALLING] * 7, [FALLING] * 7, V75.usual_turnover), rows)

    assert len(picks) == 7 and 1 <= rows_of(picks) <= rows


def test_greedy_passes_over_a_horse_that_it_cannot_afford_and_goes_on():
    legs = [{1: 0, 2: -1, 3: -3}, {1: 0, 2: -2}]

    assert greedy(legs, rows=3) == [[1, 2, 3], [1]]
    assert greedy(legs, rows=4) == [[1, 2], [1, 2]]


def test_forced_singles_go_to_the_clearest_winners():
    assert greedy([{1: 0, 2: -1}, {1: 0, 2: -5}, {1: 0, 2: -2}], rows=100, singles=2) == [[1, 2], [1], [1]]


def test_value_leaves_out_a_favourite_that_is_backed_far_beyond_its_chance():
    overbet = normalised(FALLING | {1: 5})
    pool = Pool(V75, [FALLING] * 7, [overbet, *[FALLING] * 6], V75.usual_turnover)

    assert 1 in likeliest(pool.chances, 248)[0]
    assert 1 not in value(pool, 248)[0]
    assert expected_payout(pool, value(pool, 248)) > expected_payout(pool, likeliest(pool.chances, 248))


def test_among_equal_horses_a_system_expects_the_pools_payback():
    even = [dict.fromkeys(FALLING, 1 / 8)] * 7
    pool = Pool(V75, even, even, 100 * V75.usual_turnover)

    assert expected_payout(pool, [[3, 4]] * 7) / (128 * V75.row) == pytest.approx(0.65, abs=0.02)


def test_the_expected_payout_is_near_the_sum_over_all_outcomes():
    rules = Rules("V3", date.min, 3, 100, {3: 0.6, 2: 0.4}, 3_00, 0)
    shares, picks = normalised({n: 1 / n for n in FALLING}), [[1, 2], [2, 5], [3]]
    pool, exact = Pool(rules, [FALLING] * 3, [shares] * 3, 5_000_00, jackpot=1_000_00), 0
    for won in product(FALLING, repeat=3):
        for right, prizes in ((3, 0.6 * 0.65 * 5_004_00 + 1_000_00), (2, 0.4 * 0.65 * 5_004_00)):
            own = sum(sum(map(int.__eq__, row, won)) == right for row in product(*picks))
            hits = (hit for hit in product((0, 1), repeat=3) if sum(hit) == right)
            others = 5000 * sum(
                prod(shares[n] if h else 1 - shares[n] for n, h in zip(won, hit, strict=True)) for hit in hits
            )
            dividend = prizes / max(own + others, 1) // 100 * 100
            exact += prod(FALLING[n] for n in won) * own * dividend * (dividend >= 3_00)

    assert expected_payout(pool, picks) == pytest.approx(exact, rel=0.03)


def test_a_jackpot_raises_what_a_system_expects():
    def edge(jackpot):
        event = pool_round(Shares(({n: round(share * 10_000) for n, share in FALLING.items()},) * 7, 0, jackpot))
        return system(event, pool_of(event, forecast()), 124_00, "likeliest", SATURDAY).edge

    assert edge(V75.usual_turnover // 2) - edge(0) == pytest.approx(0.5, abs=0.05)


def test_a_horse_scratched_since_the_forecast_is_neither_pick_nor_reserve():
    event = pool_round(scratched=(1, 3))

    (leg, *_) = system(event, pool_of(event, forecast()), 50, "likeliest", SATURDAY).legs

    assert (leg.picks, leg.name, leg.reserves) == ((2,), "Horse 2", (4, 5))


def test_v85_stands_in_on_a_saturday_with_no_swedish_v75():
    v85, v75, abroad = pool_round(game="V85"), pool_round(id=2), pool_round(id=3, country="NO")
    sunday = pool_round(id=4, start=SATURDAY + timedelta(1))

    assert saturdays([v85, v75, abroad, sunday]) == [v75]
    assert saturdays([abroad, v85]) == [v85]
    assert next_round("V75", [v85, sunday]) == v85
    assert next_round("V85", [v75]) is None


def test_a_round_is_tipped_once_and_only_in_its_last_hours():
    strategy, event = Systems(), pool_round()
    (tip,) = tipped(strategy, board(event))

    assert tip.stake == tip.wager.cost <= 124_00
    assert not tipped(strategy, board(event, hours_before=4))
    assert not tipped(strategy, board(event), [Bet(1, "v75", board(event).now, tip.wager, tip.stake)])


def test_another_days_round_is_for_chats_that_ask_for_it():
    wednesday = board(pool_round(game="V86", start=SATURDAY + timedelta(4)))
    (tip,) = tipped(Systems(), wednesday)

    assert for_chat(tip, wednesday, Preferences()) is None
    assert for_chat(tip, wednesday, Preferences(extra_rounds=True)) is tip.wager


def test_a_chat_gets_a_system_for_its_own_budget_and_none_with_a_scratched_horse():
    (tip,) = tipped(Systems(), board(pool_round()))

    richer = for_chat(tip, board(pool_round()), Preferences(budget=1000_00))
    late = for_chat(tip, board(pool_round(scratched=(1,))), Preferences())

    assert 124_00 < richer.cost <= 1000_00
    assert 1 in tip.wager.legs[0].picks and 1 not in late.legs[0].picks
