import gzip
import json
from dataclasses import replace
from datetime import timedelta

import httpx
import pytest

from betting.competitions.competition import COMPETITIONS
from betting.errors import Unreadable
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.bookmakers import bookmaker
from betting.prices.odds import without_margin
from betting.prices.quotes import Feed, MarketOdds, Prices
from sources import aliases
from sources.feeds.kambi.operators import NAMES, Operator
from sources.feeds.kambi.parser import Parser
from sources.feeds.kambi.source import Kambi
from sources.feeds.kambi.sports import FORMATS
from sources.simulated.fixtures import between
from sources.simulated.kambi import LAG
from sources.simulated.kambi import answer as simulated_page
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.price_feeds import FeedReader

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
UNIBET = "Unibet (SE)"
RESULT = MarketOdds(UNIBET, "1x2", None, (1.91, 3.6, 4.2))
HANDICAP = MarketOdds(UNIBET, "handicap", -0.75, (2.1, 1.8))
TOTAL = MarketOdds(UNIBET, "total", 2.5, (1.85, 2.0))
LIST, PAGE = "premier_league.json", "41.json"


def offer(criterion, *outcomes, tags=("MAIN_LINE",), **more):
    every = [{"status": "OPEN"} | outcome for outcome in outcomes]
    return {"criterion": {"id": criterion}, "tags": tags, "outcomes": every} | more


def result(home=1910, status="OPEN", **more):
    others = {"type": "OT_CROSS", "odds": 3600, "status": status}, {"type": "OT_TWO", "odds": 4200}
    return offer(1001159858, {"type": "OT_ONE", "odds": home}, *others, tags=["MAIN"], **more)


def handicap(line=-750, other=750, odds=(2100, 1800), **more):
    sides = ("Dunmere FC", other, odds[1]), ("Ashwick FC", line, odds[0])
    outcomes = [{"type": "OT_UNTYPED", "participant": team, "line": own, "odds": price} for team, own, price in sides]
    return offer(1002275572, *outcomes, **more)


def total():
    sides = ("OT_OVER", 1850), ("OT_UNDER", 2000)
    return offer(1001159926, *({"type": kind, "line": 2500, "odds": odds} for kind, odds in sides))


def event(path="football/england/premier_league", **more):
    teams = {"id": 41, "homeName": "Ashwick FC", "awayName": "Dunmere FC", "start": KICK_OFF.isoformat()}
    return teams | {"state": "NOT_STARTED", "path": [{"termKey": step} for step in path.split("/")]} | more


def listing(*offers, **about):
    return {"events": [{"event": event(**about), "betOffers": offers}]}


def page(*offers, **about):
    return {"events": [event(**about)], "betOffers": offers}


def read_page(*offers):
    parser, reading = Parser(FORMATS["football"], COMPETITIONS["E0"], UNIBET), ParsedBatch()
    return parser.match(json.dumps(page(*offers)).encode(), "41", reading).books, reading


class Reader(FeedReader):
    def names(self, **later):
        """Read, and give the last part of each address."""
        self.read(**later)
        return [url.path.rpartition("/")[2] for url in self.asked]

    def offered(self):
        return {book for book in self.books() if book.bookmaker == UNIBET}


@pytest.fixture
def unread(database, every_sport):
    """Four days before Ashwick play Dunmere."""

    def serve(url):
        return made.served.get(url.path.rpartition("/")[2], httpx.Response(404))

    feed = Kambi(("E0", "D1", "D2"), "ubse")
    made = Reader(database, every_sport["football"], feed, KICK_OFF - 4 * DAY, serve)
    made.served = {LIST: listing(result(), total()), PAGE: page(result(), handicap(), total())}
    made.announce("Ashwick", "Dunmere", KICK_OFF)
    return made


@pytest.fixture
def reader(unread):
    """Two hours before the start, with the list and the match's page just read."""
    unread.clock.now = KICK_OFF - 2 * HOUR
    assert unread.names() + unread.names() == [LIST, PAGE]
    return unread


