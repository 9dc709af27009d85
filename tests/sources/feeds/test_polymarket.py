import csv
import gzip
import json
from datetime import timedelta

import httpx
import pytest

from betting.competitions.competition import COMPETITIONS, with_id
from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from betting.prices.odds import without_margin
from betting.prices.quotes import MarketOdds
from sources import aliases
from sources.feeds.polymarket.order_books import Asks, odds_of, read_books
from sources.feeds.polymarket.parser import NAME, read_page, read_series
from sources.feeds.polymarket.source import MOST_PAGES, MOST_TOKENS, PAGE, Polymarket
from sources.simulated import page_at, polymarket
from sources.simulated.fixtures import between
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.price_feeds import FeedReader

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
PRICE = MarketOdds("Polymarket", "1x2", None, (2.0, 4.0, 3.5714))
SPORTS, EVENTS, BOOKS = "sports", "keyset", "books"


def market(token, outcomes=("Yes", "No"), **more):
    """The list's own prices are nonsense, as they are never to be read."""
    tokens = json.dumps([token, f"not {token}"])
    return {"bestBid": 0.1, "bestAsk": 0.11, "outcomes": json.dumps(outcomes), "clobTokenIds": tokens} | more


def match(home="Ashwick FC", away="Dunmere FC", start=KICK_OFF, draw=(), series="71", **more):
    markets = [
        market(f"away of {home}", groupItemTitle=away, groupItemThreshold="2"),
        market(f"home of {home}", groupItemTitle=home, groupItemThreshold="0"),
        market(f"draw of {home}", groupItemTitle="Draw (both)", groupItemThreshold="1") | dict(draw),
    ]
    about = {"slug": f"epl-{home}-{start:%Y-%m-%d}", "title": f"{home} vs. {away}", "startTime": start.isoformat()}
    return about | {"series": [{"id": series}], "markets": markets} | more


def side_bet():
    return match(slug="epl-one-two-2026-04-18-halftime-result", parentEventId=7)


def book(bids, asks):
    """Each side maps prices to sizes."""
    sides = {"bids": bids, "asks": asks}
    return {side: [{"price": str(p), "size": str(n)} for p, n in levels.items()] for side, levels in sides.items()}


def deep(ask, size=5000):
    return book({0.01: 9000, round(ask - 0.01, 2): size}, {0.99: 9000, ask: size})


def parsed(events, competition="E0", series="71"):
    reading = ParsedBatch()
    return read_page(json.dumps({"events": events}).encode(), COMPETITIONS[competition], series, reading)[0], reading


def nba_markets(*markets):
    game = {"slug": "nba-fox-ald-2026-04-18", "title": "Foxes vs. Alders", "startTime": KICK_OFF.isoformat()}
    (listed,), reading = parsed([game | {"markets": markets}], "NBA")
    assert (listed.home, listed.away) == ("Alders", "Foxes")
    return listed.markets, reading


class Reader(FeedReader):
    def poll(self, **later):
        """Read until nothing is due, and give the last part of each address. `all_asked` then holds them whole."""
        self.all_asked = []
        while True:
            self.result, later = self.read(**later), {}
            self.all_asked += self.asked
            if self.result.next_at > self.clock():
                return [url.path.rpartition("/")[2] for url in self.all_asked]


