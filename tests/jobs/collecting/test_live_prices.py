"""Football with two sources, through the real jobs."""

import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest
from pydantic import SecretStr

from betting.events.facts import Schedule, Score
from betting.prices.closing import closing_books
from betting.prices.quotes import MarketOdds
from jobs.collecting.collect import collect, read_feed
from jobs.modelling.model_store import ModelStore
from sources.fetching.http import Client
from sources.football.football_data.parser import FIXTURES
from sources.simulated.football import season
from storage.events import facts
from storage.identity import names
from storage.status import health, job_state
from storage.tips import journal
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import utc
from tests.kit.odds_api import KEY, Game, OddsService
from tests.kit.servers import mirror_of, serving
from tests.kit.sports import in_editions
from tipster.simulation import Simulation

FRIDAY, SATURDAY = utc("2026-04-17T08:00"), utc("2026-04-18T08:00")
OPERATOR = 900


def games():
    """The simulated weekend. On Saturday evening one bookmaker is generous about the home side."""
    for match in season("E0", 2025):
        if FRIDAY < match.start < FRIDAY + timedelta(4):
            row = match.fixture | match.result
            usual, sharp = (tuple(row[f"{firm}{side}"] for side in "HDA") for firm in ("Avg", "BFE"))
            odds = {"williamhill": usual, "coral": usual, "betfair_ex_uk": sharp}
            if match.start == utc("2026-04-18T16:30"):
                odds["betvictor"] = round(sharp[0] * 1.08, 2), *usual[1:]
            yield Game("soccer_epl", row["HomeTeam"], row["AwayTeam"], match.start, (row["FTHG"], row["FTAG"]), odds)


@pytest.fixture
def world(tmp_path):
    football = in_editions(leagues=("E0",), odds_api_key=SecretStr(KEY))["football"]
    world = Simulation(tmp_path, [replace(football, strategies=[football.strategy("daily")])], FRIDAY)
    world.service = OddsService(world.clock, games(), others=mirror_of(world.sites, world.clock))
    world.evening = next(game for game in world.service.games if "betvictor" in game.odds)
    world.bot_context = replace(world.bot_context, admins=[OPERATOR])
    with serving(world.service.answer) as url:
        world.job_context = replace(world.job_context, client=partial(Client, url))
        yield world
    world.database.close()


def look(world, reading, *arguments):
    with world.database.read() as session:
        return reading(session, *arguments)


def evening(world, home=None):
    events = look(world, facts.events, "football", world.clock(), FRIDAY.date())
    return next((event for event in events if event.home == (home or world.evening.home)), None)


def tip(world):
    return next(bet for bet in look(world, journal.record) if bet.wager.bookmaker == "BetVictor")


def firms(books):
    return {book.bookmaker for book in books}


def test_a_tip_at_a_live_price_is_settled_that_night_and_corrected_by_the_record_with_no_refit(world):
    true_score, start = world.evening.score, world.evening.start
    world.evening.score = (0, 1) if true_score[0] > true_score[1] else (1, 0)
    world.at(FRIDAY)
    with bot_running(world.bot_context) as api:
        api.subscribe(7)
        eventually(lambda: "BetVictor" in api.heard(7))  # before football-data has listed the match
        world.at(utc("2026-04-17T15:00"))
        world.at(utc("2026-04-17T16:05"))
        assert firms(evening(world).books) >= {"Bet365", "BetVictor"}
        world.at(start - timedelta(minutes=15))
        assert firms(closing_books(evening(world))) == {"William Hill", "Coral", "Betfair Exchange", "BetVictor"}
        store = ModelStore(world.job_context.home, "football")
        learnt = store.stamp("form")

        world.at(start + timedelta(hours=3))
        early = tip(world).outcome
        eventually(lambda: "{} {}-{}".format(world.evening.home, *world.evening.score) in api.heard(7))
        assert early.clv > 0 and learnt and store.stamp("form") == learnt

        world.at(utc("2026-04-19T09:00"))
        eventually(lambda: "{} {}-{}".format(world.evening.home, *true_score) in api.heard(7))
    assert evening(world).score == Score(*true_score) and tip(world).outcome.ratio != early.ratio
    assert "Average" in firms(closing_books(evening(world)))
    assert look(world, job_state.job, "train", "football").summary == "form updated with 5 results"
    assert len(look(world, facts.events, "football", world.clock(), FRIDAY.date())) == 8


