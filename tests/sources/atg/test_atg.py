import json
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from betting.pools.facts import Card, ClosingShares, RoundResult, Shares
from betting.sources import PlanContext, Response
from sources.atg.parser import add_round, read
from sources.atg.source import BARREN, Atg
from sources.formats.lenient_json import Node
from storage.events import facts
from storage.ingest.recorder import Recorder
from tests.kit.builders import event, no_aliases
from tests.kit.rounds import SATURDAY, answer, facts_of, parsed
from tipster.settings import Settings
from tipster.sports import trotting

KEY = answer()["id"]


def first_start(game):
    return game["races"][0]["starts"][0]


def test_an_open_round_has_shares_and_a_finished_one_closing_shares_and_a_result():
    before, during, after = (facts_of(answer(hours)).keys() for hours in (-5, 1, 12))

    assert Shares in before and not before & {ClosingShares, RoundResult}
    assert ClosingShares in during and not during & {Shares, RoundResult}
    assert after >= {ClosingShares, RoundResult}


def test_what_atg_rewrites_after_a_race_does_not_reach_the_card():
    game = answer()
    start, leak = first_start(game), {"years": {"2026": {"starts": 9, "placement": {"1": 9}}}}
    start["postPosition"], start["driver"]["statistics"], start["horse"]["trainer"]["statistics"] = 5, leak, leak
    start["pools"]["vinnare"] = {"finalOdds": 250}

    assert facts_of(game)[Card] == facts_of(answer(-1))[Card]


def test_statistics_from_before_february_2015_are_set_aside():
    reading = read(json.dumps(answer()).replace(str(SATURDAY.date()), "2014-11-01").encode())

    card = next(fact for fact, _ in reading.reports[0].facts if isinstance(fact, Card))
    assert not any(starter.career for race in card.races for starter in race.starters)
    assert "before February 2015" in reading.remarks()[0]


def test_the_paid_winner_stands_though_the_placings_were_amended():
    game = answer()
    (winner,) = game["races"][0]["pools"]["V75"]["result"]["winners"]
    game["races"][0]["starts"][winner - 1]["result"] = {"disqualified": True, "finishOrder": 41}

    finish = facts_of(game)[RoundResult].legs[0]

    assert finish.winners == (winner,)
    assert next(run.place for run in finish.runs if run.number == winner) is None


@pytest.mark.parametrize("start", ["2062-04-18T16:20:00", "2026-04-17T16:20:00", "2026-04-18"])
def test_a_round_with_a_start_that_does_not_fit_its_day_is_set_aside(start):
    game = answer()
    game["races"][2]["scheduledStartTime"] = start

    assert (parsed(game).reports, parsed(game).set_aside.total()) == ([], 1)


@pytest.mark.parametrize("mark", ["jackpot", "movedDividend"])
def test_an_unpaid_tier_with_winners_pays_nothing_and_the_result_stands(mark):
    game = answer()
    usual, tiers = facts_of(game)[RoundResult], game["pools"]["V75"]["result"]["payouts"]

    tiers["5"] = {"systems": 81_000, mark: True}
    assert facts_of(game)[RoundResult] == RoundResult(usual.legs, usual.dividends | {5: 0})
    assert not parsed(game).set_aside

    tiers["5"][mark] = False
    assert RoundResult not in facts_of(game)


def test_a_scratched_winner_is_no_result():
    game = answer()
    race = game["races"][0]
    race["result"] = {"scratchings": race["pools"]["V75"]["result"]["winners"]}

    assert RoundResult not in facts_of(game) and parsed(game).set_aside.total() == 1


def test_a_result_that_is_read_before_the_start_is_set_aside():
    request = next(Atg().plan(PlanContext(SATURDAY, [replace(event(competition="V75"), key=KEY)], {})))
    early, late = (Response(json.dumps(answer()).encode(), at=SATURDAY + timedelta(days)) for days in (-1, 1))

    assert request.parse(early).reading.set_aside == {"rounds with a result before their start": 1}
    assert len(request.parse(late).reading.reports) == 1


def test_every_page_is_asked_of_the_chosen_host():
    (source,) = trotting.sport(Settings(_env_file=None, atg_host="https://ATG.example/")).sources()
    requests = list(source.plan(PlanContext(SATURDAY, [replace(event(competition="V75"), key=KEY)], {})))
    calendar = {"date": str(SATURDAY.date()), "games": {"V75": [{"id": KEY}]}}
    (listed,) = requests[1].parse(Response(json.dumps(calendar).encode())).follow

    assert {request.url.split("/")[2] for request in (*requests, listed)} == {"atg.example"}


def test_a_horse_or_driver_with_no_id_goes_by_name():
    game = answer()
    del first_start(game)["horse"]["id"]
    first_start(game)["driver"] = {"id": 0, "firstName": "Driver", "lastName": "Abroad"}

    starter = facts_of(game)[Card].races[0].starters[0]

    assert (starter.horse, starter.driver) == (starter.name, "Driver Abroad")


def test_a_cancelled_leg_has_no_winner_and_a_cancelled_round_no_legs():
    game = answer()
    game["races"][2] |= {"status": "cancelled", "pools": {}}

    assert [bool(finish.winners) for finish in facts_of(game)[RoundResult].legs].count(False) == 1
    assert facts_of(answer(-1) | {"status": "cancelled"})[RoundResult].legs == ()


