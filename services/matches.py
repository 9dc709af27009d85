"""Matches with our forecasts, and the ones that someone who names a team wants to see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.competitions.competition import competition_of
from betting.competitions.rules import MatchRules
from betting.events.events import FORECAST_HORIZON, Event, Team
from betting.forecasts.board import BLEND, Board
from betting.forecasts.forecasts import MatchForecast, WinPushChance
from betting.prices.markets import Pick, market_of
from betting.sport import Sport
from betting.tips.pricing import worth_of
from services.access import Caller
from storage.events import facts, forecasts

JUST_PLAYED = timedelta(hours=12)  # from its start; until then, a match is of more interest than its teams' next
LAST_WEEK = timedelta(days=7)


@dataclass(frozen=True)
class Match:
    sport: Sport
    board: Board
    event: Event

    @classmethod
    def read(cls, session: Session, sport: Sport, event: Event, now: datetime) -> "Match":
        """Look up one event's forecast, without the rest of its sport. A match that has begun has none."""
        return cls(sport, forecasts.board_of(session, sport, [event.id], now), event)

    @property
    def rules(self) -> MatchRules:
        return competition_of(self.event.competition).rules

    @property
    def forecast(self) -> MatchForecast | None:
        forecast = self.board.forecast(BLEND, self.event.id)
        return forecast if isinstance(forecast, MatchForecast) else None

    @property
    def chances(self) -> dict[Pick, float]:
        """Return our chance of each way that the match can end."""
        picks = (Pick(self.rules.main_market, name) for name in market_of(self.rules.main_market).selections)
        return {pick: prospect.chance for pick in picks if (prospect := self.prospect(pick)) and prospect.chance}

    def prospect(self, pick: Pick) -> WinPushChance | None:
        """Return our chance as a tip would give it. A match that has begun has none."""
        worth = worth_of(self.board, self.event, pick) if self.event.id in self.board.events else None
        return worth.prospect if worth else None


def with_forecasts(caller: Caller, events: Sequence[Event]) -> list[Match]:
    """Read in full those of these matches that have yet to start, and keep their order."""
    found: dict[int, Match] = {}
    with caller.read() as session:
        for sport in caller.bot.match_sports:
            if ids := [event.id for event in events if competition_of(event.competition).sport == sport.name]:
                board = forecasts.board_of(session, sport, ids, caller.now)
                found |= {number: Match(sport, board, event) for number, event in board.events.items()}
    return [found[event.id] for event in events if event.id in found]


def around_now(caller: Caller, teams: Collection[Team]) -> list[Event]:
    """Return the outlines of these teams' matches, from last week's to the last that we forecast."""
    first, last = caller.now - LAST_WEEK, caller.now + FORECAST_HORIZON
    with caller.read() as session:
        events = facts.outlines_of(session, teams, first.date() - timedelta(1), caller.now)
    return [event for event in events if first <= event.start <= last]


def next_of(events: Sequence[Event], now: datetime) -> list[Event]:
    """Return the first of one team's matches that has yet to start, or both games of a doubleheader."""
    coming = [event for event in events if event.start > now and not event.ended]
    return [event for event in coming if is_with(event, coming[0])]


def current_of(events: Sequence[Event], now: datetime) -> list[Event]:
    """Return the one of a team's matches that is under way or just over, or else its next, or else its last."""
    last = [event for event in events if event.start <= now and not event.called_off][-1:]
    is_fresh = last and now - last[0].start < JUST_PLAYED
    return last if is_fresh else next_of(events, now) or last


def is_with(event: Event, other: Event) -> bool:
    """Say whether these are one match, or the two games of a doubleheader."""
    is_same_day = (event.competition, event.day, set(event.teams)) == (other.competition, other.day, set(other.teams))
    return event.id == other.id or (is_same_day and competition_of(event.competition).rules.doubleheaders)
