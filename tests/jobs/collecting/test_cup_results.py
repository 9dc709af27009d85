"""A cup's results come from ESPN alone, so no other source can make up for one that is missed."""

from datetime import timedelta
from functools import partial

import pytest

from betting.bets.outcomes import Void
from sources.feeds.espn.source import Espn as EspnFeed
from storage.money import own_bets
from tests.kit import espn_soccer
from tests.kit.builders import KICK_OFF
from tests.kit.espn_soccer import Espn, Listed

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.fixture
def cup(stage, monkeypatch):
    """Ashwick play Dunmere in the cup, and the chat has backed Ashwick at 2.00."""
    monkeypatch.setattr(espn_soccer, "scoreboard", partial(espn_soccer.scoreboard, slug="eng.fa"))
    monkeypatch.setitem(stage.sport.competitions, "FAC", "FA Cup")
    stage.subscribe()
    espn = Espn(stage)
    espn.feed, espn.matches = EspnFeed(["FAC"]), [Listed()]
    espn.read()
    assert "#1" in stage.text("/bet ashwick 2.0 10")
    return espn


def outcome(stage):
    stage.settle()
    with stage.database.read() as session:
        (own,) = own_bets.of_chat(session, 7)
    return own.bet.outcome


def test_a_final_with_no_score_after_90_minutes_waits_a_fortnight_and_is_then_void(stage, cup):
    cup.matches[0].status, cup.matches[0].score = "FINAL_PEN", (1, 1)
    stage.clock.now = KICK_OFF + 13 * DAY
    cup.read()
    assert outcome(stage) is None
    cup.read(days=2)
    assert outcome(stage).legs[0].void is Void.NO_RESULT


def test_a_tie_whose_sides_are_swapped_under_one_id_stays_one_match(stage, cup):
    (tie,) = cup.matches
    tie.home, tie.away = tie.away, tie.home
    cup.run_until(KICK_OFF - HOUR)
    tie.status, tie.score = "FULL_TIME", (0, 2)
    cup.run_until(KICK_OFF + 3 * HOUR)
    assert len(cup.events) == 1 and outcome(stage).returns == 2


def test_a_tie_that_moves_by_a_day_while_the_bot_is_off_is_found_and_paid(stage, cup):
    (tie,) = cup.matches
    tie.start, tie.status, tie.score = tie.start + DAY, "FULL_TIME", (2, 0)
    stage.clock.now = KICK_OFF + 4 * DAY
    cup.read()
    assert outcome(stage).returns == 2
