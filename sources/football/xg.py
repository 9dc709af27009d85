"""What the publishers of xG have in common."""

from betting.events.facts import ExpectedGoals
from sources.formats.spreadsheets import number

MOST = 20  # for one side in a match


def expected_goals(home: str, away: str) -> ExpectedGoals | None:
    sides = [goals for goals in map(number, (home, away)) if goals is not None and 0 <= goals < MOST]
    return ExpectedGoals(*sides) if len(sides) == 2 else None
