import gzip
import json
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import pytest

from betting.competitions.competition import COMPETITIONS
from betting.errors import Unreadable
from betting.events.facts import Schedule, Score
from betting.events.listings import Status
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import MarketOdds, Prices
from betting.sources import TROUBLE, PlanContext, Response
from jobs.collecting.collect import collect, read_feed
from sources import aliases
from sources.feeds.espn.scoreboard import Scoreboard
from sources.feeds.espn.source import Espn as EspnFeed
from sources.feeds.espn.timing import next_look
from sources.football.football_data import parser as football_data
from storage.events import facts
from storage.identity import names
from storage.ingest.recorder import Recorder
from storage.status import source_states
from tests.kit.builders import FRIDAY, KICK_OFF, books, event, history_of, no_aliases, utc
from tests.kit.espn_soccer import Espn, Listed, goal, odds, scoreboard
from tests.kit.stage import NO_EDGE
from tipster.simulation import Simulation

SATURDAY = KICK_OFF.date()
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
END = KICK_OFF + 110 * MINUTE


@pytest.fixture
def espn(stage):
    """Ashwick and Dunmere are known teams, though no match of theirs is stored."""
    served = Espn(stage)
    served.sport = replace(served.sport, aliases=lambda _: {"": {name: name for name in ("Ashwick", "Dunmere")}})
    return served


def listed_by_football_data(stage, home="Ashwick", away="Dunmere", start=KICK_OFF):
    said = [(Schedule(start.date(), start), stage.clock()), (Prices(books(**NO_EDGE)), stage.clock())]
    report = EventReport(football_data.FIXTURES, SourceRank.LISTING, "E0", home, away, start.date(), said, slack=3)
    Recorder(stage.database, "football", no_aliases, live=True).record(ParsedBatch([report]), stage.clock())


def draftkings(stored):
    return [quote.book for quote in stored.quotes if quote.book.bookmaker == "DraftKings"]


def match_of(listed):
    reading = Scoreboard(COMPETITIONS["E0"], scoreboard(listed)).read(SATURDAY, FRIDAY)
    (match,) = reading.listings.matches
    return match, reading


def plan(calendar, leagues=("E0",), **options):
    context = PlanContext(FRIDAY, [], {})
    feed = EspnFeed(leagues, **options)
    memo = next(feed.plan(context)).parse(Response(scoreboard(calendar=calendar))).memo
    return list(feed.plan(replace(context, memo=memo)))


def test_a_bet_is_settled_that_evening_a_postponed_one_is_not_and_the_record_corrects(stage, espn):
    stage.subscribe()
    listed_by_football_data(stage)
    listed_by_football_data(stage, "Eastmoor", "Larkfield")
    espn.matches = played, postponed = Listed(odds=None), Listed("Eastmoor", "Larkfield", odds=None)
    espn.read(hours=20)
    stage.publish()
    stage.deliver()
    staked = stage.balance()
    assert len(stage.bets()) == 2

    played.status, played.score, postponed.status = "SECOND_HALF", (1, 0), "POSTPONED"
    espn.run_until(END + 3 * MINUTE)
    assert not any(stored.ended for stored in espn.events)
    played.status = "FULL_TIME"
    espn.run_until(END + 30 * MINUTE)
    stage.settle()

    (results,) = stage.deliver()
    assert "Ashwick 1-0 Dunmere" in results and "Eastmoor" not in results
    assert stage.balance() == staked + 1960
    assert [(stored.score, stored.called_off) for stored in espn.events] == [
        (Score(1, 0, provisional=True), False),
        (None, True),
    ]
    assert [at for at in espn.times() if at >= END] == [END + n * MINUTE for n in (0, 2, 4)]

    stage.result("Ashwick", "Dunmere", 1, 1)
    espn.read()
    stage.settle()
    assert stage.balance() == staked


def test_a_match_that_never_ends_is_asked_for_ever_less_often_and_then_no_more():
    again, reads = next_look(COMPETITIONS["E0"], SATURDAY, [event()], staked={1}), [END]
    while due := again(reads[-1]):
        reads.append(due)
    waits = [later - earlier for earlier, later in pairwise(reads)]
    assert waits[:30] == [2 * MINUTE] * 30 and waits == sorted(waits) and len(reads) < 50