def test_nothing_is_asked_without_a_bookmaker(unread):
    unread.feed = replace(unread.feed, operator="")
    assert unread.names() == []


def test_a_league_is_read_less_often_while_no_match_is_near(unread):
    waits = []
    for left in (4 * DAY, 2 * DAY):
        unread.clock.now = KICK_OFF - left
        waits.append(unread.read().next_at - unread.clock())
    assert waits == [HOUR, timedelta(minutes=15)]
    assert unread.offered() == {RESULT}


def test_a_list_every_five_minutes_leaves_the_page_s_lines_standing(reader):
    changed_at = reader.event().changed_at(prices=True)
    assert [reader.names(minutes=4), reader.names(minutes=1)] == [[], [LIST]]
    assert reader.offered() == {RESULT, HANDICAP, TOTAL}
    assert reader.event().changed_at(prices=True) == changed_at


def test_lines_are_read_hourly_and_a_page_withdraws_those_that_it_leaves_out(reader):
    reader.served[PAGE] = page(result(), total())
    assert [reader.names(minutes=55), reader.names(minutes=5)] == [[LIST], [LIST, PAGE]]
    assert reader.offered() == {RESULT, TOTAL}


@pytest.mark.parametrize(("origin", "name"), [("kambi", LIST), ("kambi/match", PAGE)])
def test_the_page_that_a_tip_waits_for_is_read_again_at_once(reader, origin, name):
    reader.clock.now += timedelta(seconds=5)
    reader.await_prices(origin)
    assert [reader.names(), reader.names(seconds=20)] == [[name], []]
    assert {quotes.origin for quotes in reader.event().feeds if quotes.seen_at > KICK_OFF - 2 * HOUR} == {origin}


def test_a_tip_that_still_waits_as_after_a_cached_answer_gets_two_more_reads(reader):
    reader.clock.now += timedelta(seconds=5)
    reader.await_prices("kambi/match")

    reads = [seconds for seconds in range(10, 600, 10) if PAGE in reader.names(seconds=10)]

    assert reads == [10, 30, 300]


def test_a_price_that_never_rests_is_read_every_other_second(reader):
    reads = []
    for _ in range(8):
        reader.clock.now += timedelta(seconds=0.5)
        reader.await_prices("kambi")
        reads += reader.names()
    assert reads == [LIST, LIST]


def test_an_answer_that_fails_to_confirm_is_not_pressed(reader):
    reader.served[LIST] = b"<html>"
    reader.clock.now += timedelta(seconds=5)
    reader.await_prices("kambi")
    assert [reader.names(), reader.names(seconds=5), reader.names(minutes=1)] == [[LIST], [], []]


def test_a_tip_that_begins_to_wait_during_a_round_goes_before_the_rest_of_it(reader):
    reader.announce("Adlerfeld", "Silberau", KICK_OFF, "D1")
    reader.served["bundesliga.json"], serve = {"events": []}, reader.serve

    def serve_and_move(url):
        reader.await_prices("kambi/match")
        reader.serve = serve
        return serve(url)

    reader.serve = serve_and_move
    assert [reader.names(minutes=5), reader.names()] == [[LIST], [PAGE, "bundesliga.json"]]


def test_a_match_further_ahead_has_its_page_read_only_if_the_list_lacks_the_main_market(unread):
    unread.clock.now = KICK_OFF - 2 * DAY
    assert unread.names() + unread.names() == [LIST]
    about = "E0", "Ashwick", "Dunmere", KICK_OFF.date(), [(Prices((TOTAL,)), unread.clock())]
    unread.record(EventReport("kambi", SourceRank.SECONDARY, *about, feed=Feed(is_live=True)))
    assert unread.names() == [PAGE]


def test_a_page_that_shuts_the_result_withdraws_the_list_s_older_price_too(reader):
    reader.served[PAGE] = page(result(suspended=True))
    reader.clock.now += timedelta(minutes=1)
    reader.await_prices("kambi/match")
    reader.read()
    assert not reader.offered()


