"""An AFL week, from the simulated publishers over HTTP, through the real jobs."""

from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from functools import partial

import pytest

from betting.bets import settlement
from betting.events.facts import Score
from betting.prices.quotes import Closing
from jobs.collecting.collect import collect
from sources.fetching.http import Client
from sources.simulated import afl as afl_site
from storage.events import forecasts
from storage.status import health
from storage.tips import journal
from tests.kit import builders
from tests.kit.builders import utc
from tests.kit.servers import mirror_of, serving
from tests.kit.sports import in_editions
from tipster.simulation import Simulation

WEDNESDAY = utc("2026-04-15T23:00")  # the time for Thursday's picks, in Melbourne


@pytest.fixture
def week(tmp_path, every_sport):
    """The world, its requests, and answers that stand in for the publishers', by part of a path."""
    world, asked, instead = Simulation(tmp_path, [every_sport["afl"]], WEDNESDAY), [], {}
    publishers = mirror_of(world.sites, world.clock)

    def answer(request):
        asked.append(request)
        return next((page for part, page in instead.items() if part in request.path), None) or publishers(request)

    with serving(answer) as url:
        world.job_context = replace(world.job_context, client=partial(Client, url))
        yield world, asked, instead
    world.database.close()


def record(world):
    with world.database.read() as session:
        return journal.record(session)


def test_lines_are_read_with_the_token_then_tipped_settled_and_given_their_clv_by_the_workbook(week):
    world, asked, _ = week
    world.at(WEDNESDAY)
    assert {bet.strategy for bet in record(world)} >= {"afl/daily", "afl/help"}
    world.at(utc("2026-04-16T09:20"))
    world.at(utc("2026-04-16T13:00"))
    played = {bet.id: bet.outcome for bet in record(world) if bet.wager.start < world.clock.now}
    assert played and all(outcome.clv is None for outcome in played.values())
    world.at(utc("2026-04-19T13:00"))

    thursday = [bet for bet in record(world) if bet.id in played]
    assert all(bet.outcome.clv is not None and bet.outcome.ratio == played[bet.id].ratio for bet in thursday)
    assert {bet.wager.bookmaker for bet in thursday} == {"afl.com.au's bookmaker"}
    assert {bet.wager.legs[0].pick.market for bet in record(world) if bet.strategy == "afl/help"} == {"handicap"}
    assert {each.headers["x-media-mis-token"] for each in asked if "wagering" in each.path} == {"simulated"}


@pytest.mark.parametrize("refusal", [(403, b"Forbidden"), (200, b"<html>Just a moment...</html>")])
def test_a_refused_workbook_stops_no_tips_and_is_left_alone(week, refusal):
    world, asked, instead = week
    instead["afl.xlsx"] = refusal
    world.at(WEDNESDAY)
    for days in (1, 6):
        world.clock.now = WEDNESDAY + timedelta(days)
        collect(world.job_context, world.job_context.sports[0])

    assert any(bet.strategy == "afl/daily" for bet in record(world))
    assert sum("afl.xlsx" in each.path for each in asked) == 1


def test_with_no_line_to_be_had_there_is_a_forecast_and_no_bet(week):
    world, _, instead = week
    instead["WMCTok"] = 403, b"Forbidden"
    world.at(WEDNESDAY)

    with world.database.read() as session:
        board = forecasts.board(session, world.job_context.sports[0], WEDNESDAY, timedelta(4))
    assert board.events and all(board.forecast("blend", event) for event in board.events)
    assert not record(world)


def test_another_seasons_games_are_refused(week):
    world, _, instead = week
    instead["year=2026"] = 200, afl_site.answer("https://api.squiggle.com.au/?q=games;year=2025", WEDNESDAY)

    assert "asked for the season of 2026" in collect(world.job_context, world.job_context.sports[0]).trouble


@pytest.mark.parametrize(
    ("pick", "paid"),
    [
        ({"market": "winner"}, Fraction(19, 20)),
        ({"market": "handicap", "line": 0.0}, 1),
        ({"market": "handicap", "line": -0.5}, 0),
        ({"market": "handicap", "line": -0.5, "selection": "away"}, Fraction(19, 10)),
    ],
)
def test_a_draw_pays_half_price_head_to_head_and_settles_a_line_by_its_points(every_sport, pick, paid):
    drawn = builders.event(Score(80, 80), Closing(builders.books("handicap", -6.5, Bet365=(1.9, 1.9))))

    assert settlement.settle(builders.wager(odds=1.9, **pick), {1: drawn}).returns == paid


def test_without_a_contact_squiggle_is_not_asked_and_its_health_line_says_why(week):
    world, asked, _ = week
    collect(world.job_context, in_editions(contact="")["afl"])
    with world.database.read() as session:
        problems = {source.name: source.problem for source in health.read(session, ["afl"], WEDNESDAY).sources}

    assert asked and not any("squiggle" in request.path for request in asked)
    assert "the AFL lacks TIPSTER_CONTACT" in problems["squiggle"]
