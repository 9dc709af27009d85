"""An event with all that was ever said of it (`EventHistory`), and as it was known at one instant (`Event`)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cache, cached_property
from operator import attrgetter
from typing import Generic, TypeVar, cast

import msgspec

from betting.competitions.competition import competition_of
from betting.events.facts import Fact, Role, Schedule, Score
from betting.prices.market_view import Books
from betting.prices.quotes import FeedQuotes, Quote, latest, standing_quotes

F = TypeVar("F", bound=Fact, covariant=True)

Team = tuple[str, str]  # its namespace, and its name

TIP_HORIZON = timedelta(days=4)  # how far ahead tips look, value tips aside
VALUE_HORIZON = timedelta(days=7)
FORECAST_HORIZON = timedelta(days=10)
END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_WEIGHT = attrgetter("rank", "at")
OF_RECORD = 100  # a fact of this rank or more is from the sport's source of record


class FactVersion(msgspec.Struct, Generic[F], frozen=True, gc=False):
    """A fact, with when and from where it became known. It is kept as JSON, as history unpacked fills a gigabyte."""

    kind: type[F]
    body: str
    at: datetime
    origin: str = ""
    rank: int = 0  # where origins disagree the higher one stands, and between equals the later word

    @staticmethod
    def of(fact: Fact, at: datetime, origin: str = "", rank: int = 0) -> "FactVersion[Fact]":
        return FactVersion(type(fact), msgspec.json.encode(fact).decode(), at, origin, rank)

    @property
    def fact(self) -> F:
        return cast(F, _decoder(self.kind).decode(self.body))

    @property
    def official(self) -> bool:
        return self.rank >= OF_RECORD


_decoder = cache(msgspec.json.Decoder)


@dataclass
class Event:
    """A match or a pool round, as it was known at one instant.

    It holds nothing that became known later, so whoever reads it cannot look ahead.
    """

    id: int
    competition: str
    home: str
    away: str
    day: date
    start: datetime
    known: Mapping[type[Fact], Sequence[FactVersion[Fact]]]  # each origin's last word, the weightiest last
    key: str  # the source's own id, where it has one
    called_off: bool
    feeds: Sequence[FeedQuotes]  # each feed's last word
    instant: datetime = field(compare=False)

    @property
    def teams(self) -> tuple[Team, Team]:
        namespace = competition_of(self.competition).namespace
        return (namespace, self.home), (namespace, self.away)

    def get(self, kind: type[F]) -> F | None:
        versions = self.versions(kind)
        return versions[-1].fact if versions else None

    def versions(self, kind: type[F]) -> Sequence[FactVersion[F]]:
        return cast("Sequence[FactVersion[F]]", self.known.get(kind, ()))

    @cached_property
    def score(self) -> Score | None:
        """Return the score from the highest-ranked source.

        If another source says that play was abandoned at that score, it is believed, as a file can list such a match as
        played.
        """
        scores = [version.fact for version in self.versions(Score)]
        if not scores:
            return None
        last = scores[-1]
        return next(
            (each for each in scores if each.abandoned and (each.home, each.away) == (last.home, last.away)), last
        )

    @cached_property
    def quotes(self) -> list[Quote]:
        """Return the quotes that stand, or after the start those that stood last.

        A match that is called off has none.
        """
        return [] if self.called_off else standing_quotes(self.feeds, min(self.instant, self.start))

    @cached_property
    def books(self) -> Books:
        """Return the books that say what the market believes now. None is much older than the newest in its market."""
        return Books([quote.book for quote in (self.quotes if len(self.feeds) == 1 else latest(self.quotes))])

    def has_prices_from(self, origin: str) -> bool:
        return any(book.odds for quotes in self.feeds if quotes.origin == origin for book in quotes.books)

    def schedule_of(self, origin: str) -> Schedule | None:
        return next((version.fact for version in self.versions(Schedule) if version.origin == origin), None)

    @property
    def ended(self) -> bool:
        return any(kind.role is Role.RESULT for kind in self.known)

    @property
    def confirmed(self) -> bool:
        """Say whether the event has ended by more than a live feed's word."""
        return self.ended and not ((score := self.get(Score)) and score.provisional)

    def changed_at(self, *, prices: bool) -> datetime:
        """Return when the last thing that a forecast of the event rests on became known."""
        roles = (Role.PRE_MATCH, Role.PRICE) if prices else (Role.PRE_MATCH,)
        facts = [known.at for kind, versions in self.known.items() if kind.role in roles for known in versions]
        return max(facts + [feed.known_at for feed in self.feeds if prices])


