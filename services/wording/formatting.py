"""Times, odds and names, as one chat wants them."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from babel import Locale
from babel.dates import format_date

from betting.bets import wording
from betting.bets.money import Money
from betting.bets.outcomes import LegOutcome
from betting.bets.wagers import JOINED, FixedOddsWager, Leg
from betting.competitions.competition import competition_of
from betting.events.events import Event
from betting.preferences import Preferences
from betting.prices.markets import Pick
from betting.prices.odds import LONGEST, written, written_at_least
from services.wording.language import _, spoken
from services.wording.numbers import amount, local

_written = lru_cache(maxsize=256)(format_date)  # Babel is slow, and every chat is told of the same few days


@dataclass(frozen=True, slots=True)
class Formatter:
    preferences: Preferences
    now: datetime

    def time(self, instant: datetime) -> str:
        return f"{self.preferences.local(instant):%H:%M}"

    def day(self, instant: datetime) -> str:
        return _written(self.preferences.local(instant).date(), "EEE d MMMM", spoken())

    def weekday(self, instant: datetime, *, short: bool = False) -> str:
        return _written(self.preferences.local(instant).date(), "EEE" if short else "EEEE", spoken())

    def moment(self, instant: datetime) -> str:
        """Write a day and a time. Within three days of today the weekday stands alone, as each then comes only once."""
        near = abs((self.preferences.local(instant).date() - self.preferences.local(self.now).date()).days) <= 3
        return f"{self.weekday(instant, short=True) if near else self.day(instant)} {self.time(instant)}"

    def is_today(self, instant: datetime) -> bool:
        return self.preferences.local(instant).date() == self.preferences.local(self.now).date()

    def odds(self, odds: float) -> str:
        return local(written(odds, self.preferences.odds_format))

    def least_odds(self, lowest: float, offered: float = LONGEST) -> str:
        """Write the price below which there is no value.

        It is never rounded down, nor up past the one that is offered.
        """
        return local(written_at_least(lowest, self.preferences.odds_format, offered))

    def stakes(self, wager: FixedOddsWager, booked: Money | None) -> list[str]:
        """Return the words for a tip's advised stake and its booked one, or none if it has neither."""
        advised = self.preferences.advised_stake(wager)
        if advised and booked is not None:
            return [_("stake {stake} (play money {booked})", stake=amount(advised), booked=amount(booked))]
        return [stake_words(stake) for stake in (advised, booked) if stake is not None]

    def backed(self, leg: Leg) -> str:
        if leg.odds == JOINED:
            return selection(leg.pick, leg)
        return _("{selection} at {odds}", selection=selection(leg.pick, leg), odds=self.odds(leg.odds))


def day_name(day: date, today: date, pattern: str = "EEEE d MMMM") -> str:
    near = {-1: _("Yesterday"), 0: _("Today"), 1: _("Tomorrow")}
    name = near.get((day - today).days) or _written(day, pattern, spoken())
    return name[0].upper() + name[1:]


def match(leg: Leg | Event) -> str:
    return _("{home} v {away}", home=leg.home, away=leg.away)


def selection(pick: Pick, teams: Leg | Event) -> str:
    return wording.selection(pick, teams, word=_, figure=local)


def void_reason(leg: LegOutcome) -> str:
    return _(wording.VOID[leg.void]) if leg.void else ""


def multiple(legs: int) -> str:
    return {2: _("Double"), 3: _("Treble")}.get(legs) or _("{legs}-fold", legs=legs)


def stake_words(stake: Money) -> str:
    return _("stake {stake}", stake=amount(stake))


def backed_at(wager: FixedOddsWager, formatter: Formatter) -> str:
    if len(wager.legs) == 1:
        return formatter.backed(wager.legs[0])
    return _("{selection} at {odds}", selection=multiple(len(wager.legs)), odds=formatter.odds(wager.odds))


def competition(code: str) -> str:
    row = competition_of(code)
    return row.translations.get(spoken(), row.name)


def country_name(code: str) -> str:
    return str(Locale.parse(spoken()).territories[code]) if code else _("Other bookmakers")
