"""`dixon-coles`: each league's time-weighted likelihood of goals, maximised by Newton steps from the last fit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from models.football.evidence import played
from models.football.scores import Floats, forecast_of, score_matrices

DECAY = 0.0018  # of a match's weight, in a day
MEMORY = 5 * 365  # days; older matches weigh under 4%
ESTABLISHED = 10  # matches; with fewer, the likelihood alone can make a team infinitely bad
NEWCOMER = -0.1  # the attack and defence that such a team is drawn towards
RIDGE = 1e-3  # keeps a team that never scores finite
ANCHOR = 1000
LARGEST_RHO = 0.25
LEVEL, HOME, TEAMS = 0, 1, 2  # places among the ratings; each team's attack and weakness in defence follow

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Likelihood:
    """The likelihood of one league's matches. Arrays are by match and side, with the home side first."""

    attacks: Integers  # the place of each side's attack
    goals: Floats
    weights: Floats

    def rates(self, ratings: Floats) -> Floats:
        return np.exp(_log_rates(ratings, self.attacks))

    def corrections(self, rates: Floats) -> Floats:
        """Return each match's correction, by which Dixon and Coles's factor on its score is 1 + rho times this."""
        low = np.where(self.goals == 0, -rates, self.goals == 1)
        return np.asarray(-low[:, 0] * low[:, 1])

    def slopes(self, ratings: Floats, rho: float) -> tuple[Floats, Floats, float, float]:
        """Return the log likelihood's gradient and information in the ratings, and then in rho."""
        size, rates = len(ratings), self.rates(ratings)
        corrections = self.corrections(rates)
        in_rho = corrections / np.maximum(1 + rho * corrections, 0.01)
        residuals = self.weights[:, None] * (self.goals - rates + (self.goals == 0) * rho * in_rho[:, None])
        # Sides with the same attack, defence and venue have the same slopes, and so are summed first.
        cells = ((self.attacks + np.array([0, size])) * size + self.attacks[:, ::-1] + 1).ravel()
        gradient, _ = _totals(np.bincount(cells, residuals.ravel(), 2 * size * size), size)
        expected = np.bincount(cells, (self.weights[:, None] * rates).ravel(), 2 * size * size)
        diagonal, at_home = _totals(expected, size)
        information = expected.reshape(2, size, size).sum(axis=0)
        information[LEVEL, HOME:], information[HOME, TEAMS:] = diagonal[HOME:], at_home[TEAMS:]
        information += information.T + np.diag(diagonal)
        return gradient, information, float(self.weights @ in_rho), float(self.weights @ in_rho**2)


def _log_rates(ratings: Floats, attacks: Integers) -> Floats:
    return np.asarray(ratings[attacks] + ratings[attacks[:, ::-1] + 1] + ratings[LEVEL] + [ratings[HOME], 0])


def _totals(cells: NDArray[np.number], size: int) -> tuple[Floats, Floats]:
    """Turn sums by (venue, attack, defence) into sums by rating: over all sides, and over home sides."""
    grid = cells.reshape(2, size, size)
    home, away = grid.sum(axis=1) + grid.sum(axis=2)
    both = home + away
    both[LEVEL], both[HOME] = grid.sum(), grid[0].sum()
    return both, home


@dataclass
class League:
    places: dict[str, int] = field(default_factory=dict)
    matches: Integers = field(default_factory=lambda: np.zeros((0, 5), np.int64))  # day, two places, two scores
    ratings: Floats = field(default_factory=lambda: np.array([0.15, 0.25]))
    rho: float = 0.0

    def add(self, matches: Sequence[Event]) -> None:
        rows = [
            (match.day.toordinal(), self._place(match.home), self._place(match.away), score.home, score.away)
            for match in matches
            if (score := match.score)
        ]
        held = np.vstack([self.matches, rows])
        self.matches = held[held[:, 0] > held[:, 0].max() - MEMORY]

    def fit(self) -> None:
        days, attacks, goals = self.matches[:, 0], self.matches[:, 1:3], self.matches[:, 3:].astype(float)
        likelihood = Likelihood(attacks, goals, np.exp(DECAY * (days - days.max())))
        counts = np.bincount(attacks.ravel(), minlength=len(self.ratings))[TEAMS::2]
        pull = np.concatenate([[0, 0], np.repeat(np.maximum(ESTABLISHED - counts, 0), 2)])
        prior = np.resize([NEWCOMER, -NEWCOMER], len(pull))
        # Ratings are held against the league's present average. That costs no likelihood, as the level makes it up.
        shares = np.bincount(attacks.ravel(), likelihood.weights.repeat(2), len(pull)) / likelihood.weights.sum()
        averages = np.array([shares, np.roll(shares, 1)])
        penalty = ANCHOR * averages.T @ averages + np.diag(pull + RIDGE)
        for _ in range(100):
            gradient, information, rho_gradient, rho_information = likelihood.slopes(self.ratings, self.rho)
            step = np.linalg.solve(information + penalty, gradient + pull * prior - penalty @ self.ratings)
            rho = float(np.clip(self.rho + rho_gradient / (rho_information + 1), -LARGEST_RHO, LARGEST_RHO))
            moved = max(np.abs(step).max(), abs(rho - self.rho))
            self.ratings, self.rho = self.ratings + step / max(1, moved), rho
            if moved < 1e-5:
                break

    def matrix(self, home: str, away: str) -> Floats:
        ratings = np.append(self.ratings, [NEWCOMER, -NEWCOMER])
        attacks = np.array([[self.places.get(team, len(self.ratings)) for team in (home, away)]])
        return np.asarray(score_matrices(np.exp(_log_rates(ratings, attacks)).clip(0.05, 6), self.rho)[0])

    def _place(self, team: str) -> int:
        if team not in self.places:
            self.places[team] = len(self.ratings)
            self.ratings = np.append(self.ratings, [NEWCOMER, -NEWCOMER])
        return self.places[team]


@dataclass
class DixonColes:
    leagues: dict[str, League] = field(default_factory=dict)

    def update(self, results: Sequence[Event], now: datetime) -> None:
        matches = played(results)
        for name in dict.fromkeys(match.competition for match in matches):
            league = self.leagues.setdefault(name, League())
            league.add([match for match in matches if match.competition == name])
            league.fit()

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        known = ((event, self.leagues.get(event.competition) or League()) for event in events)
        return {event.id: forecast_of(league.matrix(event.home, event.away)) for event, league in known}

    def learns_from(self, competitions: Collection[str]) -> Collection[str]:
        return competitions
