"""Finding matches, /today, /table and followed teams."""

from dataclasses import replace
from datetime import timedelta
from itertools import permutations

import pytest

from betting.events.facts import Score
from bot.core import routing
from jobs.modelling.forecast import forecast
from jobs.modelling.train import train
from services.context import BotContext
from storage.chats import chats
from storage.events.league_tables import TABLES
from storage.identity import merging
from tests.kit.builders import FRIDAY, KICK_OFF

MORNING = KICK_OFF - timedelta(hours=5)


@pytest.fixture(autouse=True)
def subscribed(stage):
    stage.subscribe()
    stage.press("follow:off:football/daily")


def data(reply, label):
    return next(key.data for row in reply.buttons for key in row if label in key.label)


def at(stage, instant):
    """What is pushed once the jobs have run then."""
    stage.clock.now = instant
    stage.publish()
    stage.settle()
    return stage.deliver()


def test_nicknames_and_two_teams_names_find_their_match(stage):
    for home, away in [
        ("Paris SG", "Lyon"),
        ("Tottenham", "Barcelona"),
        ("Swansea", "Wigan"),
        ("Man City", "Leeds United"),
    ]:
        stage.fixture(home, away)
    stage.fixture("Southampton", "Swansea", start=KICK_OFF + timedelta(days=3))
    stage.fixture("Man United", "Hull")

    for typed, found in {
        "PSG": "Paris SG v", "spurs": "Tottenham v", "Barça": "Tottenham v Barcelona", "man united": "Man United v",
        "swansea southampton": "Southampton v", "swans v saints": "Southampton v", "swansea": "Swansea v Wigan",
    }.items():  # fmt: skip
        assert stage.text(f"/match {typed}").startswith(found)


def test_a_sport_that_is_loading_says_so_and_denies_no_team(stage, every_sport):
    loading = BotContext(database=stage.database, clock=stage.clock, sports=[every_sport["football"]])

    for typed in ("/match arsenal", "/team arsenal", "/bet arsenal 2 10", "/today", "/table"):
        reply = routing.typed(typed).answer(routing.CommandContext(loading, 7, 7))
        assert "Football is still loading" in reply.paragraphs[0][0]


def test_today_has_the_next_match_day_of_my_leagues_in_my_zone(stage):
    stage.fixture(odds={"Average": (3.0, 3.0, 3.0)})
    stage.fixture("Late", "Night", start=KICK_OFF + timedelta(hours=8, minutes=30))
    stage.fixture("Muted", competition="D1")
    stage.publish()
    stage.press("league:off:D1")
    stage.press("set:zone:Stockholm")

    said = stage.text("/today")

    assert said.startswith("Tomorrow: 1 match\n") and "16:00 Ashwick v Dunmere: 34–33–33" in said
    assert "00:30 Late v Night: 50–25–25" in stage.press(data(stage.ask("/today"), "Sunday")).paragraphs[1]
    assert "Muted" in stage.text("/today bundesliga")


def test_a_long_day_comes_in_pages(stage):
    for n in range(21):
        stage.fixture(f"Team {n:02}", odds={})

    assert stage.text("/today").count(" v ") == 20
    assert stage.press(data(stage.ask("/today"), "More")).paragraphs[1][1].startswith("15:00 Team 20 v")


def test_followed_teams_bring_one_forecast_and_one_result_also_when_they_meet(stage):
    stage.subscribe(8)
    stage.press("follow:off:football/daily", 8)
    stage.fixture()
    stage.ask("/follow ashwick")
    stage.press(data(stage.ask("/match ashwick"), "Follow Dunmere"))
    assert at(stage, FRIDAY) == []

    assert at(stage, MORNING) == [
        "📣 Ashwick v Dunmere · Premier League · Sat 15:00\nAshwick 50% · Draw 25% · Dunmere 25%"
    ]
    assert at(stage, MORNING + timedelta(hours=1)) == []
    stage.result("Ashwick", "Dunmere", 2, 1)
    assert at(stage, stage.clock.now) == ["🏁 Ashwick 2-1 Dunmere · Premier League"]
    assert at(stage, stage.clock.now + timedelta(hours=1)) == []
    stage.result("Ashwick", "Dunmere", 2, 2)
    assert at(stage, stage.clock.now) == ["🏁 Ashwick 2-2 Dunmere · Premier League · corrected result"]


def test_no_forecast_is_sent_after_the_start_and_no_result_from_before_i_followed(stage):
    stage.result("Ashwick", "Calder", 1, 0, start=FRIDAY - timedelta(days=2))
    stage.fixture()
    stage.ask("/team ashwick")
    stage.clock.now = MORNING
    stage.publish()

    assert at(stage, KICK_OFF + timedelta(minutes=1)) == []


def test_a_team_that_i_leave_brings_nothing_more(stage):
    stage.fixture()
    following = stage.ask("/team ashwick")
    stage.clock.now = MORNING
    stage.publish()

    stage.press(data(following, "Stop following"))

    assert stage.deliver() == [] and "You follow no team" in stage.text("/team")


def test_a_follow_outlives_a_new_chat_id_and_a_new_team_name_but_not_forget(stage):
    stage.fixture()
    stage.ask("/team ashwick")
    assert at(stage, MORNING)
    with stage.database.write() as session:
        chats.renumber(session, 7, 9)
        merging.merge_teams(session, "football", "Ashwick", "Ashwick Town", stage.clock.now)

    assert "Your teams: Ashwick Town" in stage.text("/team", 9) and at(stage, MORNING) == []

    stage.press(data(stage.ask("/forget", 9), "Erase"), 9)
    stage.subscribe(9)
    assert "You follow no team" in stage.text("/team", 9)


def test_the_job_stores_a_table_that_the_bot_draws_and_that_follows_each_result(stage, every_sport):
    real = every_sport["football"]
    sport = replace(stage.sport, models={"form": real.models["form"]}, league_table=real.league_table)
    *played, last = permutations(["Ashwick", "Bexley", "Calder", "$Dunmere$"], 2)
    for week, (home, away) in enumerate(reversed(played)):
        start = FRIDAY - timedelta(weeks=week + 1)
        score = Score(2 * (home == "Ashwick"), 2 * (away == "Ashwick"))
        stage.report(home, away, start, (score, start + timedelta(days=1)), competition="D1")
    (stage.job_context.home / "models/football-form.pickle").unlink()
    train(stage.job_context, sport)

    assert not forecast(stage.job_context, sport).trouble
    shown = stage.ask("/table ashwick")
    assert shown.paragraphs[0][:2] == ["Bundesliga", "To finish first: Ashwick >99%"]
    assert shown.paragraphs[0][2].startswith("Top four: Ashwick >99%")
    assert shown.attachment.content.startswith(b"\x89PNG")

    stage.report(*last, FRIDAY - timedelta(days=1), (Score(0, 0), FRIDAY), competition="D1")
    forecast(stage.job_context, sport)
    with stage.database.read() as session:
        assert TABLES.get(session, "D1").remaining == 0


def test_follow_takes_a_sport_s_name_and_the_word_all_for_no_team(stage, every_sport):
    stage.subscribe()
    stage.fixture("Alloa")
    stage.bot_context = replace(stage.bot_context, sports=list(every_sport.values()))

    assert stage.ask("/follow NBA").paragraphs == stage.press("strategies:nba").paragraphs
    assert stage.ask("/follow all").paragraphs == stage.ask("/follow").paragraphs != stage.ask("/follow nba").paragraphs
