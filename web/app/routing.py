"""What a screen is written with: its routes, its caller and its form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from services.access import Caller, OutOfDate
from services.wording.formatting import Formatter


@dataclass(frozen=True, slots=True)
class Telegram:
    """The bot's place at Telegram. With no token, only a browser's sign-in lets anyone in."""

    token: str = field(default="", repr=False)
    url: str = ""


@dataclass
class AppCaller(Caller):
    """A subscriber in the app, for the length of one request. Their chat is their private one."""

    telegram: Telegram = field(default_factory=Telegram)
    is_in_browser: bool = False

    @property
    def owner(self) -> str:
        """Return the name under which a browser keeps this subscriber's slip. It is another one after /forget."""
        return f"{self.chat_id}/{self.chat.joined}"

    @property
    def formatter(self) -> Formatter:
        return Formatter(self.preferences, self.now)


class Form:
    """The fields of a request's path, query and body. Any may be missing or forged."""

    def __init__(self, fields: Sequence[tuple[str, str]]) -> None:
        self._fields = fields

    def __getitem__(self, name: str) -> str:
        """Return the last value of this name, or an empty text."""
        return next(reversed(self.all(name)), "")

    def all(self, name: str) -> list[str]:
        return [value.strip() for key, value in self._fields if key == name]

    def has_changed(self, name: str) -> bool:
        """Say whether the reader has changed this field, or a box named as `field=value`. With no list, all count."""
        changed = self.all("changed")
        return not changed or name in changed

    def number(self, name: str) -> int:
        """Return a whole number that a page of ours has written."""
        if not ((text := self[name]).removeprefix("-").isdecimal() and len(text) < 18):
            raise OutOfDate
        return int(text)


class File(NamedTuple):
    name: str
    content: bytes


Screen = Callable[[AppCaller, Form], str]  # it returns the whole screen's HTML, or raises a UserError
Download = Callable[[AppCaller, Form], File]
S = TypeVar("S", bound=Screen)
SCREENS: dict[tuple[str, str], Screen] = {}  # by method and path
DOWNLOADS: dict[str, Download] = {}


def get(path: str) -> Callable[[S], S]:
    """Register a screen that changes nothing. A path may have parts like {event}."""
    return partial(_register, "GET", path)


def post(path: str) -> Callable[[S], S]:
    return partial(_register, "POST", path)


def _register(method: str, path: str, screen: S) -> S:
    SCREENS[method, path] = screen
    return screen


def download(path: str) -> Callable[[Download], Download]:
    """Register a file, which a link with `data-download` fetches. Its values go in the query."""
    return lambda make: DOWNLOADS.setdefault(path, make)
