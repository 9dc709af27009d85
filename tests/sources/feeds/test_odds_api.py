"""Reading The Odds API's answers."""

import csv
import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.competitions.competition import COMPETITIONS, of_sport, with_id
from betting.errors import Unreadable, UserError
from betting.events.facts import Score
from betting.prices.quotes import MarketOdds, Prices
from sources import aliases
from sources.feeds.odds_api.parser import Reader
from sources.feeds.odds_api.queries import NAME
from sources.football.football_data import columns, parser
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.odds_api import Game, bookmaker
from tipster import settings, sports

MATCH = Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF)
GAME = Game("basketball_nba", "Ashwick", "Dunmere", KICK_OFF)
MINUTE = timedelta(minutes=1)


def reader(*games, sport="football", now=FRIDAY):
    return Reader(of_sport(sport)[0], json.dumps(games).encode(), now)


def facts(reading, kind):
    return [fact for report in reading.all_reports() for fact, _ in report.facts if isinstance(fact, kind)]


def outcomes(**each):
    """Each is a price, or a price and a point."""
    terms = {name: dict(zip(("price", "point"), told, strict=False)) for name, told in each.items()}
    return [{"name": name, **rest} for name, rest in terms.items()]


def books(*firms):
    reading = reader(GAME.listed() | {"bookmakers": firms}, sport="nba").odds()
    return [book for prices in facts(reading, Prices) for book in prices.books], reading


def test_outcomes_are_matched_by_name_and_a_handicaps_line_is_the_home_sides():
    markets = {
        "h2h": outcomes(Dunmere=[1.5], Ashwick=[2.6]),
        "h2h_lay": outcomes(Dunmere=[1.6], Ashwick=[2.8]),
        "spreads": outcomes(Dunmere=[1.89, -3.5], Ashwick=[1.93, 3.5]),
        "totals": outcomes(Under=[1.8, 218.5], Over=[2.0, 218.5]),
    }
    assert books(bookmaker("coral", FRIDAY, **markets))[0] == [
        MarketOdds("Coral", "winner", None, (2.6, 1.5)),
        MarketOdds("Coral", "handicap", 3.5, (1.93, 1.89)),
        MarketOdds("Coral", "total", 218.5, (2.0, 1.8)),
    ]


@pytest.mark.parametrize(
    "bad",
    [
        {"h2h": outcomes(Dunmere=[1.0], Ashwick=[2.6])},
        {"h2h": outcomes(Dunmere=[None], Ashwick=[2.6])},
        {"h2h": outcomes(Ashwick=[2.6])},
        {"h2h": outcomes(Eastmoor=[1.5], Ashwick=[2.6])},
        {"spreads": outcomes(Dunmere=[1.9, -3.5], Ashwick=[1.9, 4.5])},
        {"totals": outcomes(Over=[1.9], Under=[1.9])},
    ],
)
def test_a_bad_book_costs_that_book_and_is_counted(bad):
    good = bookmaker("coral", FRIDAY, h2h=outcomes(Dunmere=[1.5], Ashwick=[2.6]))
    found, reading = books(bookmaker("betway", FRIDAY, **bad), good)
    assert ([book.bookmaker for book in found], reading.set_aside.total()) == (["Coral"], 1)


def test_a_suspended_market_and_a_winner_with_a_draw_are_no_offers():
    two_way = outcomes(Dunmere=[1.5], Ashwick=[2.6])
    found, reading = books(
        bookmaker("coral", FRIDAY, h2h=two_way),
        bookmaker("betway", FRIDAY - 12 * MINUTE, h2h=two_way),
        bookmaker("casumo", FRIDAY, h2h=two_way + outcomes(Draw=[15])),
    )
    assert ([book.bookmaker for book in found], reading.remarks()) == (["Coral"], [])


