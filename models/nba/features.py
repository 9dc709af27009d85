"""The paper's 36 features: nine figures a game so far this season, for and against each of the two teams."""

from dataclasses import dataclass, field

import numpy as np

from betting.competitions.nba import Box, BoxScore
from betting.competitions.rules import BASKETBALL
from betting.events.events import Event
from models.lines import Floats

FEWEST = 10  # earlier games in the season, for each team


@dataclass
class Averages:
    sums: dict[tuple[int, str], Floats] = field(default_factory=dict)  # by season and team: games, 9 for, 9 against

    def add(self, game: Event) -> None:
        if boxes := game.get(BoxScore):
            for team, own, other in ((game.home, boxes.home, boxes.away), (game.away, boxes.away, boxes.home)):
                key = BASKETBALL.season_of(game.day), team
                self.sums[key] = self.sums.get(key, 0) + np.array([1.0, *_figures(own), *_figures(other)])

    def features(self, game: Event) -> Floats | None:
        """Return the home team's averages for and against, then the road team's, or None early in a season."""
        home, away = (self.sums.get((BASKETBALL.season_of(game.day), team)) for team in (game.home, game.away))
        if home is None or away is None or min(home[0], away[0]) < FEWEST:
            return None
        return np.concatenate([home[1:] / home[0], away[1:] / away[0]])


def _figures(box: Box) -> tuple[int, ...]:
    made = box.field_goals, box.threes, box.free_throws
    return *made, box.rebounds, box.assists, box.steals, box.blocks, box.turnovers, box.points