def test_a_match_with_no_bet_on_it_is_read_for_its_score_and_not_waited_for():
    again = next_look(COMPETITIONS["E0"], SATURDAY, [event()], staked=())

    assert [again(at) - at for at in (KICK_OFF, END, END + HOUR)] == [5 * MINUTE, 5 * MINUTE, 6 * HOUR]


def test_the_chat_shows_the_score_during_a_match_and_just_after_it(stage, espn):
    stage.subscribe()
    espn.matches = [playing := Listed(odds=None)]
    espn.read(hours=20)
    stage.fixture("Calder", "Ashwick", start=KICK_OFF + 4 * DAY)
    playing.status, playing.score = "SECOND_HALF", (1, 0)
    espn.run_until(KICK_OFF + 61 * MINUTE)
    assert stage.text("/match ashwick").splitlines()[:3] == [
        "Ashwick 1-0 Dunmere", "Premier League · Sat 15:00", "Live, as of 16:00",
    ]  # fmt: skip

    playing.score = 1, 2
    espn.run_until(KICK_OFF + 91 * MINUTE)
    assert "Ashwick 1-2 Dunmere · live, as of 16:30" in stage.text("/results")
    assert not any(stored.score for stored in espn.events)

    playing.status = "FULL_TIME"
    espn.run_until(END + 30 * MINUTE)
    said = stage.text("/match ashwick")
    assert said.startswith("Ashwick 1-2 Dunmere") and "Final score" in said and "Calder v Ashwick" in said


@pytest.mark.parametrize(("before", "wait"), [(4 * DAY, 6 * HOUR), (20 * HOUR, 2 * HOUR), (2 * HOUR, 15 * MINUTE)])
def test_prices_are_read_more_often_near_the_start(before, wait):
    read_at, prices = KICK_OFF - before, Prices(books(DraftKings=(2.0, 3.5, 3.6)))
    history = history_of([(Schedule(SATURDAY, KICK_OFF), read_at, ""), (prices, read_at, "espn-soccer")])

    assert next_look(COMPETITIONS["E0"], SATURDAY, [history.as_of(read_at + MINUTE)], ())(read_at) == read_at + wait


def test_only_the_day_whose_prices_a_tip_waits_for_is_to_be_read_again():
    match, memo = event(), {"calendar E0": "2026-04-18 2026-04-19"}
    context = PlanContext(FRIDAY, [match], memo, to_confirm={(match.id, "espn-soccer"): FRIDAY})

    assert [request.url[-8:] for request in EspnFeed(["E0"]).plan(context) if request.confirm_after] == ["20260418"]


def test_only_the_coming_week_s_days_with_matches_are_asked_for():
    asked = plan([f"2026-04-{day}T07:00Z" for day in (11, 18, 24, 25)])
    assert [request.url.partition("/soccer/")[2] for request in asked] == [
        "eng.1/scoreboard?dates=20260418",
        "eng.1/scoreboard?dates=20260424",
        "eng.1/scoreboard",
    ]


def test_every_day_is_asked_for_where_the_calendar_lists_stages():
    assert len(plan([{"label": "Play-offs"}])) == 1 + 9


def test_it_is_asked_as_for_the_nba_and_only_for_the_leagues_that_it_has():
    (request,) = plan([], ("FIN", "E0"), host="site.web.api.espn.com")
    assert request.url.startswith("https://site.web.api.espn.com/") and "httpx" in request.headers["User-Agent"]


def test_a_refusal_is_reported_and_makes_every_page_wait(stage, espn):
    def trouble():
        with stage.database.read() as session:
            return source_states.memo(session, "espn-soccer")[TROUBLE]

    espn.feed, espn.refusing = EspnFeed(["E0", "D1"]), True
    espn.read()
    assert len(espn.asked) == 1 and "TIPSTER_ESPN_HOST" in trouble()
    espn.refusing = False
    espn.read(minutes=1)
    assert not trouble()


