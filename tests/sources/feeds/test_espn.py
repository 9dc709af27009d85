import gzip
import json
from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from betting.competitions.competition import COMPETITIONS
from betting.competitions.nba import NBA, Box, BoxScore
from betting.errors import Unreadable
from betting.events.facts import Schedule, Score
from betting.prices.quotes import Closing, MarketOdds, Prices
from betting.sources import TROUBLE, PlanContext, Response
from jobs.collecting.collect import collect
from sources.feeds.espn.nba import NbaHistory
from sources.feeds.espn.source import Espn
from sources.feeds.espn.timing import next_look
from sources.simulated import espn as simulated_espn
from storage.events import facts
from storage.ingest.recorder import Recorder
from tests.kit.builders import event, no_aliases, utc
from tests.kit.espn import core_odds, game, scoreboard, site_odds, summary
from tipster.simulation import Simulation

BEFORE, AFTER, LONG_AFTER = utc("2026-04-16T16:00"), utc("2026-04-17T05:00"), utc("2026-05-17T05:00")
FINAL = game("final", (112, 101))


def days(**options):
    return Espn(["NBA"], **options, name="espn/scoreboard", further=NbaHistory(**options).summary)


def plan(now, events=(), source=days, **options):
    calendar = " ".join(str(now.date() + timedelta(days)) for days in range(-2, 3))
    return list(source(**options).plan(PlanContext(now, events, {"calendar NBA": calendar})))


def read(body, now=BEFORE, events=(), source=days):
    """As the page of the day that it was in New York six hours earlier, or else as this month's."""
    requests = plan(now, events, source)
    day = f"dates={COMPETITIONS[NBA].day_of(now - timedelta(hours=6)):%Y%m%d}"
    return next((request for request in requests if day in request.url), requests[0]).parse(Response(body, at=now))


def said(parsed):
    return {
        type(fact): fact for report in parsed.reading.all_reports() for fact, _ in report.facts if fact != Prices(())
    }


def follow(body, now=AFTER):
    (request,) = read(scoreboard(FINAL), now, source=NbaHistory).follow
    return request.parse(Response(body, at=now))


def test_a_game_to_come_has_its_eastern_day_and_its_current_lines_at_their_real_prices():
    known = said(read(scoreboard(game(odds=[site_odds()]))))

    assert known[Schedule] == Schedule(date(2026, 4, 16), utc("2026-04-17T00:30"))
    assert known[Prices].books == (
        MarketOdds("DraftKings", "handicap", -4.5, (1.9524, 1.8696)),
        MarketOdds("DraftKings", "total", 221.5, (1.9259, 1.8929)),
        MarketOdds("DraftKings", "winner", None, (1.5263, 2.6)),
    )


@pytest.mark.parametrize(
    "exhibition",
    [
        {"season": 1},
        {"kind": "ALLSTAR"},
        {"teams": (("132374", "STARS"), ("9", "GS"))},
        {"teams": (("-1", "TBD"), ("9", "GS"))},
    ],
)
def test_preseason_all_star_and_undecided_games_are_left_out(exhibition):
    parsed = read(scoreboard(game("final", (112, 101), **exhibition)), AFTER)

    assert not parsed.reading.all_reports() and not parsed.follow


@pytest.mark.parametrize("now", [BEFORE, AFTER])
def test_a_game_in_play_has_neither_a_price_nor_a_result(now):
    assert said(read(scoreboard(game("playing", (87, 92), [site_odds()])), now)).keys() == {Schedule}


def test_a_postponed_games_noughts_are_no_result():
    parsed = read(scoreboard(game("postponed")), AFTER)

    assert said(parsed).keys() == {Schedule} and not parsed.follow


def test_a_postponed_game_is_called_off_and_has_no_prices_though_its_line_is_still_up():
    known = said(read(scoreboard(game("postponed", odds=[site_odds()]))))

    assert known == {Schedule: Schedule(date(2026, 4, 16), utc("2026-04-17T00:30"), called_off=True)}


