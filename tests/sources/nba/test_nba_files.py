import io
from contextlib import suppress
from datetime import date
from itertools import permutations

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from betting.competitions.nba import BoxScore, Opening
from betting.errors import Unreadable
from betting.events.facts import Schedule, Score
from betting.prices.quotes import Closing
from betting.sources import PlanContext, Response
from sources import aliases
from sources.feeds.espn.nba import NbaHistory
from sources.nba import box, lines, sbr
from storage.db.database import Database
from storage.events import facts
from storage.ingest.recorder import Recorder
from tests.kit import espn
from tests.kit.builders import utc

NOW = utc("2026-06-01T12:00")
BOX = "GAME_ID,GAME_DATE,TEAM_ABBREVIATION,MATCHUP,PTS,FGM,FGA,FG3M,FG3A,FTM,FTA,REB,OREB,AST,STL,BLK,TOV\n"
SBR = ["Date", "Rot", "VH", "Team", "Final", "Open", "Close", "ML"]
EXTRACT = "date,away,home,score_away,score_home,whos_favored,spread,total,moneyline_away,moneyline_home\n"


def box_rows(id="0020700001", day="2007-12-25", home="SEA", away="NJN"):
    return (
        f"{id},{day},{away},{away} @ {home},95,36,80,6,18,17,22,40,10,20,7,4,14\n"
        f"{id},{day},{home},{home} vs. {away},104,40,85,5,15,19,25,45,12,24,8,6,12\n"
    )


def sbr_rows(day=1225, opens=(198, 3), closes=(200.5, 4.5), moneyline=(165, -185), final=(95, 104), rotation=501):
    """Visitors first."""
    return list(
        zip(
            (day, day),
            (rotation, rotation + 1),
            "VH",
            ("NewJersey", "Seattle"),
            final,
            opens,
            closes,
            moneyline,
            strict=True,
        )
    )


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [SBR, *rows]).encode()


def as_page(rows, title="NBA 2007-08"):
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in [SBR, *rows])
    return f"<html><title>{title}</title><table>{cells}</table></html>".encode()


def as_workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [SBR, *rows]:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def archive(rows, name="nba_odds_2007-08.csv"):
    return lines.parse(as_csv(rows), name)


def said(reading):
    (report,) = reading.reports
    return {type(fact): fact for fact, _ in report.facts}


def quoted(closing):
    return {book.market: book.line for book in closing.books}


def stored(folder, *readings, now=NOW):
    folder.mkdir(exist_ok=True)
    database = Database(folder / "tipster.db")
    added = [
        Recorder(database, "nba", lambda _: aliases.shipped("nba"), live=False).record(reading, NOW).added
        for reading in readings
    ]
    with database.read() as session:
        games = facts.events(session, "nba", now)
    database.close()
    return games, added


def test_only_regular_season_playoff_and_cup_games_are_kept():
    ids = "0010700001", "0020700001", "0030700001", "40700001", "0050700001", "0060700001", "2020700001"
    reading = box.parse((BOX + "".join(map(box_rows, ids))).encode())

    assert [report.facts[0][0].stage for report in reading.reports] == ["", "playoffs", "playoffs", "cup final"]
    assert reading.set_aside == {"rows of preseason, All-Star and other leagues' games": 6}


def test_a_bad_figure_costs_the_box_score_but_not_the_result():
    reading = box.parse((BOX + box_rows().replace(",36,80,", ",63,80,")).encode())

    assert said(reading).keys() == {Schedule, Score} and reading.set_aside.total() == 1


def test_a_game_with_two_visitors_or_one_row_is_set_aside():
    faulty = box_rows("0020700002").replace("vs.", "@") + box_rows("0020700003").splitlines()[0] + "\n"
    reading = box.parse((BOX + box_rows() + faulty).encode())

    assert len(reading.reports) == 1
    assert reading.set_aside == {"games with no home side": 1, "games with other than two teams": 1}


def test_renamed_franchises_keep_one_code_and_the_two_hornets_stay_apart(tmp_path):
    pairs = ("SEA", "NJN"), ("NOK", "CHA"), ("CHA", "NOH")
    rows = "".join(box_rows(f"002070000{n}", f"2007-12-1{n}", *pair) for n, pair in enumerate(pairs))

    games, _ = stored(tmp_path, box.parse((BOX + rows).encode()))

    assert [(game.home, game.away) for game in games] == [("OKC", "BKN"), ("NOP", "CHA"), ("CHA", "NOP")]


@pytest.mark.parametrize(
    ("closes", "moneyline", "line"),
    [
        ((200.5, 4.5), (165, -185), -4.5),
        ((4.5, 200.5), (-185, 165), 4.5),
        ((-4.5, 200.5), (-185, 165), 4.5),
        (("pk", 200.5), ("NL", "NL"), 0),
        (("200.5u10", "PK"), (-110, -110), 0),
    ],
)
def test_the_smaller_number_is_the_spread_on_the_favourites_row(closes, moneyline, line):
    reading = archive(sbr_rows(closes=closes, moneyline=moneyline))

    assert (quoted(said(reading)[Closing])["handicap"], quoted(said(reading)[Closing])["total"]) == (line, 200.5)
    assert said(reading)[Opening] == Opening(3, 198)
    assert not reading.set_aside


