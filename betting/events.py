"""An event with all that was ever said of it (`EventHistory`), and as it was known at one instant (`Event`)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Generic, TypeVar, cast

import msgspec

from betting.facts import Fact, Role, Schedule, Score

F = TypeVar("F", bound=Fact, covariant=True)

TIP_HORIZON = timedelta(days=4)  # tips look no further ahead
FORECAST_HORIZON = timedelta(days=10)  # forecasts do, for those who ask


@dataclass(frozen=True, slots=True)
class Known(Generic[F]):
    """A fact, with when and from where it became known. It is kept as JSON, as history unpacked fills a gigabyte."""

    kind: type[F]
    body: str
    at: datetime
    origin: str = ""
    official: bool = False  # from the sport's source of record, whose word beats any other's

    @staticmethod
    def of(fact: Fact, at: datetime, origin: str = "", official: bool = False) -> "Known[Fact]":
        return Known(type(fact), msgspec.json.encode(fact).decode(), at, origin, official)

    @property
    def fact(self) -> F:
        return msgspec.json.decode(self.body, type=self.kind)


@dataclass(frozen=True, slots=True)
class Event:
    """A match or a pool round. It holds nothing that became known later, so whoever reads it cannot look ahead."""

    id: int
    competition: str
    home: str
    away: str
    day: date
    start: datetime
    known: Mapping[type[Fact], Sequence[Known[Fact]]]  # each origin's last word, the weightiest last
    key: str = ""  # the source's own id, where it has one

    def get(self, kind: type[F]) -> F | None:
        versions = self.versions(kind)
        return versions[-1].fact if versions else None

    def versions(self, kind: type[F]) -> Sequence[Known[F]]:
        return cast("Sequence[Known[F]]", self.known.get(kind, ()))

    @property
    def ended(self) -> bool:
        return any(kind.role is Role.RESULT for kind in self.known)

    @property
    def confirmed(self) -> bool:
        """It has ended, by more than a live feed's word."""
        return self.ended and not ((score := self.get(Score)) and score.provisional)

    def is_open(self, now: datetime) -> bool:
        """It can be tipped."""
        return now < self.start <= now + TIP_HORIZON and not self.ended


@dataclass(frozen=True, slots=True)
class EventHistory:
    id: int
    competition: str
    home: str
    away: str
    facts: list[Known[Fact]]  # in the order in which they became known
    key: str = ""

    def as_of(self, instant: datetime) -> Event | None:
        """None until the event has been announced."""
        latest = {(known.kind, known.origin): known for known in self.facts if known.at <= instant}
        kinds: dict[type[Fact], list[Known[Fact]]] = {}
        for known in sorted(latest.values(), key=lambda known: (known.official, known.at)):
            kinds.setdefault(known.kind, []).append(known)
        if Schedule not in kinds:
            return None
        schedule = cast("Schedule", kinds[Schedule][-1].fact)
        return Event(self.id, self.competition, self.home, self.away, schedule.day, schedule.start, kinds, self.key)

    def instants(self, role: Role) -> list[datetime]:
        return [known.at for known in self.facts if known.kind.role is role]
