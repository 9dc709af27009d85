"""What the AFL's parsers make of each publisher's file or answer."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.errors import Unreadable
from betting.events.facts import Schedule, Score
from betting.prices.quotes import Closing, MarketOdds, Prices
from betting.sources import PlanContext, Response
from sources.afl import archives, squiggle, wagering, workbook
from tests.kit import afl
from tests.kit.afl import from_afltables, from_workbook, said
from tests.kit.builders import utc

TUESDAY = utc("2016-05-03")


def markets(reading, kind):
    fact, _ = said(reading, kind)
    return [book.market for book in fact.books] if fact else []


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
        request.parse(Response(afl.squiggle({}, {"id": 2, "unixtime": 1}))).reading,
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

    assert bool(list(source.plan(PlanContext(TUESDAY, (), {})))) is asked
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
    assert said(from_workbook(), Prices)[0].books[1] == MarketOdds("Pinnacle", "handicap", -12.5, (1.92, 1.88))
    assert said(archives.parse_footywire(afl.footywire()), Closing)[0].books[1].line == -16.5
    assert said(wagering.parse(afl.feed(), TUESDAY), Prices)[0].books == (
        MarketOdds(wagering.FIRM, "winner", None, (1.5, 2.6)),
        MarketOdds(wagering.FIRM, "handicap", -12.5, (1.92, 1.88)),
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
    reports = wagering.parse(afl.feed(), utc(f"2016-05-07T{now}")).all_reports()

    assert [type(fact) for report in reports for fact, _ in report.facts] == kinds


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
    feed = json.loads(afl.feed(spoilt(side["propositions"][0]), **spoilt(side)))
    feed["competition"]["books"].append(side)  # as in the other files, a sound game follows the spoilt one
    files = [
        afl.table(afl.WORKBOOK, spoilt(afl.WORKBOOK), {"Date": "2016-06-07"}),
        afl.table(afl.AFLTABLES, spoilt(afl.AFLTABLES), {}),
        afl.footywire(spoilt(afl.FOOTYWIRE), {}),
        afl.squiggle(spoilt(afl.SQUIGGLE), {}),
        json.dumps(feed).encode(),
    ]
    for parse, file in zip(PARSERS, files, strict=True):
        assert parse(file).all_reports()
