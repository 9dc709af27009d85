"""The current quotes, their history, and the marks that they leave."""

from datetime import timedelta
from itertools import permutations
from random import Random

import pytest
from sqlalchemy import text
from sqlmodel import select

from betting.events.facts import Schedule, Score
from betting.events.reports import Coverage, EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import ARCHIVE, Feed, MarketOdds, Prices, decode
from sources.football.football_data.parser import FIXTURES, parse
from storage.db.driver import FAILURES
from storage.db.tables import PageRow, QuoteChangeRow, QuoteRow
from storage.events import changed_events, facts, quotes
from storage.ingest.recorder import Recorder
from storage.upkeep.pruning import prune
from tests.kit.builders import FRIDAY, KICK_OFF, books, no_aliases, utc
from tests.kit.stage import visitors

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
POLLED = Feed(shelf_life=60 * MINUTE, is_live=True)
USUAL, CUT, LONGER = (2.0, 3.4, 3.6), (1.8, 3.6, 4.2), (2.2, 3.3, 3.2)


def at(minute):
    return FRIDAY + minute * MINUTE


class Store:
    """One match at a time, by its home side. Instants are minutes from FRIDAY."""

    def __init__(self, database, home="Ashwick"):
        self.database, self.home = database, home

    def report(self, said, origin="feed", **more):
        said = [(Schedule(KICK_OFF.date(), KICK_OFF), FRIDAY), *said]
        return EventReport(
            origin, SourceRank.LISTING, "E0", self.home, visitors(self.home), KICK_OFF.date(), said, **more
        )

    def record(self, reading, now, live=True):
        return Recorder(self.database, "football", no_aliases, live=live).record(reading, now).added

    def poll(self, minute, *listed, origin="feed", feed=POLLED, priority=0, **odds):
        listed += books(**odds)
        report = self.report([(Prices(listed), at(minute))] * bool(listed), origin, feed=feed, priority=priority)
        return self.record(ParsedBatch([report], covers=Coverage(origin, ["E0"])), at(minute))

    def snapshot(self, minute, **odds):
        return self.record(
            ParsedBatch([self.report([(Prices(books(**odds)), at(minute))])]), KICK_OFF + DAY, live=False
        )

    def event(self, now):
        with self.database.read() as session:
            return next(event for event in facts.events(session, "football", now) if event.home == self.home)

    def standing(self, minute):
        return {quote.book.bookmaker: quote.book.odds for quote in self.event(at(minute)).quotes}

    def history(self):
        with self.database.read() as session:
            return next(history for history in facts.histories(session, "football") if history.home == self.home)

    def changes(self):
        with self.database.read() as session:
            return [decode(body) for body in session.exec(select(QuoteChangeRow.body).order_by(QuoteChangeRow.id))]

    def marked(self, minute):
        """As the price watcher takes them."""
        with self.database.write() as session:
            marks = changed_events.due(session, "football", at(minute))
            changed_events.clear(session, marks)
        return bool(marks)


@pytest.fixture
def store(database):
    return Store(database)


def test_a_poll_that_changes_nothing_adds_no_history_in_whatever_order_it_lists_the_books(store):
    store.poll(0, Bet365=USUAL, Coral=USUAL)

    added = store.poll(3, Bet365=USUAL, Coral=USUAL), store.poll(6, Coral=USUAL, Bet365=USUAL)

    assert (added, store.changes()) == ((0, 0), [])
    assert [(feed.known_at, feed.seen_at) for feed in store.event(at(7)).feeds] == [(at(0), at(6))]


def test_a_change_adds_only_the_books_that_changed(store):
    store.poll(0, Bet365=USUAL, Coral=USUAL)
    store.poll(3, Bet365=CUT, Coral=USUAL)
    store.poll(6, Bet365=CUT)
    store.poll(9, Bet365=CUT)

    assert store.changes() == [books(Bet365=USUAL, Coral=USUAL), books(Bet365=CUT), books(Coral=())]


def test_a_line_that_moves_takes_the_place_of_the_old_one(store):
    store.poll(0, *books("total", 2.5, Coral=(1.9, 1.9)))
    store.poll(3, *books("total", 2.75, Coral=(1.9, 1.9)))

    assert [quote.book.line for quote in store.event(at(3)).quotes] == [2.75]


