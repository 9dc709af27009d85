"""The study's matches, and how they are split into training and test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from betting.competitions.rules import FOOTBALL
from betting.events.events import EventHistory
from betting.prices.closing import closing_books
from betting.prices.market_view import market_view
from betting.prices.markets import MarketCode
from models.football.oracles.genome import Floats, Ints
from models.football.oracles.rowan import Matches
from models.football.scores import result_of
from research.tables import span
from research.walk import as_ended

LEAGUES = "E0", "D1"
FIRST_TRAINED, FIRST_TESTED, LAST_DAY = 1993, 2005, date(2007, 2, 11)  # the report's split
TRAINED, TESTED = 12, 2  # seasons


@dataclass(frozen=True, slots=True)
class Match:
    id: int
    league: str
    day: date
    home: str
    away: str
    result: int
    odds: Sequence[float] | None  # the bookmakers' average

    @property
    def season(self) -> int:
        return FOOTBALL.season_of(self.day)


@dataclass(frozen=True)
class Card:
    """Priced matches, in the order of play, on each of which one unit is staked."""

    matches: Sequence[Match]

    @cached_property
    def results(self) -> Ints:
        return np.array([match.result for match in self.matches])

    @cached_property
    def odds(self) -> Floats:
        return np.array([match.odds for match in self.matches])

    def profits(self, calls: Ints | int) -> Floats:
        return np.where(calls == self.results, self.odds[np.arange(len(self.odds)), self.results], 0) - 1


@dataclass(frozen=True)
class Split:
    league: str
    teams: list[str]
    training: Matches
    card: Card  # the test
    left_out: list[str]  # teams that play in the test and not in training

    @cached_property
    def pairs(self) -> Ints:
        """Return the test's home teams, and its away teams."""
        return np.array([(self.teams.index(m.home), self.teams.index(m.away)) for m in self.card.matches]).T

    @property
    def trained(self) -> str:
        return span(FOOTBALL, self.training.seasons.tolist())

    @property
    def tested(self) -> str:
        return span(FOOTBALL, [match.season for match in self.card.matches])


def played(histories: Iterable[EventHistory]) -> list[Match]:
    matches = []
    for event in as_ended(histories):
        if (score := event.score) and not score.awarded:
            odds = market_view(event.books or closing_books(event), MarketCode.RESULT).typical
            result = result_of(score)
            matches.append(Match(event.id, event.competition, event.day, event.home, event.away, result, odds))
    return sorted(matches, key=lambda match: (match.day, match.league, match.home))


def missing(matches: Sequence[Match], today: date) -> list[tuple[str, int]]:
    """Return the finished seasons of the report's leagues, from its first on, of which nothing is held."""
    held = {(match.league, match.season) for match in matches}
    years = range(FIRST_TRAINED, FOOTBALL.season_of(today))
    return [(league, year) for league in LEAGUES for year in years if (league, year) not in held]


def split(matches: Sequence[Match], league: str, first: int, last_day: date = date.max) -> Split | None:
    """Return a split that tests on two seasons from `first`, after up to twelve of training.

    As in the report, teams that training never saw are left out. Return None if no match is left to test on.
    """
    own = [match for match in matches if match.league == league and match.day <= last_day]
    training = [match for match in own if first - TRAINED <= match.season < first]
    test = [match for match in own if first <= match.season < first + TESTED and match.odds]
    numbers = {team: number for number, team in enumerate(sorted(_teams(training)))}
    known = [match for match in test if match.home in numbers and match.away in numbers]
    if not known:
        return None
    columns = np.array([(numbers[m.home], numbers[m.away], m.result, m.season) for m in training]).T
    return Split(league, list(numbers), Matches(*columns), Card(known), sorted(_teams(test) - numbers.keys()))


def the_reports(matches: Sequence[Match], league: str = LEAGUES[0]) -> Split | None:
    return split(matches, league, FIRST_TESTED, LAST_DAY)


def periods(matches: Sequence[Match], league: str) -> list[Split]:
    """Return a split for the report's period, and then one for every two later seasons that are held."""
    seasons = [match.season for match in matches if match.league == league] or [FIRST_TESTED]
    later = range(max(FIRST_TESTED + TESTED, min(seasons) + 1), max(seasons) + 1, TESTED)
    return list(filter(None, [the_reports(matches, league), *(split(matches, league, first) for first in later)]))


def _teams(matches: Iterable[Match]) -> set[str]:
    return {team for match in matches for team in (match.home, match.away)}
