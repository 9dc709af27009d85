"""How bytes become JSON, text and tables."""

from codecs import BOM_UTF8

import pytest

from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import table_of, text_of


@pytest.mark.parametrize("data", [b"", BOM_UTF8])
def test_an_empty_file_is_read_without_a_word_in_the_log(data, caplog):
    assert (text_of(data), caplog.messages) == ("", [])


def test_an_answer_may_begin_with_a_byte_order_mark():
    assert Node.parse(BOM_UTF8 + '{"track": "Åby"}'.encode())["track"].text() == "Åby"


def test_an_answer_in_another_encoding_is_refused_and_not_guessed_at():
    with pytest.raises(Unreadable, match="not whole JSON"):
        Node.parse('{"track": "Åby"}'.encode("cp1252"))


def test_a_line_break_in_a_pages_short_row_is_no_open_quotation_mark():
    table = table_of([["Date", "Team"], ["Playoffs\n"], ["1030", "Miami"]], ["Date", "Team"])

    assert [row["team"] for row in table.records(ParsedBatch())] == ["", "Miami"]
