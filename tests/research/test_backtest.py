"""`tipster backtest` and `study xg-forest`, on the simulated source's files."""

import csv
import io
import re
from dataclasses import replace
from datetime import date
from functools import partial
from math import nan
from statistics import fmean

import pytest
from msgspec.structs import replace as replace_field
from rich.console import Console

from betting.bets.wagers import Bet, PoolSystem
from betting.competitions.rules import FOOTBALL
from betting.errors import UserError
from betting.events.facts import ExpectedGoals
from betting.prices.quotes import Prices
from betting.records.calibration import calibration
from jobs.runtime.context import JobContext
from research.backtest import BacktestOptions, backtest
from research.context import ResearchContext
from research.judges import Scored
from research.judges.matches import judge
from research.scorecard import Scorecard
from research.studies import xg_forest
from sources.football.football_data.parser import parse
from sources.football.football_data.source import BASE
from sources.simulated.football import answer
from storage.db.database import Database
from storage.ingest.recorder import Recorder
from tests.kit.builders import leg, no_aliases, utc, wager
from tests.kit.cli import tipster

NOW = utc("2026-06-01")
PERIOD = date(2025, 4, 1), date(2025, 11, 30)  # the end of one season, and the start of the next
WEEKEND = date(2024, 11, 1), date(2024, 11, 3)


def context_with(home, sports, pages=("2425/E0", "2526/E0", "2425/D1", "2526/D1"), keep=lambda fact: True):
    database = Database(home / "tipster.db")
    for page in pages:
        reading = parse(answer(f"{BASE}/mmz4281/{page}.csv", NOW))
        reading.reports = [replace(r, facts=[dated for dated in r.facts if keep(dated[0])]) for r in reading.reports]
        Recorder(database, "football", no_aliases, live=False).record(reading, NOW)
    return ResearchContext(
        JobContext(home=home, database=database, clock=lambda: NOW, sports=[], client=None), sports, pictures=home
    )


def printed(context, work):
    console = Console(file=io.StringIO(), width=80, markup=False)
    work(replace(context, console=console))
    return console.file.getvalue()


def run(context, period=PERIOD, **options):
    return printed(
        context,
        lambda context: backtest(context, context.sports["football"], BacktestOptions(period=period, **options)),
    )


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def cells(text, name):
    return next(line for line in text.splitlines() if line.startswith(f"{name} ")).split()[len(name.split()) :]


@pytest.fixture(scope="module")
def context(tmp_path_factory, every_sport):
    return context_with(tmp_path_factory.mktemp("home"), every_sport)


@pytest.fixture(scope="module")
def whole(context):
    files = {
        name: context.pictures / f"{name}.{end}"
        for name, end in (("forecasts", "csv"), ("bets", "csv"), ("chart", "png"))
    }
    return run(context, **files), files


def test_the_report_has_the_market_calibration_splits_and_ends_with_a_verdict(whole):
    text, files = whole

    for part in ("RPS", "log loss", "Calibration", "Deepest fall", "2024/25", "2025/26", "D1", "E0"):
        assert part in text
    assert text.splitlines()[-1].startswith("Verdict: ") and "Note:" not in text and "…" not in text
    assert files["chart"].read_bytes().startswith(b"\x89PNG")


def test_the_reports_figures_are_those_of_its_files(context, whole):
    (text, files), ended = whole, (history.as_of(NOW) for history in context.histories(context.sports["football"]))
    scores = {(str(event.day), event.home): event.score for event in ended}
    forecasts, bets = rows(files["forecasts"]), rows(files["bets"])
    played = [(row, scores[row["date"], row["home"]]) for row in forecasts]
    errors = [(float(r["p_home"]) - (s.home > s.away), float(r["p_away"]) - (s.home < s.away)) for r, s in played]
    profit = sum(float(bet["payout"]) - float(bet["stake"]) for bet in bets)

    assert cells(text, "RPS")[:2] == [str(len(forecasts)), f"{fmean(a * a + b * b for a, b in errors) / 2:.4f}"]
    assert cells(text, "All")[:2] == [str(len(bets)), f"{profit:+,.2f}"]
    assert cells(text, "All")[5] == f"{fmean(float(bet['clv']) for bet in bets):+.1%}"
    for parts in (("D1", "E0"), ("2024/25", "2025/26")):
        assert sum(int(cells(text, part)[1]) for part in parts) == len(bets)


def test_one_league_alone_gets_the_forecasts_that_it_gets_among_all(context, whole, tmp_path):
    run(context, leagues=["bundesliga"], forecasts=tmp_path / "f.csv")

    assert rows(tmp_path / "f.csv") == [row for row in rows(whole[1]["forecasts"]) if row["league"] == "D1"]


@pytest.mark.parametrize("market", ["total", "handicap"])
def test_any_market_can_be_played_alone_and_all_its_bets_have_a_closing_value(context, tmp_path, market):
    run(context, (date(2025, 11, 1), date(2025, 11, 30)), markets=[market], bets=tmp_path / "b.csv")

    bets = rows(tmp_path / "b.csv")
    assert {bet["market"] for bet in bets} == {market} and len(bets) > 30
    assert all(bet["clv"] and bet["line"] for bet in bets)


