"""Sharing a system's money between members."""

from hypothesis import given
from hypothesis import strategies as st

from betting.pools.shares import share_price, split


@given(st.integers(0, 10**10), st.lists(st.integers(1, 10), min_size=1, max_size=20))
def test_the_parts_add_up_and_none_is_a_hundredth_out(total, shares):
    parts = split(total, shares)

    assert sum(parts) == total
    assert all(abs(part * sum(shares) - total * own) < sum(shares) for part, own in zip(parts, shares, strict=True))


@given(st.integers(1, 10**7), st.integers(1, 1000))
def test_the_shares_cover_the_stake_and_no_lower_price_would(stake, shares):
    price = share_price(stake, shares)

    assert (price - 1) * shares < stake <= price * shares
