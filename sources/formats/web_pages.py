"""A web page's table rows, title and own addresses, read in one pass."""

import re
from html.parser import HTMLParser

from betting.errors import Unreadable
from sources.formats.limits import PAGE_BYTES, check_size
from sources.formats.spreadsheets import text_of


class WebPage(HTMLParser):
    """A parsed web page.

    It builds no tree, whose cost would grow with the square of the tags that a page leaves open.
    """

    def __init__(self, data: bytes) -> None:
        super().__init__()
        check_size(len(data), PAGE_BYTES)
        self.rows: list[list[str]] = []
        self.title = ""
        self.addresses: list[str] = []
        self._tag, self._text = "", list[str]()  # of the open cell or title
        text = text_of(data)
        if "</table" not in text.lower():
            raise Unreadable("the page has no table, or is cut short")
        try:
            self.feed(text)
        except (AssertionError, ValueError) as error:  # the parser's ways to reject markup
            raise Unreadable("it is no web page that can be read") from error
        self.addresses += re.findall(r"<!-- saved from url=(\S+)", text)  # a browser's note

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("tr", "td", "th", "title"):
            self._end_text()
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th", "title"):
            self._tag = tag
        elif ("rel", "canonical") in attrs or ("property", "og:url") in attrs:
            self.addresses += [value for name, value in attrs if name in ("href", "content") and value]

    def handle_endtag(self, tag: str) -> None:
        if tag in ("table", "tr", "td", "th", "title"):
            self._end_text()

    def handle_data(self, data: str) -> None:
        if self._tag:
            self._text.append(data)

    def _end_text(self) -> None:
        if self._tag == "title":
            self.title = self.title or "".join(self._text)
        elif self._tag and self.rows:
            self.rows[-1].append("".join(self._text))
        self._tag, self._text = "", []
