"""What operators are told, through the real library."""

from datetime import timedelta

import pytest

from bot.views.notices import notice_lines
from jobs.collecting.collect import collect
from jobs.upkeep.operator_alerts import alert_operators
from services.context import BotContext
from storage.chats import outbox
from storage.chats.outbox import News
from storage.status import job_state
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import FRIDAY
from tests.kit.collecting import OPERATOR, Pages, page

DOWN = 503, b""


def told(office):
    """The notices since the last look."""
    with office.database.write() as session:
        rows = outbox.pending(session, OPERATOR)
        outbox.clear(session, [row.id for row in rows])
    return [line for row in rows for line in notice_lines(outbox.notice_of(row))]


def watched(office, *minutes):
    """Collect and watch after each of these waits."""
    for wait in minutes:
        office.collect(minutes=wait)
        alert_operators(office.job_context)


def test_operators_hear_once_of_a_failing_source_and_once_of_its_recovery(office):
    with bot_running(BotContext(database=office.database, clock=office.clock, sports=[office.sport])) as api:
        office.served["almanac/next"] = DOWN
        watched(office, 0, 10, 10, 600)
        eventually(lambda: api.to(OPERATOR))
        office.served.clear()
        watched(office, 60, 10, 10, 600)
        eventually(lambda: "again" in api.heard(OPERATOR))
    said = ["⚠️ almanac: HTTP 503 Service Unavailable at /next", "✅ almanac works again."]
    assert [message.text for message in api.sent] == said


def test_a_failure_that_passes_within_minutes_is_no_news(office):
    for _ in range(3):
        office.served["almanac/next"] = DOWN
        watched(office, 60, 1)
        office.served.clear()
        watched(office, 2)
    assert told(office) == []


def test_one_good_answer_in_an_outage_is_no_recovery(office):
    office.served["almanac/next"] = DOWN
    watched(office, 0, 10)
    office.served.clear()
    watched(office, 5)
    office.served["almanac/next"] = DOWN
    watched(office, 60, 10, 10)
    assert len(told(office)) == 1


def test_a_source_with_no_results_for_what_it_listed_is_stale_until_one_comes(office):
    listed = [("Ashwick", "Dunmere", FRIDAY), ("Eastmoor", "Larkfield", FRIDAY)]
    office.served["almanac/next"] = page(*listed)
    watched(office, 0, 4 * 1440, 10)
    assert told(office) == []
    watched(office, 1440, 10, 30 * 1440, 10)
    assert told(office) == ["⚠️ almanac: stale: no results from 2026-04-17 on"]
    office.served["almanac/next"] = page(("Dunmere", "Eastmoor", office.clock(), (1, 0)))
    watched(office, 60, 10)
    assert told(office) == ["✅ almanac works again."]


def test_a_source_out_of_season_is_not_stale_though_its_last_match_was_called_off(office):
    called_off = "Eastmoor", "Larkfield", FRIDAY + timedelta(1)
    office.served["almanac/next"] = page(("Ashwick", "Dunmere", FRIDAY, (1, 0)), called_off)
    watched(office, 0, 10 * 1440, 10, 90 * 1440, 10)
    assert told(office) == []


def test_a_source_that_is_turned_off_has_not_recovered(office):
    office.served["almanac/next"] = DOWN
    watched(office, 0, 10)
    office.sources = [Pages("gazette")]
    watched(office, 1, 10)
    assert len(told(office)) == 1


def test_a_failing_job_is_told_of_once_however_often_it_fails(office):
    for _ in range(4):
        with office.database.write() as session:
            job_state.job_failed(session, job_state.job(session, "train", "football"), "no memory", office.clock())
        watched(office, 10)
    assert told(office) == ["⚠️ football train: failed 2 times: no memory"]


def test_a_job_that_does_not_run_when_it_is_due_is_stale(office):
    office.collect()
    for minutes in (119, 2, 10):
        office.clock.now += timedelta(minutes=minutes)
        alert_operators(office.job_context)
    assert told(office) == ["⚠️ football collect: overdue by 1 h"]


def test_a_first_backfill_is_followed_to_its_end_and_later_ones_are_not(office):
    office.sources = [Pages(history=["2025", "2024", "2023"], options={"may_be_missing": True})]
    collect(office.job_context, office.sport, seconds=-1)
    alert_operators(office.job_context)
    played = page(("Ashwick", "Dunmere", FRIDAY - timedelta(300), (1, 0)))
    office.served = {"almanac/2025": played, "almanac/2024": b"<html>", "almanac/2023": (404, b"")}
    watched(office, 1)
    assert [text.split(".")[0] for text in told(office)] == ["⏳ Reading history: football 0 of 3 pages"]
    watched(office, 30, 30)
    assert "".join(told(office)).count("⏳ Reading history: football 2 of 3 pages.") == 1
    del office.served["almanac/2024"]
    watched(office, 30)
    assert told(office) == ["✅ All history is read: football."]
    office.sources[0].history.append("2026")
    collect(office.job_context, office.sport, seconds=-1)
    alert_operators(office.job_context)
    watched(office, 1)
    assert told(office) == []


@pytest.mark.parametrize(("chats", "expected"), [(120 * outbox.SEND_RATE, 0), (120 * outbox.SEND_RATE + 501, 1)])
def test_operators_hear_at_once_when_the_send_limit_cannot_reach_everyone(office, chats, expected):
    with office.database.write() as session:
        outbox.post(session, range(1000, 1000 + chats), News.TIPS, FRIDAY + timedelta(minutes=2))
        outbox.post(session, range(9000, 9900), News.RESULTS, FRIDAY + timedelta(minutes=2, seconds=1))
    alert_operators(office.job_context)
    alert_operators(office.job_context)
    with office.database.read() as session:
        assert (outbox.next_chats(session, FRIDAY, 1) == [OPERATOR]) == bool(expected)
    said = told(office)
    assert len(said) == expected
    assert all("about 500 chats from getting a tip that starts in 2 min" in text for text in said)
