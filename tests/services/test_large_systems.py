import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

from betting.errors import UserError
from services.large_systems import LARGE, PLACES, in_turn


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
