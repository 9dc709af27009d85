"""A match as a feed lists it. Every feed returns this one type, and knows nothing of the stored matches."""

from datetime import datetime, timedelta
from enum import Enum, auto

from msgspec import Struct

from betting.prices.quotes import MarketOdds

LISTED_WITHIN = timedelta(days=8)  # a later match may yet be moved so far that it would look like another

Links = tuple[tuple[str, str], ...]  # bookmakers, each with the address of its page for a match


class Status(Enum):
    WAITING = auto()
    BEGUN = auto()  # with a score, it has also ended
    CALLED_OFF = auto()
    ABANDONED = auto()


class LiveScore(Struct, frozen=True, gc=False):
    """The score of a match that is being played. It is only shown, and settles nothing. The field names are stored."""

    home: int
    away: int
    seen_at: datetime


class Listing(Struct, frozen=True, gc=False):
    key: str  # the feed's own id, if it has one
    competition: str
    home: str  # as the feed spells it
    away: str
    start: datetime
    status: Status = Status.WAITING
    score: tuple[int, int] | None = None  # on which bets are settled, once it has ended
    books: tuple[MarketOdds, ...] | None = None  # none if this answer does not speak of prices
    is_timed: bool = True  # otherwise its start is a placeholder
    venue: str = ""
    stage: str = ""
    is_neutral: bool = False
    links: Links = ()
    score_so_far: tuple[int, int] | None = None  # while it is being played
