import json
from dataclasses import replace
from datetime import timedelta

import pytest

from betting.events.reports import ParsedBatch
from betting.pools.facts import Card, Progress, RoundResult, Shares
from betting.sources import PlanContext
from sources.atg import races
from sources.atg.parser import add_round
from sources.atg.source import Atg
from sources.formats.lenient_json import Node
from sources.simulated.trotting import BETWEEN_LEGS, round_on
from storage.events import facts
from storage.ingest.recorder import Recorder
from storage.upkeep.pruning import prune
from tests.kit.builders import event, no_aliases
from tests.kit.rounds import SATURDAY, answer, facts_of

ROUND, MINUTE = round_on(SATURDAY.date()), timedelta(minutes=1)


def after(legs):
    return ROUND.start + (legs - 1) * BETWEEN_LEGS + 10 * MINUTE


def test_the_simulated_round_is_run_leg_by_leg_and_the_last_figure_is_the_top_dividend():
    seen = [facts_of(answer(0, after(legs))) for legs in range(1, 8)]
    result = facts_of(answer())[RoundResult]

    assert [each[Progress].legs for each in seen] == [result.legs[:legs] for legs in range(1, 8)]
    assert not any(RoundResult in each for each in seen)
    assert seen[5][Progress].if_wins[result.legs[6].winners[0]] == seen[6][Progress].value == result.dividends[7]


@pytest.mark.parametrize(("systems", "left"), [("1044,5", 1044), ("many", None)])
def test_an_odd_running_figure_costs_at_most_itself(systems, left):
    game = answer(0, after(1))
    game["races"][0]["pools"]["V75"]["result"] |= {"systems": systems, "value": {"jackpot": True}}

    progress = facts_of(game)[Progress]

    assert (len(progress.legs), progress.coupons_left, progress.value) == (1, left, None)


def test_reading_a_running_round_again_stores_nothing_until_a_leg_is_run(database):
    def read(now):
        add_round(Node(answer(0, now), reading := ParsedBatch()), live=True)
        return Recorder(database, "trotting", no_aliases, live=True).record(reading, now).added

    read(after(1))

    assert (read(after(1) + MINUTE), read(after(2))) == (0, 1)
    with database.read() as session:
        (running,) = facts.events(session, "trotting", after(2))
    assert len(running.get(Progress).legs) == 2 and not running.ended


def test_pruning_keeps_the_shares_as_they_stood_at_each_hour(database):
    reads = [ROUND.start - minutes * MINUTE for minutes in (130, 110, 90, 70, 50, 30, 10)]  # from 14:10 to 16:10
    for now in (*reads, ROUND.start + 240 * MINUTE):
        add_round(Node(answer(0, now), reading := ParsedBatch()), live=True)
        Recorder(database, "trotting", no_aliases, live=True).record(reading, now)

    prune(database, ROUND.start + timedelta(40))

    with database.read() as session:
        (history,) = facts.histories(session, "trotting")
    assert [known.at for known in history.facts if known.kind is Shares] == [reads[n] for n in (0, 2, 5, 6)]


def test_a_running_round_is_read_every_minute_only_while_a_system_is_held():
    held = replace(event(competition="V75", start=ROUND.start), key=ROUND.id)

    def pause(now, by_chats):
        return next(Atg().plan(PlanContext(now, [held], {}, staked={held.id}, held=by_chats))).again(now) - now

    assert pause(after(1), {held.id}) == MINUTE
    assert pause(after(1), ()) == pause(ROUND.start - timedelta(hours=40), ()) == 60 * MINUTE
    assert pause(ROUND.start + timedelta(hours=9), {held.id}) > 60 * MINUTE


def test_atgs_own_answers_give_the_people_the_trends_and_the_running_figures(recorded):
    def sample(name):
        return json.loads((recorded / f"trotting/samples/game_{name}.json").read_bytes())

    coming, running = facts_of(sample("V85_2026-02-07_5_5_bettable")), sample("V4_2026-02-12_64_5_ongoing")
    first = coming[Card].races[0].starters[0]

    assert (first.driver_name, first.trainer_name) == ("Peter Untersteiner", "Johan Untersteiner")
    assert first.shoes_reported and first.sulky_reported and coming[Shares].trends[0][1] == -43
    assert races.if_wins(Node(running["races"][3]), "V4")[2] == 6066_00
