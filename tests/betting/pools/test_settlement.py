from datetime import timedelta
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from betting.bets.outcomes import Dividend, Void
from betting.notices import Scratched
from betting.pools.facts import Finish, RoundResult
from betting.pools.reserves import scratchings, with_reserves
from betting.pools.settlement import settle
from services.wording.trotting.systems import details
from tests.kit.builders import FRIDAY
from tests.kit.rounds import SATURDAY, coupon, pool_round, system_of

DIVIDENDS = {7: 10_000_00, 6: 300_00, 5: 20_00}
ORDER = (8, 7, 6, 5, 4, 3, 2, 1)
SIX_SINGLES = [[1]] * 6


def paid(wager, *finishes, dividends=DIVIDENDS):
    """Number 1 wins the legs that are not given."""
    result = RoundResult((*finishes, *[Finish((1,))] * (7 - len(finishes))), dividends)
    return settle(wager, {1: pool_round(result)}).returns * wager.cost


def seven(most):
    return st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=most, unique=True), min_size=7, max_size=7)


@given(seven(3), seven(2))
def test_every_row_is_paid_in_its_own_tier_also_in_dead_heats(picks, winners):
    rights = (sum(number in won for number, won in zip(row, winners, strict=True)) for row in product(*picks))

    assert paid(coupon(picks), *(Finish(tuple(won)) for won in winners)) == sum(DIVIDENDS.get(n, 0) for n in rights)


def test_a_tier_that_is_carried_over_pays_nothing_and_says_so():
    result = RoundResult((Finish((1,)),) * 7, DIVIDENDS | {5: 0})
    wager = coupon([[1, 2], [1, 2], *[[1]] * 5])

    outcome = settle(wager, {1: pool_round(result)})

    assert outcome.returns * 200 == 10_600_00
    assert outcome.dividends == (Dividend(7, 10_000_00, rows=1), Dividend(6, 300_00, rows=2), Dividend(5, 0, rows=1))
    assert details(wager, outcome)[2:] == ["   6 right: 300 kr × 2 = 600.00", "   5 right: carried over"]


def test_the_coupons_own_reserve_steps_in_before_the_most_backed():
    wager = coupon([[2], *SIX_SINGLES], reserves=(3, 4))

    assert paid(wager, Finish((3,), scratched=(2,), reserve_order=ORDER)) == DIVIDENDS[7]
    assert paid(wager, Finish((4,), scratched=(2, 3), reserve_order=ORDER)) == DIVIDENDS[7]
    assert paid(wager, Finish((8,), scratched=(2,), reserve_order=ORDER)) == DIVIDENDS[6]


def test_with_no_reserve_left_the_most_backed_runner_off_the_coupon_steps_in():
    finish = Finish((6,), scratched=(2, 7), reserve_order=ORDER)

    assert paid(coupon([[2, 8], *SIX_SINGLES]), finish) == DIVIDENDS[7] + DIVIDENDS[6]


def test_when_the_whole_field_is_picked_the_most_backed_counts_twice():
    finish = Finish((3,), scratched=(2,), reserve_order=(2, 3, 1))

    assert paid(coupon([[1, 2, 3], *SIX_SINGLES]), finish) == 2 * DIVIDENDS[7] + DIVIDENDS[6]


def test_every_pick_is_right_in_a_cancelled_leg():
    assert paid(coupon([[4, 5], *SIX_SINGLES]), Finish(())) == 2 * DIVIDENDS[7]


def test_a_round_is_void_if_cancelled_or_abandoned_and_otherwise_waits():
    wager = coupon([[1]] * 7)

    assert settle(wager, {1: pool_round(RoundResult((), {}))}).void
    assert settle(wager, {1: pool_round()}, abandoned={1}).void
    assert settle(wager, {1: pool_round()}) is None


def test_a_system_handed_in_after_the_rounds_real_start_is_void():
    began, result = SATURDAY - timedelta(hours=1), RoundResult((Finish((1,)),) * 7, DIVIDENDS)

    outcome = settle(coupon([[1]] * 7), {1: pool_round(result, start=began)})

    assert outcome.for_bet_made(FRIDAY) == outcome and not outcome.void
    assert {leg.void for leg in outcome.for_bet_made(began).legs} == {Void.STARTED}


def test_only_a_scratched_pick_brings_a_notice_and_it_names_the_reserve():
    wager = coupon([[1, 2], *SIX_SINGLES], reserves=(3, 4))

    (notice,) = scratchings(wager, pool_round(scratched=(2, 3)))

    assert notice == Scratched("V75", "Granåsen", leg=1, number=2, name="Horse 2", reserve=4, reserve_name="Horse 4")
    assert not list(scratchings(wager, pool_round(scratched=(3,))))


def test_reserves_step_in_coupon_by_coupon_so_the_same_rows_can_pay_differently():
    apart = system_of([[2], *SIX_SINGLES], [[8], *SIX_SINGLES])
    finish = Finish((8,), scratched=(2,), reserve_order=ORDER)

    assert paid(apart, finish) == 2 * DIVIDENDS[7]
    assert paid(coupon([[2, 8], *SIX_SINGLES]), finish) == DIVIDENDS[7] + DIVIDENDS[6]


def test_a_notice_names_no_reserve_where_the_coupons_have_different_ones():
    wager = system_of([[2], *SIX_SINGLES], [[2, 3], [2], *[[1]] * 5], reserves=(3, 4))

    assert [(notice.number, notice.reserve) for notice in scratchings(wager, pool_round(scratched=(2,)))] == [(2, None)]


def test_a_scratched_single_is_shown_as_its_reserve():
    shown = with_reserves(coupon([[2], *SIX_SINGLES], reserves=(3, 4)), pool_round(scratched=(2,)))

    assert (shown.legs[0].picks, shown.legs[0].name) == ((3,), "Horse 3")
    assert (shown.coupons[0].picks[:2], shown.coupons[0].reserves[:2]) == (((3,), (1,)), ((4,), (3, 4)))
