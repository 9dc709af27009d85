"""How large an answer or a file may be. Parsing takes many times its bytes, so each format is counted in its own units.

Each comment gives the largest real one that has been seen.
"""

from betting.errors import Unreadable

MB = 2**20

FILE_BYTES = 64 * MB  # once unpacked; three years of V75 are 46 MB
ZIP_BYTES = 1024 * MB  # of all its files, which are read one at a time
JSON_VALUES = 1_000_000  # a day of ESPN's football has 30,000, and a month of its NBA about 300,000
JSON_LINES, JSON_LINES_VALUES = 20_000, 5_000_000  # 667 rounds, and 3.5 million
TABLE_ROWS, POLL_ROWS = 100_000, 400_000  # 22,000 NBA games, and 262,000 polled prices
TABLE_CELLS, TABLE_COLUMNS = 5_000_000, 1000  # 2.6 million, and under 200
TEXT_LENGTH = 2000  # characters that are tidied of a name or other text
PAGE_BYTES = 2 * MB  # half a season of NBA lines is 0.25 MB
WORKBOOK_PARTS, WORKBOOK_SHEETS = 1000, 100  # football-data has a sheet for each of 22 leagues
# XML elements and attributes. A sheet's rows are read one at a time, and all else is held in memory.
WORKBOOK_MARKUP, HELD_MARKUP = 6_000_000, 300_000
HELD_BYTES = 4 * MB


class TooLarge(Unreadable):
    """An answer or a file is over a limit."""


def check_count(found: int, most: int, things: str) -> None:
    """Raise TooLarge if there are too many of these things, such as "rows"."""
    if found > most:
        raise TooLarge(f"it has over {most:,} {things}")


def check_size(size: int, most: int) -> None:
    """Raise TooLarge if there are too many bytes."""
    if size > most:
        raise TooLarge(f"it is over {most // MB:,} MB once unpacked")


def check_json(text: str | bytes, most: int = JSON_VALUES) -> None:
    """Raise TooLarge if JSON has too many values.

    They are counted without parsing: each follows a comma or an opening bracket.
    """
    if len(text) > most:  # so that usual answers cost nothing
        found = sum(map(text.count, ",[{")) if isinstance(text, str) else sum(map(text.count, b",[{"))
        check_count(found, most, "JSON values")
