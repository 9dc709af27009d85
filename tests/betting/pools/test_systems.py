from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.bets.wagers import Bet
from betting.errors import UserError
from betting.events.events import FactVersion
from betting.forecasts.board import Board
from betting.pools.choices import NO_CHOICES
from betting.pools.claims import claimed
from betting.pools.facts import RoundForecast, Shares, normalised
from betting.pools.games import RULES, Crowd, Rules, check_budget, rules_of
from betting.pools.payouts import BIAS, Pool, estimate
from betting.pools.pickers import PICKERS, greedy, likeliest, rows_of, value
from betting.pools.systems import next_round, pool_of, saturdays, system
from betting.preferences import Preferences
from betting.tips.strategies.pools import Systems
from tests.kit.boards import tipped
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
@pytest.mark.parametrize("rows", [1, 248, 10**7])
def test_every_picker_fills_every_leg_within_the_budget(picker, rows):
    legs = [{1: 0.5, 2: 0.3, 3: 0.2}] * 7

    coupons = PICKERS[picker](Pool(V75, legs, legs, V75.crowd.turnover), rows, NO_CHOICES)

    assert {len(picks) for picks in coupons} == {7} and 1 <= sum(map(rows_of, coupons)) <= rows


def test_greedy_passes_over_a_horse_that_it_cannot_afford_and_goes_on():
    legs = [{1: 0, 2: -1, 3: -3}, {1: 0, 2: -2}]

    assert greedy(legs, rows=3) == [[1, 2, 3], [1]]
    assert greedy(legs, rows=4) == [[1, 2], [1, 2]]


def test_forced_singles_go_to_the_clearest_winners():
    assert greedy([{1: 0, 2: -1}, {1: 0, 2: -5}, {1: 0, 2: -2}], rows=100, singles=2) == [[1, 2], [1], [1]]


def test_value_leaves_out_a_favourite_that_is_backed_far_beyond_its_chance():
    overbet = normalised(FALLING | {1: 5})
    pool = Pool(V75, [FALLING] * 7, [overbet, *[FALLING] * 6], V75.crowd.turnover)

    (best,), likely = value(pool, 248, NO_CHOICES), likeliest(pool.chances, 248)

    assert 1 in likely[0] and 1 not in best[0]
    assert estimate(pool, [best]).payout > estimate(pool, [likely]).payout


def test_among_equal_horses_a_system_expects_the_pools_payback():
    even = [dict.fromkeys(FALLING, 1 / 8)] * 7
    found = estimate(Pool(V75, even, even, 100 * V75.crowd.turnover), [[[3, 4]] * 7])

    low, high = found.top_dividend
    assert found.payout / (128 * V75.row) == pytest.approx(0.65 * np.dot(BIAS[:3], (0.4, 0.2, 0.4)), abs=0.02)
    assert high / 4 < low < 0.65 * 0.4 * 8**7 * V75.row < high


@pytest.mark.parametrize("coupons", [[[[1, 2], [2, 5], [3]]], [[[1, 2], [2], [3]], [[1], [5], [1, 3]], [[4]] * 3]])
def test_the_expected_payout_is_near_the_sum_over_all_outcomes(coupons):
    rules = Rules("V3", date.min, 3, 100, {3: 0.6, 2: 0.4}, 3_00, Crowd(0, 0))
    shares, rows = normalised({n: 1 / n for n in FALLING}), [row for picks in coupons for row in product(*picks)]
    pool, exact = Pool(rules, [FALLING] * 3, [shares] * 3, 100_00, jackpot=20_00), 0
    for won, wrong in product(product(FALLING, repeat=3), (0, 1)):
        if own := sum(sum(map(int.__ne__, row, won)) == wrong for row in rows):
            hits = (hit for hit in product((0, 1), repeat=3) if sum(hit) == 3 - wrong)
            backed = sum(prod(shares[n] if h else 1 - shares[n] for n, h in zip(won, hit, strict=True)) for hit in hits)
            dividend = pool.paid(wrong, pool.dividend(wrong, backed, own, 100 * len(rows)))
            exact += prod(FALLING[n] for n in won) * own * dividend

    assert estimate(pool, coupons).payout == pytest.approx(exact, rel=0.03)


def with_shares(hours_before, *money, **options):
    event = pool_round(**options)
    shares = Shares(({n: round(share * 10_000) for n, share in FALLING.items()},) * 7, *money)
    return replace(
        event, known={**event.known, Shares: [FactVersion.of(shares, event.start - timedelta(hours=hours_before))]}
    )


def built(event):
    return system(event, pool_of(event, forecast()), 124_00, "likeliest", SATURDAY)


def test_a_jackpot_raises_the_claim_by_its_part_of_the_larger_pool_that_it_draws():
    usual = V75.crowd.turnover
    plain, jackpot = built(with_shares(3, 0)), built(with_shares(3, 0, usual // 2))

    assert 0.25 < jackpot.edge - plain.edge < 0.35
    assert (plain.jackpot, jackpot.jackpot) == (0, usual // 2)


def test_the_closing_turnover_is_what_is_in_and_what_has_yet_to_come():
    def closing(*known, **options):
        return pool_of(with_shares(*known, **options), forecast()).turnover / V75.crowd.turnover

    assert closing(100, 1000_00) == pytest.approx(1, abs=0.03)
    assert closing(110 / 60, V75.crowd.turnover) == pytest.approx(1.5)
    assert closing(0, V75.crowd.turnover // 4) == pytest.approx(0.25)
    assert closing(100, 1000_00, start=SATURDAY + timedelta(1)) < 0.5


def test_the_same_system_claims_less_on_early_shares_and_says_when_they_were_read():
    early, late = built(with_shares(100, 1000_00)), built(with_shares(0, V75.crowd.turnover))

    assert early.coupons == late.coupons and early.edge < late.edge - 0.02
    assert (early.priced_at, round(early.filled, 2), late.filled) == (SATURDAY - timedelta(hours=100), 0, 1)


def test_a_claim_is_never_above_its_estimate_and_over_the_stake_only_with_a_jackpot():
    assert claimed(0.1, filled=1, jackpot=False) == 0.1
    assert claimed(1.5, filled=1, jackpot=False) < 1 < claimed(1.5, filled=1, jackpot=True) < 1.3


def test_a_chat_can_play_jackpot_rounds_alone():
    (tip,), choosy = tipped(Systems(), board(pool_round())), Preferences(jackpots_only=True)

    assert for_chat(tip, board(with_shares(3, 1000_00)), choosy) is None
    assert for_chat(tip, board(with_shares(3, 1000_00, 5_000_000_00)), choosy)


def test_a_horse_scratched_since_the_forecast_is_neither_pick_nor_reserve():
    event = pool_round(scratched=(1, 3))

    wager = system(event, pool_of(event, forecast()), 50, "likeliest", SATURDAY)

    assert (wager.legs[0].picks, wager.legs[0].name, wager.coupons[0].reserves[0]) == ((2,), "Horse 2", (4, 5))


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


def test_a_horse_that_the_forecast_lacks_is_left_out_though_it_is_backed():
    without_8 = RoundForecast((normalised({number: FALLING[number] for number in range(1, 8)}),) * 7)
    event = pool_round(Shares((dict.fromkeys(FALLING, 1250),) * 7))

    built = system(event, pool_of(event, without_8), 124_00, "value", SATURDAY)

    assert built.cost and all(8 not in leg.picks for leg in built.legs)