def test_lines_are_read_again_when_the_result_moves_in_the_list(reader):
    reader.served[LIST] = listing(result(1800))
    assert reader.read(minutes=5).next_at <= reader.clock()
    assert reader.names() == [PAGE]


@pytest.mark.parametrize(
    "answer",
    [{"events": []}, listing(result(suspended=True)), listing(result(), state="STARTED")],
    ids=["unlisted", "suspended", "in play"],
)
def test_a_match_with_no_price_in_the_list_loses_its_lines_too(reader, answer):
    reader.served[LIST] = answer
    reader.read(minutes=5)
    assert not reader.offered()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (LIST, b"<html>"),
        (LIST, {"events": [{}]}),
        (LIST, listing(result(1500), path="football/esports_football")),
        (LIST, httpx.Response(404)),
        (PAGE, page(result(1500), id=42)),
    ],
)
def test_a_wrong_answer_changes_nothing_and_shows_in_the_health_line(reader, name, answer):
    reader.served[name] = answer
    reader.read(hours=1)
    assert reader.offered() == {RESULT, HANDICAP, TOTAL}
    assert name in reader.problem


@pytest.mark.parametrize("answer", [httpx.Response(404), listing(result(), path="football/germany/bundesliga")])
def test_an_unconfirmed_league_that_is_not_there_is_no_fault(unread, answer):
    unread.announce("Adlerfeld", "Silberau", KICK_OFF, "D2")
    unread.served["2__bundesliga.json"] = answer
    assert unread.names() == [LIST, "2__bundesliga.json"]
    assert not unread.problem


@pytest.mark.parametrize(("status", "words"), [(400, "check TIPSTER_KAMBI"), (403, "refuses"), (429, "fewer")])
def test_a_refusal_stops_every_request_for_hours_and_is_told_in_plain_words(unread, status, words):
    unread.announce("Adlerfeld", "Silberau", KICK_OFF, "D1")
    unread.served = {LIST: httpx.Response(status), "bundesliga.json": {"events": []}}
    assert unread.names() + unread.names(hours=5, minutes=59) == [LIST]
    assert words in unread.problem and "ubse" in unread.problem
    unread.served[LIST] = listing(result())
    assert len(unread.names(minutes=1)) == 2
    assert not unread.problem


def test_a_corrected_code_does_not_wait_out_the_wrong_one_s_rest(unread):
    unread.feed = replace(unread.feed, operator="usbe")
    unread.served[LIST] = httpx.Response(400)
    unread.read()
    unread.feed, unread.served[LIST] = replace(unread.feed, operator="ubse"), listing(result())
    unread.read(minutes=1)
    assert unread.offered() == {RESULT} and not unread.problem


def test_the_main_line_is_taken_or_else_the_most_even():
    even = handicap(-500, 500, (1950, 1950), tags=[])
    assert read_page(even, handicap())[0] == (HANDICAP,)
    assert read_page(even, handicap(suspended=True))[0] == ()
    assert [book.line for book in read_page(handicap(tags=[]), even)[0]] == [-0.5]


def test_a_market_with_one_outcome_shut_is_no_price():
    assert read_page(result(status="SUSPENDED"), total())[0] == (TOTAL,)


@pytest.mark.parametrize("bad", [result(1000), result("1910"), handicap(other=-750), handicap(-700, 700)])
def test_a_bad_offer_costs_only_itself_and_is_counted(bad):
    books, reading = read_page(bad, total())
    assert books == (TOTAL,) and reading.set_aside["impossible or incomplete prices"] == 1


def test_known_bookmakers_are_one_family_and_an_unknown_code_names_its_own():
    assert {bookmaker(name).family for name in (*NAMES.values(), "LeoVegas")} == {"Kambi"}
    assert all(bookmaker(name).country for name in NAMES.values())
    assert Operator("ubse").url("page").endswith("/ubse/page.json?lang=sv_SE&market=SE")
    assert Operator("acme").bookmaker == "Kambi (acme)"


