"""The watcher stores what came near value, and the night's refit learns what it was worth."""

from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from betting.edge.fits import Standing
from betting.events.facts import Schedule
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.notices import EdgeStanding
from betting.prices.quotes import Closing, Prices
from betting.tips.strategies.singles import Value
from jobs.modelling.train import train
from jobs.runtime import running, tasks
from storage.db.driver import execute
from storage.events import edges
from storage.ingest.recorder import Recorder
from storage.tips import journal
from storage.upkeep.pruning import prune
from tests.kit.boards import POLLED
from tests.kit.builders import FRIDAY, KICK_OFF, books, no_aliases
from tests.kit.stage import VALUE

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
OPERATOR = 99


def odds_of(home, margin=1.0):
    return tuple(round(1 / (chance * margin), 3) for chance in (home, (1 - home) / 2, (1 - home) / 2))


def record(stage, league, start, facts_by_home, now):
    reports = []
    for home, facts in facts_by_home.items():
        said = [(Schedule(start.date(), start), start - DAY), *((fact, now) for fact in facts)]
        match = league, f"{home} Town", f"{home} Rovers", start.date()
        reports.append(EventReport("script", SourceRank.RECORD, *match, said, feed=POLLED))
    stage.clock.now = now
    Recorder(stage.database, "football", no_aliases, live=True).record(ParsedBatch(reports), now)


def play(stage, league, is_ahead, start=KICK_OFF, matches=260):
    """A bookmaker and Pinnacle differ on each match, and the close is where the one that is ahead stood."""
    dice, prices, closes = Random(1), {}, {}
    for number in range(matches):
        sharp = dice.uniform(0.35, 0.55)
        soft, name = sharp - dice.uniform(0.025, 0.045), f"{league} {start:%j} {number}"
        prices[name] = [Prices(books(Bet365=odds_of(soft, 1.04), Pinnacle=odds_of(sharp, 1.02)))]
        closes[name] = [Closing(books(Pinnacle=odds_of((soft if is_ahead else sharp) + dice.gauss(0, 0.02), 1.02)))]
    record(stage, league, start, prices, start - 20 * HOUR)
    stage.publish()
    return lambda: record(stage, league, start, closes, start + 12 * HOUR)


@pytest.fixture
def stage(stage):
    stage.sport = replace(stage.sport, strategies=[Value(default=True)])
    stage.job_context = replace(stage.job_context, sports=[stage.sport], admins=[OPERATOR])
    return stage


def fits(stage):
    with stage.database.read() as session:
        return {fit.segment.group: fit for fit in edges.fits(session, "football")}


def count(stage, rows):
    with stage.database.read() as session:
        return execute(session, f"SELECT count(*) FROM {rows}").fetchone()[0]


def test_a_bookmaker_that_is_ahead_falls_silent_and_one_that_lags_is_tipped(stage):
    for close in [play(stage, "E0", is_ahead=True), play(stage, "SC3", is_ahead=False)]:
        close()

    assert train(stage.job_context, stage.sport).summary == "edge fitted on 520 closes"

    ahead, lagging = fits(stage)["major-leagues"], fits(stage)["smaller-leagues"]
    assert (ahead.standing, lagging.standing) == (Standing.SILENT, Standing.PROVEN)
    assert ahead.claims.claimed > 0.02 and ahead.claims.came < -0.02
    assert abs(lagging.claims.came - lagging.claims.claimed) < lagging.claims.margin
    tag = EdgeStanding.__struct_config__.tag
    assert count(stage, f"outbox WHERE chat_id = {OPERATOR} AND body LIKE '%{tag}%'") == 2

    for league in ("E0", "SC3"):
        play(stage, league, False, KICK_OFF + 7 * DAY, matches=20)
    with stage.database.read() as session:
        new = [tip.wager for tip in journal.record(session) if tip.wager.start > KICK_OFF]
    assert len(new) >= 15 and {(wager.legs[0].competition, wager.unproven) for wager in new} == {("SC3", False)}
    assert count(stage, "sample WHERE clv IS NULL") == 40  # a silent group goes on learning


def test_the_refit_is_due_once_a_night_and_pruning_keeps_what_it_learns_from(stage):
    (task,) = tasks.of_job(stage.job_context, "train")
    play(stage, "E0", False, matches=3)()
    play(stage, "E0", False, KICK_OFF + DAY, matches=2)  # these never get a close

    def refits(now):
        stage.clock.now = now
        with stage.database.read() as session:
            is_due = running.is_due(session, task, now)
        return is_due and "edge" in running.run(stage.job_context, task).summary

    assert [refits(KICK_OFF + hours * HOUR) for hours in (40, 41, 64)] == [True, False, True]
    prune(stage.database, KICK_OFF + 700 * DAY)
    assert refits(KICK_OFF + 700 * DAY) and fits(stage)["major-leagues"].closes == count(stage, "sample") == 3
    prune(stage.database, KICK_OFF + 731 * DAY)
    assert count(stage, "sample") == 0


@pytest.mark.parametrize(("closer", "closes"), [("Polymarket", 0), ("Smarkets", 1), ("LowVig.ag", 1)])
def test_only_an_independent_close_teaches(stage, closer, closes):
    soft = {"Bet365": VALUE["Bet365"]}
    record(stage, "E0", KICK_OFF, {"Ash": [Prices(books(**soft, Polymarket=odds_of(0.5)))]}, FRIDAY)
    stage.publish()
    record(stage, "E0", KICK_OFF, {"Ash": [Prices(books(**soft, **{closer: odds_of(0.51)}))]}, KICK_OFF - HOUR / 6)
    stage.result("Ash Town", "Ash Rovers", 1, 0)

    train(stage.job_context, stage.sport)
    stage.settle()

    with stage.database.read() as session:
        (outcome,) = (tip.outcome for tip in journal.record(session))
    assert sum(fit.closes for fit in fits(stage).values()) == closes
    values = (outcome.clv, outcome.provisional_clv) if closes else (outcome.provisional_clv, outcome.clv)
    assert values == (pytest.approx(0.071, abs=0.001), None)


def test_a_sharp_price_from_long_before_the_start_is_no_close(stage):
    for hours in (20, 19):
        prices = books(Bet365=VALUE["Bet365"], Pinnacle=odds_of(0.5))
        record(stage, "E0", KICK_OFF, {"Ash": [Prices(prices)]}, KICK_OFF - hours * HOUR)
        stage.publish()
    stage.result("Ash Town", "Ash Rovers", 1, 0)

    train(stage.job_context, stage.sport)

    assert count(stage, "sample") and not fits(stage)


def test_polls_that_change_little_add_no_samples(stage):
    for minutes in range(10):
        prices = books(Bet365=(2.1 + minutes % 2 / 1000, 3.4, 3.4), Smarkets=(1.999, 4.0, 4.0))
        record(stage, "E0", KICK_OFF, {"Ash": [Prices(prices)]}, FRIDAY + timedelta(minutes=minutes))
        stage.publish()

    assert count(stage, "sample") == 1
