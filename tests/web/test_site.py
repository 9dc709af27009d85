"""What the public pages show, and what they keep back."""

import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from typer.testing import CliRunner

import tipster.cli.site  # noqa: F401
from benchmarks.site import fill
from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Bet
from betting.forecasts.forecasts import MatchForecast
from betting.pools.facts import Finish, RoundForecast, RoundResult
from betting.records.proof.verifying import verify
from betting.records.summary import Point
from jobs.runtime import running
from jobs.runtime.context import JobContext
from storage.events import past_forecasts
from storage.tips import chain, summaries
from tests.kit.builders import FRIDAY, KICK_OFF, event, wager
from tests.kit.site import files_in, site_of, win, words
from tests.kit.stage import VALUE
from tipster.cli.app import app
from tipster.site import PAUSE, site_tasks, write_site
from web.site import charts, claims
from web.site.pages import Site

MAY = KICK_OFF.replace(month=5, day=1)


def tip_in_may(stage):
    """In another month and league than `win`, and at another bookmaker."""
    stage.clock.now = MAY - timedelta(hours=20)
    odds = {"Average": VALUE["Average"], "Smarkets": VALUE["Smarkets"], "Coral": VALUE["Bet365"]}
    stage.fixture("Calder", start=MAY, odds=odds | {"bwin": VALUE["bwin"]}, competition="D1")
    assert stage.publish().summary


def test_a_settled_tip_is_listed_in_its_month_with_the_figures_of_the_record(stage):
    win(stage)

    site = site_of(stage)

    assert "Too early to tell Profit +124.99 Tips settled 1" in words(site["index.html"])
    assert "Premier League 1 +124.99 – +5.0%" in words(site["football-value.html"])
    month = words(site["football-value-2026-04.html"])
    assert "Saturday 18 April +124.99 won Ashwick at 2.10 Ashwick 2–0 Dunmere" in month
    assert "stake 113.63 · paid 238.62" in month and "Closing price 2.00 · CLV +5.0%" in month
    assert re.search(r'<li id="(tip-\d)">.*<a href="#\1">', site["football-value-2026-04.html"], re.S)


def test_a_name_is_text_and_nothing_of_a_chat_is_shown(stage):
    stage.subscribe(987654321)
    win(stage, "<img src=x>")
    stage.deliver()

    site = site_of(stage)

    assert "<img src=x> at 2.10" in words(site["football-value-2026-04.html"])
    assert not any("<img" in text for name, text in site.items() if name.endswith(".html"))
    assert not any("987654321" in text for text in site.values())


def test_an_open_tip_gives_away_neither_its_teams_nor_its_league_bookmaker_or_month(stage):
    win(stage)
    tip_in_may(stage)

    hidden, shown = site_of(stage), site_of(stage, open_tips=True)

    everything = "\n".join([*hidden, *hidden.values()])
    assert not re.findall("Calder|Bundesliga|D1|Coral|May|2026-05", everything)
    assert (
        "Not shown yet: 1 tip" in words(hidden["football-value.html"])
        and "ends before the first" in hidden["verify.html"]
    )
    assert "Calder at 2.10" in words(shown["football-value.html"]) and "Calder" in shown["record.jsonl"]
    assert "ends before the first" not in shown["verify.html"]


def test_a_tip_that_is_void_as_its_match_has_moved_is_kept_back_while_that_is_tipped(stage):
    stage.fixture(odds=VALUE)
    stage.publish()
    stage.fixture(start=KICK_OFF + timedelta(days=3), odds=VALUE)
    stage.clock.now = KICK_OFF + timedelta(hours=49)
    stage.publish()
    stage.settle()

    assert not any("Ashwick" in text for text in site_of(stage).values())
    assert "void: moved" in site_of(stage, open_tips=True)["football-value-2026-04.html"]


def test_the_download_verifies_and_the_page_gives_the_seal_of_its_last_line(stage):
    win(stage)
    tip_in_may(stage)

    site = site_of(stage)

    seal = re.search(r"tipster verify record.jsonl --seal (\w+)", site["verify.html"])[1]
    assert verify(site["record.jsonl"].splitlines()).seals[seal] == len(site["record.jsonl"].splitlines()) == 4


def test_every_page_says_what_is_a_replay_simulated_or_lost(stage):
    assert not re.search("Replay|Simulated|Gap", str(site_of(stage)))
    with stage.database.write() as session:
        chain.REPLAY.put(session, True)
        chain.enter_gap(session, FRIDAY - timedelta(hours=2), FRIDAY, ())
    win(stage)

    for simulated, label in ((False, "Replay:"), (True, "Simulated:")):
        pages = [text for name, text in site_of(stage, simulated=simulated).items() if name.endswith(".html")]
        assert all(label in page and "from 17 Apr 2026 14:00 to 17 Apr 2026 16:00 were lost" in page for page in pages)


def test_a_result_that_comes_while_the_site_is_written_is_on_no_page(stage):
    stage.fixture(odds=VALUE)
    stage.publish()

    with stage.database.read() as session:
        site = Site(session, [stage.sport], FRIDAY, shows_open_tips=True, simulated=False)
        stage.result("Ashwick", "Dunmere", 2, 0)
        stage.settle()
        pages = {name: "".join(text) for name, text in site.files()}

    assert "Profit +" not in words(pages["index.html"]) and "settlement" not in pages["record.jsonl"]