def test_the_simulated_football_site_is_slow_to_hear_the_news(unread):
    matches = between(COMPETITIONS["E0"], KICK_OFF - DAY / 2, KICK_OFF + 8 * DAY)
    match = next(match for match in matches if match.opening != match.closing)
    unread.clock.now = match.news_at + LAG / 2
    unread.announce(home := match.fixture["HomeTeam"], match.fixture["AwayTeam"], match.start)
    unread.serve = lambda url: simulated_page(str(url), unread.clock())
    unread.read()
    unread.read()
    books, before = {book.market: book for book in unread.books(home)}, match.chances("1x2", None, match.news_at - LAG)
    assert books.keys() == {"1x2", "handicap", "total"}
    assert without_margin(books["1x2"].odds) == pytest.approx(tuple(before.values()), abs=0.003)


def test_an_nba_list_that_has_the_lines_needs_no_game_s_page(database, every_sport):
    game = next(game for game in between(COMPETITIONS["NBA"], FRIDAY, FRIDAY + DAY) if "HAV" in game.teams)
    feed = Kambi(["NBA"], "ubse")
    reader = Reader(database, every_sport["nba"], feed, FRIDAY, lambda url: simulated_page(str(url), FRIDAY))
    reader.announce(*game.teams, game.start, "NBA")
    assert reader.names() + reader.names() == ["nba.json"]
    _, spread, points = reader.books(game.teams[0])
    assert (-spread.line, points.line) == pytest.approx((game.early.margin, game.early.total), abs=0.5)


def test_the_recorded_league_is_read_whole_and_is_not_taken_for_another(recorded):
    body, reading = (
        gzip.decompress((recorded / "kambi/listView_la_liga_2019-10-31.json.gz").read_bytes()),
        ParsedBatch(),
    )
    matches = Parser(FORMATS["football"], COMPETITIONS["SP1"], UNIBET).league(body, reading)
    assert len(matches) == 20 and all(match.books for match in matches) and not reading.set_aside
    match = next(match for match in matches if match.key == "1005607361")
    assert (match.home, aliases.shipped("football")["kambi"][match.away]) == ("Levante", "Barcelona")
    assert (match.start, match.books) == (utc("2019-11-02T15:00"), (MarketOdds(UNIBET, "1x2", None, (8.0, 5.8, 1.33)),))
    with pytest.raises(Unreadable, match="another league"):
        Parser(FORMATS["football"], COMPETITIONS["E0"], UNIBET).league(body, reading)


def test_the_recorded_match_gives_three_books_of_its_266_offers(recorded):
    body, reading = (
        gzip.decompress((recorded / "kambi/betoffer_aik_vasteras_2024-04-01.json.gz").read_bytes()),
        ParsedBatch(),
    )
    match = Parser(FORMATS["football"], COMPETITIONS["SWE"], UNIBET).match(body, "1020336490", reading)
    lines = [(book.line, book.odds) for book in match.books]
    assert lines == [(None, (1.67, 4.1, 5.4)), (-0.75, (1.82, 2.02)), (2.5, (1.83, 1.98))] and not reading.set_aside


def test_the_recorded_nba_list_gives_winner_spread_and_total(recorded):
    body = (recorded / "kambi/listView_nba_2026-11-03_trimmed.json").read_bytes()
    (game,) = (
        each
        for each in Parser(FORMATS["nba"], COMPETITIONS["NBA"], UNIBET).league(body, ParsedBatch())
        if each.key == "1028754186"
    )
    assert [aliases.shipped("nba")["kambi"][name] for name in (game.home, game.away)] == ["BKN", "CHA"]
    lines = [(book.market, book.line, book.odds) for book in game.books]
    assert lines == [("winner", None, (2.16, 1.71)), ("handicap", 2.5, (1.89, 1.93)), ("total", 214.5, (1.9, 1.92))]
