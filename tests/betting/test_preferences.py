from datetime import time

import pytest

from betting.preferences import Preferences
from tests.kit.builders import utc


@pytest.mark.parametrize("first", ["2026-03-26T12:00", "2026-10-22T12:00"])
def test_a_digest_in_the_hour_that_the_clocks_change_comes_once_a_day(first):
    mine, due, days = Preferences(digest=time(1, 30)), utc(first), []
    for _ in range(6):
        due = mine.next_digest(due)
        days.append(mine.local(due).toordinal())

    assert days == list(range(days[0], days[0] + 6))


@pytest.mark.parametrize(("now", "quiet"), [("21:59", False), ("22:00", True), ("06:59", True), ("07:00", False)])
def test_quiet_hours_span_midnight_in_the_chats_own_zone(now, quiet):
    assert Preferences().is_quiet(utc(f"2026-07-01T{now}")) == quiet
