import json
from datetime import date, timedelta

import pytest

from betting.events.reports import ParsedBatch
from betting.pools.facts import Card, LastOdds, RoundResult, Shares
from betting.sources import PlanContext, Response
from jobs.collecting.collect import collect
from sources.atg.source import BASE, SINGLE_DAYS, Atg
from sources.simulated import trotting
from storage.events.horse_starts import last_starts
from storage.ingest.recorder import Recorder
from tests.kit.builders import no_aliases
from tests.kit.rounds import SATURDAY, answer, facts_of, parsed, single_race
from tipster.simulation import Simulation

DAY, LATER = SATURDAY.date(), SATURDAY + timedelta(9)
HORSE = facts_of(answer())[Card].races[0].runners[0]


def imported(database, *games):
    batch = ParsedBatch(reports=parsed(*games).reports)
    return Recorder(database, "trotting", no_aliases, live=False).record(batch, LATER).added


def starts_of(database, before=date.max):
    with database.read() as session:
        return last_starts(session, [HORSE.horse], before)[HORSE.horse]


def test_an_open_round_has_each_races_time_and_class_and_its_win_odds_as_a_price():
    game = answer(-5)
    game["races"][0]["starts"][0]["pools"]["vinnare"]["odds"] = 9999
    game["races"][0]["starts"][1]["pools"]["vinnare"]["odds"] = 426

    held = facts_of(game)
    first, second, *_ = held[Card].races

    assert (second.start - first.start, first.terms) == (trotting.BETWEEN_LEGS, "3-åriga och äldre högst 200.000 kr")
    assert 1 not in held[Shares].odds[0] and held[Shares].odds[0][2] == 4.26
    assert held[Card] == facts_of(answer(-5))[Card]  # all that `form` reads


def test_a_races_last_odds_are_known_only_after_the_round_that_it_is_a_leg_of():
    (single,), (whole,) = parsed(single_race(minutes=-2)).reports, parsed(answer()).reports
    last_odds, known_at = single.facts[-1]

    assert isinstance(last_odds, LastOdds) and last_odds.odds.keys() == {
        r.number for r in whole.facts[1][0].races[0].runners
    }
    assert known_at > max(at for _, at in whole.facts)


@pytest.mark.parametrize("game", [single_race(minutes=-45), single_race(minutes=-2) | {"status": "cancelled"}])
def test_early_odds_and_a_cancelled_race_are_set_aside(game):
    assert (parsed(game).reports, parsed(game).set_aside.total()) == ([], 1)


def test_a_race_is_one_start_however_often_it_is_told_and_odds_never_replace_its_result(database):
    run = next(run for run in facts_of(answer())[RoundResult].legs[0].runs if run.number == HORSE.number)

    imported(database, single_race(minutes=-3))
    (priced,) = starts_of(database)
    imported(database, answer(), single_race())
    imported(database, single_race(minutes=-2) | {"id": f"vinnare_{DAY}_99_1"})

    assert (priced.day, priced.distance, priced.has_result, priced.odds) == (DAY, 2140, False, run.odds)
    assert starts_of(database) == [priced._replace(has_result=True, place=run.place, time=run.time)]
    assert starts_of(database, before=DAY) == []


def test_a_horses_last_five_starts_come_the_latest_first(database):
    games = [single_race(start=SATURDAY - timedelta(weeks=weeks)) for weeks in range(7)]
    for game in games:
        next(start for start in game["races"][0]["starts"] if "result" in start)["horse"]["id"] = int(HORSE.horse)

    imported(database, *games)

    assert [(DAY - start.day).days for start in starts_of(database)] == [0, 7, 14, 21, 28]


def test_single_races_are_planned_after_every_round_and_not_in_a_first_run():
    memo = {str(DAY - timedelta(back)): "10" for back in range(1, 2000)}

    first, later = ([r.url for r in Atg().plan(PlanContext(SATURDAY, [], known))] for known in ({}, memo))

    assert not any("#" in url for url in first)
    assert [url for url in later if "#" in url] == later[-SINGLE_DAYS:]
    assert later[-SINGLE_DAYS].endswith(f"{DAY - timedelta(1)}#races")


def test_a_recorded_calendar_points_to_the_swedish_races_outside_the_rounds(recorded):
    *_, request = Atg().plan(PlanContext(SATURDAY, [], {"2026-04-11": "1"}))
    body = (recorded / "trotting/samples/calendar_2026-04-11_evening.json").read_bytes()
    games = json.loads(body)["games"]
    legs = {race for game in ("V85", "V65") for entry in games[game] for race in entry["races"]}
    swedish = {
        race["id"] for track in json.loads(body)["tracks"] if track["countryCode"] == "SE" for race in track["races"]
    }

    assert {each.url.partition("vinnare_")[2] for each in request.parse(Response(body)).follow} == swedish - legs


class RaceDay:
    """A site where Saturday has one race outside its round, and one abroad."""

    def __init__(self):
        self.asked = []
        self.race = json.loads(json.dumps(single_race()).replace(answer()["races"][0]["id"], f"{DAY}_99_1"))

    def answer(self, url, now):
        self.asked.append(url)
        if url == f"{BASE}/calendar/day/{DAY}":
            races = {"SE": [f"{DAY}_99_1", answer()["races"][0]["id"], "../x"], "FR": [f"{DAY}_62_1"]}
            tracks = [
                {"countryCode": c, "sport": "trot", "races": [{"id": r} for r in ids]} for c, ids in races.items()
            ]
            return json.dumps(json.loads(trotting.answer(url, now)) | {"tracks": tracks}).encode()
        return json.dumps(self.race).encode() if url.endswith(self.race["id"]) else trotting.answer(url, now)


def test_the_races_outside_the_rounds_are_collected_once(tmp_path, every_sport):
    site, sport = RaceDay(), every_sport["trotting"]
    world = Simulation(tmp_path, [sport], SATURDAY + timedelta(hours=18), [site])

    for _ in range(3):
        assert not collect(world.job_context, sport, [Atg(races=7)]).trouble

    assert [url for url in site.asked if "vinnare" in url] == [f"{BASE}/games/{site.race['id']}"]
    assert [start.day for start in starts_of(world.database)].count(DAY) == 2
    world.database.close()