def test_live_scores_void_no_bet_while_the_source_of_record_is_down(world):
    world.evening.score = None
    world.at(FRIDAY)
    world.at(SATURDAY)
    world.service.others = lambda asked: (503, b"")
    for later in (timedelta(1), timedelta(2), timedelta(16)):  # Sunday's fillers are chosen on Sunday
        world.at(SATURDAY + later)
    assert any(bet.outcome for bet in look(world, journal.record) if bet.wager.start > world.evening.start)
    assert tip(world).outcome is None


def test_an_alias_brings_in_the_prices_that_were_set_aside_at_no_cost(world):
    team, world.evening.home = world.evening.home, "Athletic <Club>"
    world.at(FRIDAY)
    assert evening(world, team) is None
    paid = len(world.service.paid)
    with bot_running(world.bot_context) as api:
        assert "Athletic <Club> · football, from the-odds-api" in api.ask(OPERATOR, "/status").text
        assert f"now means {team}" in api.ask(OPERATOR, f"/alias athletic <club> = {team.lower()}").text
    world.at(FRIDAY + timedelta(minutes=1))
    assert (tip(world).wager.legs[0].home, len(world.service.paid), look(world, names.unknown)) == (team, paid, [])


@pytest.mark.parametrize(
    ("fault", "problem", "most_calls"),
    [
        ({"key": "another"}, "the key was refused", 1),
        ({"monthly": 0}, "credits are spent", 3),
        ({"instead": lambda endpoint: (500, b"")}, "HTTP 500", 9),
        ({"instead": lambda endpoint: (200, KEY.encode()) if endpoint == "odds" else None}, "not a JSON list", 6),
    ],
)
def test_the_keyless_source_carries_on_and_the_key_shows_nowhere(world, caplog, fault, problem, most_calls):
    caplog.set_level(logging.DEBUG, "jobs")
    vars(world.service).update(fault)
    for instant in (FRIDAY, FRIDAY + timedelta(minutes=2), utc("2026-04-17T16:05")):
        world.at(instant)
    problems = {part.name: part.problem for part in look(world, health.read, ["football"], world.clock()).sources}
    assert problem in problems["the-odds-api"] and not problems["football-data"] and not problems[FIXTURES]
    assert look(world, journal.record) and len(world.service.calls) <= most_calls
    stored = b"".join(path.read_bytes() for path in world.job_context.home.rglob("*") if path.is_file())
    assert KEY.encode() not in stored and KEY not in caplog.text


@pytest.mark.parametrize(
    ("name", "key", "turned"), [("nba", "basketball_nba", False), ("afl", "aussierules_afl", True)]
)
def test_live_prices_join_a_game_that_the_keyless_source_has_listed(tmp_path, name, key, turned):
    sport = in_editions(odds_api_key=SecretStr(KEY))[name]
    world = Simulation(tmp_path, [sport], FRIDAY)
    *keyless, odds_api = sport.feeds()
    collect(world.job_context, sport, [*sport.sources(), *keyless], seconds=0)
    before = look(world, facts.upcoming, name, FRIDAY, timedelta(9))
    game, order = before[0], -1 if turned else 1
    teams, prices = (game.home, game.away)[::order], {"coral": (1.5, 2.6)[::order]}
    listed = Game(key, *teams, game.start + timedelta(minutes=10), odds=prices)
    with serving(OddsService(world.clock, [listed]).answer) as url:
        for _ in ("listing", "prices"):
            read_feed(replace(world.job_context, client=partial(Client, url)), sport, odds_api)
    after = look(world, facts.upcoming, name, FRIDAY, timedelta(9))
    world.database.close()
    assert [event.get(Schedule) for event in after] == [event.get(Schedule) for event in before]
    assert MarketOdds("Coral", "winner", None, (1.5, 2.6)) in after[0].books