@pytest.fixture
def reader(database, every_sport):
    """An hour before Ashwick play Dunmere. The service ignores the times that are asked for."""

    def serve(url):
        name = url.path.rpartition("/")[2]
        if name in made.instead:
            return made.instead[name]
        if name == SPORTS:
            return [{"sport": league, "series": series} for league, series in made.series.items()]
        if name == BOOKS:
            tokens = [asked["token_id"] for asked in json.loads(made.request.content)]
            assert len(tokens) <= MOST_TOKENS and made.request.headers["content-type"] == "application/json"
            found = [{"asset_id": each} | made.orders[each[:4]] for each in tokens if made.orders[each[:4]]]
            return httpx.Response(200, json=found, headers=made.headers)
        own = [each for each in made.events if each.get("series") in (None, [{"id": url.params["series_id"]}])]
        end = int(url.params.get("after_cursor", "0=")[:-1]) + PAGE
        return {"events": own[end - PAGE : end]} | ({"next_cursor": f"{end}="} if own[end:] else {})

    made = Reader(database, every_sport["football"], Polymarket(("E0", "D1", "E3")), KICK_OFF - HOUR, serve)
    made.series, made.events, made.instead, made.headers = {"epl": "71", "bun": "72"}, [match()], {}, {}
    made.orders = {"home": deep(0.5), "draw": deep(0.25), "away": deep(0.28)}
    made.announce("Ashwick", "Dunmere", KICK_OFF)
    return made


def test_odds_are_the_order_books_best_asks_and_a_poll_is_one_request(reader):
    reader.events = [side_bet(), match(), {"slug": "league-winner", "title": "Who wins the league?"}]
    assert reader.poll() == [SPORTS, EVENTS, BOOKS] and not reader.result.summary
    assert reader.books() == [PRICE]
    assert reader.poll(minutes=1) == [BOOKS]


def test_only_a_league_s_stored_match_days_are_asked_for(reader):
    reader.announce("Larkfield", "Marlstone", KICK_OFF, "E3")  # which Polymarket lacks
    reader.announce("Adlerfeld", "Silberau", KICK_OFF + 8 * DAY, "D1")
    assert reader.poll() == [SPORTS, EVENTS, BOOKS]
    asked = [reader.all_asked[1].params[name] for name in ("series_id", "start_time_min", "start_time_max")]
    assert asked == ["71", "2026-04-17T23:00:00Z", "2026-04-18T23:00:00Z"]


def test_a_league_is_followed_to_its_new_series(reader):
    reader.announce("Eastmoor", "Greyhaven", KICK_OFF + DAY)
    reader.poll()
    reader.series["epl"], reader.events = "99", [match("Eastmoor FC", "Greyhaven FC", KICK_OFF + DAY, series="99")]
    reader.poll(hours=6)
    assert reader.books("Eastmoor") == [PRICE]


def test_all_leagues_matches_of_a_day_share_a_request(reader):
    reader.announce("Adlerfeld", "Silberau", KICK_OFF, "D1")
    reader.events.append(match("Adlerfeld", "Silberau", series="72"))
    assert reader.poll() == [SPORTS, EVENTS, EVENTS, BOOKS]
    assert reader.books() == reader.books("Adlerfeld") == [PRICE]


