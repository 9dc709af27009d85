"""Which stored match a feed's listing is, and how far one answer is believed."""

from datetime import timedelta

import msgspec
import pytest

from betting.competitions.competition import COMPETITIONS
from betting.events.facts import Schedule, Score
from betting.events.listings import Listing, Status
from betting.events.reports import EventReport, ParsedBatch, SourceRank, report_of
from betting.prices.quotes import Feed
from storage.events import facts
from storage.identity import merging, names
from storage.ingest.recorder import Recorder
from tests.kit.builders import FRIDAY, KICK_OFF, books, no_aliases

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
SHORT, LONG = books(Coral=(1.5, 4.0, 6.0)), books(Coral=(2.0, 3.4, 3.6))


class Store:
    def __init__(self, database, sport="football"):
        self.database, self.sport, self.now = database, sport, FRIDAY

    def record(self, *reports):
        Recorder(self.database, self.sport, no_aliases, live=True).record(ParsedBatch(list(reports)), self.now)

    def announce(self, home="Ashwick", away="Dunmere", start=KICK_OFF, code="E0", *said):
        day = COMPETITIONS[code].day_of(start)
        dated = [(fact, self.now) for fact in (Schedule(day, start), *said)]
        self.record(
            EventReport(
                "football-data", SourceRank.RECORD if said else SourceRank.LISTING, code, home, away, day, dated
            )
        )

    def answer(self, *listings, origin="the-odds-api"):
        self.now += MINUTE
        self.record(*(report_of(each, origin, Feed(is_live=True), self.now) for each in listings))

    @property
    def events(self):
        with self.database.read() as session:
            return facts.events(session, self.sport, self.now)

    def teams(self, namespace):
        with self.database.read() as session:
            return names.teams(session, namespace)


def listing(home="Ashwick", away="Dunmere", start=KICK_OFF, code="E0", key="", **more):
    return Listing(key, code, home, away, start, **{"books": LONG} | more)


def final(start=KICK_OFF, **more):
    return listing(start=start, books=None, status=Status.BEGUN, score=(2, 1), **more)