def test_a_fixture_is_stored_a_week_ahead_with_three_markets(espn):
    espn.matches = [Listed(start=FRIDAY + 7 * DAY)]
    espn.read()
    assert draftkings(*espn.events) == [
        MarketOdds("DraftKings", "1x2", None, (2.0, 3.5, 3.6)),
        MarketOdds("DraftKings", "handicap", -0.5, (1.9524, 1.8696)),
        MarketOdds("DraftKings", "total", 2.5, (1.9259, 1.8929)),
    ]


def test_an_answer_that_has_not_changed_stores_nothing(stage, espn):
    espn.matches = [Listed()]
    espn.read()
    espn.read(hours=6)
    with stage.database.read() as session:
        (history,) = facts.histories(session, "football")[1:]
    assert (len(espn.times()), len(history.facts), len(history.quotes)) == (2, 1, 1)


def test_a_match_with_no_time_yet_is_not_stored(espn):
    espn.matches = [Listed(timed=False)]
    espn.read()
    assert espn.times() and not espn.events


def test_a_late_american_match_has_london_s_date_and_keeps_its_prices_when_that_date_is_read(stage, espn):
    listed_by_football_data(stage, "Eastmoor", "Larkfield", KICK_OFF + DAY)
    espn.matches = [Listed(start=utc("2026-04-19T01:00")), Listed("Eastmoor", "Larkfield", KICK_OFF + DAY)]
    espn.read()
    espn.read(hours=6)
    assert [(stored.day, len(draftkings(stored))) for stored in espn.events] == [(date(2026, 4, 19), 3)] * 2


@pytest.mark.parametrize("days", [0, 1, -1, -5, 4])
def test_a_fixture_that_espn_lists_first_stays_one_event_when_it_moves_and_football_data_lists_it(stage, espn, days):
    start = FRIDAY + (2 if days > 0 else 6) * DAY
    espn.matches = [match := Listed(start=start)]
    espn.read()
    match.start += days * DAY
    espn.read(hours=12)
    listed_by_football_data(stage, start=match.start)
    (stored,) = espn.events
    assert (stored.start, stored.called_off, len(draftkings(stored))) == (match.start, False, 3)


def test_a_match_that_leaves_its_day_twice_is_called_off_until_it_is_listed_again_weeks_later(espn):
    espn.matches = [match := Listed()]
    espn.read()
    match.start += 40 * DAY
    espn.read(hours=6)
    assert [stored.called_off for stored in espn.events] == [False]
    espn.read(hours=6)
    assert [stored.called_off for stored in espn.events] == [True]
    espn.stage.result("Eastmoor", "Larkfield", 1, 0, start=KICK_OFF + 7 * DAY)
    espn.read(days=30)
    assert [(stored.start, stored.called_off) for stored in espn.events if not stored.ended] == [(match.start, False)]


@pytest.mark.parametrize("listed_before", [True, False])
def test_a_postponement_stands_against_a_stale_list_of_fixtures(stage, espn, listed_before):
    if listed_before:
        listed_by_football_data(stage)
    espn.matches = [Listed(status="POSTPONED")]
    espn.read()
    stage.clock.now += HOUR
    listed_by_football_data(stage)
    (stored,) = espn.events
    assert stored.called_off and not stored.quotes and not stored.ended


@pytest.mark.parametrize("days", [1, 5])
def test_a_rearranged_match_is_not_called_off_by_its_old_day(espn, days):
    espn.matches = [Listed(status="POSTPONED")]
    espn.read()
    espn.matches.append(Listed(start=KICK_OFF + days * DAY))
    espn.read(hours=12)
    espn.stage.clock.now += 6 * HOUR
    old_day = next(espn.feed.plan(PlanContext(espn.stage.clock(), espn.events, {"calendar E0": "2026-04-18"}, (), str)))
    assert [(stored.start, stored.called_off) for stored in espn.events] == [(KICK_OFF + days * DAY, False)]
    assert not old_day.parse(Response(scoreboard(espn.matches[0]))).reading.reports


