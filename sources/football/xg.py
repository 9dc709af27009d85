"""What the publishers of xG have in common."""

from betting.events.facts import ExpectedGoals
from sources.formats.spreadsheets import number

MOST = 20  # for one side in a match


def one_side(cell: str) -> float | None:
    goals = number(cell)
    return goals if goals is not None and 0 <= goals < MOST else None


def expected_goals(home: str, away: str) -> ExpectedGoals | None:
    ours, theirs = one_side(home), one_side(away)
    return None if ours is None or theirs is None else ExpectedGoals(ours, theirs)