@pytest.mark.parametrize(
    ("sport", "key", "start", "day"),
    [
        ("football", "soccer_epl", "2026-04-18T23:30", 19),
        ("nba", "basketball_nba", "2026-04-19T02:10", 18),
        ("afl", "aussierules_afl", "2026-04-18T14:15:07", 19),
    ],
)
def test_a_game_is_dated_as_its_primary_source_dates_it(sport, key, start, day):
    (report,) = reader(Game(key, "A", "B", utc(start)).listed(), sport=sport).fixtures().all_reports()
    assert report.day == date(2026, 4, day)


@pytest.mark.parametrize(
    ("league", "start", "minutes", "score", "counts"),
    [
        ("E1", "2026-05-12T19:00", 135, (2, 1), False),
        ("E1", "2026-05-12T19:00", 600, (1, 1), False),  # it may have been 0-0
        ("E1", "2026-05-12T19:00", 600, (0, 0), True),
        ("E1", "2026-04-12T19:00", 600, (2, 1), True),
        ("E0", "2026-05-12T19:00", 600, (2, 1), True),
        ("SWE", "2026-11-21T14:00", 600, (2, 1), False),
        ("MEX", "2026-02-01T02:00", 600, (2, 1), False),
        ("NBA", "2026-05-12T19:00", 600, (112, 110), True),  # its bets include overtime
    ],
)
def test_a_football_score_counts_only_where_extra_time_is_ruled_out(league, start, minutes, score, counts):
    competition, now = COMPETITIONS[league], utc(start) + minutes * MINUTE
    body = json.dumps([Game(competition.ids[NAME], "Ashwick", "Dunmere", utc(start), score).scored(now)]).encode()
    reading = Reader(competition, body, now).scores()
    assert facts(reading, Score) == [Score(*score, provisional=True)] * counts
    assert reading.set_aside["results that may include extra time"] == (not counts)


def test_footballs_handicaps_and_totals_are_read_at_quarter_lines():
    spreads, totals = outcomes(Dunmere=[1.9, 0.25], Ashwick=[2.0, -0.25]), outcomes(Under=[1.8, 2.75], Over=[2.1, 2.75])
    listed = MATCH.listed() | {"bookmakers": [bookmaker("coral", FRIDAY, spreads=spreads, totals=totals)]}
    assert facts(reader(listed).odds(), Prices) == [
        Prices((MarketOdds("Coral", "handicap", -0.25, (2.0, 1.9)), MarketOdds("Coral", "total", 2.75, (2.1, 1.8))))
    ]


@pytest.mark.parametrize(
    "body", [b"", b"<html>", b'{"message": "no"}', b"[1]", b"[{", json.dumps([GAME.listed()]).encode()]
)
def test_a_wrong_answer_is_refused_whole(body):
    with pytest.raises(Unreadable):
        Reader(COMPETITIONS["E0"], body, FRIDAY)


ODD = st.sampled_from([None, "", -1, 1e308, [], {}, [[]], "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"])


@given(st.data())
def test_no_damaged_value_raises_anything_but_unreadable(data):
    def damaged(value):
        if isinstance(value, dict | list) and value and data.draw(st.integers(0, 5)):
            place = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
            value[place] = damaged(value[place])
            return value
        return data.draw(ODD)

    now = data.draw(st.sampled_from([FRIDAY, KICK_OFF + timedelta(1)]))
    game = MATCH.priced(now) | MATCH.scored(now)
    part = data.draw(st.sampled_from(["bookmakers", "scores", "commence_time", "home_team"]))
    read = reader(game | {part: damaged(game[part])}, MATCH.priced(now), now=now)
    read.fixtures(), read.scores()
    assert facts(read.odds(), Prices) or now > KICK_OFF


def test_a_key_turns_the_source_on_for_three_sports_and_regions_are_checked(tmp_path):
    def served(**options):
        every = sports.in_use(settings.load(_env_file=tmp_path / ".env", **options))
        return {name: feed for name, sport in every.items() for feed in sport.feeds() if feed.name == NAME}

    assert served(odds_api_key=" ") == {}
    sources = served(odds_api_key=" hush\n", odds_api_regions="EU, se")
    assert list(sources) == ["football", "nba", "afl"] and "hush" not in repr(sources)
    assert (sources["nba"].key, sources["nba"].regions) == ("hush", ("eu", "se"))
    with pytest.raises(UserError, match="TIPSTER_ODDS_API_REGIONS: 'europe' is not one of uk, eu"):
        served(odds_api_regions="europe")


