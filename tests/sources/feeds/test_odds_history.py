"""Saved polls: importing them, and replaying each in a backtest."""

import lzma
import re
from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest

from betting.errors import Unreadable
from betting.events.facts import Schedule
from betting.forecasts.forecasts import MatchForecast
from betting.prices.quotes import Prices
from jobs.collecting.importing import Import
from research.walk import walk
from sources.feeds.odds_api import history as odds_history
from storage.events import facts
from storage.upkeep.pruning import prune
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.sports import live

HEADER = "taken_at,sport_key,commence_time,home_team,away_team,bookmaker,market,outcome,point,price"
HOUR, SHARP = timedelta(hours=1), (2.0, 4.0, 4.0)


def poll(hours, home="Ashwick", away="Dunmere Town", start=KICK_OFF, **books):
    game = f"{FRIDAY + hours * HOUR:%FT%TZ},soccer_epl,{start:%FT%TZ},{home},{away}"
    return [
        f"{game},{firm},h2h,{side},,{price}"
        for firm, odds in books.items()
        for side, price in zip((home, "Draw", away), odds, strict=True)
    ]


POLLS = [
    *poll(-48, coral=(1.9, 3.7, 3.7), smarkets=SHARP),
    *poll(-40, coral=(2.1, 3.5, 3.5), smarkets=SHARP),
    *poll(-30, start=KICK_OFF + timedelta(minutes=1), coral=(1.95, 3.6, 3.6), smarkets=SHARP),
    *poll(-20, "Calder", "Redlac", coral=(1.9, 3.7, 3.7)),
    *poll(-10, coral=(1.85, 3.7, 3.7), smarkets=SHARP),
]


def file(rows=POLLS):
    return "\n".join([HEADER, *rows, ""]).encode()


@pytest.fixture
def imported(stage, every_sport, tmp_path):
    stage.fixture(odds={})
    stage.result("Ashwick", "Dunmere", 1, 0)

    def imported(data):
        (path := tmp_path / "polls.csv").write_bytes(data)
        job = Import(stage.job_context, [stage.sport, every_sport["nba"]], odds_history.IMPORTER)
        return list(job.run([path])), job.counts.facts

    return imported


def history(stage, sport="football"):
    with stage.database.read() as session:
        return facts.histories(session, sport)


def test_a_backtest_replays_every_poll_and_tips_at_the_one_that_had_value(stage, imported):
    imported(file())

    sport = replace(stage.sport, blend=lambda form, event, with_lines: MatchForecast(0.5, 0.25, 0.25))

    (bet,) = walk(sport, history(stage), (FRIDAY.date(), date.max), "blend", stage.sport.strategy("value")).bets

    assert (bet.placed_at, bet.wager.bookmaker, bet.wager.odds) == (FRIDAY - 40 * HOUR, "Coral", 2.1)
    assert (bet.wager.reference, bet.outcome.returns) == ("Smarkets", pytest.approx(2.1))


def test_a_poll_of_the_league_that_leaves_a_match_out_withdraws_its_prices(stage, imported):
    imported(file())

    match = history(stage)[-1]
    assert [len(match.as_of(FRIDAY + hours * HOUR).quotes) for hours in (-21, -20, -10)] == [2, 0, 2]


def test_a_second_import_changes_nothing_and_pruning_leaves_every_poll(stage, imported):
    imported(file())
    before = history(stage)

    assert imported(file())[1] == 0
    prune(stage.database, KICK_OFF + timedelta(days=400))
    assert history(stage) == before


def test_one_file_can_hold_several_sports(stage, imported):
    game = "2026-04-17T12:00:00Z,basketball_nba,2026-04-18T00:10:00Z,Utah Jazz,Miami Heat,tab,spreads"

    imported(file([*POLLS, f"{game},Miami Heat,-4.5,1.9", f"{game},Utah Jazz,4.5,1.92"]))

    (event,) = (each.as_of(FRIDAY) for each in history(stage, "nba"))
    assert (event.home, event.day, event.quotes[0].book.line) == ("UTA", date(2026, 4, 17), 4.5)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: re.sub(r"(\d{4})-(\d\d)-(\d\d)T([\d:]+)Z", r"\3/\2/\1 \4", text),
        lambda text: "My polls\n\n" + text.replace(HEADER, HEADER.upper()),
        lambda text: "\n".join([HEADER, *Random(1).sample(POLLS * 2, 2 * len(POLLS)), ""]),
    ],
    ids=["semicolons", "local dates", "a title", "shuffled and doubled"],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert odds_history.parse(saved(file().decode()).encode()) == odds_history.parse(file())


def test_bad_rows_cost_only_themselves_and_are_counted():
    bad = [
        *poll(23, coral=(1.1, 9, 30)),
        *poll(-48, bwin=(1.9, "x", 3.7)),
        POLLS[0].replace("2026", "", 1),
        POLLS[0].replace("soccer_epl", "cricket_ipl"),
        POLLS[0].replace("h2h", "h2h."),
    ]

    reading = odds_history.parse(file([*POLLS, *bad]))

    assert reading.reports == odds_history.parse(file()).reports
    assert sorted(reading.set_aside.values()) == [1, 1, 1, 1, 3]


