import gzip
import json
from datetime import timedelta

import pytest

from betting.competitions.competition import COMPETITIONS
from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from betting.prices.odds import overround, without_margin
from betting.prices.quotes import MarketOdds
from sources import aliases
from sources.feeds.polymarket.parser import read_page
from sources.feeds.polymarket.source import MOST_PAGES, PAGE, Polymarket
from sources.simulated.fixtures import between
from sources.simulated.polymarket import answer as simulated_page
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.price_feeds import FeedReader

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
PRICE = MarketOdds("Polymarket", "1x2", None, (2.0, 4.0, 3.5714), 10_000)


def market(bid, ask, outcomes=("Yes", "No"), **more):
    return {"bestBid": bid, "bestAsk": ask, "liquidityNum": 250_000.5, "outcomes": json.dumps(outcomes)} | more


def match(home="Ashwick FC", away="Dunmere FC", start=KICK_OFF, draw=(), **more):
    markets = [
        market(0.27, 0.28, groupItemTitle=away, groupItemThreshold="2"),
        market(0.49, 0.5, groupItemTitle=home, groupItemThreshold="0"),
        market(0.24, 0.25, groupItemTitle="Draw (both)", groupItemThreshold="1", liquidityNum=99_999.9) | dict(draw),
    ]
    about = {"slug": f"epl-one-two-{start:%Y-%m-%d}", "title": f"{home} vs. {away}", "startTime": start.isoformat()}
    return about | {"series": [{"id": "10188"}], "markets": markets} | more


def side_bet():
    return match(slug="epl-one-two-2026-04-18-halftime-result", parentEventId=7, draw={"bestAsk": 0.26})


def parsed(events, sport="football", competition="E0"):
    reading = ParsedBatch()
    return read_page(json.dumps(events).encode(), COMPETITIONS[competition], reading)[0], reading


def nba_books(*markets):
    game = {"slug": "nba-fox-ald-2026-04-18", "title": "Foxes vs. Alders", "startTime": KICK_OFF.isoformat()}
    (listed,), reading = parsed([game | {"markets": markets}], "nba", "NBA")
    assert (listed.home, listed.away) == ("Alders", "Foxes")
    return [(book.market, book.line, book.odds) for book in listed.books], reading


@pytest.fixture
def reader(database, every_sport):
    """An hour before Ashwick play Dunmere. The service ignores the times that are asked for."""

    def serve(url):
        return made.events[int(url.params["offset"]) :][:PAGE]

    feed = Polymarket(("E0", "D1", "E3"))
    made = FeedReader(database, every_sport["football"], feed, KICK_OFF - HOUR, serve)
    made.events = [match()]
    made.announce("Ashwick", "Dunmere", KICK_OFF)
    return made


def test_odds_are_the_asks_and_depth_is_the_thinnest_market_s(reader):
    reader.events = [side_bet(), match(), {"slug": "league-winner", "title": "Who wins the league?"}]
    assert not reader.read().summary
    assert reader.books() == [PRICE]


def test_only_a_league_s_stored_match_days_are_asked_for(reader):
    reader.announce("Larkfield", "Marlstone", KICK_OFF, "E3")  # which Polymarket lacks
    reader.announce("Adlerfeld", "Silberau", KICK_OFF + 8 * DAY, "D1")
    reader.read()
    ((series, first, last),) = [
        [url.params[name] for name in ("series_id", "start_time_min", "start_time_max")] for url in reader.asked
    ]
    assert (series, first, last) == ("10188", "2026-04-17T23:00:00Z", "2026-04-18T23:00:00Z")


@pytest.mark.parametrize(
    ("minutes_left", "wait"), [(10, 1), (180, 1), (185, 5), (24 * 60, 15), (72 * 60, 15), (6 * 24 * 60, 30)]
)
def test_the_pace_follows_the_start_even_while_the_book_is_empty(reader, minutes_left, wait):
    start = KICK_OFF + 9 * DAY
    reader.announce("Eastmoor", "Greyhaven", start)
    reader.clock.now = start - timedelta(minutes=minutes_left)
    reader.events = [match("Eastmoor", "Greyhaven", start, draw={"bestBid": None, "bestAsk": 0.99})]
    assert reader.read().next_at == reader.clock() + timedelta(minutes=wait)


