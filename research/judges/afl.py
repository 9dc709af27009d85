"""AFL forecasts, by their mean absolute error beside the line's."""

from dataclasses import replace

from betting.competitions.afl import SCATTER
from research.judges.lines import judge

CAVEAT = (
    "bets at the workbook's opening prices flatter the result. Those prices have no recorded time, and bet365's "
    "have often moved by the time that a real tip goes out, days before the game."
)
JUDGE = replace(judge(SCATTER, "MAE", lambda day: str(day.year)), caveat=CAVEAT)
