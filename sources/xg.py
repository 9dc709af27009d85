"""What the publishers of xG have in common."""

from datetime import date, datetime, timedelta

from betting.facts import ExpectedGoals
from sources.football_data.leagues import in_london
from sources.football_data.parser import RESULTS_KNOWN
from sources.tables import number

MOST = 20  # for one side in a match


def expected_goals(home: str, away: str) -> ExpectedGoals | None:
    sides = [goals for goals in map(number, (home, away)) if goals is not None and 0 <= goals < MOST]
    return ExpectedGoals(*sides) if len(sides) == 2 else None


def morning_after(day: date) -> datetime:
    """xG is taken to be known when the result is."""
    return in_london(day + timedelta(1), RESULTS_KNOWN)