@pytest.mark.parametrize("is_held", [True, False])
def test_a_months_page_calls_off_a_game_that_is_held_and_adds_none_that_was_postponed(database, is_held):
    recorder = Recorder(database, "nba", no_aliases, live=True)
    if is_held:
        recorder.record(read(scoreboard(game())).reading, BEFORE)

    recorder.record(read(scoreboard(game("postponed")), AFTER, source=NbaHistory).reading, AFTER)

    with database.read() as session:
        assert [event.called_off for event in facts.events(session, "nba", AFTER)] == [True] * is_held


def test_a_months_page_neither_gives_prices_nor_withdraws_any():
    parsed = read(scoreboard(game(odds=[site_odds()])), source=NbaHistory)

    assert said(parsed).keys() == {Schedule} and parsed.reading.covers is None


def test_a_bad_price_costs_its_market_and_a_bad_game_itself():
    odds = site_odds(prices=("-5", "-110"), moneyline=("OFF", "OFF"))
    parsed = read(scoreboard(game(odds=[odds]), game(id="2", date="soon")))

    assert [book.market for book in said(parsed)[Prices].books] == ["total"]
    assert parsed.reading.set_aside == {"impossible lines or prices": 1, "matches with no date or teams": 1}


def test_a_summary_gives_the_box_score_without_team_turnovers_and_the_closing_lines():
    parsed = follow(summary(pickcenter=[site_odds(spread=-6)]))

    assert said(read(scoreboard(FINAL), AFTER))[Score] == Score(112, 101)
    assert said(parsed)[BoxScore].home == Box(40, 88, 11, 33, 21, 30, 44, 9, 25, 7, 5, 13)
    assert said(parsed)[Closing].books[0].line == -6
    assert not parsed.follow


def test_without_lines_in_the_summary_the_closing_ones_come_from_bookmakers_and_never_from_play():
    (request,) = follow(summary()).follow
    providers = [
        core_odds("Caesars (New Jersey) - Live Odds", 1.5),
        core_odds("Caesars (New Jersey)", -6),
        core_odds("Caesars (Colorado)", -6),
        core_odds("accuscore", -9),
        core_odds("MGM", 3.5, when="current"),
    ]

    assert said(request.parse(Response(json.dumps({"items": providers}).encode())))[Closing].books == (
        MarketOdds("Caesars", "handicap", -6, (1.9091, 1.9091)),
        MarketOdds("Caesars", "total", 224, (2.0, 1.8333)),
        MarketOdds("Caesars", "winner", None, (1.4167, 2.95)),
    )


def test_an_empty_summary_is_asked_for_again_only_while_the_game_is_recent():
    with pytest.raises(Unreadable, match="not complete yet"):
        follow(summary(shell=True))
    assert follow(summary(shell=True), LONG_AFTER).reading.set_aside.total() == 1


@pytest.mark.parametrize(
    "wrong",
    [b"<html>", scoreboard(FINAL)[:-9], b'{"code": 404}', scoreboard().replace(b"nba", b"wnba"), summary(id="7")],
)
def test_a_wrong_answer_is_refused(wrong):
    for parse in (read, follow):
        with pytest.raises(Unreadable):
            parse(wrong)


def test_another_day_s_page_withdraws_no_price():
    assert read(scoreboard(FINAL), BEFORE + timedelta(1)).reading.covers is None
    with pytest.raises(Unreadable, match="no match of 2026-04-18"):
        read(scoreboard(FINAL), BEFORE + timedelta(2))


@pytest.mark.parametrize("source", [NbaHistory, days])
def test_a_refusal_names_the_setting_until_a_page_is_read(source):
    refused = plan(BEFORE, source=source)[0].memo_on_failure(Response(b"", status=403))

    assert "TIPSTER_ESPN_HOST" in refused[TROUBLE]
    assert read(scoreboard(FINAL), source=source).memo == {TROUBLE: ""}


