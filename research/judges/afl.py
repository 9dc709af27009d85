"""AFL forecasts, by their mean absolute error beside the line's."""

from betting.afl import SCATTER
from research.judges.lines import judge

JUDGE = judge(SCATTER, "MAE", lambda day: str(day.year))
