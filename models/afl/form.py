"""`form`: ratings in points, with the ground and the journey, learnt from past games' closing lines and results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from math import log1p, sqrt
from typing import TypeVar

import numpy as np

from betting.competitions.afl import CITIES, SCATTER, City
from betting.events.events import Event
from betting.events.facts import Schedule
from betting.forecasts.forecasts import Forecast
from betting.prices.closing import closing_books
from betting.prices.lines import implied_margin
from models.kalman import observe
from models.lines import Floats, forecast_of

T = TypeVar("T")

# What is believed at first, with its standard deviation, in points: of being named first, of each step in knowing
# the ground better than the opponent, and of each step in travelling less.
ADVANTAGES, ADVANTAGES_DOUBT = (2.0, 2.0, 4.0), (2.0, 1.5, 2.0)
ADVANTAGES_DRIFT = 0.3  # in a year
TEAM_DOUBT = 18.0
FAMILIARITY_KEPT = 0.7  # from one season to the next

# These were chosen on the seasons before 2014. Deviations are in points.
RESULT_SHARE = 0.33  # of a lesson; the rest is the closing line
LINE_NOISE = 5.0  # what a line owes to that week alone
WEEKLY_DRIFT = 1.4
SUMMER_DRIFT = 5.0
SUMMER_KEPT = 0.65
NEWCOMER = -65.0  # the rating of a club that joins the league


@dataclass
class Grounds:
    """A count of where each team has played, and where it has been at home. Earlier seasons count for less."""

    visits: dict[tuple[str, str], float] = field(default_factory=dict)  # by team and ground
    hosted: dict[str, dict[City, float]] = field(default_factory=dict)

    def advantages(self, home: str, away: str, venue: str) -> list[float]:
        known = [log1p(self.visits.get((team, venue), 0)) if venue else 0.0 for team in (home, away)]
        bases = self._base(home), self._base(away)
        city = CITIES.get(venue, bases[0])
        travelled = [sqrt(city.distance(base) / 1000) if city and base else 0.0 for base in bases]
        return [1.0, known[0] - known[1], travelled[1] - travelled[0]]

    def note(self, home: str, away: str, venue: str) -> None:
        for team in (home, away):
            self.visits[team, venue] = self.visits.get((team, venue), 0) + 1
        if city := CITIES.get(venue):
            cities = self.hosted.setdefault(home, {})
            cities[city] = cities.get(city, 0) + 1

    def fade(self) -> None:
        self.visits = _faded(self.visits)
        self.hosted = {team: _faded(cities) for team, cities in self.hosted.items()}

    def _base(self, team: str) -> City | None:
        cities = self.hosted.get(team, {})
        return max(cities, key=cities.__getitem__, default=None)


@dataclass
class Form:
    """The AFL's `form` model, which is a Kalman filter.

    Its state is the three advantages, and then a rating for each team.
    """

    state: Floats = field(default_factory=lambda: np.array(ADVANTAGES))
    doubt: Floats = field(default_factory=lambda: np.diag(np.square(ADVANTAGES_DOUBT)))
    places: dict[str, int] = field(default_factory=dict)
    grounds: Grounds = field(default_factory=Grounds)
    first_day: date | None = None
    last_day: date | None = None

    def update(self, results: Sequence[Event], now: datetime) -> None:
        for event in results:
            if (score := event.score) and not score.awarded:
                line = implied_margin(closing_books(event) or event.books, SCATTER)
                self.learn(event, score.home - score.away, line)

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        return {event.id: forecast_of(self.margin(event), None, SCATTER) for event in events}

    def margin(self, event: Event) -> float:
        home, away = (self._rating(team, event.day) for team in (event.home, event.away))
        advantages = self.grounds.advantages(event.home, event.away, _venue(event))
        return float(home - away + self.state[: len(ADVANTAGES)] @ advantages)

    def learn(self, event: Event, margin: float, line: float | None) -> None:
        self._pass_time(event.day)
        home, away, venue = self._place(event.home, event.day), self._place(event.away, event.day), _venue(event)
        game = np.zeros_like(self.state)
        game[: len(ADVANTAGES)] = self.grounds.advantages(event.home, event.away, venue)
        game[[home, away]] = 1, -1
        if line is None:
            lesson, noise = margin, SCATTER.margin
        else:
            lesson, noise = line + RESULT_SHARE * (margin - line), LINE_NOISE
        observe(self.state, self.doubt, game, lesson, noise**2)
        self.grounds.note(event.home, event.away, venue)

    def _rating(self, team: str, day: date) -> float:
        if self.last_day is None or team not in self.places:
            return self._first_rating(day)
        return float(self.state[self.places[team]] * SUMMER_KEPT ** max(day.year - self.last_day.year, 0))

    def _first_rating(self, day: date) -> float:
        """Return a team's starting rating.

        One that turns up after history's first season is a new club, and starts low.
        """
        return NEWCOMER if self.first_day and day.year > self.first_day.year else 0.0

    def _place(self, team: str, day: date) -> int:
        if team not in self.places:
            self.places[team] = len(self.state)
            self.state, self.doubt = np.append(self.state, self._first_rating(day)), np.pad(self.doubt, (0, 1))
            self.doubt[-1, -1] = TEAM_DOUBT**2
        return self.places[team]

    def _pass_time(self, day: date) -> None:
        self.first_day, last = self.first_day or day, self.last_day or day
        teams = np.arange(len(self.state)) >= len(ADVANTAGES)
        for _ in range(last.year, day.year):
            kept = np.where(teams, SUMMER_KEPT, 1)
            self.state *= kept
            self.doubt *= np.outer(kept, kept)
            self.doubt += np.diag(np.where(teams, SUMMER_DRIFT, ADVANTAGES_DRIFT) ** 2)
            self.grounds.fade()
        if day.year == last.year and day > last:
            self.doubt += np.diag(teams * WEEKLY_DRIFT**2 * (day - last).days / 7)
        self.last_day = max(day, last)


def _faded(counts: dict[T, float]) -> dict[T, float]:
    return {key: count * FAMILIARITY_KEPT for key, count in counts.items()}


def _venue(event: Event) -> str:
    schedule = event.get(Schedule)
    return schedule.venue if schedule else ""