@dataclass(slots=True)
class EventHistory:
    id: int
    competition: str
    home: str
    away: str
    facts: list[FactVersion[Fact]]  # in the order in which they became known
    key: str = ""
    quotes: list[FeedQuotes] = field(default_factory=list)  # likewise, for each feed
    _last: tuple[Event, datetime] | None = field(default=None, init=False, compare=False)  # and until when it stands

    def current(self, now: datetime) -> Event | None:
        """Return the event as `as_of` does, but reuse the object while it is unchanged, to keep its cached prices."""
        if self._last is None or not self._last[0].instant <= now < self._last[1]:
            event = self.as_of(now)
            self._last = (event, self._stands_until(event)) if event else None
        return self._last[0] if self._last else None

    def replace_quotes(self, quotes: FeedQuotes) -> None:
        """Replace a feed's earlier quotes with these. This suits only a history that is kept for the present alone."""
        self.quotes, self._last = list({each.origin: each for each in (*self.quotes, quotes)}.values()), None

    def as_of(self, instant: datetime) -> Event | None:
        """Return the event as it was known then, or None if it had not been announced."""
        last_facts = {(version.kind, version.origin): version for version in self.facts if version.at <= instant}
        kinds: dict[type[Fact], list[FactVersion[Fact]]] = {}
        for version in sorted(last_facts.values(), key=_WEIGHT):
            kinds.setdefault(version.kind, []).append(version)
        if Schedule not in kinds:
            return None
        schedule = _schedule(self.competition, cast("list[FactVersion[Schedule]]", kinds[Schedule]))
        last_words = {quotes.origin: quotes for quotes in self.quotes if quotes.known_at <= instant}
        feeds = [quotes.as_of(instant) for quotes in last_words.values()]
        names = self.id, self.competition, self.home, self.away
        return Event(*names, schedule.day, schedule.start, kinds, self.key, schedule.called_off, feeds, instant)

    def _stands_until(self, event: Event) -> datetime:
        """Return the first instant at which `as_of` could give something other than this event, which it gave."""
        now = event.instant
        later = [version.at for version in self.facts if version.at > now]
        later += [max(quotes.known_at, now) for quotes in self.quotes if quotes.seen_at > now or quotes.known_at > now]
        later += [at for quotes in event.feeds if (at := quotes.expires_at) and now < at <= event.start]
        return min(later, default=END_OF_TIME)

    @property
    def price_changes(self) -> set[datetime]:
        """Return the instants at which a quote or a pool's shares changed."""
        shares = {known.at for known in self.facts if known.kind.role is Role.PRICE}
        return shares | {quotes.known_at for quotes in self.quotes}


def _schedule(competition: str, versions: Sequence[FactVersion[Schedule]]) -> Schedule:
    """Return one schedule from those of several sources.

    The highest-ranked source names the day. On that day the earliest time stands, as no tip may come after the start.
    """
    schedule = versions[-1].fact
    if len(versions) == 1 or versions[-1].official:
        return schedule
    listers = competition_of(competition).fixtures  # an archive may only have guessed the time
    others = (version.fact for version in versions if version.origin.partition("/")[0] in listers)
    start = min([schedule.start, *(other.start for other in others if other.day == schedule.day)])
    return msgspec.structs.replace(schedule, start=start)
