"""An event with all that was ever said of it (`EventHistory`), and as it was known at one instant (`Event`)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Generic, TypeVar, cast

import msgspec

from betting.events.facts import Fact, Role, Schedule, Score
from betting.prices.quotes import FeedQuotes, Quote, standing_quotes

F = TypeVar("F", bound=Fact, covariant=True)

TIP_HORIZON = timedelta(days=4)  # how far ahead tips look, value tips aside
VALUE_HORIZON = timedelta(days=7)
FORECAST_HORIZON = timedelta(days=10)
OF_RECORD = 100  # a fact of this rank or more is from the sport's source of record


@dataclass(frozen=True, slots=True)
class FactVersion(Generic[F]):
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
        return msgspec.json.decode(self.body, type=self.kind)

    @property
    def official(self) -> bool:
        return self.rank >= OF_RECORD


@dataclass(frozen=True)
class Event:
    """A match or a pool round. It holds nothing that became known later, so whoever reads it cannot look ahead."""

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

    def get(self, kind: type[F]) -> F | None:
        versions = self.versions(kind)
        return versions[-1].fact if versions else None

    def versions(self, kind: type[F]) -> Sequence[FactVersion[F]]:
        return cast("Sequence[FactVersion[F]]", self.known.get(kind, ()))

    @cached_property
    def quotes(self) -> list[Quote]:
        """Those that stand; once it has started, those that stood last. A match that is called off has none."""
        return [] if self.called_off else standing_quotes(self.feeds, min(self.instant, self.start))

    @property
    def sharp_moved_at(self) -> datetime | None:
        """When a feed of sharp prices last changed its word. An offer that was seen earlier is worth another look."""
        return max((quotes.moved_at for quotes in self.feeds if quotes.feed.leads), default=None)

    @property
    def ended(self) -> bool:
        return any(kind.role is Role.RESULT for kind in self.known)

    @property
    def confirmed(self) -> bool:
        """It has ended, by more than a live feed's word."""
        return self.ended and not ((score := self.get(Score)) and score.provisional)

    def changed_at(self, *, prices: bool) -> datetime:
        """When the last thing that a forecast of it rests on became known."""
        roles = (Role.PRE_MATCH, Role.PRICE) if prices else (Role.PRE_MATCH,)
        facts = [known.at for kind, versions in self.known.items() if kind.role in roles for known in versions]
        return max(facts + [feed.known_at for feed in self.feeds if prices])


@dataclass(frozen=True, slots=True)
class EventHistory:
    id: int
    competition: str
    home: str
    away: str
    facts: list[FactVersion[Fact]]  # in the order in which they became known
    key: str = ""
    quotes: list[FeedQuotes] = field(default_factory=list)  # likewise, for each feed

    def as_of(self, instant: datetime) -> Event | None:
        """None until the event has been announced."""
        latest = {(known.kind, known.origin): known for known in self.facts if known.at <= instant}
        kinds: dict[type[Fact], list[FactVersion[Fact]]] = {}
        for known in sorted(latest.values(), key=lambda known: (known.rank, known.at)):
            kinds.setdefault(known.kind, []).append(known)
        if Schedule not in kinds:
            return None
        schedule = cast("Schedule", kinds[Schedule][-1].fact)
        last_words = {quotes.origin: quotes for quotes in self.quotes if quotes.known_at <= instant}
        feeds = [quotes.as_of(instant) for quotes in last_words.values()]
        names = self.id, self.competition, self.home, self.away
        return Event(*names, schedule.day, schedule.start, kinds, self.key, schedule.called_off, feeds, instant)

    @property
    def price_changes(self) -> set[datetime]:
        """When a quote or a pool's shares changed."""
        shares = {known.at for known in self.facts if known.kind.role is Role.PRICE}
        return shares | {quotes.known_at for quotes in self.quotes}
