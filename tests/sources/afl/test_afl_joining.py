"""How the AFL's sources come together in the database, as one game with its prices."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import permutations
from statistics import fmean

import pytest

from betting.bets import settlement
from betting.bets.wagers import FixedOddsWager
from betting.events.facts import Schedule, Score
from betting.prices.closing import closing_books
from betting.prices.market_view import main_line
from betting.prices.markets import MarketCode
from betting.prices.odds import without_margin
from betting.prices.quotes import Closing
from sources import aliases
from sources.afl import archives, squiggle, wagering, workbook
from storage.db.database import Database
from storage.events import facts
from storage.ingest.recorder import Recorder
from tests.kit import afl
from tests.kit.afl import from_afltables, from_workbook
from tests.kit.builders import leg, offers_in, utc

NOW, TUESDAY = utc("2026-12-01"), utc("2016-05-03")


def stored(database, *readings, now=NOW, live=False):
    for reading in readings:
        Recorder(database, "afl", lambda _: aliases.shipped("afl"), live=live).record(reading, now)
    with database.read() as session:
        return facts.events(session, "afl", now)


@pytest.mark.parametrize(
    ("name", "club"),
    [
        ("Kuwarna", "Adelaide"),
        ("Walyalup", "Fremantle"),
        ("Narrm", "Melbourne"),
        ("Yartapuulti", "Port Adelaide"),
        ("Euro-Yroke", "St Kilda"),
        ("Waalitj Marawar", "West Coast"),
        ("Wallitj Marawar", "West Coast"),
        ("Gold Coast SUNS", "Gold Coast"),
    ],
)
def test_a_club_is_known_by_its_indigenous_or_full_name(database, name, club):
    (game,) = stored(database, squiggle.parse(afl.squiggle({"hteam": name})))

    assert game.home == club


def test_footywires_payouts_leak_nothing_and_its_prices_cannot_be_bet_on(database):
    won, lost = (
        archives.parse_footywire(afl.footywire(paid)) for paid in ({}, {"home_line_paid": 0, "away_line_paid": 2})
    )
    (event,) = stored(database, won)

    assert won.reports == lost.reports
    assert {book.bookmaker for book in closing_books(event)} == {"Average"}


def test_a_footywire_game_with_an_unknown_team_is_counted_once(database):
    reading = archives.parse_footywire(afl.footywire({"home_team": "Nobody"}))

    assert (stored(database, reading), reading.set_aside) == ([], {"events with an unknown team": 1})


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({}, {"winner", "handicap"}),
        ({"home": {"handicap": None, "line": None}}, {"winner"}),
        ({"away": {"bettingStatus": "SUSPENDED"}}, set()),
    ],
)
def test_only_what_the_feed_still_prices_is_on_offer(database, change, left):
    later = TUESDAY + timedelta(hours=2)
    listed = squiggle.parse(afl.squiggle({"complete": 0}))
    stored(database, listed, wagering.parse(afl.feed(), TUESDAY), now=TUESDAY, live=True)

    (event,) = stored(database, wagering.parse(afl.feed(**change), later), now=later, live=True)

    assert {market for market in ("winner", "handicap") if offers_in(event, market)} == left


def test_a_tip_at_the_feeds_last_quote_has_no_clv_until_the_workbook_gives_the_close(database, every_sport):
    last_look, start = utc("2016-05-07T03:55"), utc("2016-05-07T04:10")
    tip = FixedOddsWager.of([leg(market="winner", odds=1.5, start=start)], wagering.FIRM, last_look)
    stored(database, squiggle.parse(afl.squiggle({"complete": 0})), now=TUESDAY, live=True)
    for now in (last_look, start - timedelta(minutes=1)):
        stored(database, wagering.parse(afl.feed(), now), now=now, live=True)

    def outcome(reading):
        (event,) = stored(database, reading, live=True)
        assert event.quotes
        return settlement.settle(tip, {event.id: event})

    by_the_feed, by_the_workbook = outcome(squiggle.parse(afl.squiggle())), outcome(from_workbook())

    assert (by_the_feed.returns, by_the_feed.clv) == (1.5, None)
    assert by_the_workbook.clv == pytest.approx(1.5 * without_margin((1.4, 3))[0] - 1)


def test_a_source_that_has_the_other_team_at_home_is_turned_to_fit(database):
    swapped = {"hteam": "Carlton", "ateam": "Geelong", "hscore": 80, "ascore": 100}

    (event,) = stored(database, squiggle.parse(afl.squiggle(swapped)), from_workbook())

    assert (event.home, {known.fact for known in event.versions(Score)}) == ("Carlton", {Score(80, 100)})
    offered = offers_in(event, MarketCode.HANDICAP)
    assert {(pick.selection, pick.line, offer.odds) for pick, its in offered.items() for offer in its} == {
        ("home", 12.5, 1.88),
        ("away", 12.5, 1.92),
    }


def test_a_game_that_is_put_off_for_months_stays_one_game(database):
    unplayed, august = {"complete": 0}, {"unixtime": int(utc("2016-08-27T09:20").timestamp())}
    stored(database, squiggle.parse(afl.squiggle(unplayed)), now=TUESDAY, live=True)

    (event,) = stored(database, squiggle.parse(afl.squiggle(august)), from_workbook({"Date": "2016-08-27"}), live=True)

    assert (event.day, event.get(Schedule).stage) == (date(2016, 8, 27), "7")


def test_the_order_of_imports_changes_nothing_even_where_the_files_disagree(tmp_path):
    readings = [
        from_workbook({"Date": "2011-05-07", "Away Team": "Brisbane"}),
        from_afltables(
            {"date": "07-May-2011", "time": "4:10 PM", "away_team_name": "Brisbane Lions", "home_team_score": 9}
        ),
        archives.parse_footywire(
            afl.footywire({"away_team": "Lions", "home_score": 8, "home_line_odds": -20.5, "away_line_odds": 20.5})
        ),
    ]
    seen = set()
    for number, order in enumerate(permutations(readings)):
        database = Database(tmp_path / f"{number}.db")
        (event,) = stored(database, *order)
        seen.add((event.away, event.start, event.score, event.get(Closing), *event.books))
        database.close()

    assert [known[:3] for known in seen] == [("Brisbane", utc("2011-05-07T04:10"), Score(100, 80))]
    assert main_line(seen.pop()[3].books, MarketCode.HANDICAP) == -20.5  # for its lines, Footywire ranks first


@pytest.mark.parametrize("order", [1, -1])
def test_afl_tables_outranks_footywire_and_squiggle_outranks_the_workbook(database, order):
    readings = [
        from_afltables({"date": "07-May-2011"}),
        archives.parse_footywire(afl.footywire({"home_score": 8})),
        squiggle.parse(afl.squiggle()),
        from_workbook({"Home Score": 9, "Kick Off (local)": "19:10"}),
    ]
    stored(database, from_workbook({"Date": "2010-05-08"}))  # only a primary source can name a new team

    events = stored(database, *readings[::order])[1:]

    assert [(event.start.hour, event.score) for event in events] == [(4, Score(100, 80))] * 2
    assert [len(event.versions(Score)) for event in events] == [2, 2]


def test_the_recorded_files_join_and_give_the_known_figures(database, recorded):
    def read(pattern):
        return next((recorded / "afl").glob(pattern)).read_bytes()

    played = workbook.parse(read("aussportsbetting_*"))
    others = archives.parse_afltables(read("afltables_*")), archives.parse_footywire(read("footywire_*"))
    week = wagering.parse(read("aflcomau_*"), utc("2021-08-23T03:00"))
    events = stored(database, *others, played, squiggle.parse(read("squiggle_games_2024*")))
    stored(database, week, now=utc("2021-08-23T03:00"))
    events = stored(database)
    leads = defaultdict(list)
    for event in events:
        if (line := main_line(closing_books(event), MarketCode.HANDICAP)) is not None:
            leads[event.day.year].append(event.score.home - event.score.away + line)
    lines = [[main_line(feed.books, MarketCode.HANDICAP) for feed in event.feeds] for event in events]

    assert len(events) == len(played.reports)
    assert all(len({known.fact for known in event.versions(Score)}) == 1 for event in events)
    assert [round(fmean(map(abs, leads[year])), 2) for year in (2011, 2016, 2025)] == [29.29, 28.72, 26.19]
    assert [both for both in lines if len(both) == 2] == [[line] * 2 for line in (-3.5, -8.5, -7.5, -10.5)]
