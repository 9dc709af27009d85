"""Delivery through a full disk and after downtime."""

from datetime import timedelta

from jobs.publishing.digest import digest
from tests.kit.builders import KICK_OFF, utc
from tests.kit.faults import full_disk
from tests.kit.subscribers import worker_of


def test_a_message_that_a_full_disk_keeps_from_being_marked_is_sent_once(stage):
    stage.subscribe()
    stage.fixture()
    stage.publish()
    stage.deliver()
    stage.result("Ashwick", "Dunmere", 2, 0)
    stage.settle()
    deliver = worker_of(stage.bot_context)
    with full_disk():
        assert (len(deliver()), len(deliver())) == (1, 0)
    assert deliver() == stage.deliver() == []


def test_a_digest_that_was_held_up_overnight_gives_way_to_the_morning_s(stage):
    stage.subscribe()
    stage.fixture(start=KICK_OFF + timedelta(days=1))
    stage.publish()
    stage.deliver()
    heard = []
    for instant in ("2026-04-19T05:00", "2026-04-19T08:00"):  # the bot was down on the 18th
        stage.clock.now = utc(instant)
        digest(stage.job_context)
        heard.append(len(stage.deliver()))
    assert heard == [0, 1]
