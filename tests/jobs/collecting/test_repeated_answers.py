"""An answer that repeats an earlier one is stored by a shortcut, or is doubted. Neither may change what is believed."""

import json
from datetime import timedelta

import pytest

from betting.competitions.competition import COMPETITIONS
from betting.events.reports import SourceRank
from jobs.collecting.sport_ingest import SportIngest
from sources.feeds.odds_api.parser import Reader
from sources.football.football_data.parser import FIXTURES, parse
from storage.events import facts
from tests.kit.builders import KICK_OFF
from tests.kit.espn_soccer import Espn, Listed
from tests.kit.odds_api import Game

HOUR = timedelta(hours=1)
HEADER = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG,HTR"


def store(stage, batch):
    ingest = stage.job_context.kept(SportIngest, stage.sport)
    ingest.plan_context("any")
    ingest.store("page", batch)


def ashwick(stage):
    with stage.database.read() as session:
        return next(event for event in facts.events(session, "football", stage.clock()) if event.home == "Ashwick")


@pytest.mark.parametrize("stays_listed", [True, False])
def test_a_price_that_goes_for_the_second_time_is_withdrawn_again(stage, stays_listed):
    stage.fixture(odds=None)
    stage.fixture("Calder", "Old Town", odds=None)
    other, answers, stood = Game("soccer_epl", "Calder", "Old Town", KICK_OFF), [True, False, False] * 2, []
    for is_priced in answers:
        stage.clock.now += HOUR / 12
        game = Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF).priced(stage.clock.now)
        games = [game] if is_priced else [game | {"bookmakers": []}] * stays_listed
        body = json.dumps([other.priced(stage.clock.now), *games]).encode()
        store(stage, Reader(COMPETITIONS["E0"], body, stage.clock.now).odds())
        stood.append(bool(ashwick(stage).books))
    assert stood == answers


def test_two_empty_answers_with_good_ones_between_call_nothing_off(stage):
    stage.fixture(rank=SourceRank.LISTING, origin=FIXTURES)
    espn = Espn(stage)
    espn.matches = [Listed(odds=None)]
    espn.read()
    stage.subscribe()
    stage.ask("/bet ashwick 2.0 10")
    for espn.empty in (False, True, False, False, True):
        espn.read(hours=2)
    assert stage.clock.now < KICK_OFF and not ashwick(stage).called_off


def test_a_corrected_score_is_taken_back_only_by_a_second_answer(stage):
    stage.fixture()
    stage.clock.now, goals = KICK_OFF + 24 * HOUR, []
    for score in ("0,1,A", "2,1,H", "0,1,A", "2,1,H", "0,1,A", "0,1,A"):
        stage.clock.now += HOUR
        batch = parse(f"{HEADER}\nE0,18/04/2026,15:00,Ashwick,Dunmere,{score},0,0,D\n".encode())
        batch.whole_seasons = True
        store(stage, batch)
        goals.append(ashwick(stage).score.home)
    assert goals == [0, 2, 2, 2, 2, 0]