@pytest.mark.parametrize("minutes", [-90, 90])
def test_of_two_times_on_one_day_the_earlier_stands(stage, espn, minutes):
    listed_by_football_data(stage)
    espn.matches = [Listed(start=KICK_OFF + minutes * MINUTE)]
    espn.read()
    assert espn.events[0].start == min(KICK_OFF, espn.matches[0].start)


def test_prices_that_are_no_longer_listed_are_withdrawn(espn):
    espn.matches = [match := Listed()]
    espn.read()
    match.odds = None
    espn.read(hours=6)
    assert not draftkings(*espn.events) and not espn.events[0].called_off


@pytest.mark.parametrize("status", ["SCHEDULED", "SECOND_HALF"])
def test_no_price_is_stored_after_the_start(espn, status):
    espn.matches = [match := Listed()]
    espn.read()
    match.status, match.odds = status, odds(home="-900")
    espn.read(hours=22, minutes=5)
    assert espn.times()[-1] > KICK_OFF and espn.events[0].feeds[0].books[0].odds == (2.0, 3.5, 3.6)


def test_a_respelt_team_is_learnt_and_its_match_is_not_called_off(espn):
    espn.matches = [match := Listed()]
    espn.read()
    match.away, match.odds = "The Dunmere Wanderers", odds(home="+110")
    espn.read(hours=6)
    assert draftkings(*espn.events)[0].odds[0] == 2.1


def test_on_a_first_start_the_last_match_days_teach_the_names_once(stage, espn):
    last_week = KICK_OFF - 7 * DAY
    stage.result("Eastmoor", "Larkfield", 2, 0, start=last_week)
    espn.matches = [
        Listed("Eastmoor FC", "Larkfield Town", last_week, "FULL_TIME", (2, 0)),
        Listed("Larkfield Town", "Ashwick"),
    ]
    espn.read()
    espn.read(hours=12)
    assert [(stored.home, stored.away) for stored in espn.events][1:] == [("Larkfield", "Ashwick")]
    assert len(espn.times("20260411")) == 1


@pytest.mark.parametrize(
    ("status", "score", "details", "expected"),
    [
        ("FINAL_AET", (1, 2), [goal("home", 2700), goal("away", 5400), goal("away", 5554)], (1, 1)),
        ("FINAL_PEN", (0, 0), [goal("home", 7200, shootout=True)], (0, 0)),
        ("FINAL_AET", (1, 2), [goal("home", 2700)], None),
        ("FULL_TIME", (1, 99), [], None),
        ("END_OF_REGULATION", (1, 1), [], None),
        ("POSTPONED", (0, 0), [], None),
    ],
)
def test_only_a_90_minute_score_is_a_result(status, score, details, expected):
    match, _ = match_of(Listed(status=status, score=score, details=details))
    assert match.score == expected


def test_a_bad_price_costs_its_market_and_is_counted():
    match, reading = match_of(Listed(odds=odds(home="+5")))
    assert [book.market for book in match.books] == ["handicap", "total"]
    assert reading.set_aside == {"impossible lines or prices": 1}


def test_no_other_bookmaker_is_read():
    assert not match_of(Listed(odds=odds(firm="Bet 365")))[0].books


def test_a_row_that_cannot_be_read_loses_its_prices_but_is_not_called_off(stage, espn):
    listed_by_football_data(stage, "Eastmoor", "Larkfield")
    espn.matches = [match := Listed(), Listed("Eastmoor", "Larkfield")]
    espn.read()
    match.home = ""
    espn.read(hours=6)
    assert [(stored.called_off, len(draftkings(stored))) for stored in espn.events] == [(False, 0), (False, 3)]


@pytest.mark.parametrize(
    "body",
    [
        b"<html>",
        b'{"code":400,"message":"Failed to get events endpoint."}',
        scoreboard(Listed())[:-9],
        scoreboard(Listed(), slug="eng.2"),
        scoreboard(Listed(start=KICK_OFF + 7 * DAY)),
    ],
    ids=["a web page", "an error", "cut short", "another league", "another day"],
)
def test_a_wrong_answer_is_refused(body):
    with pytest.raises(Unreadable):
        plan([f"{SATURDAY}T07:00Z"])[0].parse(Response(body))


