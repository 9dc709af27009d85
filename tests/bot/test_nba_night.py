"""From ESPN's answers, through the real jobs and python-telegram-bot, to a subscriber."""

from dataclasses import dataclass, field, replace

import pytest

from storage.tips import journal
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import utc
from tests.kit.espn import game, scoreboard, site_odds, summary
from tipster.simulation import Simulation


@dataclass
class Espn:
    """One game on Monday, to learn from, and one on Thursday night."""

    tonight: dict = field(default_factory=lambda: game(odds=[site_odds(-4, prices=("+100", "-120"))]))

    def answer(self, url, now):
        games = {"20260413": game("final", (112, 101), id="7", date="2026-04-13T23:00Z"), "20260416": self.tonight}
        if "scoreboard" in url:
            asked = url.partition("dates=")[2].partition("&")[0]
            return scoreboard(*(listed for day, listed in games.items() if day.startswith(asked)))
        if "summary" in url:
            return summary((105, 101), [site_odds(-6.5)], id=url.partition("event=")[2])
        return None


@pytest.fixture
def world(tmp_path, every_sport):
    nba = every_sport["nba"]
    sport = replace(nba, minimum_history=1, strategies=nba.strategies[:2])
    return Simulation(tmp_path, [sport], utc("2026-04-16T09:00"), [Espn()])


def record(world, strategy="nba/daily"):
    with world.database.read() as session:
        return journal.record(session, strategy)


def test_a_game_goes_from_espn_to_a_pushed_tip_and_its_settlement(world):
    world.at(world.clock.now)
    with bot_running(world.bot_context) as api:
        api.subscribe(7)
        api.press(api.ask(7, "/follow"), "NBA daily picks")
        eventually(lambda: "✅ NBA daily picks" in str(api.to(7)[-1]))
        assert not record(world)  # the lines are up, but it is not yet evening

        world.at(utc("2026-04-16T16:05"))
        eventually(lambda: "01:30 GSW v UTA" in api.heard(7))

        world.sites[0].tonight = game("final", (105, 101))
        world.at(utc("2026-04-17T07:00"))
        eventually(lambda: "Results: " in api.heard(7))

    handicap, total = sorted(record(world), key=lambda bet: bet.wager.legs[0].pick.market)
    assert "GSW -4 at 2.00, DraftKings" in api.heard(7) and "picks · no edge" in api.heard(7)
    assert "↩️ GSW 105-101 UTA · GSW -4 at 2.00 · stake back" in api.heard(7)
    assert handicap.outcome.clv > 0.1  # the line closed at -6.5
    assert total.profit == (892 if total.wager.legs[0].pick.selection == "under" else -1000)
    assert not record(world, "nba/value")


def test_a_game_that_is_postponed_before_the_evening_is_not_tipped(world):
    world.at(world.clock.now)
    world.sites[0].tonight = game("postponed")

    world.at(utc("2026-04-16T16:05"))

    assert not record(world)


def test_a_game_whose_time_is_not_set_is_not_taken_to_start_at_midnight(world):
    world.sites[0].tonight = game(odds=[site_odds()], date="2026-04-16T04:00Z")
    world.sites[0].tonight["competitions"][0]["timeValid"] = False

    world.at(utc("2026-04-16T16:05"))

    assert [bet.wager.start for bet in record(world)] == [utc("2026-04-16T23:00")] * 2


def test_a_noon_game_is_tipped_two_hours_ahead(world):
    world.sites[0].tonight = game(odds=[site_odds()], date="2026-04-16T16:00Z")

    world.at(utc("2026-04-16T13:55"))
    assert not record(world)
    world.at(utc("2026-04-16T14:10"))
    assert len(record(world)) == 2
