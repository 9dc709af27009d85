"""How a published tip stands until its start."""

from datetime import datetime

from msgspec import Struct

from betting.bets.wagers import FixedOddsWager, Wager
from betting.tips.journal import Why


class Availability(Struct, frozen=True):
    """Where a tip can be had now. A value tip lists only the bookmakers at which it is value."""

    start: datetime  # the earliest that is known
    offers: tuple[Wager, ...] = ()  # the best first
    expires_at: datetime | None = None  # when the first of their quotes does
    gone: Why | None = None  # with neither offers nor this, the tip is waiting for a forecast

    @property
    def is_decided(self) -> bool:
        return bool(self.offers or self.gone)

    @property
    def bookmakers(self) -> set[str]:
        """A new one can make the tip news to a chat that has none of the others."""
        return {offer.bookmaker if isinstance(offer, FixedOddsWager) else offer.game for offer in self.offers}

    @property
    def value_at(self) -> set[str]:
        return {offer.bookmaker for offer in self.offers if isinstance(offer, FixedOddsWager) and offer.value}