def recorded_answers(recorded):
    for path in sorted((recorded / "the-odds-api").rglob("odds*.json")):
        competition, games = with_id(NAME)[path.parent.name], json.loads(path.read_bytes())
        now = min(utc(game["commence_time"][:-1]) for game in games) - timedelta(hours=1)
        yield competition.sport, Reader(competition, path.read_bytes(), now), games


def test_every_recorded_name_is_known_and_no_alias_is_a_club_of_its_own(recorded):
    folder, clubs = recorded / "football" / "football-data", set()
    for path in [*folder.glob("mmz4281/2[456]*/*.csv"), *folder.rglob("fixtures*.csv"), folder / "new" / "SWE.csv"]:
        for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()):
            clubs |= {row.get("HomeTeam") or row.get("Home"), row.get("AwayTeam") or row.get("Away")}
    assert not clubs & aliases.shipped("football")[NAME].keys()
    for sport, _, games in recorded_answers(recorded):
        shipped = aliases.shipped(sport)[""] | aliases.shipped(sport).get(NAME, {})
        teams = {shipped.get(game[side], game[side]) for game in games for side in ("home_team", "away_team")}
        assert teams <= (clubs if sport == "football" else set(shipped.values()))


def test_recorded_prices_name_firms_as_football_data_does_and_agree_with_its_fixtures(recorded):
    body = (recorded / "the-odds-api/rebuilt-2026-04-16/soccer_epl/odds.json").read_bytes()
    now, shipped = utc("2026-04-16T19:00"), aliases.shipped("football")[NAME]
    reading = Reader(COMPETITIONS["E0"], body, now).odds()
    firms = {book.bookmaker for prices in facts(reading, Prices) for book in prices.books}
    theirs = {"William Hill", "BetVictor", "Betfred", "Sky Bet", "Paddy Power", "Betfair Sportsbook", "1xBet"}
    assert (
        theirs <= firms & set(columns.FIRMS.values())
        and firms >= {"Betfair Exchange", "Matchbook", "Smarkets"}
        and "Betfair" not in firms
    )
    fixtures = parser.parse((recorded / "football/football-data/fixtures.csv").read_bytes()).reports
    listed = {(report.home, report.facts[0][0]) for report in fixtures if report.competition == "E0"}
    assert listed <= {(shipped.get(report.home, report.home), report.facts[0][0]) for report in reading.all_reports()}


def test_recorded_answers_are_read_with_nothing_set_aside(recorded):
    readings = [read.odds() for _, read, _ in recorded_answers(recorded)]
    assert [reading.remarks() for reading in readings] == [[]] * len(readings)
    assert sum(bool(facts(reading, Prices)) for reading in readings) >= len(readings) - 1  # one was taken in play


@pytest.mark.parametrize(("minutes_left", "prices"), [(21, 1), (1, 1), (0, 0), (-50, 0)])
def test_the_last_prices_are_quotes_like_any_other_and_those_in_play_are_never_kept(minutes_left, prices):
    now = KICK_OFF - minutes_left * MINUTE

    assert len(facts(reader(MATCH.priced(now), now=now).odds(), Prices)) == prices


def test_a_game_is_in_play_if_the_services_own_clock_says_so():
    assert reader(MATCH.priced(KICK_OFF + MINUTE), now=KICK_OFF - MINUTE).odds().all_reports() == []


@pytest.mark.parametrize(("hours", "scores"), [(1, []), (3, [Score(2, 1, provisional=True)])])
def test_only_a_final_score_counts(hours, scores):
    now = KICK_OFF + timedelta(hours=hours)

    assert facts(reader(MATCH.scored(now), now=now).scores(), Score) == scores
