"""The AFL's parsers, and what their reports come to once stored."""

import json
from collections import defaultdict
from datetime import date, timedelta
from itertools import permutations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.errors import Unreadable
from betting.facts import Schedule, Score
from betting.markets import MarketCode
from betting.odds import without_margin
from betting.offers import offers
from betting.prices import closing_books, current_books, main_line
from betting.quotes import Book, Closing, Prices
from betting.sources import Answer, PlanContext
from betting.wagers import FixedOddsWager
from sources import aliases
from sources.afl import archives, squiggle, wagering, workbook
from storage import facts
from storage.database import Database
from storage.recorder import Recorder
from tests.kit import afl
from tests.kit.builders import leg, utc

NOW, TUESDAY = utc("2026-12-01"), utc("2016-05-03")


def from_workbook(*changes):
    return workbook.parse(afl.table(afl.WORKBOOK, *changes))


def from_afltables(*changes):
    return archives.parse_afltables(afl.table(afl.AFLTABLES, *changes))


def said(reading, kind, place=0):
    """One of the facts of this kind, with its instant."""
    found = [(fact, at) for report in reading.reports for fact, at in report.facts if type(fact) is kind]
    return found[place] if found else (None, None)


def markets(reading, kind):
    fact, _ = said(reading, kind)
    return [book.market for book in fact.books] if fact else []


def stored(database, *readings, now=NOW, live=False):
    for reading in readings:
        Recorder(database, "afl", aliases.shipped("afl"), live=live).record(reading, now)
    with database.read() as session:
        return facts.events(session, "afl", now)


@pytest.mark.parametrize(
    ("day", "venue", "start"),
    [
        ("2016-05-07", "MCG", "2016-05-07T04:10"),
        ("2016-03-26", "MCG", "2016-03-26T03:10"),
        ("2016-03-26", "Gabba", "2016-03-26T04:10"),
        ("2016-05-07", "Optus Stadium", "2016-05-07T06:10"),
        ("2016-05-07", "TIO Stadium", "2016-05-07T04:40"),
        ("2016-05-07", "Westpac Stadium", "2016-05-07T02:10"),
        ("2016-05-07", "A New Oval", "2016-05-07T04:10"),
    ],
)
def test_a_file_gives_the_time_at_the_ground(day, venue, start):
    assert said(from_workbook({"Date": day, "Venue": venue}), Schedule)[0].start == utc(start)


@pytest.mark.parametrize(
    "clock", ["1899-12-30T19:25:00+00:00", "1899-12-30T19:25:00.000Z", "19:25+10:00", "7:25:00 PM", "0.80902777"]
)
def test_a_kick_off_is_read_however_an_export_writes_it(clock):
    reading = from_workbook({"Date": "2016-05-07T00:00:00+00:00", "Kick Off (local)": clock})

    assert (said(reading, Schedule)[0].start, reading.set_aside) == (utc("2016-05-07T09:25"), {})


@pytest.mark.parametrize("clock", ["00:00", "7:25", "25:61", "1.5", "2016-05-07T00:00:00Z"])
def test_an_impossible_kick_off_is_counted_and_the_game_is_kept_with_no_time(clock):
    reading = from_workbook({"Kick Off (local)": clock})

    assert said(reading, Schedule) == said(from_workbook({"Kick Off (local)": ""}), Schedule)
    assert reading.set_aside.total() == 1


def test_the_finals_flag_is_read_in_any_usual_spelling_and_another_is_counted():
    cells = "1", "TRUE", "yes", "1.0", "0", "FALSE", "N", "perhaps"
    readings = [from_workbook({"Play Off Game?": cell}) for cell in cells]

    assert [said(reading, Schedule)[0].stage for reading in readings] == ["finals"] * 4 + [""] * 4
    assert [reading.set_aside.total() for reading in readings] == [0] * 7 + [1]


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


def test_the_time_and_the_finals_flag_are_found_under_headings_that_are_punctuated_otherwise():
    data = afl.table(afl.WORKBOOK, {"Play Off Game?": "Y"})
    renamed = data.replace(b"Kick Off (local)", b"kick_off_local").replace(b"Play Off Game?", b"Playoff Game")

    assert workbook.parse(renamed) == workbook.parse(data)


def test_padding_or_markup_in_a_name_makes_no_new_team():
    reading = from_workbook({"Home Team": "Geelong\0"}, {"Home Team": "<b>Geelong</b>"})

    assert ([report.home for report in reading.reports], reading.set_aside.total()) == (["Geelong"], 1)


