"""Cups and internationals are rows like any other: from the feeds to a value tip, a settled bet and the chat."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from functools import partial

import httpx

from betting.competitions.competition import COMPETITIONS, of_sport, read_rows
from bot import commands  # noqa: F401
from bot.core import routing
from jobs.upkeep.check import check
from sources import simulated
from sources.fetching.http import Client
from sources.simulated.football import TEAMS, cup_season
from storage.events import facts
from storage.money import own_bets
from storage.tips import journal
from tests.kit.builders import KICK_OFF, utc
from tests.kit.subscribers import join
from tipster import sports
from tipster.settings import Settings
from tipster.simulation import Simulation

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
ROW = """
[CDF]
kind = "cup"
name = "Coupe de France"
translations.sv = "Franska cupen"
ids.espn-soccer = "soccer/fra.coupe_de_france"
ids.polymarket = "cde"
"""


def test_the_cups_and_internationals_are_on_by_default():
    cups = {each.code for each in of_sport("football") if not each.has_models}
    assert {"UCL", "FAC", "WC", "UNL"} <= cups <= set(Settings.model_construct().leagues)


def world_of(home, *codes, start):
    """Only the market forecasts here, as the league's models are slow to train."""
    settings = Settings(_env_file=None, leagues=codes, kambi="ubse")
    football = sports.every(settings)["football"]
    return Simulation(home, [replace(football, strategies=[football.strategy("value")], league_table=None)], start)


def first_tie(code):
    return cup_season(code, 2025)[0]


def ask(world, command):
    reply = routing.typed(command).answer(routing.CommandContext(world.bot_context, 1, 1))
    return "\n".join(line for paragraph in reply.paragraphs for line in paragraph)


def test_adding_a_competition_is_adding_one_row(tmp_path, monkeypatch):
    monkeypatch.setitem(COMPETITIONS, "CDF", read_rows(ROW)["CDF"])
    tie = first_tie("CDF")
    home = tie.fixture["HomeTeam"]
    world = world_of(tmp_path, "cdf", start=tie.start - DAY)
    join(world.bot_context, 1, everything=True)
    world.at(world.clock.now)

    assert "Coupe de France" in ask(world, "/today") and "DraftKings" in ask(world, f"/match {home}")
    assert "Your bet #1" in ask(world, f"/bet {home} 2.00 10")
    ask(world, "/settings language svenska")
    assert "Franska cupen" in ask(world, "/today franska")

    world.at(tie.start + 3 * HOUR)

    with world.database.read() as session:
        (own,) = own_bets.of_chat(session, 1)
    assert own.bet.outcome.legs[0].score == (tie.result["FTHG"], tie.result["FTAG"])
    assert check(world.job_context) == []


def test_a_cup_has_value_tips_only_and_settles_them_that_night(tmp_path):
    ties = [tie for code in ("UCL", "WCQE") for tie in cup_season(code, 2025)]
    world = world_of(tmp_path, "UCL", "WCQE", start=min(tie.start for tie in ties) - DAY)
    for at in sorted(
        at for tie in ties for at in (tie.news_at - MINUTE, tie.news_at + 6 * MINUTE, tie.start + 3 * HOUR)
    ):
        world.at(max(at, world.clock.now))

    with world.database.read() as session:
        tips = journal.record(session)
    assert {tip.wager.legs[0].competition for tip in tips} == {"UCL", "WCQE"}
    assert all(tip.wager.value and tip.wager.reference == "Polymarket" and tip.outcome for tip in tips)


def test_a_club_is_one_club_in_its_league_and_in_a_cup(tmp_path):
    tie = next(tie for tie in cup_season("UCL", 2025)[3:] if tie.fixture["HomeTeam"] in TEAMS["E0"])
    club = tie.fixture["HomeTeam"]
    world = world_of(tmp_path, "E0", "UCL", start=tie.start - 5 * HOUR)
    join(world.bot_context, 1)
    world.at(world.clock.now)

    assert f"You follow {club}:" in ask(world, f"/team {club}") and "Champions League" in ask(world, f"/match {club}")
    world.at(tie.start + 3 * HOUR)
    with world.database.read() as session:
        played = facts.of_team(session, ("football", club), (tie.start - 9 * DAY).date(), world.clock.now)
    assert {event.competition for event in played} == {"E0", "UCL"}
    assert "Premier League" in ask(world, f"/match {club}")


def test_a_followed_nation_brings_its_forecast_and_not_that_of_the_club_of_its_name(stage, monkeypatch):
    stage.subscribe()
    monkeypatch.setitem(stage.sport.competitions, "UNL", "Nations League")
    stage.fixture("Andorra", "Dunmere")
    stage.fixture("Andorra", "Latvia", competition="UNL")
    labels = [key.label for row in stage.ask("/team andorra").buttons for key in row]
    stage.press("team:on:nations:Andorra")
    stage.clock.now = KICK_OFF - 5 * HOUR
    stage.publish()

    assert labels == ["Andorra", "Andorra (national team)"]
    assert [line for text in stage.deliver() for line in text.splitlines() if "📣" in line] == [
        "📣 Andorra v Latvia · Nations League · Sat 15:00"
    ]
    asked = stage.text("/bet andorra 2.0 10")
    assert all(part in asked for part in ("Which bet", "Andorra v Dunmere", "Andorra v Latvia"))
    assert "Andorra v Latvia" in stage.text("/bet andorra v latvia 2.0 10")


def test_out_of_season_a_cup_costs_next_to_no_requests(tmp_path):
    cups = [each.code for each in of_sport("football") if not each.has_models]
    world, asked = world_of(tmp_path, *cups, start=utc("2026-07-06T09:00")), []
    honest = simulated.transport(world.sites, world.clock)
    counting = httpx.MockTransport(lambda request: asked.append(request.url) or honest.handle_request(request))
    world.job_context = replace(world.job_context, client=partial(Client, transport=counting))

    for _ in range(4 * DAY // (3 * HOUR)):
        world.at(world.clock.now + 3 * HOUR)

    assert 0 < len(asked) <= 4 * len(cups), Counter(url.host for url in asked)  # one a day
