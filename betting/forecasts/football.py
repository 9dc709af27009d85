"""What football's `form` says, so that it can be joined with new quotes without the model."""

from betting.forecasts.forecasts import MatchForecast


class GoalsForecast(MatchForecast, frozen=True):
    kind = "goals"

    rates: tuple[float, ...] = ()  # expected goals, the home side's first
    informed: bool = False  # the model has followed the league for long enough to tell its teams apart