def damaged(tree, dice):
    if dice.random() < 0.03:
        return dice.choice([None, [], {}, "", "-", -1, 1e99, True, [None], "9999-12-31T23:59Z"])
    if isinstance(tree, dict):
        return {name: damaged(part, dice) for name, part in tree.items()}
    return [damaged(part, dice) for part in tree] if isinstance(tree, list) else tree


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_damage_anywhere_raises_nothing_but_unreadable(dice):
    for parse, body in (
        (read, scoreboard(FINAL, game(odds=[site_odds()]))),
        (follow, summary(pickcenter=[site_odds()])),
    ):
        with suppress(Unreadable):
            parse(json.dumps(damaged(json.loads(body), dice)).encode())


def test_the_feed_reads_the_days_at_hand_and_the_source_two_seasons_by_month():
    now = utc("2026-10-21T02:00")
    requests = plan(now) + plan(now, source=NbaHistory)
    dates = [request.url.partition("dates=")[2] for request in requests]

    assert dates[:8] == [*map(str, range(20261019, 20261024)), "", "202610&limit=500", "202606&limit=500"]
    assert dates[-1] == "202410&limit=500"
    assert requests[-1].backfill and requests[-1].again(now) is None


def test_polling_is_brisk_only_near_a_game_with_a_bet():
    tonight = event(start=BEFORE + timedelta(hours=2), competition="NBA")

    waits = [next_look(COMPETITIONS["NBA"], BEFORE.date(), [tonight], staked)(BEFORE) - BEFORE for staked in ({1}, ())]

    assert waits == [timedelta(minutes=15), timedelta(hours=2, minutes=5)]  # which is for the first score


@pytest.mark.parametrize("source", [NbaHistory, days])
def test_the_program_is_named_only_in_the_form_that_espn_takes(source):
    assert plan(BEFORE, source=source)[0].headers["User-Agent"].startswith("python-httpx/")
    assert not plan(BEFORE, source=source, contact="https://example.org/bot")[0].headers


def test_a_backfill_that_was_cut_off_goes_on_and_reads_no_summary_twice(tmp_path, every_sport):
    sport, asked = every_sport["nba"], []

    class Failing:
        def __init__(self, site):
            self.site, self.left = site, 40

        def answer(self, url, now):
            if "summary" in url:
                if not self.left:
                    raise KeyboardInterrupt
                self.left -= 1
                asked.append(url)
            return self.site.answer(url, now)

    world = Simulation(tmp_path, [sport], utc("2026-04-16T12:00"), [Failing(simulated_espn)])
    with pytest.raises(KeyboardInterrupt):
        collect(world.job_context, sport)
    world.sites[0].left = 1000
    collect(world.job_context, sport)

    with world.database.read() as session:
        ended = [game for game in facts.events(session, "nba", world.clock.now) if game.ended]
    assert len(asked) == len(set(asked)) == len(ended) >= sport.minimum_history
    assert all(game.get(BoxScore) and game.get(Closing) for game in ended)


def test_recorded_answers_are_read_whole(recorded):
    def body(name):
        (path,) = (recorded / "nba/live").glob(f"espn_{name}*")
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    pregame = read(body("scoreboard_20260224"), utc("2026-02-24T20:00")).reading
    box = (
        read(scoreboard(game("final", (111, 96), id="401585607")), AFTER)
        .follow[0]
        .parse(Response(body("summary_401585607")))
    )
    closing = box.follow[0].parse(Response(body("core_odds_401584793")))

    assert [len(game.books) for game in pregame.listings.matches if game.books] == [3] * 10
    assert not pregame.set_aside
    assert (said(box)[BoxScore].home.points, said(box)[BoxScore].away.points) == (111, 96)
    assert {book.line for book in said(closing)[Closing].books if book.market == "handicap"} == {-12, -12.5}
    for nothing in ("scoreboard_20260215_allstar", "scoreboard_20261003_preseason"):
        assert not said(read(body(nothing)))
    postponed = said(read(body("scoreboard_20201223_postponed"), utc("2020-12-23T20:00")))
    assert postponed.keys() == {Schedule} and postponed[Schedule].called_off