def test_more_tokens_than_one_request_takes_are_asked_for_in_parts(reader):
    reader.events = [match(f"A{n}", f"B{n}") for n in range(MOST_TOKENS // 3)] + [match()]
    assert reader.poll().count(BOOKS) == 2
    assert reader.books() == [PRICE]


@pytest.mark.parametrize(
    ("minutes_left", "wait"), [(10, 1), (180, 1), (185, 5), (24 * 60, 15), (72 * 60, 15), (6 * 24 * 60, 30)]
)
def test_the_pace_follows_the_start_even_while_the_book_is_empty(reader, minutes_left, wait):
    start = KICK_OFF + 9 * DAY
    reader.announce("Eastmoor", "Greyhaven", start)
    reader.clock.now = start - timedelta(minutes=minutes_left)
    reader.events, reader.orders["draw"] = [match("Eastmoor", "Greyhaven", start)], book({}, {0.99: 5})
    reader.poll()
    assert reader.result.next_at == reader.clock() + timedelta(minutes=wait)


@pytest.mark.parametrize(
    "draw",
    [
        book({}, {0.99: 5}),
        book({0.19: 5000}, {0.25: 5000}),
        book({0.26: 5000}, {0.25: 5000}),
        deep(0.31, size=5),
        book({0.24: 5000}, {0.29: 5000, 0.25: 5}),
        None,
    ],
    ids=["empty", "wide", "crossed", "five dollars", "a small order far from the rest", "not answered"],
)
def test_an_order_book_that_is_no_price_withdraws_the_last_one(reader, draw):
    reader.poll()
    reader.orders["draw"] = draw
    reader.poll(minutes=1)
    assert reader.books() == []


@pytest.mark.parametrize(
    "events",
    [
        [match(draw={"acceptingOrders": False})],
        [match(live=True)],
        [match(start=KICK_OFF - 2 * HOUR)],
        [match(start=KICK_OFF + 2 * DAY, slug=match()["slug"])],
        [],
    ],
    ids=["shut", "live", "brought forward", "postponed", "unlisted"],
)
def test_a_match_that_is_no_longer_listed_as_it_was_loses_its_price(reader, events):
    reader.poll()
    reader.events = events
    reader.poll(minutes=30)
    assert reader.books() == []


def test_a_start_that_moves_a_little_keeps_its_price(reader):
    reader.poll()
    reader.events = [match(start=KICK_OFF + 15 * MINUTE)]
    reader.poll(minutes=30)
    assert reader.books() == [PRICE]


def test_more_or_less_money_at_the_same_prices_is_no_move(reader):
    reader.poll()
    reader.orders["home"], reader.orders["draw"] = deep(0.5, 900_000), book({0.24: 5000}, {0.26: 5000, 0.25: 3})
    reader.poll(minutes=1)
    (quotes,) = reader.event().feeds
    assert (quotes.moved_at, quotes.seen_at) == (reader.clock() - MINUTE, reader.clock())


@pytest.mark.parametrize(("age", "seconds"), [("290", 290), ("-5", 0), ("soon", 0), ("9" * 30, 0)])
def test_a_price_is_as_old_as_its_answer_says(reader, age, seconds):
    reader.headers = {"Age": age}
    for _ in range(3):  # the later polls take the short way of an unchanged answer
        reader.poll(minutes=1)
        assert [quote.seen_at for quote in reader.event().quotes] == [reader.clock() - timedelta(seconds=seconds)]


def test_a_tip_that_waits_has_its_day_s_books_read_at_once_and_not_pressed_although_the_answer_is_old(reader):
    reader.announce("Eastmoor", "Greyhaven", KICK_OFF + DAY)
    reader.events.append(match("Eastmoor FC", "Greyhaven FC", KICK_OFF + DAY))
    reader.poll()
    reader.clock.now += timedelta(seconds=3)
    reader.await_prices(NAME, "Eastmoor")
    reader.headers, reader.orders["draw"] = {"Age": "2"}, deep(0.2)
    assert [reader.poll(), reader.poll(seconds=10)] == [[BOOKS], []]
    assert reader.request.headers["cache-control"] == "no-cache"
    assert (reader.books("Eastmoor")[0].odds[1], reader.books()) == (5.0, [PRICE])


def test_no_price_is_taken_after_our_own_start_although_polymarket_s_is_later(reader):
    reader.announce("Eastmoor", "Greyhaven", KICK_OFF + 3 * HOUR)
    reader.events = [match(start=KICK_OFF + HOUR)]
    reader.poll()
    reader.orders["draw"] = deep(0.26)
    assert BOOKS in reader.poll(minutes=61)
    assert reader.books() == [PRICE]


def test_of_a_match_that_is_listed_twice_the_listing_with_a_price_stands(reader):
    reader.events.append(match(slug="epl-twin-2026-04-18", draw={"clobTokenIds": '["none", "other"]'}))
    reader.orders["none"] = book({}, {})
    for _ in range(2):
        reader.poll(minutes=1)
        assert reader.books() == [PRICE]


def test_a_match_on_a_later_page_is_never_withdrawn_on_the_way(reader):
    reader.events = [side_bet()] * PAGE + [match()]
    reader.poll()
    first_seen = reader.clock()
    assert reader.poll(minutes=30) == [BOOKS, EVENTS, EVENTS]
    assert (reader.books(), reader.event().feeds[0].moved_at) == ([PRICE], first_seen)


def test_a_list_that_never_ends_is_given_up(reader):
    reader.events = [{"slug": "league-winner"}] * PAGE * (MOST_PAGES + 1)
    assert reader.poll().count(EVENTS) == MOST_PAGES
    assert "does not end" in reader.result.trouble


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (EVENTS, b"<html>"),
        (EVENTS, json.dumps({"events": [match()]}).encode()[:-9]),
        (EVENTS, {"error": "no"}),
        (EVENTS, {"events": [match(series="72")]}),
        (EVENTS, {"events": [{}]}),
        (BOOKS, {"error": "no"}),
        (BOOKS, [{"asset_id": "home of Ashwick FC"} | book({"nan": 5000}, {0.5: 5000})]),
    ],
)
def test_a_wrong_answer_changes_nothing_and_shows_in_the_health_line(reader, name, answer):
    reader.poll()
    reader.instead[name] = answer
    reader.poll(minutes=30)
    assert reader.books() == [PRICE]
    assert name in reader.problem


