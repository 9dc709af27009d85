"""One page of a day's fixtures or scores, with the buttons that turn it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Generic, TypeVar

from betting.events.events import Event
from bot.core.replies import Bold, Button, Paragraph
from services.match_days import MatchDay
from services.wording.formatting import competition, day_name
from services.wording.language import _, ngettext

T = TypeVar("T")

PAGE = 20  # matches


@dataclass(frozen=True)
class DayPage(Generic[T]):
    found: MatchDay[T]
    wanted: date
    asked_page: int  # from 0
    today: date

    @property
    def matches(self) -> Sequence[T]:
        return self.found.matches[self._page * PAGE : (self._page + 1) * PAGE]

    @property
    def heading(self) -> list[str]:
        """Name the day, after the one that was asked for if that has nothing."""
        day, count = self.found.day, len(self.found.matches)
        title = Bold(ngettext("{day}: {count} match", "{day}: {count} matches", count, day=self._name(day)))
        is_missed = self.wanted not in (day, self.today)
        return [_("{day}: nothing is listed.", day=self._name(self.wanted)), title] if is_missed else [title]

    def buttons(self, handler: str, league: str) -> list[list[Button]]:
        def key(label: str, day: date, page: int = 0) -> Button:
            return Button(label, f"{handler}:{day}:{page}:{league}")

        found, page = self.found, self._page
        pages = [key(_("‹ Back"), found.day, page - 1)] if page else []
        pages += [key(_("More ›"), found.day, page + 1)] if page < self._last else []
        days = [key(f"‹ {self._name(found.earlier)}", found.earlier)] if found.earlier else []
        days += [key(f"{self._name(found.later)} ›", found.later)] if found.later else []
        return [row for row in (pages, days) if row]

    @property
    def _last(self) -> int:
        return (len(self.found.matches) - 1) // PAGE

    @property
    def _page(self) -> int:
        return min(self.asked_page, self._last) if self.found.day == self.wanted else 0

    def _name(self, day: date) -> str:
        return day_name(day, self.today)


def by_league(lines: Iterable[tuple[Event, str]]) -> list[Paragraph]:
    """Put each match's line under its league's name."""
    leagues = groupby(((event.competition, line) for event, line in lines), key=itemgetter(0))
    return [[Bold(competition(code)), *(line for _code, line in its)] for code, its in leagues]


def league_buttons(codes: Iterable[str], handler: str, day: date) -> list[list[Button]]:
    return [[Button(competition(code), f"{handler}:{day}:0:{code}")] for code in sorted(codes)]
