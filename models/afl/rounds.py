"""Line results by round, as HELP sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from betting.events.events import Event
from betting.events.facts import Schedule
from betting.prices.closing import closing_books
from betting.prices.market_view import main_line, market_view
from betting.prices.markets import MarketCode
from models.lines import Floats

LONGEST_ROUND = 5  # days from its first game to its last, unless a source says that it was split


@dataclass(frozen=True, slots=True)
class LineAndPrice:
    """The home side's line and head-to-head price, both of one moment."""

    line: float
    price: float


def line_and_price(event: Event) -> LineAndPrice | None:
    """Return the home side's line and price that could be bet on, or the closing ones if history has no others."""
    books = list(event.books or closing_books(event))
    line, odds = main_line(books, MarketCode.HANDICAP), market_view(books, MarketCode.WINNER).typical
    return LineAndPrice(line, odds[0]) if line is not None and odds else None


@dataclass
class Round:
    """Games that were played together. One that is made up months later counts then, whatever its number."""

    first_day: date
    number: str  # empty for finals, and where no source gives it
    teams: set[str] = field(default_factory=set)
    prices: list[float] = field(default_factory=list)
    covers: list[float] = field(default_factory=list)  # 1 if the home side beat the line, and -1 if not; no pushes

    @property
    def season(self) -> int:
        return self.first_day.year

    def takes(self, event: Event) -> bool:
        if self.teams & {event.home, event.away} or event.day.year != self.season:
            return False
        return (event.day - self.first_day).days <= LONGEST_ROUND or "" != self.number == _number(event)


def extend(rounds: list[Round], results: Iterable[Event]) -> list[Round]:
    for event in results:
        score = event.score
        if score is None or score.awarded:
            continue
        if not (rounds and rounds[-1].takes(event)):
            rounds.append(Round(event.day, _number(event)))
        rounds[-1].teams |= {event.home, event.away}
        if (quoted := line_and_price(event)) and (lead := score.home - score.away + quoted.line):
            rounds[-1].prices.append(quoted.price)
            rounds[-1].covers.append(1.0 if lead > 0 else -1.0)
    return rounds


def tables(rounds: Sequence[Round]) -> tuple[Floats, Floats]:
    """Return the home prices' implied chances and the line results, with a row for each round.

    Zeros fill short rows.
    """
    chances, covers = np.zeros((2, len(rounds), max(len(each.covers) for each in rounds)))
    for row, each in enumerate(rounds):
        chances[row, : len(each.prices)] = np.reciprocal(each.prices)
        covers[row, : len(each.covers)] = each.covers
    return chances, covers


def _number(event: Event) -> str:
    stages = (known.fact.stage for known in reversed(event.versions(Schedule)))
    return next((stage for stage in stages if stage.isdigit()), "")
