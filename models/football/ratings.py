"""One quality of a league's teams, kept by a Kalman filter. Each team has a lasting part, and a part that passes."""

from dataclasses import dataclass, field
from math import exp

import numpy as np

from models import kalman
from models.football.scores import Floats

SUMMER = 45  # days without a match, after which squads have changed
PASSING_DAYS = 73  # in which the passing part fades by a factor of e


@dataclass(frozen=True, kw_only=True)
class Quality:
    """The settings for how a quality behaves, in log goals. Doubts and drifts are standard deviations."""

    sign: int  # a match shows the league's term, plus the home side's rating, plus this times the away side's
    usual: float  # the league's term
    league_drift: float  # in a day
    drift: float  # of a lasting part, in a day
    summer_drift: float
    passing: float  # the spread of the passing parts
    spread: float  # of a league's teams, before anything is known
    market_doubt: float  # of what a closing price implies
    play_doubt: float  # of what the play shows, where there is no price
    reaction: float  # how far the market moves a team for each goal by which the play surprised it
    newcomer_doubt: float
    newcomer: tuple[float, float]  # a team from nowhere against the average: in a top division, and in a lower one
    carried: float  # the share of its lead over the average that a team takes to another division
    promoted: float  # and what is added on going up to the top division
    relegated: float  # or on going down from it


@dataclass
class Ratings:
    quality: Quality
    state: Floats = field(init=False)  # the league's term, then the two parts of the team at each seat
    covariance: Floats = field(default_factory=lambda: np.full((1, 1), 0.01))

    def __post_init__(self) -> None:
        self.state = np.array([self.quality.usual])

    def lasting(self, seat: int) -> float:
        return float(self.state[1 + 2 * seat])

    def rating(self, seat: int, days_on: int) -> float:
        return self.lasting(seat) + float(self.state[2 + 2 * seat]) * exp(-max(days_on, 0) / PASSING_DAYS)

    def enter(self, seat: int, rating: float, doubt: float) -> None:
        own = slice(1 + 2 * seat, 3 + 2 * seat)
        if own.stop > len(self.state):
            self.state, self.covariance = np.pad(self.state, (0, 2)), np.pad(self.covariance, (0, 2))
        self.state[own] = rating, 0
        self.covariance[own, :] = self.covariance[:, own] = 0
        self.covariance[own, own] = np.diag([doubt**2, self.quality.passing**2])

    def age(self, days: int) -> None:
        quality, fading = self.quality, exp(-days / PASSING_DAYS)
        self.state[2::2] *= fading
        self.covariance[2::2, :] *= fading
        self.covariance[:, 2::2] *= fading
        variances = self.covariance.reshape(-1)[:: len(self.state) + 1]
        variances[0] += quality.league_drift**2 * days
        variances[1::2] += quality.drift**2 * days + quality.summer_drift**2 * (days > SUMMER)
        variances[2::2] += quality.passing**2 * (1 - fading**2)

    def observe(self, home: int, away: int, seen: float, doubt: float, surprise: float = 0.0) -> None:
        """Learn from a match between these seats, which showed the value `seen`.

        `surprise` is the goals by which its play then surprised the market.
        """
        sign, design = self.quality.sign, np.zeros(len(self.state))
        design[0], design[1 + 2 * home : 3 + 2 * home] = 1, 1
        design[1 + 2 * away : 3 + 2 * away] += sign
        kalman.observe(self.state, self.covariance, design, seen, doubt**2)
        self.state[1 + 2 * home] += self.quality.reaction * surprise
        self.state[1 + 2 * away] += sign * self.quality.reaction * surprise
