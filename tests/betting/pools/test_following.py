from betting.pools.facts import Finish, Progress
from betting.pools.following import standing
from betting.pools.settlement import settle
from tests.kit.rounds import pool_round, system_of

WON = Finish((1,))
SYSTEM = system_of([[1, 2], *[[1]] * 5, [3, 4]], [[2], [2], *[[1]] * 4, [5]], [[2], [2], [2], *[[1]] * 3, [6]])


def test_before_the_first_leg_every_row_is_alive():
    now = standing(SYSTEM, pool_round())

    assert (now.legs, now.alive, now.most_right, now.last_leg) == ((), {7: 6, 6: 0, 5: 0}, 0, ())


def test_a_running_round_marks_its_legs_counts_the_rows_alive_and_settles_nothing():
    running = pool_round(Progress((WON, Finish((7,))), 1200, 200_00))

    now = standing(SYSTEM, running)

    assert now.legs == (True, False)
    assert (now.alive, now.most_right) == ({7: 0, 6: 2, 5: 4}, 1)
    assert not running.ended and settle(SYSTEM, {1: running}) is None


def test_before_the_last_leg_each_horse_on_a_live_row_has_what_it_would_pay():
    now = standing(SYSTEM, pool_round(Progress((WON,) * 6, if_wins={3: 5000_00, 5: 900_00})))

    assert [(horse.number, horse.rows, horse.pays) for horse in now.last_leg] == [
        (3, {7: 1, 6: 2, 5: 1}, 5000_00),
        (4, {7: 1, 6: 2, 5: 1}, None),
        (5, {7: 0, 6: 2, 5: 3}, 0),
    ]


def test_a_reserve_keeps_its_rows_alive():
    running = pool_round(Progress((Finish((3,), scratched=(2,)),)), scratched=(2,))

    assert standing(system_of([[2], *[[1]] * 6], reserves=(3,)), running).alive[7] == 1