def test_an_impossible_result_is_counted_and_its_game_is_kept():
    readings = [
        from_workbook({"Away Score": ""}),
        from_workbook({"Away Score": 0}),
        squiggle.parse(afl.squiggle({"hgoals": 15, "hbehinds": 9})),
        squiggle.parse(afl.squiggle(), read_at=TUESDAY),
        archives.parse_afltables(afl.table(afl.AFLTABLES | {"away_goals": 12, "away_behinds": 9})),
    ]

    for reading in readings:
        assert (len(reading.reports), said(reading, Score)[0], reading.set_aside.total()) == (1, None, 1)


def test_a_game_that_is_dated_outside_its_season_is_set_aside():
    request = next(squiggle.Squiggle("me@example.org").plan(PlanContext(TUESDAY, (), {})))
    readings = [
        request.parse(Answer(afl.squiggle({}, {"id": 2, "unixtime": 1}))).reading,
        archives.parse_footywire(afl.footywire({}, {"season": 2011, "date": "2001-05-07"})),
    ]

    assert [{report.day.year for report in reading.reports} for reading in readings] == [{2016}, {2011}]
    assert [reading.set_aside.total() for reading in readings] == [1, 1]


@pytest.mark.parametrize(
    ("contact", "asked"),
    [
        ("me@example.org", True),
        ("https://example.org/bot <me+bot@example.org>", True),
        ("", False),
        ("@me", False),
        ("https://example.org/@me.bot", False),
    ],
)
def test_squiggle_is_asked_only_with_an_email_address(contact, asked):
    source = squiggle.Squiggle(contact)

    assert bool(list(source.plan(PlanContext(NOW, (), {})))) is asked
    assert ("TIPSTER_CONTACT" in source.lacks) is not asked


def test_squiggle_is_timed_by_unixtime_as_its_zone_does_not_belong_to_its_local_time():
    perth = {
        "venue": "Perth Stadium",
        "localtime": "2016-05-07 12:10:00",
        "date": "2016-05-07 14:10:00",
        "tz": "+10:00",
    }

    assert said(squiggle.parse(afl.squiggle(perth)), Schedule)[0].start == utc("2016-05-07T04:10")


def test_the_opening_round_is_round_0_in_every_source():
    assert said(squiggle.parse(afl.squiggle({"round": 0})), Schedule)[0].stage == "0"
    assert said(from_afltables({"round": 1, "date": "07-Mar-2024"}), Schedule)[0].stage == "0"
    assert said(from_afltables({"round": 1, "date": "16-Mar-2023"}), Schedule)[0].stage == "1"


def test_finals_have_no_number_in_any_source():
    readings = [
        squiggle.parse(afl.squiggle({"round": 24, "is_final": 3})),
        from_afltables({"round": "Semi Final"}),
        from_workbook({"Play Off Game?": "Y"}),
        archives.parse_footywire(afl.footywire({"round_number": 25})),
    ]

    assert {said(reading, Schedule)[0].stage for reading in readings} == {"finals"}


@pytest.mark.parametrize("unfinished", [{"complete": 0, "hscore": 0, "ascore": None}, {"complete": 60}])
def test_a_game_has_no_result_until_it_is_complete(unfinished):
    assert said(squiggle.parse(afl.squiggle(unfinished)), Score) == (None, None)


def test_a_draw_is_a_result_but_a_cancelled_game_is_void():
    reading = squiggle.parse(afl.squiggle({"hscore": 80}, {"hscore": 0, "ascore": 0}))

    assert [said(reading, Score, place)[0] for place in (0, 1)] == [Score(80, 80), Score(0, 0, awarded=True)]


def test_a_final_that_is_not_drawn_yet_is_passed_over_in_silence():
    reading = squiggle.parse(afl.squiggle({}, {"is_final": 6, "hteam": None, "ateam": None}))

    assert len(reading.reports) == 1 and not reading.set_aside


def test_the_home_favourite_has_a_negative_line_in_every_source():
    assert said(from_workbook(), Prices)[0].books[1] == Book("Pinnacle", "handicap", -12.5, (1.92, 1.88))
    assert said(archives.parse_footywire(afl.footywire()), Closing)[0].books[1].line == -16.5
    assert said(wagering.parse(afl.feed(), TUESDAY), Prices)[0].books == (
        Book(wagering.FIRM, "winner", None, (1.5, 2.6)),
        Book(wagering.FIRM, "handicap", -12.5, (1.92, 1.88)),
    )