@pytest.mark.parametrize("opens", [(1955.5, 3.5), (216, 1105), (22, 7.5), (160, 5)])
def test_an_impossible_opener_costs_only_the_opener(opens):
    reading = archive(sbr_rows(opens=opens))

    assert said(reading).keys() == {Schedule, Closing, Score}
    assert reading.set_aside == {"impossible opening lines": 1}


@pytest.mark.parametrize(
    ("fault", "kept"),
    [
        ({"closes": (200.5, "")}, {"total", "winner"}),
        ({"closes": ("#N/A", 4.5)}, {"handicap", "winner"}),
        ({"closes": (47.5, 4.5)}, {"handicap", "winner"}),
        ({"moneyline": (-280, -280)}, {"handicap", "total"}),
        ({"moneyline": (-185, 165)}, {"total"}),
    ],
)
def test_a_faulty_closing_figure_costs_only_the_markets_that_it_puts_in_doubt(fault, kept):
    reading = archive(sbr_rows(**fault))

    assert quoted(said(reading)[Closing]).keys() == kept and reading.set_aside.total() == 1


def test_thousands_separators_in_dates_and_moneylines_change_nothing():
    grouped = sbr_rows('"1,225"', moneyline=("1 100", "-1.650"))

    assert archive(grouped) == archive(sbr_rows(moneyline=(1100, -1650)))


def test_assumed_prices_carry_no_bookmakers_name():
    assert {book.bookmaker for book in said(archive(sbr_rows()))[Closing].books} == {"Assumed -110", "Archive"}


def test_dates_get_their_year_in_a_season_with_two_octobers_whatever_the_order():
    rows = [row for day in (1022, 105, 1004) for row in sbr_rows(day)]

    reading = archive(rows[::-1], "odds/nba_odds_2019-20.csv")

    assert [report.day for report in reading.reports] == [date(2019, 10, 22), date(2020, 1, 5), date(2020, 10, 4)]


def test_an_archive_with_no_season_in_its_name_says_so():
    with pytest.raises(Unreadable, match="Put the season in the file's name"):
        archive(sbr_rows(), "odds.csv")


def test_a_page_a_workbook_and_a_download_read_alike():
    (request,) = sbr.Archive([2007]).plan(PlanContext(NOW, (), {}))

    assert lines.parse(as_page(sbr_rows()), "saved.html") == archive(sbr_rows())
    assert lines.parse(as_workbook(sbr_rows()), "nba odds 2007-08.xlsx") == archive(sbr_rows())
    assert request.parse(Response(as_page(sbr_rows()))).reading == archive(sbr_rows())
    for wrong in (as_page(sbr_rows(), "NBA 2008-09"), as_page(sbr_rows())[:-30], b"<html>Welcome</html>"):
        with pytest.raises(Unreadable):
            request.parse(Response(wrong))


def test_a_score_in_play_is_no_result():
    def read(column, *cells):
        rows = (f"{row},{cell}\n" for row, cell in zip(box_rows().splitlines() * 2, cells, strict=False))
        reading = box.parse((f"{BOX.strip()},{column}\n" + "".join(rows)).encode())
        return said(reading).get(Score), list(reading.set_aside)

    in_play, final = (None, ["scores of games that are still in play"]), (Score(104, 95), [])
    assert read("WL,MIN", ",238", ",238") == read("MIN", 180, 180) == read("MIN", "36:00", "36:00") == in_play
    assert read("WL,MIN", "L,130", "W,130") == read("MIN", 240, 240) == read("MIN", 53, 53) == final
    assert read("WL", "", "", "L", "W") == read("WL", "L", "W", "", "") == final
    assert read("WL", "W", "L") == (None, ["impossible scores"])


@pytest.mark.parametrize(
    ("rows", "counted"),
    [
        (box_rows("0020700002", "2070-12-25"), {"rows with no valid date": 2}),
        (box_rows("0020700002").replace("12-25", "12-26", 1), {"games with two dates": 1}),
    ],
)
def test_a_box_score_with_an_impossible_date_is_set_aside(rows, counted):
    reading = box.parse((BOX + box_rows() + rows).encode())

    assert (len(reading.reports), reading.set_aside) == (1, counted)


@pytest.mark.parametrize("game", ["2008,2017-12-25,bkn,okc", ",1907-12-25,bkn,okc", "2008,2007-12-26,OKC,okc"])
def test_an_extracts_impossible_game_is_set_aside(game):
    rows = (f"{each},91,104,home,5,201,170,-200\n" for each in ("2008,2007-12-25,bkn,okc", game))
    reading = lines.parse(("season," + EXTRACT + "".join(rows)).encode(), "closing.csv")

    assert (said(reading)[Schedule].day, reading.set_aside.total()) == (date(2007, 12, 25), 1)