def test_quotes_are_read_as_they_stood_at_an_earlier_instant(store):
    store.poll(0)
    store.poll(10, Bet365=USUAL)
    store.poll(20, Bet365=CUT, Coral=USUAL)
    store.poll(30)
    store.poll(40, Coral=LONGER)

    assert [store.standing(minute) for minute in (9, 10, 19, 20, 30, 40)] == [
        {}, {"Bet365": USUAL}, {"Bet365": USUAL}, {"Bet365": CUT, "Coral": USUAL}, {}, {"Coral": LONGER},
    ]  # fmt: skip


def test_a_quote_is_never_read_as_seen_later_than_the_instant_that_is_asked_for(store):
    for minute in (0, 10, 20):
        store.poll(minute, Bet365=USUAL)

    assert store.event(at(10)).quotes[0].seen_at == at(10)


def test_the_history_knows_how_long_a_price_stood_unchanged(store):
    for minute, odds in [(0, USUAL), (50, USUAL), (100, CUT), (150, CUT), (300, LONGER)]:
        store.poll(minute, Bet365=odds)

    assert [store.standing(minute) for minute in (99, 209, 210)] == [{"Bet365": USUAL}, {"Bet365": CUT}, {}]


def test_a_saved_copy_of_an_edition_does_not_bring_back_a_price_that_a_live_read_has_seen_cut(store):
    store.record(fixtures(1.9), at(60))
    with store.database.write() as session:
        session.add(PageRow(sport="football", url="fixtures.csv", source=FIXTURES, read_at=at(60)))

    store.record(fixtures(2), at(70), live=False)

    assert store.standing(80)["Bet365"][0] == 1.9


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_polls_can_be_read_back_as_of_each_instant(store, seed):
    dice, markets, polls = Random(seed), {}, []
    for minute in range(25):
        for _ in range(dice.randrange(3)):
            firm, lines = dice.choice(["Bet365", "Coral", "bwin"]), dice.sample([2.5, 3.0], dice.randrange(3))
            markets[firm, "total"] = [
                MarketOdds(firm, "total", line, dice.choice([(1.9, 1.9), (2, 1.8)])) for line in lines
            ]
            markets[firm, "1x2"] = books(**{firm: dice.choice([USUAL, CUT])})[: dice.randrange(3)]
        listed = [book for its in dice.sample(list(markets.values()), len(markets)) for book in its]
        polls.append(listed if dice.random() > 0.15 else [])
        store.poll(minute, *polls[-1], feed=Feed(is_live=True))

    history = store.history()
    for minute, listed in enumerate(polls):
        for event in (store.event(at(minute)), history.as_of(at(minute + 0.5))):
            assert len(event.quotes) == len(listed) and {quote.book for quote in event.quotes} == set(listed)


@pytest.mark.parametrize(
    "snapshots",
    [
        [{"Bet365": USUAL, "Coral": USUAL}, {"Bet365": CUT}, {"Bet365": CUT, "bwin": LONGER}],
        [{"Bet365": USUAL}, {"Bet365": CUT}, {"Bet365": USUAL}],
        [{"Bet365": USUAL}, {"Bet365": CUT}, {"Bet365": CUT}],
        [{"Bet365": USUAL}, {"Bet365": USUAL}, {"Bet365": CUT}],
    ],
    ids=["books come and go", "a price returns", "a price stays", "a price stays at first"],
)
def test_snapshots_give_the_same_history_in_any_order_and_a_second_import_changes_nothing(database, snapshots):
    found = []
    for number, order in enumerate(permutations(range(len(snapshots)))):
        store = Store(database, f"Team {number}")
        added = [store.snapshot(10 * place, **snapshots[place]) for place in order * 2]
        assert not any(added[len(order) :])
        found.append((store.history().quotes, store.event(KICK_OFF).feeds))

    assert found == [found[0]] * len(found)
    assert [store.standing(10 * place) for place in range(len(snapshots))] == snapshots


def fixtures(price):
    header = "Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A"
    return parse(f"{header}\nE0,18/04/2026,15:00,Ashwick,Dunmere,{price},3.4,4\n".encode())


def test_football_datas_prices_stay_as_old_as_their_edition_however_often_they_are_read(store):
    for minute, price in [(5, 2), (65, 2), (125, 1.9), (185, 1.9)]:
        store.record(fixtures(price), at(minute))

        assert [(quote.book.odds[0], quote.seen_at) for quote in store.event(at(minute)).quotes] == [(price, FRIDAY)]


def test_an_edition_that_comes_early_is_no_newer_for_being_read_again(store):
    thursday = utc("2026-04-16T12:00")  # as at Easter
    for now in (thursday, thursday + DAY):
        store.record(fixtures(2), now)

    assert store.event(thursday + DAY).quotes[0].seen_at == thursday


