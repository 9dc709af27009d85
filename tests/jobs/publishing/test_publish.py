from datetime import timedelta

from jobs.modelling.model_store import ModelStore
from jobs.modelling.train import train
from jobs.publishing.publish import publish
from storage.status import job_state
from storage.tips import journal
from tests.kit.builders import FRIDAY
from tests.kit.stage import VALUE


def published(stage):
    stage.publish()
    with stage.database.read() as session:
        return [(bet.strategy, bet.wager.legs[0].home, bet.wager.odds) for bet in journal.record(session)]


def test_every_strategy_keeps_a_record_with_nobody_following(stage):
    stage.fixture(odds=VALUE)

    assert published(stage) == [("football/daily", "Ashwick", 2.1), ("football/value", "Ashwick", 2.1)]


def test_a_published_tip_stands_when_its_price_changes(stage):
    stage.fixture(odds=VALUE)
    before = published(stage)
    stage.clock.now += timedelta(hours=1)
    stage.fixture(odds=VALUE | {"Bet365": (2.2, 3.4, 3.4)})

    assert published(stage) == before


def test_nothing_is_tipped_that_has_started_or_is_over_four_days_away(stage):
    for home, hours in {"Started": -1, "Soon": 1, "Far": 97}.items():
        stage.fixture(home, start=FRIDAY + timedelta(hours=hours))

    assert [home for _, home, _ in published(stage)] == ["Soon"]


def test_a_value_tip_goes_by_the_market_when_the_model_has_gone_but_picks_wait_for_it(stage):
    ModelStore(stage.job_context.home, "football").path("form").write_bytes(b"torn")
    stage.fixture()
    stage.fixture("Calder", odds=VALUE)

    assert published(stage) == [("football/daily", "Calder", 2.1), ("football/value", "Calder", 2.1)]


def test_a_value_tip_waits_for_a_model_that_is_serving_until_that_breaks_down(stage):
    stage.fixture()
    stage.publish()
    stage.fixture("Calder", odds=VALUE)
    waited = publish(stage.job_context, stage.sport)
    with stage.database.write() as session:
        job_state.job_failed(session, job_state.job(session, "forecast", "football"), "killed", stage.clock.now)

    stage.clock.now = waited.next_at

    assert (waited.summary, publish(stage.job_context, stage.sport).summary) == ("", "2 new tips")


def test_the_first_value_tip_after_a_time_with_no_match_waits_for_the_model_too(stage):
    stage.publish()
    stage.fixture(odds=VALUE)

    assert (publish(stage.job_context, stage.sport).summary, stage.publish().summary) == ("", "2 new tips")


def test_a_replay_that_is_set_back_waits_for_a_model_that_has_not_seen_the_future(stage):
    stage.fixture()
    stage.result("Ashwick", "Dunmere", 1, 0)
    train(stage.job_context, stage.sport)
    stage.clock.now = FRIDAY
    assert published(stage) == []

    train(stage.job_context, stage.sport)

    assert ModelStore(stage.job_context.home, "football").load("form").model.lessons == [["Old Town"]]
    assert [home for _, home, _ in published(stage)] == ["Ashwick"]


def test_a_postponed_match_is_not_tipped_at_the_prices_for_its_old_date(stage):
    stage.fixture(odds=VALUE)
    stage.result("Calder", "Eastmoor", 0, 0, start=FRIDAY + timedelta(days=30))
    stage.fixture(start=stage.clock.now + timedelta(days=1), odds={})

    assert published(stage) == []
