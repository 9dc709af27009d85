"""`form`: offence, defence and pace, learnt from past games' closing lines, scores and box scores.

A margin tells the sum of a team's offence and defence, and a total their difference, so those are what is filtered.
The figures below were fitted on the seasons up to 2014-15.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from math import inf

import numpy as np

from betting.competitions.nba import PLAYOFFS, SCATTER, Box, BoxScore
from betting.competitions.rules import BASKETBALL
from betting.events.events import Event
from betting.events.facts import Schedule, Score
from betting.forecasts.forecasts import Forecast
from betting.prices.closing import closing_books
from betting.prices.lines import implied_margin, implied_total
from models.lines import Floats, forecast_of
from models.nba.ratings import SUMMER, Dynamics, Meeting, Ratings

# fmt: off
STRENGTH = Dynamics(
    sign=-1, level=3.0, level_doubt=1, level_drift=0.0002, level_jump=0.02,
    drift=0.013, jump=9.3, carried=0.72, kept=1.3, passing=1.23, fade=0.954, ground=0.24,
    result_noise=140, line_noise=2.4, fall=0.088, rise=0.008, recovery=0.053, one_night=0.13,
    upset=17, result_weight=0.053, nudges=(0.026, 0.0),
)
SCORING = Dynamics(
    sign=1, level=210.0, level_doubt=400, level_drift=0.08, level_jump=27,
    drift=0.037, jump=4.5, carried=0.63, kept=0.77, passing=1.3, fade=0.96, ground=0.08,
    result_noise=310, line_noise=1.9, fall=0.054, rise=0.054, one_night=0.02,
    upset=31, result_weight=0.08, nudges=(0.013, 0.026),
)
PACE = Dynamics(
    sign=1, level=0.0, level_doubt=25, level_drift=0.001, level_jump=0.6,
    drift=0.018, jump=1.6, carried=0.6, kept=0.0, passing=2.4, fade=0.85, ground=0.12, result_noise=22,
)
# fmt: on
USUAL_PACE = 95.0  # possessions
POINTS_A_POSSESSION = 0.18  # of pace, beyond what the past totals already show of it
THREES, LUCK = 0.355, 0.08  # the usual share of threes made; the share of points above it that is left out of a result
SEASON, ODDITY = 82, 10.0  # games; and the variance of a line in the last three, when anyone may play
HINT = 0.2  # scales a hint down, so that little is expected of it at first


@dataclass(frozen=True, slots=True)
class Outlook:
    """A game as each of the filters sees it beforehand."""

    strength: Meeting
    scoring: Meeting
    pace: Meeting
    margin: float
    from_pace: float  # points


class Form:
    def __init__(self) -> None:
        self.strength, self.scoring, self.pace = Ratings(STRENGTH, 9), Ratings(SCORING, 7), Ratings(PACE, 5)
        self.played: dict[str, list[int]] = {}  # each team's last three days
        self.games: Counter[tuple[int, str]] = Counter()  # by season and team
        self.surprises: dict[str, float] = {}  # by how much its last line was better than we expected

    def update(self, results: Sequence[Event], now: datetime) -> None:
        for game in results:
            if score := game.score:
                self._learn(game, score)

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        return {game.id: forecast_of(*self.expected(game), SCATTER) for game in events}

    def expected(self, game: Event) -> tuple[float, float]:
        """Return the expected margin and total."""
        outlook = self._outlook(game)
        return outlook.margin, self.scoring.expected(outlook.scoring) + outlook.from_pace

    def _learn(self, game: Event, score: Score) -> None:
        outlook, books, boxes = self._outlook(game), closing_books(game), game.get(BoxScore)
        home, away = float(score.home), float(score.away)
        if boxes:
            home, away = home - _luck(boxes.home), away - _luck(boxes.away)
            self.pace.learn(outlook.pace, (boxes.home.possessions + boxes.away.possessions) / 2 - USUAL_PACE)
        line = implied_margin(books, SCATTER)
        self.strength.learn(outlook.strength, home - away, line, ODDITY * (self._left(game, game.home) <= 3))
        surprise = 0.0 if line is None else line - outlook.margin
        self.surprises |= {game.home: surprise, game.away: -surprise}
        line, paced = implied_total(books, SCATTER), outlook.from_pace
        self.scoring.learn(outlook.scoring, home + away - paced, None if line is None else line - paced)
        for team in (game.home, game.away):
            self.played[team] = [*self.played.get(team, ())[-2:], game.day.toordinal()]
            self.games[BASKETBALL.season_of(game.day), team] += 1

    def _outlook(self, game: Event) -> Outlook:
        day, schedules = game.day.toordinal(), [known.fact for known in game.versions(Schedule)]
        tired, busy, rested = self._rest(game.home, day)
        their_tired, their_busy, their_rested = self._rest(game.away, day)
        either = [tired, their_tired, float(schedules[-1].stage == PLAYOFFS)]
        meeting = partial(Meeting, day, game.home, game.away, any(schedule.neutral for schedule in schedules))
        lineups = self._lineup(game, game.home, tired) - self._lineup(game, game.away, their_tired)
        strength = meeting([*either, busy - their_busy, rested - their_rested, *lineups])
        pace = meeting([*either, busy + their_busy, rested + their_rested])
        margin = self.strength.expected(strength)
        scoring = meeting([*pace.conditions, margin / 10, abs(margin) / 10])
        return Outlook(strength, scoring, pace, margin, POINTS_A_POSSESSION * self.pace.expected(pace))

    def _lineup(self, game: Event, team: str, tired: float) -> Floats:
        """Return hints of who will play, whose worth changes with the times.

        A player who was missed last time may be back, a slump may be ending, and good teams rest their stars when they
        are tired and in the last two games.
        """
        day = game.day.toordinal()
        lasting, passing = self.strength.of(team, day)
        recent = any(day - played <= SUMMER for played in self.played.get(team, ()))
        resting = tired * lasting / 3, 2 * lasting * (self._left(game, team) <= 2)
        hints = recent * self.surprises.get(team, 0.0), min(passing, 0.0), *resting
        return np.array([HINT * hint for hint in hints])

    def _left(self, game: Event, team: str) -> float:
        """Return a team's games left in the regular season, this one included, or infinity in the playoffs."""
        left = SEASON - self.games[BASKETBALL.season_of(game.day), team]
        return left if left > 0 and not game.versions(Schedule)[-1].fact.stage else inf

    def _rest(self, team: str, day: int) -> tuple[float, float, float]:
        """Say whether a team played yesterday, plays its third game in four days, and has had two days off or more."""
        gaps = [day - played for played in self.played.get(team, ())]
        return float(1 in gaps), float(sum(gap <= 3 for gap in gaps) >= 2), float(all(gap > 2 for gap in gaps))


def _luck(box: Box) -> float:
    return LUCK * 3 * (box.threes - THREES * box.three_attempts)
