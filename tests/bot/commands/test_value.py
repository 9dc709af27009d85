"""/value with a league, a team or a day, after /reset, and while tips are being decided again."""

from datetime import timedelta

import pytest

from storage.events import changed_events
from tests.kit.builders import KICK_OFF
from tests.kit.stage import NO_EDGE, VALUE

HOSTS = "Leeds", "Sheffield Wednesday", "Mainz"


@pytest.fixture(autouse=True)
def three_tips(stage):
    stage.subscribe()
    stage.fixture("Leeds", odds=VALUE)
    stage.fixture("Sheffield Wednesday", start=KICK_OFF + timedelta(days=1), odds=VALUE)
    stage.fixture("Mainz", odds=VALUE, competition="D1")
    stage.publish()
    stage.deliver()


def test_value_obeys_a_league_a_team_a_sport_or_a_day(stage):
    def shown(words):
        return [host for host in HOSTS if f"{host} v" in stage.text(f"/value {words}")]

    stage.press("league:off:D1")

    assert shown("") == shown("premier league") == ["Leeds", "Sheffield Wednesday"] and shown("football") == list(HOSTS)
    assert shown("premier league saturday") == ["Leeds"] and shown("bundesliga") == ["Mainz"]
    assert shown("sheffield wednesday") == shown("på söndag") == ["Sheffield Wednesday"]
    assert stage.text("/value bundesliga sunday").startswith("Nothing is value for “bundesliga sunday”")


def test_after_a_reset_the_stake_is_the_new_bankroll_s(stage):
    assert "stake 113.63" in stage.text("/value leeds")

    stage.press(stage.ask("/reset 1000").buttons[0][0].data)

    assert "stake 11.36\nBooked in your old bankroll: 113.63 at 2.10" in stage.text("/value leeds")


def test_tips_that_are_being_decided_again_are_named_while_their_prices_stand(stage):
    with stage.database.write() as session:  # as when a model has made its first forecasts
        changed_events.mark(session, "football", [(bet.wager.events[0], stage.clock.now) for bet in stage.bets()])
    stage.clock.now += timedelta(minutes=1)
    stage.fixture("Mainz", odds=NO_EDGE, competition="D1")

    said = stage.text("/value")

    assert "⏳ Leeds v Sdeel · Leeds at 2.10, Bet365" in said and "3 tips are being checked" in said
    assert "Mainz" not in said and "⭐" not in said
