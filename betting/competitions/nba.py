"""What is known of a basketball game beyond its score."""

from typing import cast

from msgspec import Struct
from msgspec.structs import astuple

from betting.competitions.rules import BASKETBALL
from betting.events.facts import Fact, Role
from betting.prices.lines import Scatter

NBA = "NBA"
SCATTER = cast(Scatter, BASKETBALL.scatter)
PLAYOFFS = "playoffs"  # the stage of play-in games too; the regular season has none


class Box(Struct, frozen=True, array_like=True, gc=False):
    """One team's line in a box score."""

    field_goals: int
    field_goal_attempts: int
    threes: int
    three_attempts: int
    free_throws: int
    free_throw_attempts: int
    rebounds: int
    offensive_rebounds: int
    assists: int
    steals: int
    blocks: int
    turnovers: int  # the players' own, without the team's

    @property
    def points(self) -> int:
        return 2 * self.field_goals + self.threes + self.free_throws

    @property
    def possessions(self) -> float:
        return self.field_goal_attempts + 0.44 * self.free_throw_attempts - self.offensive_rebounds + self.turnovers

    @property
    def is_possible(self) -> bool:
        shots = self.threes <= self.field_goals <= self.field_goal_attempts and self.threes <= self.three_attempts
        return shots and self.free_throws <= self.free_throw_attempts and 0 < max(astuple(self)) < 200


class BoxScore(Fact, frozen=True):
    kind = "box-score"
    role = Role.DETAIL

    home: Box
    away: Box


class Opening(Fact, frozen=True):
    """An archive's opening lines. With no price and no time, they can be compared with, but not bet on."""

    kind = "opening"
    role = Role.DETAIL

    margin: float  # home minus away
    total: float