@pytest.mark.parametrize(
    "events",
    [
        [match(draw={"bestBid": None, "bestAsk": 0.99})],
        [match(draw={"bestBid": 0.19})],
        [match(draw={"bestBid": 0.26})],
        [match(draw={"acceptingOrders": False})],
        [match(live=True)],
        [match(start=KICK_OFF - 2 * HOUR)],
        [],
    ],
    ids=["empty", "wide", "crossed", "shut", "live", "brought forward", "unlisted"],
)
def test_what_is_no_price_withdraws_the_last_one(reader, events):
    reader.read()
    reader.events = events
    reader.read(minutes=1)
    assert reader.books() == []


def test_no_price_is_taken_after_our_own_start_although_polymarket_s_is_later(reader):
    reader.announce("Eastmoor", "Greyhaven", KICK_OFF + 3 * HOUR)
    reader.read()
    reader.events = [match(start=KICK_OFF + HOUR, draw={"bestAsk": 0.26})]
    reader.read(minutes=61)
    assert reader.asked
    assert reader.books() == [PRICE]


def test_one_day_s_answer_withdraws_nothing_of_another_s(reader):
    reader.announce("Eastmoor", "Greyhaven", KICK_OFF + DAY)
    reader.events.append(match("Eastmoor FC", "Greyhaven FC", KICK_OFF + DAY))
    reader.read()
    reader.events.pop()
    reader.read(minutes=1)
    assert len(reader.asked) == 1
    assert reader.books("Eastmoor") == [PRICE]


def test_a_match_on_a_later_page_is_never_withdrawn_on_the_way(reader):
    reader.events = [side_bet()] * PAGE + [match()]
    reader.read()
    first_seen = reader.clock()
    reader.read(minutes=1)
    assert [url.params["offset"] for url in reader.asked] == ["0", "100"]
    assert (reader.books(), reader.event().feeds[0].moved_at) == ([PRICE], first_seen)


def test_a_list_that_never_ends_is_given_up(reader):
    reader.serve = lambda url: [{"slug": "league-winner"}] * PAGE
    assert "does not end" in reader.read().trouble
    assert len(reader.asked) == MOST_PAGES


@pytest.mark.parametrize(
    "answer", [b"<html>", json.dumps([match()]).encode()[:-9], {"error": "no"}, [match(series=[{"id": "10193"}])], [{}]]
)
def test_a_wrong_answer_changes_nothing_and_shows_in_the_health_line(reader, answer):
    reader.read()
    reader.serve = lambda url: answer
    reader.read(minutes=1)
    assert reader.books() == [PRICE]
    assert reader.problem


def test_a_bad_match_costs_only_itself_and_is_counted():
    swapped = match(title="Dunmere FC vs. Ashwick FC")
    matches, reading = parsed([match(startTime=None), swapped, match()])
    assert [listed.books for listed in matches] == [(), (PRICE,)]
    assert sum(reading.set_aside.values()) == 2


def test_the_nba_s_visitors_come_first_and_a_spread_is_read_from_its_question():
    books, _ = nba_books(
        market(0.38, 0.4, ("Foxes", "Alders"), sportsMarketType="moneyline"),
        market(0.48, 0.5, ("Alders", "Foxes"), sportsMarketType="spreads", question="Spread: Alders (-3.5)", line=3.5),
        market(0.2, 0.25, ("Foxes", "Alders"), sportsMarketType="spreads", question="Spread: Foxes (-6.5)", line=-6.5),
        market(0.5, 0.52, ("Over", "Under"), sportsMarketType="totals", question="Foxes vs. Alders: O/U 221.5"),
        market(0.5, 0.52, ("Foxes", "Alders"), sportsMarketType="first_half_moneyline"),
    )
    assert books == [
        ("handicap", -3.5, (2.0, 1.9231)),
        ("handicap", 6.5, (1.25, 4.0)),
        ("total", 221.5, (1.9231, 2.0)),
        ("winner", None, (1.6129, 2.5)),
    ]


