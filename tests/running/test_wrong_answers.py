"""One wrong answer from ESPN decides nothing that cannot be undone."""

from datetime import timedelta

import pytest

from betting.bets.outcomes import Void
from betting.events.reports import SourceRank
from jobs.upkeep.check import check
from sources.football.football_data.parser import FIXTURES
from storage.money import own_bets
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.espn_soccer import Espn, Listed
from tests.kit.stage import VALUE

DAY = timedelta(days=1)


@pytest.fixture
def espn(stage):
    """The chat has the bot's bet on Ashwick at 2.10, and one of its own at 2.00."""
    stage.result("Ashwick", "Calder", 0, 0, start=FRIDAY - 4 * DAY)
    stage.subscribe()
    stage.fixture(odds=VALUE, rank=SourceRank.LISTING, origin=FIXTURES)
    served = Espn(stage)
    served.matches = [Listed(), Listed("Calder", "Old Town", KICK_OFF + 3 * DAY)]
    served.read()
    stage.publish()
    stage.deliver()
    stage.ask("/bet ashwick 2.0 10")
    return served


def ours(espn):
    return next(event for event in espn.events if event.away == "Dunmere")


def run_jobs(stage):
    stage.publish()
    stage.settle()
    return "\n".join([*stage.deliver(), *map(str, stage.edited)])


def outcomes(stage):
    with stage.database.read() as session:
        return [bet.outcome for bet in (*stage.bets(), *(own.bet for own in own_bets.of_chat(session, 7)))]


def returns(stage):
    return [outcome and float(outcome.returns) for outcome in outcomes(stage)]


def test_bets_stand_when_one_answer_has_a_match_three_days_later_and_it_is_played_on_time(stage, espn):
    match = espn.matches[0]
    for match.start in (KICK_OFF + 3 * DAY, KICK_OFF):
        espn.read(hours=6)
        run_jobs(stage)
        assert (ours(espn).start, returns(stage)) == (match.start, [None, None])

    match.status, match.score = "FULL_TIME", (2, 0)
    espn.run_until(KICK_OFF + timedelta(hours=3))
    run_jobs(stage)

    assert (returns(stage), check(stage.job_context)) == ([2.1, 2.0], [])


def test_bets_are_void_when_the_match_is_really_played_three_days_later(stage, espn):
    match = espn.matches[0]
    match.start += 3 * DAY
    espn.run_until(match.start)
    match.status, match.score = "FULL_TIME", (2, 0)
    espn.run_until(match.start + timedelta(hours=3))
    run_jobs(stage)

    assert (returns(stage), check(stage.job_context)) == ([1, 1], [])


def test_one_answer_with_no_events_withdraws_its_prices_and_no_more(stage, espn):
    espn.empty = True
    espn.read(hours=3)

    assert "postponed" not in run_jobs(stage).lower()
    coming = ours(espn)
    assert not coming.called_off and "DraftKings" not in {book.bookmaker for book in coming.books}
    assert "Dunmere" in stage.text("/bet ashwick 2.2 5")


def test_bets_on_an_abandoned_match_are_void_though_the_season_file_gives_its_score(stage, espn):
    match = espn.matches[0]
    match.status = "ABANDONED"
    espn.run_until(KICK_OFF + timedelta(hours=3))

    stage.result("Ashwick", "Dunmere", 0, 0)

    assert "abandoned" in run_jobs(stage)
    assert [outcome.legs[0].void for outcome in outcomes(stage)] == [Void.ABANDONED] * 2
    assert check(stage.job_context) == []
