"""News that is neither a tip nor a result, in codes and figures. The tags and field names are the stored format."""

from datetime import datetime

from msgspec import Struct

from betting.edge.fits import Fit


class Scratched(Struct, frozen=True, tag="scratched"):
    game: str
    venue: str
    leg: int
    number: int
    name: str
    reserve: int | None  # none if ATG's own order has to decide
    reserve_name: str
    varies: bool = False  # from coupon to coupon, so no one reserve is named

    @property
    def key(self) -> str:
        """Return the key of this scratching, so that a system's holders hear of it only once."""
        return f"{self.leg}/{self.number}/{self.reserve or ''}"


class Restored(Struct, frozen=True, tag="restored"):
    as_of: datetime


class SubscriptionLost(Struct, frozen=True, tag="subscription-lost"):
    """A notice that the backup that was restored is older than the chat's subscription."""


class Broken(Struct, frozen=True, tag="broken"):
    component: str
    problem: str  # with `values`, the parts of a `Problem`
    values: dict[str, str] = {}


class Recovered(Struct, frozen=True, tag="recovered"):
    component: str


class HistoryRead(Struct, frozen=True, tag="history-read"):
    sports: tuple[str, ...]


class Backfill(Struct, frozen=True):
    sport: str
    read: int  # pages
    owed: int


class ReadingHistory(Struct, frozen=True, tag="reading-history"):
    backfills: tuple[Backfill, ...]


class SendLimit(Struct, frozen=True, tag="send-limit"):
    chats: int  # that a tip will not reach in time
    minutes: int  # until its start


class EdgeStanding(Struct, frozen=True, tag="edge-standing"):
    """A notice that a segment has fallen silent, has tips again, or has earned them."""

    fit: Fit
    was_silent: bool = False


OperatorNotice = Broken | Recovered | HistoryRead | ReadingHistory | SendLimit | EdgeStanding
Notice = Scratched | Restored | SubscriptionLost | OperatorNotice
