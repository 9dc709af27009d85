from collections import Counter
from datetime import timedelta

from betting.pools.cards import race_card
from betting.pools.choices import NO_CHOICES, Horse
from betting.pools.facts import Card, Finish, Progress, RoundForecast, RoundResult, Shares, normalised
from betting.pools.following import standing
from betting.pools.settlement import settle
from betting.pools.systems import pool_of
from tests.kit.builders import event
from tests.kit.rounds import SATURDAY, answer, facts_of, pool_round, system_of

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


def test_a_race_card_has_the_people_the_trend_the_choices_and_only_earlier_runs():
    def held(weeks_ago, hours):
        start = SATURDAY - timedelta(weeks=weeks_ago)
        return event(*facts_of(answer(hours, start)).values(), start=start, competition="V75")

    coming, earlier = held(0, -3), [held(weeks, 12) for weeks in (1, 0, 2)]
    chances = tuple(normalised(leg) for leg in coming.get(Shares).legs)
    pool = pool_of(coming, RoundForecast(chances))

    entries = race_card(coming, pool, 1, NO_CHOICES.lock(Horse(1, 2)), earlier)

    assert entries[0].rank == "A" and [entry.starter.number for entry in entries if entry.locked] == [2]
    assert all(e.starter.driver_name and e.starter.trainer_name and e.starter.shoes_reported for e in entries)
    assert any(entry.trend for entry in entries)
    ran = {
        (starter.horse, past.day)
        for past in (earlier[0], earlier[2])
        for race, finish in zip(past.get(Card).races, past.get(RoundResult).legs, strict=True)
        for starter in race.runners
    }
    starts = Counter(horse for horse, _day in ran)
    assert any(entry.recent for entry in entries)
    assert [len(entry.recent) for entry in entries] == [starts[entry.starter.horse] for entry in entries]