def test_a_line_of_0_is_missing_if_its_price_is_0_and_real_if_it_has_one():
    level = {"Home Line Open": 0, "Away Line Open": 0}

    assert markets(from_workbook(level | {"Home Line Odds Open": 0, "Away Line Odds Open": 0}), Prices) == ["winner"]
    assert said(from_workbook(level), Prices)[0].books[1].line == 0


def test_footywires_line_of_0_is_real_only_between_even_teams():
    level = {"home_line_odds": 0, "away_line_odds": 0}
    even = level | {"home_win_odds": 1.9, "away_win_odds": 1.92}

    assert markets(archives.parse_footywire(afl.footywire(level)), Closing) == ["winner"]
    assert markets(archives.parse_footywire(afl.footywire(even)), Closing) == ["winner", "handicap"]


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


def test_footywire_is_not_trusted_after_2012():
    reading = archives.parse_footywire(afl.footywire({}, {"date": "2015-10-03"}))

    assert {report.day.year for report in reading.reports} == {2011} and reading.set_aside.total() == 1


@pytest.mark.parametrize(
    ("fault", "opening", "closing"),
    [
        ({"Home Line Open": 12.5, "Away Line Open": -12.5}, [], ["winner", "handicap"]),
        ({"Away Line Open": 9.5}, ["winner"], ["winner", "handicap"]),
        ({"Home Odds Open": 1}, ["handicap"], ["winner", "handicap"]),
        ({"Home Line Close": "n/a"}, ["winner", "handicap"], ["winner"]),
        ({"Notes": "No H2H odds, so arbitrary odds are used"}, ["handicap"], ["handicap"]),
        ({"Notes": "Closing figures aren't reliable."}, ["winner", "handicap"], ["winner"]),
        ({"Home Odds Close": 1.05, "Away Odds Close": 9}, ["winner", "handicap"], ["winner"]),  # taken in play
    ],
)
def test_a_faulty_price_costs_only_its_own_books_and_is_counted(fault, opening, closing):
    reading = from_workbook(fault)

    assert (markets(reading, Prices), markets(reading, Closing)) == (opening, closing)
    assert reading.set_aside and said(reading, Score)[0] == Score(100, 80)


def test_the_workbooks_bookmaker_changes_in_april_2018():
    reading = from_workbook({"Date": "2018-04-02"}, {"Date": "2018-04-07"})

    assert [said(reading, Prices, place)[0].books[0].bookmaker for place in (0, 1)] == ["Pinnacle", "Bet365"]


def test_pinnacles_opening_price_is_dated_after_both_teams_last_results():
    reading = from_workbook({"Date": "2016-05-02", "Away Team": "Sydney"}, {})

    assert said(reading, Score, 0)[1] < said(reading, Prices, 1)[1] < utc("2016-05-03T12:00")


def test_bet365s_opening_price_is_dated_before_the_previous_round_except_in_finals():
    reading = from_workbook(
        {"Date": "2022-08-11"}, {"Date": "2022-08-20"}, {"Date": "2022-09-03", "Play Off Game?": "Y"}
    )

    assert said(reading, Schedule, 1)[1] < said(reading, Prices, 1)[1] < said(reading, Schedule, 0)[0].start
    assert said(reading, Schedule, 2)[1] < said(reading, Prices, 2)[1] == utc("2022-08-29T02:00")


def test_a_workbook_saved_as_a_european_csv_reads_the_same():
    european = {name.upper(): str(cell).replace(".", ",") for name, cell in afl.WORKBOOK.items()} | {
        "DATE": "07/05/2016"
    }

    assert workbook.parse(afl.table(european, separator=";")).reports == from_workbook().reports


@pytest.mark.parametrize(("now", "kinds"), [("03:00", [Prices]), ("04:00", [Prices]), ("04:10", [])])
def test_the_feeds_last_look_is_no_closing_price_and_prices_in_play_are_ignored(now, kinds):
    reports = wagering.parse(afl.feed(), utc(f"2016-05-07T{now}")).reports

    assert [type(fact) for report in reports for fact, _ in report.facts] == kinds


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

    assert {market for market in ("winner", "handicap") if offers(event, market)} == left


