"""The coming matches, with our forecasts and the best prices."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from msgspec import structs
from sqlmodel import Session

from betting.bets.wagers import FixedOddsWager
from betting.competitions.competition import competition_of
from betting.competitions.rules import MatchRules
from betting.errors import UserError
from betting.events.events import FORECAST_HORIZON, Event, Team
from betting.forecasts.board import BLEND, Board
from betting.forecasts.forecasts import MatchForecast, WinPushChance
from betting.preferences import Preferences
from betting.prices.market_view import main_line
from betting.prices.markets import MarketCode, Pick, market_of
from betting.sport import Sport
from betting.tips.pricing import priced, wager_of, worth_of
from betting.tips.slim import is_public
from services.access import Caller
from services.open_tips import OpenTips
from storage.events import forecasts


@dataclass(frozen=True)
class Match:
    sport: Sport
    board: Board
    event: Event

    @classmethod
    def read(cls, session: Session, sport: Sport, event: Event, now: datetime) -> "Match":
        """Look up one event's forecast, without the rest of its sport. A match that has begun has none."""
        return cls(sport, forecasts.board(session, sport, now, within=timedelta(0), also=[event.id]), event)

    @property
    def rules(self) -> MatchRules:
        return competition_of(self.event.competition).rules

    @property
    def forecast(self) -> MatchForecast | None:
        forecast = self.board.forecast(BLEND, self.event.id)
        return forecast if isinstance(forecast, MatchForecast) else None

    @property
    def chances(self) -> dict[Pick, float]:
        """Return our chance of each way that it can end."""
        picks = (Pick(self.rules.main_market, name) for name in market_of(self.rules.main_market).selections)
        return {pick: prospect.chance for pick in picks if (prospect := self.prospect(pick)) and prospect.chance}

    def prospect(self, pick: Pick) -> WinPushChance | None:
        """Return our chance as a tip would give it. A match that has begun has none."""
        worth = worth_of(self.board, self.event, pick) if self.event.id in self.board.events else None
        return worth.prospect if worth else None


def coming(caller: Caller, sports: Sequence[Sport] = (), within: timedelta = FORECAST_HORIZON) -> list[Match]:
    """Return the matches of these sports or else of all, by sport and then by start."""
    with caller.read() as session:
        chosen = [sport for sport in sports or caller.bot.sports if sport.rules]
        boards = [(sport, forecasts.board(session, sport, caller.now, within)) for sport in chosen]
    return [Match(sport, board, event) for sport, board in boards for event in board.events.values()]


def still_coming(caller: Caller, event: int) -> Match:
    for match in coming(caller):
        if match.event.id == event:
            return match
    raise UserError("That match has started, or is no longer listed.")


def next_of(teams: Collection[Team], matches: Sequence[Match]) -> list[Match]:
    """Return each team's first among the matches, or both games of a doubleheader. Two teams that meet share theirs."""
    playing = {team: match for match in reversed(matches) for team in match.event.teams}
    firsts = [playing[team].event for team in sorted(teams) if team in playing]
    return list({each.event.id: each for first in firsts for each in matches if is_with(each.event, first)}.values())


def is_with(event: Event, other: Event) -> bool:
    """Say whether these are one match, or the two games of a doubleheader."""
    is_same_day = (event.competition, event.day, set(event.teams)) == (other.competition, other.day, set(other.teams))
    return event.id == other.id or (is_same_day and competition_of(event.competition).rules.doubleheaders)


def by_day(caller: Caller, matches: Sequence[Match], league: str = "") -> dict[date, list[Match]]:
    """Group the matches of a league, or else of all the chat's, by the chat's days and then by league."""
    mine, days = caller.preferences, defaultdict(list)
    for code in [league] if league else [code for code in caller.bot.competitions if code not in mine.muted]:
        for match in (match for match in matches if match.event.competition == code):
            days[mine.local(match.event.start).date()].append(match)
    return dict(sorted(days.items()))


def best_prices(caller: Caller, match: Match) -> list[FixedOddsWager]:
    """Return each selection on each market's main line, at the chat's best bookmaker. Only an open tip is value."""
    if match.forecast is None:
        return []
    event = match.event
    singles: list[FixedOddsWager] = []
    mine, tipped = caller.preferences.bookmakers, _value_tips(caller, event.id)
    for market in MarketCode:
        line = main_line(event.books, market)
        for pick in (Pick(market, selection, line) for selection in market_of(market).selections):
            shown = (leg for leg in priced(match.board, event, pick) if not mine or leg.offer.bookmaker in mine)
            if pick in tipped:
                singles.append(tipped[pick])
            elif best := next(filter(None, (wager_of([leg]) for leg in shown)), None):
                singles.append(structs.replace(best, value=False, min_odds=None, unproven=False))
    return singles


def _value_tips(caller: Caller, event: int) -> dict[Pick, FixedOddsWager]:
    """Return those at the chat's bookmakers. Its filters play no part, as it has asked for this match."""
    unfiltered = Preferences(zone=caller.bot.zone, bookmakers=caller.preferences.bookmakers)
    with caller.read() as session:
        tips = OpenTips(caller.bot).for_chat(session, unfiltered, caller.now, caller.open_to, [event])
    tips.sort(key=lambda tip: is_public(tip.stored.id))  # the last on a pick stands
    wagers = (tip.wager for tip in tips if isinstance(tip.wager, FixedOddsWager) and tip.wager.value)
    return {wager.legs[0].pick: wager for wager in wagers if wager.events == [event]}
