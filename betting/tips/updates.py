"""When a value tip that a chat has had is worth a new message, and when its message is worth an edit."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta
from enum import Enum, auto

from msgspec import Struct, structs

from betting.bets.wagers import FixedOddsWager, Wager

GROWTH = 0.03  # of the edge, since the chat was last told
DRIFT = 0.005  # a smaller change of the edge is not worth an edit
RESTS = tuple(timedelta(minutes=minutes) for minutes in (0, 0, 5, 15, 45, 60))  # after no refresh, one, two and so on
CALM = timedelta(hours=3)  # a price that has stood for so long starts again from the shortest rest

Prices = dict[str, tuple[float, float]]  # the odds and the edge, by bookmaker


class Better(Enum):
    GROWN = auto()
    NEW_BOOKMAKER = auto()


def value_offers(offers: Iterable[Wager], bookmakers: Collection[str] = ()) -> list[FixedOddsWager]:
    """Return the singles that are value at these bookmakers, or at any if none is named. The order is kept."""
    singles = (offer for offer in offers if isinstance(offer, FixedOddsWager) and len(offer.legs) == 1)
    return [offer for offer in singles if offer.value and (not bookmakers or offer.bookmaker in bookmakers)]


def how_better(
    best: FixedOddsWager, told: FixedOddsWager, known: Collection[str], bookmakers: Collection[str]
) -> Better | None:
    """Say why a chat should hear of its best offer, if it should. Edges count as they are shown, so rounded.

    `bookmakers` are the chat's own, and `known` those of them at which the tip was value when the chat heard of it.
    """
    if round(round(best.edge, 3) - round(told.edge, 3), 3) >= GROWTH:
        return Better.GROWN
    if bookmakers and best.bookmaker not in (told.bookmaker, *known):
        return Better.NEW_BOOKMAKER
    return None


def prices_of(offers: Iterable[Wager]) -> Prices:
    return {offer.bookmaker: (offer.odds, round(offer.edge, 3)) for offer in value_offers(offers)}


class Refresh(Struct, frozen=True):
    """The state that paces the edits that keep one tip's figures current. The field names are the stored format."""

    prices: Prices  # as of their last change that was worth an edit
    is_owed: bool = False  # the messages have not been refreshed since that change
    count: int = 0
    at: datetime | None = None  # of the last refresh

    @property
    def due_at(self) -> datetime | None:
        """Return when a refresh that is owed has rested for long enough."""
        return self.at + RESTS[min(self.count, len(RESTS) - 1)] if self.is_owed and self.at else None

    def after(self, prices: Prices, now: datetime) -> "Refresh":
        """Take in the present prices. If the messages are to be refreshed now, `at` becomes now."""
        moved = structs.replace(self, prices=prices, is_owed=True) if _differ(self.prices, prices) else self
        is_calm = self.at is None or not self.at <= now < self.at + CALM
        if moved.is_owed and (is_calm or (moved.due_at or now) <= now):
            return Refresh(prices, count=1 if is_calm else self.count + 1, at=now)
        return moved


def _differ(before: Mapping[str, tuple[float, float]], after: Mapping[str, tuple[float, float]]) -> bool:
    """Say whether a bookmaker has come or moved. One that has gone is edited out at once, and needs no refresh."""
    return any(
        name not in before or odds != before[name][0] or round(abs(edge - before[name][1]), 3) >= DRIFT
        for name, (odds, edge) in after.items()
    )