def test_a_long_record_has_every_tip_once_its_charts_and_no_broken_link(home, database):
    with database.write() as session:
        fill(session, 160)
    context = JobContext(home=home, database=database, clock=lambda: MAY + timedelta(30), sports=[], client=None)

    write_site(context, home / "site", open_tips=False)

    site = files_in(home / "site")
    everything = "".join(site.values())
    assert sorted(map(int, re.findall(r'id="tip-(\d+)"', everything))) == list(range(1, 161))
    assert set(re.findall(r'(?:href|src)="([^"#]+)', everything)) == site.keys() - {".tipster-site"} | {"data:,"}
    assert str(summaries.read(database)["football/value"].record.yield_) in words(site["football-value.html"])
    assert site["football-value.html"].count("<polyline") == 2 and "<script" not in everything
    assert (
        "Football team ratings 160 results" in words(site["calibration.html"]) and "<circle" in site["calibration.html"]
    )
    assert re.search(r"Too few results to judge Football daily picks: \d\d of the 100", words(site["calibration.html"]))


def test_the_chart_puts_each_amount_at_the_height_of_its_label():
    chart = charts.profit_chart([Point(1, FRIDAY, 300_00, 0, 100_00), Point(2, FRIDAY, -100_00, 0, 200_00)])

    height = {amount: place for place, amount in chart.levels}
    for line, amounts in ((chart.profit, (0, 300, -100)), (chart.at_close, (0, 100, 200))):
        assert [float(point.split(",")[1]) for point in line.split()] == [height[amount] for amount in amounts]
    assert (height[300], height[-100]) == (charts.TOP, charts.BOTTOM)


@pytest.mark.parametrize(("sooner", "results"), [(0, 1), (3, 0)], ids=["as listed", "it began sooner than was known"])
def test_a_forecast_counts_only_if_it_surely_came_before_the_start(stage, sooner, results):
    stage.fixture()
    stage.fixture("Calder")  # which has no result yet
    stage.publish()
    stage.result("Ashwick", "Dunmere", 0, 1, start=KICK_OFF - timedelta(hours=sooner))

    with stage.database.read() as session:
        found = list(past_forecasts.read(session, stage.clock.now))

    assert [(model, made) for model, made, _ in found] == [("football/form", MatchForecast(0.45, 0.25, 0.3))] * results
    for calibration in claims.of_models(found).values():
        assert [(band.said, band.happened) for band in calibration.bands.values()] == [(0.25, 0), (0.3, 1), (0.45, 0)]


def test_a_race_is_judged_without_its_scratched_horses_and_not_at_all_if_it_was_cancelled():
    forecast = RoundForecast(({1: 0.5, 2: 0.375, 3: 0.125}, {1: 0.5, 2: 0.5}))
    ended = event(RoundResult((Finish((2,), scratched=(1,)), Finish(())), {}))

    calibration = claims.of_models([("trotting/form", forecast, ended)])["trotting/form"]

    assert [(band.said, band.happened) for band in calibration.bands.values()] == [(0.25, 0), (0.75, 1)]


def test_a_pick_counts_once_in_the_calibration_and_a_push_or_a_quarter_line_not_at_all():
    outcome = Outcome((1, 1), (LegOutcome(1, (2, 0)),))
    totals = [wager(market="total", selection="over", line=line) for line in (2.0, 2.75)]
    bets = [Bet(1, "", FRIDAY, terms, 1_00, outcome) for terms in (wager(), wager(odds=2.2), *totals)]

    assert [(band.count, band.happened) for band in claims.of_tips(bets).bands.values()] == [(1, 1)]


def test_the_job_is_due_only_when_the_folder_is_out_of_date_and_it_has_paused(stage, home):
    def runs(after=PAUSE, **settings):
        stage.clock.now += after
        context = replace(stage.job_context, site=home / "site", **settings)
        (task,) = site_tasks(context)
        with stage.database.read() as session:
            return running.is_due(session, task, stage.clock.now) and running.run_now(context, [task])

    assert not site_tasks(stage.job_context)
    assert runs() and not runs()
    stage.fixture(odds=VALUE)
    stage.publish()
    assert runs() and not runs()
    stage.fixture()  # its value has gone
    stage.publish()
    assert not runs() and runs(site_open_tips=True)
    assert not runs(after=PAUSE / 2) and runs(after=PAUSE / 2)
    (home / "site").rename(home / "moved")
    assert runs() and (home / "site/index.html").exists()


@pytest.mark.parametrize(
    ("setting", "options", "lines"), [("", [], 0), ("", ["--open-tips"], 2), ("1", [], 2), ("1", ["--no-open-tips"], 0)]
)
def test_open_tips_are_shown_by_the_option_or_else_the_setting(stage, home, setting, options, lines):
    stage.fixture(odds=VALUE)
    stage.publish()

    command = ["--home", str(home), "site", str(home / "site"), *options]
    done = CliRunner().invoke(app, command, env={"TIPSTER_SITE_OPEN_TIPS": setting})

    assert (done.exit_code, done.stdout) == (0, "")
    assert len(list(map(json.loads, (home / "site/record.jsonl").read_text().splitlines()))) == lines