def test_a_tip_at_the_feeds_last_quote_has_no_clv_until_the_workbook_gives_the_close(database, every_sport):
    last_look, start = utc("2016-05-07T03:55"), utc("2016-05-07T04:10")
    tip = FixedOddsWager.of([leg(market="winner", odds=1.5, start=start)], wagering.FIRM, last_look, value_from=0.01)
    stored(database, squiggle.parse(afl.squiggle({"complete": 0})), now=TUESDAY, live=True)
    for now in (last_look, start - timedelta(minutes=1)):
        stored(database, wagering.parse(afl.feed(), now), now=now, live=True)

    def outcome(reading):
        (event,) = stored(database, reading, live=True)
        assert event.quotes
        return every_sport["afl"].settle(tip, {event.id: event}, ())

    by_the_feed, by_the_workbook = outcome(squiggle.parse(afl.squiggle())), outcome(from_workbook())

    assert (by_the_feed.returns, by_the_feed.clv) == (1.5, None)
    assert by_the_workbook.clv == pytest.approx(1.5 * without_margin((1.4, 3))[0] - 1)


def test_a_source_that_has_the_other_team_at_home_is_turned_to_fit(database):
    swapped = {"hteam": "Carlton", "ateam": "Geelong", "hscore": 80, "ascore": 100}

    (event,) = stored(database, squiggle.parse(afl.squiggle(swapped)), from_workbook())

    assert (event.home, {known.fact for known in event.versions(Score)}) == ("Carlton", {Score(80, 100)})
    offered = offers(event, MarketCode.HANDICAP)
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
        seen.add((event.away, event.start, event.get(Score), event.get(Closing), *current_books(event)))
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

    assert [(event.start.hour, event.get(Score)) for event in events] == [(4, Score(100, 80))] * 2
    assert [len(event.versions(Score)) for event in events] == [2, 2]


PARSERS = [
    workbook.parse,
    archives.parse_afltables,
    archives.parse_footywire,
    squiggle.parse,
    lambda data: wagering.parse(data, TUESDAY),
]


@pytest.mark.parametrize("parse", PARSERS)
@pytest.mark.parametrize(
    "data", [b"", b"<html>Just a moment...</html>", b'{"games": [{"id"', b'{"error": 1}', b"[" * 10**5]
)
def test_an_answer_that_is_wrong_is_refused(parse, data):
    with pytest.raises(Unreadable):
        parse(data)


@given(
    st.data(),
    st.one_of(
        st.none(), st.integers(), st.floats(allow_nan=False, allow_infinity=False), st.text(max_size=12), st.just([{}])
    ),
)
def test_no_cell_can_break_a_parser(data, cell):
    def spoilt(usual):
        return {data.draw(st.sampled_from(list(usual))): cell}

    side = json.loads(afl.feed())["competition"]["books"][0]
    files = [
        afl.table(afl.WORKBOOK, spoilt(afl.WORKBOOK), {"Date": "2016-06-07"}),
        afl.table(afl.AFLTABLES, spoilt(afl.AFLTABLES), {}),
        afl.footywire(spoilt(afl.FOOTYWIRE), {}),
        afl.squiggle(spoilt(afl.SQUIGGLE), {}),
        afl.feed(spoilt(side["propositions"][0]), **spoilt(side)),
    ]
    for parse, file in zip(PARSERS, files, strict=True):
        assert parse(file).reports or parse is PARSERS[-1]


def test_the_recorded_files_join_and_give_the_known_figures(database, recorded):
    def read(pattern):
        return next((recorded / "afl").glob(pattern)).read_bytes()

    played = workbook.parse(read("aussportsbetting_*"))
    others = archives.parse_afltables(read("afltables_*")), archives.parse_footywire(read("footywire_*"))
    week = wagering.parse(read("aflcomau_*"), utc("2021-08-23T03:00"))
    events = stored(database, *others, played, squiggle.parse(read("squiggle_games_2024*")), week)
    leads = defaultdict(list)
    for event in events:
        if (line := main_line(closing_books(event), MarketCode.HANDICAP)) is not None:
            leads[event.day.year].append(event.get(Score).home - event.get(Score).away + line)
    lines = [[main_line(feed.books, MarketCode.HANDICAP) for feed in event.feeds] for event in events]

    assert len(events) == len(played.reports)
    assert all(len({known.fact for known in event.versions(Score)}) == 1 for event in events)
    assert [round(fmean(map(abs, leads[year])), 2) for year in (2011, 2016, 2025)] == [29.29, 28.72, 26.19]
    assert [both for both in lines if len(both) == 2] == [[line] * 2 for line in (-3.5, -8.5, -7.5, -10.5)]
