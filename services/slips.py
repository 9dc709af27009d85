"""A slip: the prices that someone has tapped, one for each match, on their way to becoming a bet."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from betting.bets.own_bets import LegTerms, Terms, check_leg_count
from betting.bets.wagers import JOINED
from betting.events.events import Event
from betting.prices.markets import Pick
from services import price_tables
from services.access import Caller
from storage.events import facts


class SlipLeg(NamedTuple):
    event: int
    pick: Pick
    odds: float  # as it was tapped
    bookmaker: str


@dataclass(frozen=True, slots=True)
class Slip:
    legs: tuple[SlipLeg, ...] = ()

    @property
    def odds(self) -> float:
        return prod(leg.odds for leg in self.legs)

    @property
    def bookmaker(self) -> str:
        """Return the bookmaker of all its legs, or nothing if they differ."""
        names = {leg.bookmaker for leg in self.legs}
        return names.pop() if len(names) == 1 else ""

    def with_leg(self, new: SlipLeg) -> "Slip":
        """Return the slip with this leg, in place of any other on its match."""
        legs = {leg.event: leg for leg in (*self.legs, new)}
        check_leg_count(len(legs))
        return Slip(tuple(legs.values()))

    def without(self, event: int) -> "Slip":
        return Slip(tuple(leg for leg in self.legs if leg.event != event))

    def terms(self, odds: float | None = None, bookmaker: str = "") -> Terms:
        """Return the bet that it comes to. Any odds that are given are the whole bet's."""
        prices = [*[JOINED] * (len(self.legs) - 1), odds] if odds else [leg.odds for leg in self.legs]
        legs = (LegTerms(leg.event, leg.pick, price) for leg, price in zip(self.legs, prices, strict=False))
        return Terms(tuple(legs), bookmaker or self.bookmaker)


class CheckedLeg(NamedTuple):
    leg: SlipLeg
    event: Event
    prices: dict[str, float]  # the pick's at present, by bookmaker; none once the match has begun


def checked(caller: Caller, slip: Slip) -> list[CheckedLeg]:
    """Return the legs whose matches are still listed, each with its present prices."""
    with caller.read() as session:
        events = facts.by_id(session, [leg.event for leg in slip.legs], caller.now)
    sports = {code for sport in caller.bot.match_sports for code in sport.competitions}
    listed = [leg for leg in slip.legs if leg.event in events and events[leg.event].competition in sports]
    return [CheckedLeg(leg, events[leg.event], _prices(events[leg.event], leg.pick)) for leg in listed]


def at_one_bookmaker(caller: Caller, legs: Sequence[CheckedLeg]) -> list[Slip]:
    """Return the slip at each of the chat's bookmakers that offers all its legs, the highest odds first."""
    names = caller.preferences.bookmakers or sorted({name for each in legs for name in each.prices})
    slips = [
        Slip(tuple(each.leg._replace(odds=each.prices[name], bookmaker=name) for each in legs))
        for name in names
        if legs and all(name in each.prices for each in legs)
    ]
    return sorted(slips, key=lambda slip: -slip.odds)


def _prices(event: Event, pick: Pick) -> dict[str, float]:
    rows = price_tables.rows(event, pick.market, pick.line) if event.instant < event.start else []
    return {row.bookmaker: odds for row in rows if (odds := row.odds[pick.place])}
