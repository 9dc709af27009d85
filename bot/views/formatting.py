"""Times, odds and names, as one chat wants them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from betting.events import Event
from betting.markets import MarketCode, Pick
from betting.odds import written
from betting.outcomes import LegOutcome, Void
from betting.preferences import Preferences
from betting.wagers import Leg

VOID = {
    Void.MOVED: "moved",
    Void.STARTED: "already started",
    Void.AWARDED: "awarded",
    Void.WITHDRAWN: "result withdrawn",
    Void.NOT_PLAYED: "not played",
    Void.CANCELLED: "cancelled",
    Void.UNDELIVERED: "not delivered in time",
}


@dataclass(frozen=True, slots=True)
class Formatter:
    preferences: Preferences
    now: datetime
    competitions: Mapping[str, str]

    def time(self, instant: datetime) -> str:
        return f"{self.preferences.local(instant):%H:%M}"

    def day(self, instant: datetime) -> str:
        local = self.preferences.local(instant)
        return f"{local:%a} {local.day} {local:%B}"

    def moment(self, instant: datetime) -> str:
        """With the weekday alone within three days of today, where each weekday comes only once."""
        local = self.preferences.local(instant)
        near = abs((local.date() - self.preferences.local(self.now).date()).days) <= 3
        return f"{local:%a %H:%M}" if near else f"{self.day(instant)} {self.time(instant)}"

    def is_today(self, instant: datetime) -> bool:
        return self.preferences.local(instant).date() == self.preferences.local(self.now).date()

    def odds(self, odds: float) -> str:
        return written(odds, self.preferences.odds_format)

    def competition(self, code: str) -> str:
        return self.competitions.get(code, code)

    def backed(self, leg: Leg) -> str:
        return f"{selection(leg.pick, leg)} at {self.odds(leg.odds)}"


def match(leg: Leg) -> str:
    return f"{leg.home} v {leg.away}"


def selection(pick: Pick, teams: Leg | Event) -> str:
    name = {"home": teams.home, "away": teams.away}.get(pick.selection, pick.selection.capitalize())
    if pick.line is None:
        return name
    if pick.market == MarketCode.HANDICAP:
        return f"{name} {(pick.line if pick.selection == 'home' else -pick.line) + 0.0:+g}"
    return f"{name} {pick.line:g}"


def void_reason(leg: LegOutcome) -> str:
    return VOID[leg.void] if leg.void else ""


def multiple(legs: int) -> str:
    return {2: "Double", 3: "Treble"}.get(legs, f"{legs}-fold")
