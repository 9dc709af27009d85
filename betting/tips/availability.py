"""How a published tip stands until its start."""

from datetime import datetime, timedelta

from msgspec import Struct

from betting.bets.wagers import FixedOddsWager, Wager
from betting.tips.journal import Why

FIRST_REST = timedelta(minutes=5)
REST_GROWS = 4  # times, with each further lapse
MOST_LAPSES = 5  # that count; by then a rest is most of a day


class Lapse(Struct, frozen=True, array_like=True):
    """A count of the times that a tip has stopped being value at a bookmaker.

    It cannot be value there again before `until`.
    """

    bookmaker: str
    count: int
    until: datetime

    def again(self, now: datetime) -> "Lapse":
        """Return the record after one more lapse.

        The first lapse costs nothing. A price that keeps going in and out of value then rests longer each time.
        """
        rest = FIRST_REST * REST_GROWS ** (min(self.count, MOST_LAPSES) - 1) if self.count else timedelta(0)
        return Lapse(self.bookmaker, self.count + 1, now + rest)


class Availability(Struct, frozen=True):
    """The offers at which a tip can be had now. A value tip lists only the bookmakers at which it is value."""

    start: datetime  # the earliest that is known
    offers: tuple[Wager, ...] = ()  # the best first
    expires_at: datetime | None = None  # when the first of their quotes does
    gone: Why | None = None  # with neither offers nor this, the tip is waiting for a forecast
    lapses: tuple[Lapse, ...] = ()

    @property
    def is_decided(self) -> bool:
        return bool(self.offers or self.gone)

    @property
    def bookmakers(self) -> set[str]:
        """Return the bookmakers that offer the tip, or a system's game.

        A new one can make the tip news to a chat that has none of the others.
        """
        return {offer.bookmaker if isinstance(offer, FixedOddsWager) else offer.game for offer in self.offers}

    @property
    def value_at(self) -> set[str]:
        return {offer.bookmaker for offer in self.offers if isinstance(offer, FixedOddsWager) and offer.value}
