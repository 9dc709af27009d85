"""A Kalman filter over teams' ratings, for one figure of a game: its margin, its total or its possessions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.kalman import observe
from models.lines import Floats

SUMMER = 60  # days without a game
LASTING, PASSING, GROUND = range(3)  # a team's three ratings: its class, its form and injuries, and its own arena
UNKNOWN_TEAM, UNKNOWN_EFFECT = 16.0, 1.0  # variances
EFFECT_DRIFT = 1e-4  # variance a day


@dataclass(frozen=True, kw_only=True)
class Dynamics:
    """The settings for how the ratings move and what moves them. Drifts and noises are variances."""

    sign: int  # of the visitors' ratings
    level: float  # the league's, before anything is known; for margins, the home advantage
    level_doubt: float
    level_drift: float  # a day
    level_jump: float  # a summer
    drift: float  # of a lasting rating, a day
    jump: float  # of a lasting rating, a summer
    carried: float  # the share of a lasting rating that survives a summer
    kept: float  # the share of a passing rating that a summer makes lasting
    passing: float  # the variance of passing ratings
    fade: float  # the share of a passing rating that is left after a day
    ground: float  # the variance of arenas' effects
    result_noise: float
    line_noise: float = 0.0
    # Of a line's squared surprise beyond the usual, these shares are put down to:
    fall: float = 0.0  # news that lowers a team, such as an injury
    rise: float = 0.0  # news that raises it
    recovery: float = 0.0  # the same, for each point by which it is below its lasting rating
    one_night: float = 0.0  # something that concerns this game alone
    upset: float = 0.0  # a result counts as this far from the line at most
    result_weight: float = 0.0  # beside the line's
    nudges: tuple[float, float] = (0.0, 0.0)  # of lasting and passing ratings, for each point of a result over the line


@dataclass(frozen=True, slots=True)
class Meeting:
    day: int
    home: str
    away: str
    neutral: bool
    conditions: Sequence[float]  # such as tiredness; the filter learns what each is worth


class Ratings:
    """A Kalman filter whose state is the league's level, the conditions' effects, and each team's three ratings."""

    def __init__(self, dynamics: Dynamics, conditions: int) -> None:
        self.dynamics, self.shared = dynamics, 1 + conditions
        self.mean: Floats = np.array([dynamics.level] + [0.0] * conditions)
        self.doubt: Floats = np.diag([dynamics.level_doubt] + [UNKNOWN_EFFECT] * conditions)
        self.places: dict[str, int] = {}
        self.day: int | None = None

    def expected(self, meeting: Meeting) -> float:
        return float(self._terms(meeting) @ self._aged(self._days_to(meeting.day))[0])

    def of(self, team: str, day: int) -> tuple[float, float]:
        """Return a team's lasting and passing ratings."""
        place, mean = self.places.get(team), self._aged(self._days_to(day))[0]
        return (0.0, 0.0) if place is None else (mean[place + LASTING], mean[place + PASSING])

    def learn(self, meeting: Meeting, result: float, line: float | None = None, oddity: float = 0.0) -> None:
        """Update the ratings with a game's result and closing line.

        A closing line says far more than a result, but knows nothing of the game itself. `oddity` is more noise, for a
        line that is known to say little of the teams.
        """
        self._advance(meeting.day)
        home, away = self._admit(meeting.home), self._admit(meeting.away)
        how, terms = self.dynamics, self._terms(meeting)
        if line is None:
            observe(self.mean, self.doubt, terms, result, how.result_noise)
            return
        upset = min(max(result - line, -how.upset), how.upset)
        surprise = line - float(terms @ self.mean)
        news = max(0.0, surprise**2 - float(terms @ self.doubt @ terms) - how.line_noise)
        for place in (home + PASSING, away + PASSING):
            rise = how.rise + how.recovery * max(0.0, -self.mean[place])
            self.doubt[place, place] += news * (rise if surprise * terms[place] > 0 else how.fall)
        noise = how.line_noise + how.one_night * news + oddity
        observe(self.mean, self.doubt, terms, line + how.result_weight * upset, noise)
        for kind, nudge in zip((LASTING, PASSING), how.nudges, strict=True):
            self.mean[home + kind] += nudge * upset
            self.mean[away + kind] += nudge * upset * how.sign

    def _terms(self, meeting: Meeting) -> Floats:
        terms = np.zeros(len(self.mean))
        sign, at_home = self.dynamics.sign, not meeting.neutral
        terms[: self.shared] = at_home or sign > 0, *meeting.conditions
        for team, signs in ((meeting.home, (1, 1, at_home)), (meeting.away, (sign, sign, 0))):
            if (place := self.places.get(team)) is not None:
                terms[place : place + 3] = signs
        return terms

    def _admit(self, team: str) -> int:
        if team not in self.places:
            size = self.places[team] = len(self.mean)
            self.mean, self.doubt = np.pad(self.mean, (0, 3)), np.pad(self.doubt, (0, 3))
            self.doubt[size:, size:] = np.diag([UNKNOWN_TEAM, self.dynamics.passing, self.dynamics.ground])
        return self.places[team]

    def _days_to(self, day: int) -> int:
        return 0 if self.day is None else max(0, day - self.day)

    def _aged(self, days: int) -> tuple[Floats, Floats]:
        """Return the ratings after so many days, and the share of each that is left."""
        how, left, mean = self.dynamics, np.ones(len(self.mean)), self.mean.copy()
        left[self._every(PASSING)] = how.fade**days
        if summers := _summers(days):
            mean[self._every(LASTING)] += how.kept * mean[self._every(PASSING)]
            left[self._every(LASTING)] = how.carried**summers
        return mean * left, left

    def _advance(self, day: int) -> None:
        how, days = self.dynamics, self._days_to(day)
        self.day = max(day, self.day or day)
        if days:
            self.mean, left = self._aged(days)
            summers, drift = _summers(days), np.zeros(len(left))
            drift[0] = how.level_jump * summers or how.level_drift * days
            drift[1 : self.shared] = EFFECT_DRIFT * min(days, SUMMER)
            drift[self._every(LASTING)] = how.jump * summers or how.drift * days
            drift[self._every(PASSING)] = how.passing * (1 - how.fade ** (2 * days))
            self.doubt = self.doubt * np.outer(left, left) + np.diag(drift)

    def _every(self, kind: int) -> slice:
        return slice(self.shared + kind, None, 3)


def _summers(days: int) -> int:
    return 0 if days <= SUMMER else 1 + days // 365