def test_a_quote_is_withdrawn_when_it_has_not_been_seen_for_its_shelf_life(store):
    store.poll(0, Bet365=USUAL)
    store.poll(30, Bet365=USUAL)
    assert (store.standing(89), store.standing(90)) == ({"Bet365": USUAL}, {})

    store.poll(100, Bet365=USUAL)
    assert (store.standing(95), store.standing(100)) == ({}, {"Bet365": USUAL})


def test_a_quote_that_stood_at_the_start_never_expires(store):
    store.poll((KICK_OFF - FRIDAY) / MINUTE - 10, Bet365=USUAL)

    assert store.event(KICK_OFF + 100 * DAY).quotes


def test_another_feeds_older_price_does_not_return_when_the_newer_one_is_withdrawn(store):
    store.poll(0, origin="file", feed=ARCHIVE, Bet365=LONGER, Coral=LONGER)
    store.poll(10, Bet365=USUAL)
    store.poll(20)

    assert (store.standing(10), store.standing(20)) == ({"Bet365": USUAL, "Coral": LONGER}, {"Coral": LONGER})


@pytest.mark.parametrize("order", [1, -1])
def test_between_feeds_that_saw_a_price_at_one_instant_the_rank_decides(store, order):
    for origin, trust, odds in [("better", 1, USUAL), ("worse", 0, CUT)][::order]:
        store.poll(0, origin=origin, priority=trust, Bet365=odds)

    assert store.standing(0) == {"Bet365": USUAL}


def test_thinning_leaves_whole_quotes_at_the_instants_that_are_kept(store):
    polls = [
        {"Bet365": USUAL, "Coral": USUAL},
        {"Bet365": USUAL, "bwin": CUT},
        {"Bet365": CUT, "bwin": CUT},
        {"Bet365": LONGER, "Coral": CUT},
        {"Bet365": USUAL, "Coral": CUT},
    ]
    for place, odds in enumerate(polls):
        store.poll(10 * place, **odds)

    with store.database.write() as session:
        quote = session.exec(select(QuoteRow.id)).one()
        gone = [quotes.thin(session, quote, 1, [at(25)]) for _ in range(2)]

    assert gone == [2, 0]
    assert [store.standing(10 * place) for place in range(5)] == [polls[place] for place in (0, 0, 2, 2, 4)]


def test_the_quotes_of_a_match_with_no_result_are_never_thinned(store):
    for minute, odds in enumerate([USUAL, CUT, LONGER]):
        store.poll(minute, Bet365=odds)
    later = KICK_OFF + 60 * DAY
    prune(store.database, later)
    assert len(store.changes()) == 3

    store.record(ParsedBatch([store.report([(Score(1, 0), KICK_OFF + DAY)])]), later)
    prune(store.database, later)
    assert store.changes() == [books(Bet365=USUAL), books(Bet365=LONGER)]


def test_a_change_or_a_withdrawal_marks_its_event_and_a_poll_that_changes_nothing_does_not(store):
    marked = []
    for minute, odds in enumerate([USUAL, USUAL, CUT, None, None, CUT]):
        store.poll(minute, **{"Bet365": odds} if odds else {})
        marked.append(store.marked(minute))

    assert marked == [True, False, True, True, False, True]


def test_an_unchanged_quote_marks_its_event_if_it_had_expired_or_another_feed_has_moved_since(store):
    store.poll(0, Bet365=USUAL)
    store.marked(0)
    store.poll(70, Bet365=USUAL)
    assert store.marked(70)

    store.poll(80, origin="sharp", Pinnacle=CUT)
    store.marked(80)
    store.poll(90, Bet365=USUAL)
    assert store.marked(90)


@pytest.mark.parametrize("odds", [{"Bet365": CUT}, {}], ids=["a change", "a withdrawal"])
def test_quotes_and_their_mark_are_written_together_or_not_at_all(store, odds):
    store.poll(0, Bet365=USUAL)
    with store.database.write() as session:
        refusal = "CREATE TRIGGER full BEFORE INSERT ON changed_event BEGIN SELECT RAISE(ABORT, 'disk full'); END"
        session.connection().execute(text(refusal))

    with pytest.raises(FAILURES, match="disk full"):
        store.poll(3, **odds)

    assert (store.standing(3), store.changes()) == ({"Bet365": USUAL}, [])
