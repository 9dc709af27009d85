"""/results, what /match shows, and names that we do not cover."""

from datetime import timedelta

import pytest

from betting.countries import bookmakers_in
from betting.events.facts import Score
from betting.prices.bookmakers import bookmaker
from betting.prices.quotes import Feed
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.stage import VALUE

DAY = timedelta(days=1)
LIVE = Feed(shelf_life=timedelta(hours=3), is_live=True)


@pytest.fixture(autouse=True)
def subscribed(stage):
    stage.subscribe()


def tap(stage, reply, label):
    return stage.press(next(key.data for row in reply.buttons for key in row if label in key.label))


def played(stage, home, away, score, days_ago, **more):
    start = KICK_OFF - days_ago * DAY
    stage.report(home, away, start, (Score(*score), start + timedelta(hours=2)), **more)


def test_results_has_the_last_day_with_scores_and_takes_a_day_or_a_league(stage):
    played(stage, "Leeds", "Wolves", (2, 1), 2)
    played(stage, "Mainz", "Bochum", (0, 0), 2, competition="D1")
    played(stage, "Hull", "Leeds", (3, 0), 6)

    said = stage.text("/results")
    assert said.startswith("Yesterday: 2 matches") and "Leeds 2-1 Wolves" in said and "Hull" not in said
    assert "Hull 3-0 Leeds" in stage.text("/results sunday")
    assert tap(stage, stage.ask("/results"), "Sunday").paragraphs == stage.ask("/results i söndag").paragraphs
    assert "Leeds" not in stage.text("/results bundesliga")


def test_a_team_s_results_are_its_last_five_from_its_own_side(stage):
    for week in range(1, 7):
        played(stage, f"Host {week}", "Sheffield Wednesday", (week, 2), 7 * week)

    lines = stage.text("/results sheffield wednesday").splitlines()

    assert [line[:14] for line in lines if "Host" in line] == [
        "W · Host 1 1-2", "D · Host 2 2-2", "L · Host 3 3-2", "L · Host 4 4-2", "L · Host 5 5-2",
    ]  # fmt: skip


def test_a_match_with_no_live_score_says_so_and_gives_way_to_the_next(stage):
    stage.fixture("Leeds", "Wolves")
    stage.fixture("Hull", "Leeds", start=KICK_OFF + 4 * DAY)

    stage.clock.now = KICK_OFF + timedelta(minutes=30)
    assert "Under way, with no score yet" in stage.text("/match leeds")
    stage.clock.now = KICK_OFF + timedelta(hours=4)
    assert "No result yet" in stage.text("/match leeds")
    stage.result("Leeds", "Wolves", 2, 1)
    assert stage.text("/match leeds").startswith("Hull v Leeds")
    assert stage.text("/match wolves").startswith("Leeds 2-1 Wolves")


def test_a_match_shows_form_and_my_bookmakers_prices_with_the_time_of_their_last_reading(stage):
    played(stage, "Hull", "Leeds", (3, 0), 6)
    stage.fixture("Leeds", "Wolves", odds=VALUE, feed=LIVE)
    stage.publish()
    stage.ask("/settings bookmakers bet365, coral")
    stage.clock.now = FRIDAY + timedelta(minutes=7)
    stage.fixture("Leeds", "Wolves", odds=VALUE, feed=LIVE)

    said = stage.text("/match leeds")

    assert "Leeds: L 0-3\nWolves: no results are known" in said
    assert "Bet365: 2.10 · 3.60 · 3.60\nCoral: 2.06 · 3.60 · 3.60" in said and "bwin" not in said
    assert said.count("Prices from") == 1 and "Prices from Fri 17:07." in said


def test_a_match_lists_the_five_lowest_margins_of_a_country_s_bookmakers_and_a_button_has_all(stage):
    names = [name for name in bookmakers_in("GB") if bookmaker(name).can_be_tipped and name not in VALUE][:8]
    stage.fixture("Leeds", "Wolves", odds=VALUE | {name: (1.8 + at / 100, 3.5, 3.5) for at, name in enumerate(names)})
    stage.publish()
    stage.ask(f"/settings bookmakers {', '.join(names)}")

    def listed(reply):
        return [line.split(":")[0] for lines in reply.paragraphs for line in lines if line.endswith("3.50 · 3.50")]

    card = stage.ask("/match leeds")
    assert listed(card) == names[:2:-1] and listed(tap(stage, card, "all 8 bookmakers")) == names[::-1]
    stage.clock.now = KICK_OFF
    assert tap(stage, card, "all 8 bookmakers").toast


def test_a_word_of_a_team_s_name_is_no_day_and_two_teams_mean_their_match(stage):
    for home, away in [("Man City", "Leeds"), ("Man United", "Hull"), ("Sheffield Wednesday", "Norwich City")]:
        stage.fixture(home, away)
    stage.fixture("Sheffield United", "Luton")
    stage.publish()

    for name in ("man city", "man united", "sheffield wednesday"):
        assert stage.text(f"/today {name}") == stage.text(f"{name} today") == stage.text(f"/match {name}")
    for command in ("/today", "/results", "/value"):
        assert stage.text(f"{command} man city v leeds") == stage.text("/match leeds")
    assert stage.text("/value man utd saturday").startswith("Nothing is value")
    assert all(stage.text(f"/today {day}").startswith("Monday 20 April") for day in ("mån", "mandag", "Mon."))


def test_what_is_not_covered_is_named_and_no_other_team_s_match_is_shown(stage):
    for home, away in [("Leeds", "Inter"), ("Newcastle", "Man City"), ("Southampton", "Hull"), ("Miami", "Lyon")]:
        stage.fixture(home, away)
    stage.publish()

    for command in ("/match", "/results", "/team", "/value"):
        for words in ("leeds rhinos", "inter miami", "newcastle jets"):
            said = stage.text(f"{command} {words}")
            assert f"called “{words}”" in said and "%" not in said
    assert stage.text("/match man city v southampton").startswith("I have no match between Man City and Southampton.")
    assert "“real oviedo”" in stage.text("/match leeds v real oviedo")
    assert tap(stage, stage.ask("/match newcastel"), "Newcastle").paragraphs == stage.ask("/match newcastle").paragraphs


def test_today_takes_a_day_with_or_without_a_league(stage):
    stage.fixture("Leeds", "Wolves")
    stage.fixture("Hull", "Derby", start=KICK_OFF + DAY)
    stage.fixture("Mainz", "Bochum", start=KICK_OFF + DAY, competition="D1")

    assert stage.text("/today sunday").startswith("Sunday 19 April: 2 matches")
    assert stage.text("/today bundesliga på söndag").startswith("Sunday 19 April: 1 match")
    assert stage.text("/today tuesday").startswith("Tuesday 21 April: nothing is listed.")