@pytest.fixture
def store(database):
    return Store(database)


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_listings_of_one_match_the_one_that_agrees_with_the_stored_start_stands(store, order):
    store.announce(start=KICK_OFF + DAY)

    store.answer(*[listing(key="a", books=SHORT), listing(start=KICK_OFF + DAY, key="b")][::order])

    assert [(event.start, event.books) for event in store.events] == [(KICK_OFF + DAY, LONG)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("origin", ["the-odds-api", "polymarket"])
def test_of_two_listings_with_one_start_the_fuller_stands(store, order, origin):
    store.announce()

    store.answer(*[listing(key="a"), listing(key="b", books=())][::order], origin=origin)

    assert [event.books for event in store.events] == [LONG]


def test_a_cup_tie_is_not_the_league_match_of_the_same_pair_three_days_before(store):
    store.announce()

    store.answer(listing(start=KICK_OFF + 3 * DAY, code="FAC", key="7"), origin="espn-soccer")

    assert [(event.competition, event.start, event.books) for event in store.events] == [
        ("E0", KICK_OFF, ()),
        ("FAC", KICK_OFF + 3 * DAY, LONG),
    ]
    assert store.teams("football") == ["Ashwick", "Dunmere"]


@pytest.fixture
def baseball(database):
    return Store(database, "mlb")


def ball_game(after, key="", **more):
    return listing(start=KICK_OFF + after, code="MLB", key=key, **more)


def test_a_doubleheader_is_two_games_and_each_feed_s_prices_go_to_the_nearer(baseball):
    baseball.answer(ball_game(0 * HOUR, "1", books=None), ball_game(4 * HOUR, "2", books=None), origin="espn")

    baseball.answer(ball_game(4 * HOUR + 10 * MINUTE))

    assert [(event.start, event.books) for event in baseball.events] == [(KICK_OFF, ()), (KICK_OFF + 4 * HOUR, LONG)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("later", [5 * MINUTE, 6 * HOUR])
def test_a_doubleheader_s_games_keep_their_own_prices_under_one_key_however_near_they_start(baseball, later, order):
    baseball.answer(ball_game(0 * HOUR, "1", books=None), origin="espn")
    baseball.answer(*[ball_game(0 * HOUR, "1", books=None), ball_game(later, "2", books=None)][::order], origin="espn")

    for _ in range(2):
        baseball.answer(*[ball_game(0 * HOUR, "x", books=SHORT), ball_game(later, "x")][::order], origin="polymarket")

    assert [(event.key, event.books) for event in baseball.events] == [("1", SHORT), ("2", LONG)]


def test_a_game_that_rain_delays_for_hours_is_still_the_same_game(baseball):
    baseball.answer(ball_game(0 * HOUR, "1", books=None), origin="espn")
    baseball.answer(ball_game(0 * HOUR, "a", books=SHORT))

    baseball.answer(ball_game(3 * HOUR, "a"))

    assert [event.books for event in baseball.events] == [LONG]


def test_merging_a_team_s_names_joins_no_games_of_a_series(baseball):
    games = [ball_game(after, str(n)) for n, after in enumerate([0 * HOUR, 5 * HOUR, DAY])]
    baseball.answer(*games, ball_game(9 * DAY, "9", home="Calder", away="Redlac"), origin="espn")

    with baseball.database.write() as session:
        assert merging.merge_teams(session, "mlb", "Ashwick", "Calder", baseball.now) == 0


def test_a_nation_is_not_the_club_of_the_same_name(store):
    store.announce("Andorra", "Dunmere", code="SP2")

    store.answer(listing("Andorra", "Latvia", code="UNL", key="7"), origin="espn-soccer")

    assert (store.teams("football"), store.teams("nations")) == (["Andorra", "Dunmere"], ["Andorra", "Latvia"])
    assert [event.books for event in store.events if event.competition == "SP2"] == [()]


def test_a_club_that_is_first_met_in_a_cup_takes_its_league_s_name(store):
    store.answer(listing("Ashwick Town", "Far Away", KICK_OFF + 3 * DAY, "UCL", "7"), origin="espn-soccer")
    store.announce()

    store.answer(listing("Ashwick Town", key="8"), origin="espn-soccer")

    assert sorted((event.competition, event.home) for event in store.events) == [("E0", "Ashwick"), ("UCL", "Ashwick")]


def test_no_price_is_taken_after_our_own_start_whatever_the_feed_says(store):
    store.announce()
    store.now = KICK_OFF

    store.answer(listing(start=KICK_OFF + 30 * MINUTE))

    assert [event.books for event in store.events] == [()]


@pytest.mark.parametrize(("later", "start"), [(HOUR, KICK_OFF), (-HOUR, KICK_OFF - HOUR)])
def test_of_two_sources_starts_on_one_day_the_earlier_stands(store, later, start):
    store.announce()

    store.answer(listing(start=KICK_OFF + later))

    assert [event.start for event in store.events] == [start]


def test_an_afl_match_that_a_feed_has_the_other_way_round_gets_its_prices_turned(database):
    store = Store(database, "afl")
    store.announce(code="AFL")
    (book,) = books(Coral=(1.5, 2.6))

    store.answer(listing("Dunmere", "Ashwick", code="AFL", books=(msgspec.structs.replace(book, market="winner"),)))

    assert [(event.home, event.books[0].odds) for event in store.events] == [("Ashwick", (2.6, 1.5))]


def test_a_feed_s_score_is_ignored_once_the_source_of_record_has_spoken(store):
    store.now = KICK_OFF + DAY
    store.announce("Ashwick", "Dunmere", KICK_OFF, "E0", Score(0, 0))

    store.answer(final())

    assert [[version.fact for version in event.versions(Score)] for event in store.events] == [[Score(0, 0)]]


@pytest.mark.parametrize("origin", ["polymarket", "espn-soccer"])
def test_two_nations_with_matches_of_their_own_are_not_merged_by_one_answer(database, origin):
    store = Store(database)
    store.answer(listing("Spain", "Austria", code="WC", key="1"), origin="espn-soccer")
    store.answer(listing("Austria", "Peru", KICK_OFF + 4 * DAY, code="WC", key="3"), origin="espn-soccer")
    store.answer(listing("Australia", "Ghana", KICK_OFF + 4 * DAY, code="WC", key="2"), origin="espn-soccer")
    store.answer(listing("Spain", "Australia", code="WC", key="9"), origin=origin)
    assert {"Austria", "Australia"} <= set(store.teams("nations")), [(e.home, e.away) for e in store.events]


def test_a_league_club_is_not_merged_with_a_cup_club_that_has_its_own_match(database):
    store = Store(database)
    store.announce("Oxford", "Dunmere", KICK_OFF, "E1")
    store.announce("Calder", "Oxford", KICK_OFF + 7 * DAY, "E1")
    store.answer(listing("Oxford City", "Far Away", KICK_OFF + 2 * DAY, "FAC", "1"), origin="espn-soccer")
    store.answer(listing("Dunmere", "Oxford City", KICK_OFF + 5 * DAY, "FAC", "2"), origin="espn-soccer")
    store.answer(listing("Dunmere", "Oxford", KICK_OFF + 5 * DAY, "FAC", "x"), origin="kambi")
    assert "Oxford City" in store.teams("football"), [(e.home, e.away) for e in store.events]


@pytest.mark.parametrize("side", ["U21s", "U19s", "Res", "Damen", "Vrouwen", "Girls"])
def test_a_clubs_other_sides_are_set_aside_however_they_are_marked(database, side):
    store = Store(database)
    store.announce()
    store.now = KICK_OFF + 2 * HOUR
    store.answer(final(away=f"Dunmere {side}", home="Ashwick FC"))
    assert [event.score for event in store.events] == [None]


def test_of_two_listings_the_one_that_agrees_with_another_source_stands_though_the_stale_one_came_first(database):
    store = Store(database)
    store.announce(start=KICK_OFF + DAY)
    stale, right = listing(key="old"), listing(start=KICK_OFF + DAY, key="new")
    for listings in ([stale], [stale, right]):
        store.now += HOUR
        store.answer(*listings, origin="the-odds-api")
    assert [event.start for event in store.events] == [KICK_OFF + DAY]