def mistitled(address="", rows=()):
    link = f'<link rel="canonical" href="{sbr.BASE}/nba-odds-{address}/">' if address else ""
    return link.encode() + as_page([*rows, *sbr_rows()], "NBA 2012-13")


def fetched(year, page):
    (request,) = sbr.Archive([year]).plan(PlanContext(NOW, (), {}))
    return request.parse(Response(page)).reading


OPENING_NIGHT = [(1029, 501, "V", "Orlando", 87, 190, 190, 500), (1029, 502, "H", "Indiana", 97, 10, 10, -700)]


@pytest.mark.parametrize(
    ("page", "name"),
    [
        (mistitled("2013-14"), "NBA 2012-13 - Sportsbook Reviews Online.html"),
        (mistitled(rows=OPENING_NIGHT), "NBA 2012-13.html"),
        (mistitled(), "nba-odds-2013-14.html"),
        (mistitled(), "nba-odds-2013-14/index.html"),
    ],
)
def test_a_page_with_the_title_of_the_season_before_is_dated_by_better_evidence(page, name):
    assert fetched(2013, page).reports[-1].day == lines.parse(page, name).reports[-1].day == date(2013, 12, 25)


def test_a_title_that_two_seasons_share_dates_no_page():
    with pytest.raises(Unreadable, match="Put the season in the file's name"):
        lines.parse(mistitled(), "saved.html")
    for year, page in (2013, mistitled("2012-13")), (2012, mistitled(rows=OPENING_NIGHT)):
        with pytest.raises(Unreadable, match="got another season"):
            fetched(year, page)


def three_files():
    """Of one game. The archive has it a day early, and both files of lines have a wrong score."""
    return [
        box.parse((BOX + box_rows()).encode()),
        archive(sbr_rows(1224, final=(90, 104))),
        lines.parse((EXTRACT + "2007-12-25,bkn,okc,91,104,home,5,201,170,-200\n").encode(), "closing.csv"),
    ]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_order_of_imports_changes_nothing_and_the_box_scores_word_holds(tmp_path, order):
    (game,), added = stored(tmp_path, *(three_files()[place] for place in order * 2))

    assert (game.day, game.score, game.get(BoxScore).home.points) == (date(2007, 12, 25), Score(104, 95), 104)
    assert quoted(game.get(Closing)) == {"handicap": -5, "total": 201, "winner": None}
    assert added[3:] == [0, 0, 0]


def test_a_game_that_the_archive_dates_early_has_no_result_before_it_starts(tmp_path):
    (game,), _ = stored(tmp_path, *three_files(), now=utc("2007-12-25T23:59"))

    assert not game.ended


def test_the_same_pair_on_consecutive_nights_is_two_games(tmp_path):
    boxes = box.parse((BOX + box_rows() + box_rows("0020700002", "2007-12-26")).encode())

    games, _ = stored(tmp_path, archive(sbr_rows() + sbr_rows(1226, closes=(190, 7), moneyline=(250, -300))), boxes)

    assert [quoted(game.get(Closing))["handicap"] for game in games] == [-4.5, -7]


@pytest.mark.parametrize("step", [1, -1])
def test_the_extract_outranks_the_archive_whichever_is_imported_first(tmp_path, step):
    (game,), _ = stored(tmp_path, *three_files()[1:][::step])

    assert (game.day, game.score) == (date(2007, 12, 25), Score(104, 91))
    assert quoted(game.get(Closing))["handicap"] == -5


@pytest.mark.parametrize("step", [1, -1])
def test_espns_starting_time_replaces_a_files_guess(tmp_path, step):
    scoreboard = next(iter(NbaHistory().plan(PlanContext(NOW, (), {}))))
    live = scoreboard.parse(Response(espn.scoreboard(espn.game("final", (104, 95))))).reading
    filed = box.parse((BOX + box_rows("0022500001", "2026-04-16", "GSW", "UTA")).encode())

    (game,), _ = stored(tmp_path, *[live, filed][::step])

    assert game.start == utc("2026-04-17T00:30")


@given(
    st.integers(0, 400), st.integers(0, 6), st.sampled_from([b"", b",", b"\n", b"\xff", b"1e999", b"9" * 30, b"<!["])
)
def test_damage_anywhere_raises_nothing_but_unreadable(place, length, junk):
    samples = (BOX + box_rows()).encode(), as_csv(sbr_rows()), as_page(sbr_rows())
    for data in (*samples, (EXTRACT + "2007-12-25,bkn,okc,91,104,home,5,201,170,-200\n").encode()):
        at = place % len(data)
        for parse in (box.parse, lines.parse):
            with suppress(Unreadable):
                parse(data[:at] + junk + data[at + length :], "2007-08.csv")
