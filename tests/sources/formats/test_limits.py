"""Each format is refused, with the cause, before it can take much memory."""

import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from openpyxl.xml.constants import REL_NS

from betting.competitions.competition import competition_of
from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from sources.afl.archives import parse_footywire
from sources.atg import parser as atg
from sources.feeds.odds_api.parser import Reader
from sources.feeds.polymarket.order_books import read_books
from sources.football import understat
from sources.formats import limits
from sources.formats.files import unpack
from sources.formats.lenient_json import Node
from sources.formats.limits import TooLarge
from sources.formats.spreadsheets import read_table, read_tables
from sources.formats.web_pages import WebPage


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", method) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return saved.getvalue()


def workbook(before=b"</sheetData>", insert=b"", more_parts=()):
    book = openpyxl.Workbook()
    book.active.append(["Team"])
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old:
        parts = {name: old.read(name).replace(before, insert + before) for name in old.namelist()}
    return zipped(parts | dict(more_parts))


SHEET = b'name="a" sheetId="1" xmlns:r="%s" r:id="rId1"' % REL_NS.encode()
CELLS = b'<c a="" b="" c="" d=""/>' * 1000


@pytest.mark.parametrize(
    "parse",
    [
        Node.parse,
        atg.read,
        understat.parse,
        parse_footywire,
        lambda body: read_books(body, ParsedBatch()),
        lambda body: Reader(competition_of("E0"), body, datetime.now(UTC)),
    ],
)
def test_json_with_too_many_values_is_refused(parse):
    with pytest.raises(TooLarge, match=r"^it has over 1,000,000 JSON values"):
        parse(b"[" + b"{}," * (limits.JSON_VALUES // 2) + b"{}]")


def test_json_at_the_limit_is_read():
    assert len(Node.parse(b"[" + b"0," * (limits.JSON_VALUES - 1) + b"0]").value) == limits.JSON_VALUES


@pytest.mark.parametrize(
    ("values", "lines", "cause"),
    [(0, 20_001, "20,000 lines"), (1000, 5000, "5,000,000 JSON"), (1_000_000, 2, "1,000,000 JSON")],
)
def test_json_lines_are_limited_one_by_one_and_together(values, lines, cause):
    with pytest.raises(TooLarge, match=cause):
        atg.read((b'{"a":[' + b"0," * values + b"0]}\n") * lines)


def test_a_table_is_read_up_to_its_last_allowed_row():
    assert len(read_table(b"Team\n" + b"x\n" * 3, ["Team"], most_rows=3).rows) == 3
    with pytest.raises(TooLarge, match="over 3 rows"):
        read_table(b"Team\n" + b"x\n" * 4, ["Team"], most_rows=3)


def test_one_endless_row_is_refused():
    with pytest.raises(TooLarge, match="cells"):
        read_table(b"Team\n" + b"," * (limits.TABLE_CELLS + 1), ["Team"])


@pytest.mark.parametrize(
    ("before", "piece", "times", "cause"),
    [
        (b"</row>", b'<c a="" b="" c="" d=""/>', 61_000, "in one row"),
        (b"</cellXfs>", b'<xf a="" b="" c="" d=""/>', 61_000, "its styles"),
        (b"</styleSheet>", b"<row>%s</row>" % CELLS, 61, "its styles"),
        (b"</sheetData>", b'<row xmlns="other">%s</row>' % CELLS, 61, "in one row"),
        (b"<pageMargins", b'<conditionalFormatting sqref="%s"/>' % (b"A1 " * 50_000), 30, "outside its rows"),
        (b"</sheets>", b"<sheet %s/>" % SHEET, 100, "100 sheets"),
        (b"</sheets>", b"<other %s/>" % SHEET, 100, "100 sheets"),
        (b"</sheets>", b"<sheet %s/>" % SHEET, 1, "share one part"),
        (b"</sheetData>", b'<row><c r="XFD2"/></row>', 400, "cells"),
        (b"</row>", b" ", 200_000, "XML tag"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]>', 1, "DOCTYPE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_small_workbook_that_would_grow_is_refused(before, piece, times, cause):
    with pytest.raises(Unreadable, match=cause):
        list(read_tables(workbook(before, piece * times), ["Team"]))


def test_a_workbook_with_too_many_parts_is_refused():
    with pytest.raises(TooLarge, match="over 1,000 parts"):
        read_table(workbook(more_parts={f"{n}.xml": b"" for n in range(1000)}), ["Team"])


def test_a_part_that_the_cells_do_not_need_counts_against_no_limit():
    formulas = {"xl/calcChain.xml": b"<calcChain>%s</calcChain>" % (CELLS * 61)}

    assert read_table(workbook(more_parts=formulas), ["Team"]).columns == {"team": 0}


def test_a_workbook_with_a_chart_sheet_gives_its_dates():
    book = openpyxl.Workbook()
    book.active.append(["Day"])
    book.active.append([date(2026, 4, 18)])
    book.create_chartsheet(index=0)
    book.save(saved := io.BytesIO())

    assert read_table(saved.getvalue(), ["Day"]).rows == [(2, ["2026-04-18 00:00:00"])]


def test_a_header_is_read_up_to_its_last_allowed_column():
    assert read_table(workbook(b"</row>", b"<c/>" * 999), ["Team"]).columns == {"team": 0}
    with pytest.raises(TooLarge, match="over 1,000 columns"):
        read_table(workbook(b"</row>", b"<c/>" * 1000), ["Team"])


def test_a_workbooks_rows_are_not_counted_as_held_at_once():
    row = b"<row><c " + b" ".join(b'a%d=""' % n for n in range(1000)) + b"><v>1</v></c></row>"

    assert len(read_table(workbook(insert=row * 301), ["Team"]).rows) == 301


def test_a_zip_whose_files_cannot_be_unpacked_in_steps_is_refused(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zipped({"a.csv": b"Team"}, zipfile.ZIP_BZIP2))

    with pytest.raises(Unreadable, match="unusual method"):
        list(unpack(path, (".csv",)))


def test_a_page_is_limited_and_its_open_tags_end_with_the_next():
    assert WebPage(b"<table>" + b"<tr><td>a<td><b>b</b>&amp;" * 3 + b"</table>").rows == [["a", "b&"]] * 3
    with pytest.raises(TooLarge, match="over 2 MB"):
        WebPage(b"<table></table>".ljust(limits.PAGE_BYTES + 1))
