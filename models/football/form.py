"""`form`: attack and defence ratings that fade with time, kept by a Kalman filter for each league."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

import numpy as np

from betting.events import Event
from betting.forecasts import Forecast
from models.football.evidence import market_rates, performance, played
from models.football.scores import Floats, forecast_of, score_matrices

PYRAMIDS = ["E0 E1 E2 E3 EC", "SC0 SC1 SC2 SC3", "D1 D2", "I1 I2", "SP1 SP2", "F1 F2"]
TIERS = {league: tier for pyramid in PYRAMIDS for tier, league in enumerate(pyramid.split())}
LEVEL, HOME = 0, 1  # places in a league's state; each team's attack and defence follow


@dataclass(frozen=True)
class Tuning:
    """Ratings are in log goals, and their doubts are standard deviations."""

    drift: float = 0.008  # of a rating, in a day
    longest_break: int = 45  # days; a summer counts as no more
    market_doubt: float = 0.06  # of the goals that a closing price implies
    play_weight: float = 0.07  # of the match itself, beside its closing price
    newcomer: float = -0.15
    newcomer_doubt: float = 0.15
    tier_gap: float = 0.35
    stretch: float = 1.04  # of the supremacy


@dataclass
class League:
    day: date
    state: Floats = field(default_factory=lambda: np.array([0.15, 0.25]))
    covariance: Floats = field(default_factory=lambda: np.eye(2) * 0.01)
    places: dict[str, int] = field(default_factory=dict)

    def rating(self, team: str) -> Floats:
        return self.state[self.places[team] : self.places[team] + 2]

    def enter(self, team: str, rating: Floats, doubt: float) -> None:
        if team not in self.places:
            self.places[team] = len(self.state)
            self.state, self.covariance = np.pad(self.state, (0, 2)), np.pad(self.covariance, (0, 2))
        own = slice(self.places[team], self.places[team] + 2)
        self.state[own] = rating
        self.covariance[own, :] = self.covariance[:, own] = 0
        self.covariance[own, own] = np.eye(2) * doubt**2

    def design(self, home: str, away: str) -> Floats:
        """The two sides' log goals, as linear in the state."""
        design = np.zeros((2, len(self.state)))
        design[0, [LEVEL, HOME, self.places[home], self.places[away] + 1]] = 1, 1, 1, -1
        design[1, [LEVEL, self.places[away], self.places[home] + 1]] = 1, 1, -1
        return design

    def observe(self, design: Floats, surprise: Floats, variance: Floats) -> None:
        shared = self.covariance @ design.T
        gain = shared @ np.linalg.inv(design @ shared + np.diag(variance))
        self.state += gain @ surprise
        reduced = self.covariance - gain @ shared.T
        self.covariance = (reduced + reduced.T) / 2  # rounding errors would otherwise grow


@dataclass
class Form:
    tuning: Tuning = field(default_factory=Tuning)
    leagues: dict[str, League] = field(default_factory=dict)
    last_seen: dict[str, tuple[str, date]] = field(default_factory=dict)  # each team's league, and its last match

    def update(self, results: Sequence[Event], now: datetime) -> None:
        matches = played(results)
        for match, market in zip(matches, market_rates(matches), strict=True):
            league = self._prepare(match)
            design, play = league.design(match.home, match.away), performance(match)
            expected = design @ league.state
            if np.isnan(market[0]):
                league.observe(design, play / np.exp(expected) - 1, 0.6 / np.exp(expected))
            else:
                seen = np.log(market) + self.tuning.play_weight * (play / market - 1)
                league.observe(design, seen - expected, np.full(2, self.tuning.market_doubt**2))

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        return {event.id: forecast_of(matrix) for event, matrix in zip(events, self.matrices(events), strict=True)}

    def matrices(self, events: Sequence[Event]) -> Floats:
        logs = np.zeros((len(events), 2))
        for row, event in zip(logs, events, strict=True):
            level, advantage = (self.leagues.get(event.competition) or League(event.day)).state[:2]
            home, away = self._rating(event.home, event), self._rating(event.away, event)
            row[:] = level + advantage + home[0] - away[1], level + away[0] - home[1]
        middle = logs.mean(axis=1, keepdims=True)
        return score_matrices(np.exp(middle + self.tuning.stretch * (logs - middle)).clip(0.1, 6))

    def _prepare(self, match: Event) -> League:
        league = self.leagues.setdefault(match.competition, League(match.day))
        if (days := (match.day - league.day).days) > 0:
            drift = np.full(len(league.state), self.tuning.drift**2 * min(days, self.tuning.longest_break))
            drift[:2] *= 0.05
            league.covariance, league.day = league.covariance + np.diag(drift), match.day
        for team in (match.home, match.away):
            if not self._is_member(team, match):
                league.enter(team, self._rating(team, match), self.tuning.newcomer_doubt)
            self.last_seen[team] = match.competition, match.day
        return league

    def _is_member(self, team: str, match: Event) -> bool:
        league, day = self.last_seen.get(team, ("", date.min))
        return league == match.competition and (match.day - day).days < 300

    def _rating(self, team: str, match: Event) -> Floats:
        """A team that has changed division takes some of its rating along."""
        if self._is_member(team, match):
            return self.leagues[match.competition].rating(team)
        league, day = self.last_seen.get(team, ("", date.min))
        if (match.day - day).days < 300 and league in TIERS and match.competition in TIERS:
            carried = (self.leagues[league].rating(team) - self._average(league, day)) / 2
            step = self.tuning.tier_gap * (TIERS[match.competition] - TIERS[league])
            return self._average(match.competition, match.day) + carried + step * (0.4 if step > 0 else 0.8)
        return self._average(match.competition, match.day) + self.tuning.newcomer

    def _average(self, league: str, day: date) -> Floats:
        members = (team for team, (own, seen) in self.last_seen.items() if own == league and (day - seen).days < 150)
        ratings = [self.leagues[league].rating(team) for team in members]
        return np.mean(ratings, axis=0) if ratings else np.zeros(2)
