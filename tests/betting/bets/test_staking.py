from hypothesis import given
from hypothesis import strategies as st

from betting.bets.money import START
from betting.bets.staking import Staking
from tests.kit.builders import wager

odds, chances, bankrolls = st.floats(1.05, 20), st.floats(0.02, 0.95), st.integers(0, 10**9)


@given(odds, chances, bankrolls)
def test_a_stake_is_whole_hundredths_within_its_bounds(odds, chance, bankroll):
    bet = wager(odds=odds, chance=chance)
    least, most = (bankroll // 400, bankroll // 50) if bet.value else (bankroll // 1000, bankroll // 1000)

    stake = Staking().stake(bet, bankroll)

    assert isinstance(stake, int) and least - 1 <= stake <= most


@given(odds, chances, chances)
def test_a_better_chance_never_stakes_less(odds, one, other):
    low, high = (Staking().stake(wager(odds=odds, chance=chance), START) for chance in sorted([one, other]))

    assert low <= high


def test_a_value_tip_stakes_a_quarter_of_kelly():
    assert Staking().stake(wager(odds=3.0, chance=0.375), START) == 156_25  # Kelly is 0.125 / 2


def test_a_flat_stake_ignores_the_edge():
    assert {Staking(flat=25_00).stake(wager(chance=chance), START) for chance in (0.4, 0.6)} == {25_00}