def test_a_pair_that_meets_again_is_another_match():
    later = poll(24 * 30, start=KICK_OFF + timedelta(30), coral=SHARP)

    starts = [
        [fact.start for fact, _ in r.facts if isinstance(fact, Schedule)]
        for r in odds_history.parse(file([*POLLS[:3], *later])).reports
    ]

    assert starts == [[KICK_OFF], [utc("2026-05-18T14:00")]]


def test_another_kind_of_file_is_refused_by_what_it_lacks():
    with pytest.raises(Unreadable, match="not a file of polled odds or of results: it has no column taken_at"):
        odds_history.parse(file().replace(b"taken_at", b"when"))


def test_the_recorded_polls_are_read_with_nothing_set_aside(recorded):
    reading = odds_history.parse(lzma.decompress((recorded / "odds-history/nba-au.csv.xz").read_bytes()))

    assert not reading.set_aside and len(reading.reports) > 200
    assert all(any(isinstance(fact, Prices) and fact.books for fact, _ in report.facts) for report in reading.reports)


RESULTS_HEADER = "sport_key,commence_time,home_team,away_team,home_score,away_score"
FIRST, SECOND, NEXT_DAY = KICK_OFF + 3 * HOUR, KICK_OFF + 9 * HOUR, KICK_OFF + 27 * HOUR


def results(*rows):
    return "\n".join([RESULTS_HEADER, *rows, ""]).encode()


def ball_game(start):
    return f"baseball_mlb,{start:%FT%TZ},Otters,Herons"


def moneyline(hours, start, home_price):
    sides = ("Otters", home_price), ("Herons", 2.0)
    return [f"{FRIDAY + hours * HOUR:%FT%TZ},{ball_game(start)},fanduel,h2h,{team},,{price}" for team, price in sides]


@pytest.mark.parametrize("order", [1, -1])
def test_a_series_with_a_doubleheader_gets_each_game_s_own_result_in_either_order(stage, tmp_path, order):
    polled = [*moneyline(0, FIRST, 1.7), *moneyline(0, SECOND - 2 * HOUR, 1.8), *moneyline(0, NEXT_DAY, 1.9)]
    drifted = [*moneyline(1, FIRST, 1.7), *moneyline(1, SECOND, 1.8), *moneyline(1, NEXT_DAY, 1.9)]
    (tmp_path / "a.csv").write_bytes(file(polled + drifted))
    scores = (f"{ball_game(start)},{runs},0" for runs, start in enumerate((FIRST, SECOND, NEXT_DAY), 1))
    (tmp_path / "b.csv").write_bytes(results(*scores))
    paths, mlb = [tmp_path / "a.csv", tmp_path / "b.csv"][::order], live(sports=("mlb",))["mlb"]
    first, again = (Import(stage.job_context, [mlb], odds_history.IMPORTER) for _ in range(2))

    assert list(first.run(paths)) == list(again.run(paths)) == []

    with stage.job_context.database.read() as session:
        games = facts.events(session, "mlb", KICK_OFF + 99 * HOUR)
    assert [(game.score.home, game.feeds[0].books[0].odds[0]) for game in games] == [(1, 1.7), (2, 1.8), (3, 1.9)]
    assert (first.counts.events, again.counts.facts) == (6, 0)


def test_a_result_with_no_score_or_with_two_is_set_aside():
    rows = (
        f"{ball_game(FIRST)},3,",
        f"{ball_game(SECOND)},3,1",
        f"{ball_game(SECOND)},1,3",
        f"{ball_game(NEXT_DAY)},0,4",
    )

    reading = odds_history.parse(results(*rows, f"{ball_game(KICK_OFF)},0,0"))

    assert [report.start for report in reading.reports] == [NEXT_DAY]
    assert reading.set_aside == {"results with no possible score": 2, "games with two different scores": 1}


@pytest.mark.parametrize("data", [file(), results(f"{ball_game(FIRST)},3,1")])
def test_a_header_can_be_written_in_words(data):
    header, _, rows = data.partition(b"\n")

    assert odds_history.parse(header.replace(b"_", b" ").title() + b"\n" + rows) == odds_history.parse(data)


def test_a_file_of_results_is_refused_by_the_column_that_it_lacks():
    with pytest.raises(Unreadable, match="it has no column away_score"):
        odds_history.parse(results().replace(b",away_score", b""))


def test_a_hockey_price_with_a_draw_is_another_bet():
    game = f"{FRIDAY:%FT%TZ},icehockey_nhl,{FIRST:%FT%TZ},Otters,Herons"
    sides = {"coolbet": {"Otters": 2.4, "Draw": 4.1, "Herons": 2.6}, "fanduel": {"Otters": 1.85, "Herons": 2.0}}
    rows = [f"{game},{firm},h2h,{side},,{price}" for firm, prices in sides.items() for side, price in prices.items()]

    (report,) = odds_history.parse(file(rows)).reports

    assert [book.odds for fact, _ in report.facts if isinstance(fact, Prices) for book in fact.books] == [(1.85, 2.0)]