@pytest.mark.parametrize("tier", [{"systems": 4}, {"systems": 4, "payout": "many"}, {"payout": -1}, None])
def test_a_result_with_a_doubtful_dividend_is_set_aside_whole(tier):
    game = answer()
    game["pools"]["V75"]["result"]["payouts"]["6"] = tier

    assert RoundResult not in facts_of(game)
    assert any("a tier's dividend" in remark for remark in parsed(game).remarks())


def test_a_bad_value_costs_that_value_and_a_bad_line_that_line():
    odd, short = answer(), answer() | {"id": "V85_2026-04-18_9_1"}
    first_start(odd)["horse"]["age"] = "five"

    reading = read(f"{json.dumps(odd)}\n\n{json.dumps(short)}\n{json.dumps(odd)[:500]}".encode())

    assert [report.key for report in reading.reports] == [KEY]
    assert reading.set_aside == {
        "values that make no sense": 1,
        "rounds with the wrong number of legs": 1,
        "lines that are not whole JSON": 1,
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_an_editor_saved_it(encoding):
    text = json.dumps([answer()], indent=2, ensure_ascii=False).replace("\n", "\r\n")

    assert read(text.encode(encoding)).reports == parsed(answer()).reports


@pytest.mark.parametrize("data", [b"", b"<html>Down</html>", b'{"id": 1}', b"[" * 9000, b"\xff\xfe\x00"])
def test_what_is_not_atgs_is_refused(data):
    with pytest.raises(Unreadable, match="no answer from ATG"):
        read(data)


@settings(max_examples=30)
@given(st.randoms(), st.sampled_from([None, -1, 10**30, 1e308, "x", "9999-12-31T23:59", [], [[]], {}, True]))
def test_no_value_anywhere_breaks_the_parser(random, junk):
    game = holder = answer()
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], dict | list) or random.random() < 0.15:
            break
        holder = holder[key]
    holder[key] = junk

    assert parsed(game, answer(start=SATURDAY + timedelta(1))).reports[-1].competition == "GS75"


def test_importing_a_rounds_card_and_its_result_again_changes_nothing(database):
    def imported(hours):
        return (
            Recorder(database, "trotting", no_aliases, live=False)
            .record(parsed(answer(hours)), SATURDAY + timedelta(9))
            .added
        )

    assert all(map(imported, (-30, -1, 12)))
    assert not any(map(imported, (-30, -1, 12)))


def test_a_live_card_beats_one_that_was_saved_and_imported(database):
    saved, live, now = parsed(answer(-30)), ParsedBatch(), SATURDAY - timedelta(hours=1)
    add_round(Node(answer(-1), live, ""), live=True)

    Recorder(database, "trotting", no_aliases, live=False).record(saved, now)
    Recorder(database, "trotting", no_aliases, live=True).record(live, now)

    with database.read() as session:
        (held,) = facts.events(session, "trotting", now)
    assert any(race.scratched for race in held.get(Card).races)


def planned(source, memo=(), events=()):
    return list(source.plan(PlanContext(SATURDAY, events, dict(memo))))


def test_the_backfill_goes_back_day_by_day_until_it_has_enough_races():
    memo = {str(SATURDAY.date() - timedelta(back)): "10" for back in range(1, 2000)}

    days = [request.url[-10:] for request in planned(Atg(), memo) if request.backfill and "#" not in request.url]

    assert days == list(memo)[:1000]
    assert sum(request.backfill for request in planned(Atg())) == BARREN


def test_a_calendar_points_to_the_rounds_that_we_play_and_that_have_an_id():
    games = {"V75": [{"id": KEY, "races": ["a", "b"]}], "V64": [{"status": "scheduled"}], "V4": [{"id": "V4_x"}]}
    today = planned(Atg())[0]

    parsed = today.parse(Response(json.dumps({"date": "2026-04-18", "games": games}).encode()))

    assert [request.url.rsplit("/", 1)[1] for request in parsed.follow] == [KEY]
    assert parsed.memo == {"2026-04-18": "2"}
    with pytest.raises(Unreadable, match="not the calendar"):
        today.parse(Response(b'{"date": "2026-04-11", "games": {}}'))
    with pytest.raises(Unreadable, match="not the round"):
        parsed.follow[0].parse(Response(json.dumps(answer(start=SATURDAY + timedelta(1))).encode()))


def test_a_round_is_read_often_on_race_day_and_twice_after_its_result():
    def pause(hours, *facts):
        held = replace(event(*facts, competition="V75"), key=KEY)
        read_at = SATURDAY + timedelta(hours=hours)
        due = planned(Atg(), events=[held])[0].again(read_at)
        return due and (due - read_at) / timedelta(minutes=1)

    result = RoundResult((), {})
    assert [pause(hours) for hours in (-72, -10, -2, 3)] == [360, 60, 5, 10]
    assert [pause(hours, result) for hours in (3, 20, 240)] == [17 * 60, 220 * 60, None]


def test_every_recorded_answer_is_read_with_no_value_lost(recorded):
    readings = {path.name: read(path.read_bytes()) for path in (recorded / "trotting/samples").glob("*.json")}
    (dead_heat,) = readings["game_V64_2026-02-12_18_4_results_deadheat.json"].reports
    (jackpot,) = readings["game_V86_2026-02-11_40_1_results.json"].reports

    assert not any("values that make no sense" in reading.set_aside for reading in readings.values())
    assert max(len(finish.winners) for finish in dead_heat.facts[-1][0].legs) == 2
    assert jackpot.facts[-1][0].dividends == {8: 846_657_00, 7: 726_00, 6: 53_00}
    assert jackpot.facts[-2][0].shares.jackpot == 13_846_584_00
