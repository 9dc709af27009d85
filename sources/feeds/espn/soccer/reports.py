"""Setting a day's matches beside the stored events, and reporting what is new."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from betting.events.events import Event
from betting.events.facts import Fact, Schedule
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import Feed, Prices
from betting.sources import PlanContext
from sources.feeds.espn.soccer.leagues import NAME, espn_day
from sources.feeds.espn.soccer.scoreboard import Match, Scoreboard
from sources.football.football_data.leagues import season_of
from sources.football.football_data.parser import LONG_WEEKEND

TRUST = 1  # above football-data's list of fixtures, which learns of no postponement, and below its results
TERMS = Feed(shelf_life=timedelta(hours=18), polled=True)  # a day that is far ahead is read every six hours
EXPECTED_END = timedelta(minutes=110)  # after the start

Facts = list[tuple[Fact, datetime]]


def is_priced(event: Event) -> bool:
    return any(book.odds for quotes in event.feeds if quotes.origin == NAME for book in quotes.books)


class LeagueReader:
    """Reads one league's days, in one round of reading."""

    def __init__(self, league: str, context: PlanContext) -> None:
        self.league, self._team = league, context.team
        self.events = [event for event in context.events if event.competition == league]
        self._listed: set[int] = set()  # in this round, so that a match that has moved is not missed from its old day

    def read(self, day: date, body: bytes, now: datetime) -> ParsedBatch:
        reading, scoreboard = ParsedBatch(), Scoreboard(self.league, body)
        matches = scoreboard.matches(day, reading)
        for match in matches:
            event = self._event(match, now)
            if event:
                self._listed.add(event.id)
                facts = _news(match, event, now)
            else:
                facts = self._without_event(match, now)
            if facts:
                slack = max(LONG_WEEKEND, abs(event.day - match.day).days if event else 0)
                reading.reports.append(self._report(match, match.day, facts, slack))
        reading.reports += self._missing(day, matches, now, all_read=len(matches) == len(scoreboard))
        return reading

    def _event(self, match: Match, now: datetime) -> Event | None:
        """A pair's match that is called off or still to come is this one, however far it has moved."""
        pair = self._of_pair(match)
        near = [event for event in pair if abs(event.day - match.day).days <= LONG_WEEKEND]
        moved = [event for event in pair if match.waiting and (event.called_off or event.start > now)]
        return min(near or moved, key=lambda event: abs(event.start - match.start), default=None)

    def _of_pair(self, match: Match) -> list[Event]:
        teams = self._team(match.home), self._team(match.away)
        return [event for event in self.events if (event.home, event.away) == teams]

    def _without_event(self, match: Match, now: datetime) -> Facts:
        """Only a coming match is new. One with an unknown name may prove to be stored, once the name is learnt."""
        if match.waiting and match.timed and now < match.start:
            prices: Facts = [(Prices(match.books), now)] if match.books else []
            return [(Schedule(match.day, match.start), now), *prices]
        if match.called_off and now < match.start and not self._of_pair(match):  # football-data may yet list it
            return [(Schedule(match.day, match.start, called_off=True), now)]
        return [] if self._team(match.home) and self._team(match.away) else _result(match)

    def _missing(self, day: date, matches: Sequence[Match], now: datetime, all_read: bool) -> Iterator[EventReport]:
        """A coming match that has left its day has no prices, and is called off until another day lists it.

        `Coverage` cannot say this, as its days are London's.
        """
        playing = {self._team(name) for match in matches for name in (match.home, match.away)}
        for event in self.events:
            said = _own_schedule(event)
            respelt = None in playing and not playing.isdisjoint((event.home, event.away))
            listed = respelt or event.id in self._listed
            if said and espn_day(said.start) == day and now < event.start and not listed:
                facts: Facts = [(Prices(()), now)] if is_priced(event) else []
                if all_read and not said.called_off:
                    facts.append((replace(said, called_off=True), now))
                if facts:
                    yield self._report(event, event.day, facts, LONG_WEEKEND)

    def _report(self, match: Match | Event, day: date, facts: Facts, slack: int) -> EventReport:
        return EventReport(
            origin=NAME,
            rank=SourceRank.SECONDARY,
            competition=self.league,
            home=match.home,
            away=match.away,
            day=day,
            facts=facts,
            slack=slack,
            postponed_from=date(season_of(day), 7, 1),
            trust=TRUST,
            feed=TERMS,
            listed_start=match.start,
        )


def _news(match: Match, event: Event, now: datetime) -> Facts:
    said = _own_schedule(event)
    rearranged = match.called_off and said and said.day != match.day  # its old day can go on listing it
    if event.confirmed or rearranged:
        return []
    facts, schedule = _result(match), _schedule(match, event)
    if schedule != said and (match.timed or match.called_off):
        facts.append((schedule, now))
    if now < schedule.start and (match.books or is_priced(event)):
        facts.append((Prices(match.books), now))
    return facts


def _schedule(match: Match, event: Event) -> Schedule:
    """ESPN says on which day it is played. On that day the earliest time stands: no tip may come after the start."""
    others = [known.fact for known in event.versions(Schedule) if known.origin != NAME]
    start = min([match.start, *(other.start for other in others if other.day == match.day)])
    return Schedule(match.day, start, called_off=match.called_off)


def _own_schedule(event: Event) -> Schedule | None:
    return next((known.fact for known in event.versions(Schedule) if known.origin == NAME), None)


def _result(match: Match) -> Facts:
    return [(match.score, match.start + EXPECTED_END)] if match.score else []