@pytest.mark.parametrize("question", ["Spread: Alders (-3)", "Spread: Foxes (-3.5)", "1H Spread: Alders (-3.5)"])
def test_a_spread_that_is_in_doubt_is_set_aside(question):
    books, reading = nba_books(market(0.48, 0.5, ("Alders", "Foxes"), sportsMarketType="spreads", question=question))
    assert not books and reading.set_aside


def test_the_simulated_football_site_quotes_what_the_market_believes(reader):
    invented = between(COMPETITIONS["D1"], KICK_OFF, KICK_OFF + DAY / 3)[-1]
    reader.announce(home := invented.fixture["HomeTeam"], invented.fixture["AwayTeam"], invented.start, "D1")
    reader.serve = lambda url: simulated_page(str(url), reader.clock())
    reader.read()
    (book,), fair_probabilities = reader.books(home), invented.chances("1x2", None, reader.clock())
    assert without_margin(book.odds) == pytest.approx(tuple(fair_probabilities.values()), abs=0.005)


def test_the_simulated_nba_site_quotes_what_the_market_believes(database, every_sport):
    games = between(COMPETITIONS["NBA"], FRIDAY, FRIDAY + DAY)
    feed = Polymarket(["NBA"])
    reader = FeedReader(database, every_sport["nba"], feed, FRIDAY, lambda url: simulated_page(str(url), FRIDAY))
    for game in games:
        reader.announce(*game.teams, game.start, "NBA")
    reader.read()
    assert games
    for game in games:
        handicap, total, winner = reader.books(game.teams[0])
        assert (-handicap.line, total.line) == pytest.approx((game.early.margin, game.early.total), abs=0.5)
        assert (winner.odds[0] < winner.odds[1]) == (game.early.margin > 0)


def recording(recorded, name):
    return json.loads(gzip.decompress((recorded / "polymarket" / f"{name}.json.gz").read_bytes()))


def test_the_recorded_nba_games_are_read_but_for_those_that_have_ended(recorded):
    games, reading = parsed(recording(recorded, "rebuilt_events_nba_2025-11-17"), "nba", "NBA")
    assert len(games) == 14 and not reading.set_aside
    assert {name for game in games for name in (game.home, game.away)} <= aliases.shipped("nba")["polymarket"].keys()
    assert all(1 < overround(book.odds) < 1.051 for game in games for book in game.books)
    pistons = next(game for game in games if (game.home, game.away) == ("Pistons", "Pacers"))
    assert pistons.start == utc("2025-11-18T00:00")
    assert pistons.books[0] == MarketOdds("Polymarket", "handicap", -9.5, (1.8868, 2.0833), 1000)
    assert pistons.books[-1] == MarketOdds("Polymarket", "winner", None, (1.2195, 5.2632), 100_000)


def test_the_recorded_football_matches_are_told_from_their_side_bets_and_from_other_leagues(recorded):
    events = recording(recorded, "rebuilt_events_football_2025-11-17")
    matches, reading = parsed(events, competition="BRA")
    assert len(matches) == 8 and reading.set_aside == {"events of another league": 2}
    (book,) = next(listed.books for listed in matches if listed.home == "SE Palmeiras")
    assert book.odds[0] < book.odds[1] < book.odds[2]
    with pytest.raises(Unreadable, match="another league"):
        parsed(events)


def test_a_recorded_match_that_is_over_gives_no_price(recorded):
    matches, reading = parsed(recording(recorded, "events_epl-mac-ars-2026-04-19_closed"))
    assert not matches and not reading.set_aside
