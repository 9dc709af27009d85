"""A clock that is ahead or behind for a while, and is then put right."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlmodel import select

from betting.errors import UserError
from betting.events.facts import Schedule
from betting.prices.quotes import Feed
from jobs.runtime import running, tasks
from jobs.runtime.clock_check import check_clock
from jobs.runtime.context import JobResult
from jobs.upkeep.backup import backup
from jobs.upkeep.check import check
from storage.chats import outbox
from storage.chats.outbox import News
from storage.db.tables import ChatRow, OutboxRow
from storage.events import facts
from storage.status import health, job_state, source_states
from storage.tips import journal, open_tips
from storage.upkeep import backups
from storage.upkeep.backups import Occasion
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.collecting import Office, page
from tests.kit.stage import VALUE, Stage

MINUTE, DAY, MONTH = timedelta(minutes=1), timedelta(days=1), timedelta(days=30)


@pytest.fixture
def stage(database, football):
    """A live home in which chat 7 holds a value tip."""
    stage = Stage(database, replace(football, sources=tuple, feeds=tuple))
    stage.subscribe()
    stage.fixture(odds=VALUE)
    round_at(stage, FRIDAY)
    return stage


def round_at(stage, instant):
    stage.clock.now = instant
    tasks.catch_up(stage.job_context)
    return stage.deliver()


def read(stage, reader, *more):
    with stage.database.read() as session:
        return reader(session, *more)


def problems(stage):
    return [part.problem for part in read(stage, health.read, ["football"], stage.clock()).components if part.problem]


def coming(stage, home):
    return next(event for event in read(stage, facts.events, "football", stage.clock()) if event.home == home)


@pytest.mark.parametrize("wrong_by", [MONTH, 120 * MONTH, -MONTH])
def test_a_wrong_clock_costs_no_more_backups_than_any_night(stage, wrong_by):
    path = stage.database.path
    week = [backups.take(path, Occasion.NIGHTLY, FRIDAY - night * DAY) for night in range(1, 6)]
    upgrade = backups.take(path, Occasion.MIGRATION, FRIDAY - 2 * DAY)
    for instant in (FRIDAY + wrong_by, FRIDAY + MINUTE):
        stage.clock.now = instant
        backup(stage.job_context)
        assert all(copy.exists() for copy in (*week, upgrade))


def test_copies_from_the_future_and_old_ones_of_other_kinds_give_way_to_a_week_of_nights(database):
    backups.take(database.path, Occasion.NIGHTLY, FRIDAY + MONTH)
    backups.take(database.path, Occasion.RESTORE, FRIDAY - 13 * DAY)
    week = {backups.take(database.path, Occasion.NIGHTLY, FRIDAY - night * DAY) for night in range(7)}
    backups.rotate(database.path, FRIDAY)
    assert set(backups.folder(database.path).iterdir()) == week


def test_time_that_was_leapt_over_prunes_nothing_until_a_week_has_borne_it_out(stage):
    with stage.database.write() as session:
        outbox.post(session, [9], News.RESULTS, FRIDAY)
    for days, waiting in ((0, 1), (3, 1), (8, 0)):
        stage.clock.now = FRIDAY + MONTH + days * DAY
        running.run_now(stage.job_context, tasks.of_job(stage.job_context, "backup"))
        assert len(read(stage, outbox.pending, 9)) == waiting


@pytest.mark.parametrize("is_replay", [False, True])
@pytest.mark.parametrize("answer", [page(resting="until next month"), (404, b"")], ids=["read", "failed"])
def test_collecting_goes_on_at_once_and_without_the_memo_of_the_wrong_time(database, football, is_replay, answer):
    if is_replay:
        with database.write() as session:
            journal.enter_replay(session)
    with Office(database, football).open() as office:
        office.served["almanac/next"] = page(calendar="as before")
        office.collect()
        office.served["almanac/next"] = answer
        office.collect(days=30)
        office.served.clear()
        office.clock.now = FRIDAY + 120 * MINUTE
        assert "the clock says" in office.health.jobs[0].problem
        (collecting,) = tasks.of_job(office.job_context, "collect")
        assert read(office, running.is_due, collecting, office.clock.now)
        office.collect()
        assert office.asked == ["almanac/next"] and not office.health.problems
        assert read(office, source_states.memo, "almanac") == {"calendar": "as before"}


def test_open_tips_timers_and_the_digest_come_back_and_nothing_is_sent_twice(stage):
    tips, balance = [tip.availability for tip in read(stage, open_tips.read)], stage.balance()
    round_at(stage, FRIDAY + MONTH)
    assert tips and read(stage, open_tips.read) == []
    with stage.database.write() as session:
        outbox.post(session, [7], News.EDITS, stage.clock.now)
        outbox.defer(session, 7, stage.clock.now)

    assert round_at(stage, FRIDAY + MINUTE) == []
    assert [tip.availability for tip in read(stage, open_tips.read)] == tips
    assert all(job.next_at is None or job.next_at < FRIDAY + DAY for job in read(stage, job_state.jobs))
    with stage.database.read() as session:
        assert session.exec(select(ChatRow.digest_at)).one() == utc("2026-04-18T08:00")
        assert session.exec(select(OutboxRow)).all() == []
    assert (stage.balance(), problems(stage), check(stage.job_context)) == (balance, [], [])


def test_a_tip_that_a_chat_missed_through_the_wrong_clock_is_booked_after_all(stage):
    stage.fixture("Brindle", odds=VALUE)
    tasks.catch_up(stage.job_context)
    assert not any("Brindle" in text for text in round_at(stage, FRIDAY + MONTH))
    assert any("Brindle" in text for text in round_at(stage, FRIDAY + MINUTE))
    assert [bet.wager.legs[0].home for bet in stage.bets() if not bet.outcome] == ["Ashwick", "Brindle"]


def test_what_was_learnt_at_the_wrong_time_is_known_at_once_and_the_model_is_fitted_again(stage):
    round_at(stage, FRIDAY + MONTH)
    stage.result("Old Town", "New Town", 2, 2, start=FRIDAY - MONTH)
    stage.report("Ashwick", "Dunmere", KICK_OFF, (Schedule(KICK_OFF.date(), KICK_OFF + 60 * MINUTE), stage.clock.now))
    round_at(stage, FRIDAY + MONTH)
    round_at(stage, FRIDAY + MINUTE)
    assert coming(stage, "Ashwick").start == KICK_OFF + 60 * MINUTE
    stage.fixture("Brindle", odds=VALUE)
    assert any("Brindle" in text for text in round_at(stage, FRIDAY + 2 * MINUTE))


def test_a_live_price_from_the_wrong_time_is_not_offered_and_does_not_block_the_next(stage):
    def poll(home_odds):
        stage.fixture("Brindle", odds={"Bet365": (home_odds, 3.6, 3.6)}, feed=Feed(30 * MINUTE, is_live=True))

    context = replace(stage.job_context, client=lambda: None)
    poll(2.0)
    stage.clock.now = FRIDAY + MONTH
    check_clock(context)
    poll(2.1)
    stage.clock.now = FRIDAY + 60 * MINUTE
    check_clock(context)
    assert coming(stage, "Brindle").quotes == []
    poll(2.2)
    assert [quote.book.odds[0] for quote in coming(stage, "Brindle").quotes] == [2.2]


def test_a_bet_that_the_wrong_clock_gave_up_on_is_paid_when_its_result_comes(stage):
    stage.result("Brindle", "Corve", 0, 0, start=KICK_OFF + DAY)
    today = stage.clock.now
    round_at(stage, today)
    with stage.database.write() as session:
        source_states.mark_results_read(session, "football", "E0", today + MONTH)
    round_at(stage, today + MONTH)
    assert stage.bets()[0].outcome.void
    round_at(stage, today + MINUTE)
    assert read(stage, source_states.results_read, "football") == {}
    stage.result("Ashwick", "Dunmere", 1, 0)
    round_at(stage, today + 2 * MINUTE)
    assert stage.bets()[0].profit > 0 and check(stage.job_context) == []


def test_a_job_that_was_running_as_the_clock_was_put_right_is_not_put_off(stage):
    def work():
        stage.clock.now = FRIDAY + MINUTE
        check_clock(stage.job_context)  # as another job would
        return JobResult(next_at=FRIDAY + MONTH + DAY)

    stage.clock.now = FRIDAY + MONTH
    running.run(stage.job_context, slow := tasks.Task("slow", "", work, lambda session, now: ""))
    round_at(stage, FRIDAY + 2 * MINUTE)
    assert read(stage, running.is_due, slow, stage.clock.now)


def test_jobs_wait_for_a_clock_that_is_behind_and_go_on_when_it_is_right(stage):
    before = read(stage, facts.histories, "football")
    stage.clock.now = FRIDAY - MONTH
    (publishing,) = tasks.watched(stage.job_context)
    with pytest.raises(UserError, match="accept-clock"):
        running.run(stage.job_context, publishing)
    assert not read(stage, running.is_due, publishing, stage.clock.now)
    assert "jobs have run at 2026-04-17 16:00" in problems(stage)[0]
    round_at(stage, FRIDAY + MINUTE)
    assert (problems(stage), read(stage, facts.histories, "football")) == ([], before)


def test_the_operator_can_say_that_the_earlier_time_is_right(stage):
    stage.clock.now = FRIDAY - DAY
    assert check_clock(stage.job_context, accept=True)
    round_at(stage, FRIDAY - DAY)
    assert problems(stage) == []


def test_a_replay_that_is_set_back_still_hides_what_is_to_come(world_on):
    world = world_on("sunday")
    ended = sum(event.ended for event in read(world, facts.events, "football", world.clock.now))
    world.at(FRIDAY)
    assert 0 < sum(event.ended for event in read(world, facts.events, "football", FRIDAY)) < ended


def test_a_clock_that_is_put_back_by_an_hour_is_mended_without_waiting(stage):
    stage.fixture(odds=VALUE, feed=Feed(timedelta(hours=2), is_live=True))
    stage.publish()
    check_clock(stage.job_context)
    stage.clock.now -= 60 * MINUTE

    assert check_clock(stage.job_context)
    match = read(stage, facts.events, "football", FRIDAY)[-1]
    assert [quotes.seen_at < stage.clock.now for quotes in match.feeds] == [True]
