"""Reading a saved record line by line, whatever its size."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper
from itertools import count

from betting.records.proof.findings import Fault

LONGEST_LINE = 2**24  # characters; a gap this long lists some 450,000 lost seals
BLANK_LINES = 100  # at most, at the end of a file


def lines_in(file: BufferedReader) -> Iterator[str]:
    """Yield the lines without their ends. Editors and shells may have changed those, and the encoding."""
    encoding = "utf-16" if file.peek(2).startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    blanks = 0
    with TextIOWrapper(file, encoding, errors="replace") as text:
        for number in count(1):
            if not (line := text.readline(LONGEST_LINE + 1)):
                return
            if len(line) > LONGEST_LINE:
                raise Fault(number, f"it is over {LONGEST_LINE // 2**20} MB long, which no entry of a record is")
            if not line.isspace() and not blanks:
                yield line.rstrip()
            elif line.isspace() and blanks < BLANK_LINES:
                blanks += 1
            else:
                raise Fault(number - blanks, "it is empty, and a record has no empty lines. Remove them")
