"""NBA forecasts, by the root of their mean squared error."""

from betting.competitions.nba import SCATTER, season_name, season_of
from research.judges.lines import judge

JUDGE = judge(SCATTER, "RMSE", lambda day: season_name(season_of(day)))
