"""Sharing a system's money between members, and the memory between systems."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

from hypothesis import given
from hypothesis import strategies as st

from betting.errors import UserError
from betting.pools.shares import split
from betting.pools.turns import LARGE, PLACES, in_turn


@given(st.integers(0, 10**10), st.lists(st.integers(1, 10), min_size=1, max_size=20))
def test_the_parts_add_up_and_none_is_a_hundredth_out(total, shares):
    parts = split(total, shares)

    assert sum(parts) == total
    assert all(abs(part * sum(shares) - total * own) < sum(shares) for part, own in zip(parts, shares, strict=True))


def test_large_work_shares_one_thread_and_a_full_queue_refuses_more_but_holds_up_nothing_small():
    go_on = threading.Event()

    def work():
        assert go_on.wait(20)
        return threading.get_ident()

    with ThreadPoolExecutor(PLACES + 1) as chats:
        asked = [chats.submit(in_turn, LARGE + 1, work) for _ in range(PLACES + 1)]
        refused = next(as_completed(asked))
        small = in_turn(LARGE, lambda: "done")
        go_on.set()

    assert isinstance(refused.exception(), UserError) and small == "done"
    assert len({each.result() for each in asked if each is not refused}) == 1