def test_the_series_that_are_known_serve_while_the_list_of_leagues_fails(reader):
    reader.announce("Eastmoor", "Greyhaven", KICK_OFF + DAY)
    reader.poll()
    reader.instead[SPORTS], reader.events = [], [match("Eastmoor FC", "Greyhaven FC", KICK_OFF + DAY)]
    reader.poll(hours=6)
    assert reader.books("Eastmoor") == [PRICE] and SPORTS in reader.problem


def test_a_bad_match_costs_only_itself_and_is_counted():
    swapped, untraded = match(title="Dunmere FC vs. Ashwick FC"), match(draw={"clobTokenIds": '["1"]'})
    matches, reading = parsed([match(startTime=None), swapped, untraded, match()])
    assert [len(listed.markets) for listed in matches] == [0, 0, 1]
    assert sum(reading.set_aside.values()) == 3


def test_the_nba_s_visitors_come_first_and_a_spread_is_read_from_its_question():
    markets, _ = nba_markets(
        market("a", ("Foxes", "Alders"), sportsMarketType="moneyline"),
        market("b", ("Alders", "Foxes"), sportsMarketType="spreads", question="Spread: Alders (-3.5)", line=3.5),
        market("c", ("Foxes", "Alders"), sportsMarketType="spreads", question="Spread: Foxes (-6.5)", line=-6.5),
        market("d", ("Over", "Under"), sportsMarketType="totals", question="Foxes vs. Alders: O/U 221.5"),
        market("e", ("Foxes", "Alders"), sportsMarketType="first_half_moneyline"),
    )
    prices = {"not a": Asks(0.625, 0.4), "b": Asks(0.5, 0.52), "not c": Asks(0.8, 0.25), "d": Asks(0.52, 0.5)}
    assert [(book.market, book.line, book.odds) for book in odds_of(markets, prices)] == [
        ("handicap", -3.5, (2.0, 1.9231)),
        ("handicap", 6.5, (1.25, 4.0)),
        ("total", 221.5, (1.9231, 2.0)),
        ("winner", None, (1.6, 2.5)),
    ]


@pytest.mark.parametrize("question", ["Spread: Alders (-3)", "Spread: Foxes (-3.5)", "1H Spread: Alders (-3.5)"])
def test_a_spread_that_is_in_doubt_is_set_aside(question):
    markets, reading = nba_markets(market("a", ("Alders", "Foxes"), sportsMarketType="spreads", question=question))
    assert not markets and reading.set_aside


def serve_simulated(reader):
    reader.serve = lambda url: page_at([polymarket], str(url), reader.request.content, reader.clock())