def test_the_simulated_site_s_names_are_learnt_and_its_results_are_the_record_s(home, every_sport):
    feed = EspnFeed(["E0"])
    sport = replace(every_sport["football"], feeds=lambda: [feed], aliases=no_aliases)
    world = Simulation(home, [sport], utc("2024-11-06T12:00"))

    def weekend_at(instant):
        world.clock.now = utc(instant)
        collect(world.job_context, sport)
        for _ in range(3):
            read_feed(world.job_context, sport, feed)
        with world.database.read() as session:
            assert not names.unknown(session)
            return facts.of_competition(
                session, "football", "E0", (date(2024, 11, 8), date(2024, 11, 10)), utc(instant)
            )

    assert [len(draftkings(stored)) for stored in weekend_at("2024-11-06T12:00")] == [3] * 8
    sunday = [stored.score for stored in weekend_at("2024-11-10T20:00") if not stored.confirmed]
    record = [stored.score for stored in weekend_at("2024-11-12T12:00")]
    world.database.close()
    assert len(record) == 8 and sunday[-2:] == [Score(s.home, s.away, provisional=True) for s in record[-2:]]


def recording(recorded, name, league=None):
    """As the Premier League's scoreboard, with the events of one league if there are several."""
    page = json.loads(gzip.decompress((recorded / f"espn-soccer/{name}.json.gz").read_bytes()))
    page["leagues"][0]["slug"] = "eng.1"
    page["events"] = [each for each in page["events"] if not league or f"~l:{league}~" in each["uid"]]
    return Scoreboard(COMPETITIONS["E0"], json.dumps(page).encode())


@pytest.mark.parametrize(
    ("name", "day", "league", "code", "results"),
    [
        ("eng.1_20260524_final", date(2026, 5, 24), 700, "E0", 10),
        *(
            ("all_20260321_final_postponed", date(2026, 3, 21), *each)
            for each in [(700, "E0", 4), (710, "F1", 3), (720, "D1", 5), (730, "I1", 3), (740, "SP1", 5)]
        ),
    ],
)
def test_recorded_results_are_football_data_s_by_the_shipped_names(recorded, name, day, league, code, results):
    (path,) = (recorded / "football/football-data/mmz4281/2526").glob(f"{code}.csv*")
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    reports = [report for report in football_data.parse(data).reports if report.day == day]
    record = {(r.home, r.away, f.home, f.away) for r in reports for f, _ in r.facts if isinstance(f, Score)}
    ours, reading = aliases.shipped("football")["espn-soccer"], recording(recorded, name, league).read(day, FRIDAY)
    matches = reading.listings.matches
    read = {(ours.get(m.home, m.home), ours.get(m.away, m.away), *m.score) for m in matches if m.score}
    assert read == record and len(read) == results and not reading.set_aside
    assert all(match.score or match.status is Status.CALLED_OFF for match in matches)


def test_recorded_prices_calendars_and_extra_time_are_read(recorded):
    def first(name, day):
        return recording(recorded, name).read(day, FRIDAY).listings.matches[0]

    assert first("eng.1_20260821_pregame_odds", date(2026, 8, 21)).books == (
        MarketOdds("DraftKings", "1x2", None, (1.1538, 7.5, 15.0)),
        MarketOdds("DraftKings", "handicap", -2.5, (2.25, 1.5128)),
        MarketOdds("DraftKings", "total", 2.5, (1.5405, 2.35)),
    )
    august, winter = ([first_day + n * DAY for n in range(7)] for first_day in (date(2026, 8, 17), date(2027, 1, 1)))
    assert min(recording(recorded, "eng.1_20260821_pregame_odds").match_days(august)) == date(2026, 8, 21)
    assert recording(recorded, "fifa.world_empty_day").match_days(winter) == []
    assert first("fifa.world_20260711_after_extra_time", date(2026, 7, 11)).score == (1, 1)
    playing = first("fifa.world_20260711_in_play", date(2026, 7, 11))
    assert not playing.score and not playing.books
