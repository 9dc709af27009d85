import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

import pytest

from betting.errors import UserError
from betting.pools.choices import Choices, Horse, Impossible, frame
from services.large_systems import LARGE, PLACES, in_turn


def test_large_work_is_done_elsewhere_and_a_full_queue_refuses_more_but_holds_up_nothing_small():
    with ThreadPoolExecutor(PLACES + 1) as chats:
        asked = [chats.submit(in_turn, LARGE + 1, os.getpid) for _ in range(PLACES + 1)]
        refused = next(as_completed(asked))
        small = in_turn(LARGE, os.getpid)

    assert isinstance(refused.exception(), UserError) and small == os.getpid()
    assert small not in {each.result() for each in asked if each is not refused}


def test_a_mistake_in_large_work_comes_back_with_its_horse():
    with pytest.raises(Impossible, match="Number 9 does not run in leg 1"):
        in_turn(LARGE + 1, partial(frame, [[1, 2]], Choices(locked=(Horse(1, 9),))))