def test_the_simulated_football_site_quotes_what_the_market_believes(reader):
    invented = between(COMPETITIONS["D1"], KICK_OFF, KICK_OFF + DAY / 3)[-1]
    reader.announce(home := invented.fixture["HomeTeam"], invented.fixture["AwayTeam"], invented.start, "D1")
    serve_simulated(reader)
    reader.poll()
    (book,), fair_probabilities = reader.books(home), invented.chances("1x2", None, reader.clock())
    assert without_margin(book.odds) == pytest.approx(tuple(fair_probabilities.values()), abs=0.005)


def test_the_simulated_nba_site_quotes_what_the_market_believes(database, every_sport):
    games = between(COMPETITIONS["NBA"], FRIDAY, FRIDAY + DAY)
    reader = Reader(database, every_sport["nba"], Polymarket(["NBA"]), FRIDAY, None)
    serve_simulated(reader)
    for game in games:
        reader.announce(*game.teams, game.start, "NBA")
    reader.poll()
    assert games
    for game in games:
        handicap, total, winner = reader.books(game.teams[0])
        assert (-handicap.line, total.line) == pytest.approx((game.early.margin, game.early.total), abs=0.5)
        assert (winner.odds[0] < winner.odds[1]) == (game.early.margin > 0)


def recording(recorded, name):
    return json.loads(gzip.decompress((recorded / f"{name}.json.gz").read_bytes()))


def test_the_recorded_nba_games_are_read_but_for_those_that_have_ended(recorded):
    games, reading = parsed(recording(recorded, "polymarket/rebuilt_events_nba_2025-11-17"), "NBA", "10345")
    assert len(games) == 14 and not reading.set_aside
    assert {name for game in games for name in (game.home, game.away)} <= aliases.shipped("nba")["polymarket"].keys()
    pistons = next(game for game in games if (game.home, game.away) == ("Pistons", "Pacers"))
    assert pistons.start == utc("2025-11-18T00:00")
    assert {("handicap", -9.5), ("winner", None)} <= {(each.code, each.line) for each in pistons.markets}


@pytest.mark.parametrize(("code", "series", "home"), [("NFL", "10187", "Raiders"), ("NHL", "10346", "Panthers")])
def test_the_recorded_american_games_give_the_whole_game_s_markets_and_no_team_s_total(recorded, code, series, home):
    events = recording(recorded, f"more-sports/polymarket_rebuilt_{code.lower()}_2025-11-17")
    games, reading = parsed(events, code, series)
    game = next(game for game in games if game.home == home)
    assert {each.code for each in game.markets} == {"winner", "handicap", "total"} and not reading.set_aside
    assert all(each.line > 40 or each.line < 10 for each in game.markets if each.code == "total")


def test_the_recorded_football_matches_are_told_from_their_side_bets_and_from_other_leagues(recorded):
    events = recording(recorded, "polymarket/rebuilt_events_football_2025-11-17")
    matches, reading = parsed(events, "BRA", "10359")
    assert len(matches) == 8 and reading.set_aside == {"events of another league": 2}
    assert all(len(set(each.tokens)) == 3 for listed in matches for each in listed.markets)
    with pytest.raises(Unreadable, match="another league"):
        parsed(events)


def test_a_recorded_match_that_is_over_gives_no_market(recorded):
    matches, reading = parsed(recording(recorded, "polymarket/events_epl-mac-ars-2026-04-19_closed"), series="10188")
    assert not matches and not reading.set_aside


def test_the_recorded_order_book_is_read_and_is_too_thin_for_a_price(recorded):
    reading = ParsedBatch()
    assert read_books(b"[%s]" % (recorded / "polymarket/book_2024-10-13.json").read_bytes(), reading) == {}
    assert not reading.set_aside


def test_the_recorded_list_of_leagues_has_all_ours_but_those_that_came_later(recorded):
    rows = csv.DictReader((recorded / "polymarket/sports_2025-12.csv").read_text().splitlines())
    series = read_series(json.dumps(list(rows)).encode())
    assert series["epl"] == "10188"
    assert with_id(NAME).keys() - series.keys() == {"elc", "scop", "bl2", "itsb", "es2", "fr2"}
