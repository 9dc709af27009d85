"""Files that are too large, prices that are not decimal, and workbooks that other programs wrote."""

import gzip
import io
import re
import warnings
import zipfile
from dataclasses import replace

import openpyxl
import pytest

from jobs.collecting.importing import Import
from sources.feeds.odds_api import history
from sources.football.football_data.parser import IMPORTER
from sources.formats.limits import FILE_BYTES, TABLE_CELLS
from sources.formats.spreadsheets import read_table

HEADER, ROW = b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG", b"E0,15/10/2022,Ashwick,Dunmere,3,1\n"


@pytest.fixture
def refusal(stage, tmp_path):
    def refusal(name, data, importer=IMPORTER):
        (path := tmp_path / name).write_bytes(data)
        job = Import(stage.job_context, [stage.sport], importer)
        (line,) = job.run([path])
        assert (job.counts.refused, job.counts.facts) == ({path}, 0)
        return line.removeprefix(f"{path}: ")

    return refusal


def test_a_file_over_the_limit_is_refused_however_well_it_packs(refusal):
    packed = gzip.compress(b"\n" * 2**20) * (FILE_BYTES // 2**20 + 1)

    assert refusal("all.csv.gz", packed) == "it is over 64 MB once unpacked; split it."


def test_short_rows_count_as_wide_as_their_header(refusal):
    data = HEADER + b"," * 900 + b"\n" + ROW * (TABLE_CELLS // 900)

    assert refusal("wide.csv", data) == "it has over 5,000,000 cells; split it."


def test_running_out_of_memory_refuses_that_file(refusal):
    greedy = replace(IMPORTER, parse=lambda data, path: bytes(2**60))

    assert refusal("all.csv", ROW, greedy) == "it is too large for this machine's memory; split it."


@pytest.mark.parametrize(
    ("prices", "cause"),
    [
        ("150 240 180", "American prices"),
        ("-150 +280 +400", "American prices"),
        ("6/4 12/5 9/5", "fractional prices"),
        ("1.5 2.4 1.8", "its prices, such as 1.5, 2.4, 1.8, seem to be fractional"),
    ],
)
def test_polls_whose_prices_are_not_decimal_are_refused_as_what_they_are(refusal, prices, cause):
    game = "2022-10-14T09:00Z,soccer_epl,2022-10-15T14:00Z,Ashwick,Dunmere,betway,h2h"
    rows = [
        f"{game},{side},{price}" for side, price in zip(("Ashwick", "Draw", "Dunmere"), prices.split(), strict=True)
    ]

    assert cause in refusal("polls.csv", "\n".join([",".join(history.POLL_COLUMNS), *rows]).encode(), history.IMPORTER)


def workbook(pattern, replacement):
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for cells in (["Team", "Goals"], ["Ashwick", 3]):
        book.active.append(cells)
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return changed.getvalue()


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (rb"<cellStyles.*</cellStyles>", b""),
        (rb"</worksheet>", b'<extLst><ext uri="{0}"/></extLst></worksheet>'),
        (rb'ref="A1:B2"', b'ref="A1:A1"'),
    ],
    ids=["no default style", "an extension", "a wrong size"],
)
def test_another_programs_workbook_is_read_whole_and_without_warnings(pattern, replacement):
    data = workbook(pattern, replacement)

    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")
        table = read_table(data, ["Team", "Goals"])

    assert (table.rows, shown) == ([(2, ["Ashwick", "3"])], [])