def test_the_command_prints_the_same_again(context):
    done = tipster(
        context.jobs.home, "backtest", "football", "--from", WEEKEND[0], "--to", WEEKEND[1], "--model", "form"
    )

    assert (done.returncode, done.stderr, done.stdout) == (0, "", run(context, WEEKEND, model="form"))
    assert "too early to tell" in done.stdout and "had 32 results to learn from" in done.stdout


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"period": (date(2010, 1, 1), date(2010, 2, 1))}, "import football-data.* from 2024-10-18 to 2026-05-10"),
        ({"period": PERIOD[::-1]}, "is after --to"),
        ({"model": "elo"}, "no model 'elo'. Choose from: blend, form"),
        ({"strategy": "martingale"}, "Choose from: daily, value"),
        ({"leagues": ["E0", "E9"]}, "'E9'.*choose from: D1, E0"),
        ({"markets": ["corners"]}, "no market 'corners'"),
        ({"budget": 100}, "--budget does not apply"),
        ({"model": "xg-forest", "period": WEEKEND}, "import understat"),
    ],
)
def test_a_mistake_gets_a_line_that_says_what_to_import_or_choose(context, options, said):
    with pytest.raises(UserError, match=said):
        run(context, **options)


@pytest.mark.parametrize(
    ("names", "said"),
    [
        ({"bets": "nowhere/b.csv"}, "cannot be written"),
        ({"bets": "."}, "cannot be written"),
        ({"bets": "kept.csv"}, "its own file"),
        ({"chart": "chart.csv"}, "PNG"),
    ],
)
def test_a_file_that_cannot_be_written_is_refused_before_anything_is_read_or_overwritten(
    context, tmp_path, names, said
):
    (kept := tmp_path / "kept.csv").write_text("mine")

    with pytest.raises(UserError, match=said):
        run(
            replace(context, jobs=None),
            forecasts=kept,
            **{option: tmp_path / name for option, name in names.items()},
        )

    assert list(tmp_path.iterdir()) == [kept] and kept.read_text() == "mine"


def test_a_market_that_cannot_be_played_gets_a_note_with_those_that_can(context):
    note = "no winner price is held that blend can value. Choose --market from: 1x2, total, handicap."

    assert note in run(context, WEEKEND, markets=["winner"])
    assert "--market" not in run(context, WEEKEND, strategy="value")


def test_with_no_sharp_price_the_report_says_why_nothing_was_value(tmp_path, every_sport, context):
    soft = context_with(tmp_path, every_sport, ["2425/E0"])
    with soft.jobs.database.write() as session:
        session.connection().exec_driver_sql("UPDATE quote SET body = replace(body, 'Betfair Exchange', 'Coral')")

    assert "no sharp price is held" in run(soft, WEEKEND, strategy="value", markets=["total"])
    assert "no sharp price is held" not in run(context, WEEKEND, strategy="value", markets=["total"])


def test_closing_prices_alone_are_said_to_flatter(tmp_path, every_sport):
    context = context_with(tmp_path, every_sport, ["2425/E0"], lambda fact: not isinstance(fact, Prices))

    assert re.search("only closing prices are held for 8 of the 8 events.*flatters", run(context, WEEKEND))


def test_a_period_with_no_odds_still_scores_the_model_and_draws(tmp_path, every_sport):
    context = context_with(tmp_path, every_sport, ["2425/E0"], lambda fact: not hasattr(fact, "books"))

    text = run(context, WEEKEND, chart=tmp_path / "c.png", bets=tmp_path / "b.csv")

    assert cells(text, "RPS")[::2] == ["8", "-"] and "no prices are held" in text
    assert (tmp_path / "c.png").exists() and rows(tmp_path / "b.csv") == []


def test_a_loss_is_compared_only_where_there_was_a_market_and_a_squared_one_is_rooted():
    scores = [(NOW.date(), "NBA", Scored({"RMSE": pair})) for pair in ((7, 1), (11, 7), (400, nan))]

    loss = Scorecard(replace(judge("football", FOOTBALL), rooted=["RMSE"]), scores, []).loss("RMSE")

    assert (loss.count, loss.ours, loss.market, loss.ratio.mean) == (2, 3, 2, 1.5)


def test_a_split_puts_a_system_under_its_game_and_a_multiple_across_leagues_apart():
    system = PoolSystem(1, "V75_2026-04-18_2_1", "V75", "Granåsen", NOW.date(), NOW, (), NOW, 0, 100, (), 0)
    double = wager(leg(), replace_field(leg(event=2), competition="D1"))
    bets = [Bet(number, "any", NOW, placed, 100) for number, placed in enumerate((system, double, wager()))]

    parts = Scorecard(judge("football", FOOTBALL), [], bets).split(lambda day, league: league)

    assert {name: [bet.id for bet in part.bets] for name, part in parts.items()} == {
        "V75": [0],
        "mixed": [1],
        "E0": [2],
    }


def test_calibration_sets_what_was_said_beside_what_happened():
    bands = calibration([(1.0, True), (0.22, True), (0.28, False), (0.0, False)])

    assert {name: (band.count, band.said, band.happened) for name, band in bands.items()} == {
        "0-5%": (1, 0, 0),
        "20-30%": (2, 0.25, 0.5),
        "80-100%": (1, 1, 1),
    }


def test_the_study_uses_the_seasons_that_are_held_and_says_so(context):
    text = printed(context, partial(xg_forest.run, trees=12))

    assert "its figures do not compare" in text and "After scaling" in text
    assert cells(text, "Market")[0] == "0.1844" and cells(text, "FiveThirtyEight")[:2] == ["0.1877", "-"]
    assert cells(text, "xg-forest")[1] != cells(text, "xg-forest, unscaled")[1]
    assert cells(text, "xg-forest")[-1] == cells(text, "Market")[-1]
    assert (context.pictures / "xg-forest-calibration.png").read_bytes().startswith(b"\x89PNG")


def test_the_study_without_xg_says_what_to_import(tmp_path, every_sport):
    context = context_with(tmp_path, every_sport, ["2425/E0"], lambda fact: not isinstance(fact, ExpectedGoals))

    with pytest.raises(UserError, match="import fivethirtyeight"):
        xg_forest.run(context)
