"""A walk-forward Dixon-Coles beside penaltyblog: the same matches, weights and weekly fits."""

import time
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from importlib.util import find_spec
from itertools import pairwise

import numpy as np

from benchmarks import Figure, Skipped, fastest, recorded
from betting.events.events import END_OF_TIME, Event, EventHistory, FactVersion
from models.football.dixon_coles import DECAY, MEMORY, DixonColes
from sources.football.football_data.parser import parse

SEASONS = "1920", "2021", "2122", "2223", "2324", "2425"
FIRST_FRIDAY = date(2024, 11, 15)  # by when the promoted teams are established, so that both fit the plain likelihood
WEEKS = 27

Chances = list[tuple[float, float, float]]


def measure() -> Iterator[Figure]:
    if not find_spec("penaltyblog"):
        raise Skipped("needs penaltyblog, from the bench group")
    files = [recorded(f"football/football-data/mmz4281/{season}/E0.csv") for season in SEASONS]
    matches = events_of([file.read_bytes() for file in files])
    fridays = [FIRST_FRIDAY + timedelta(weeks=week) for week in range(WEEKS + 1)]
    spans = pairwise([date.min, *fridays])
    weeks = [week for first, last in spans if (week := [match for match in matches if first <= match.day < last])]
    # penaltyblog's analytic gradient is slightly off its own likelihood, so only a numerical one finds the optimum.
    for fit, gradient, most in (("converged", False, 0.2), ("default", True, None)):
        gap = 100 * float(np.abs(np.subtract(ours(weeks), theirs(weeks, gradient))).max())
        yield Figure(f"dixon-coles, largest gap to penaltyblog's {fit} fit", gap, "percentage points", at_most=most)
    slow, fast = (fastest(lambda walk=walk: walk(weeks), timer=time.process_time) for walk in (theirs, ours))
    yield Figure("dixon-coles walk-forward, speed against penaltyblog", slow / fast, at_least=15)


def events_of(files: Sequence[bytes]) -> list[Event]:
    reports = [report for data in files for report in parse(data).reports]
    histories = (
        EventHistory(
            number, report.competition, report.home, report.away, [FactVersion.of(*fact) for fact in report.facts]
        )
        for number, report in enumerate(reports)
    )
    return [event for history in histories if (event := history.as_of(END_OF_TIME))]


def ours(weeks: Sequence[Sequence[Event]]) -> Chances:
    """The first "week" is all history."""
    model, chances = DixonColes(), []
    for past, coming in pairwise(weeks):
        model.update(past, coming[0].start)
        chances += [(f.home, f.draw, f.away) for f in model.forecast(coming, coming[0].start).values()]
    return chances


def theirs(weeks: Sequence[Sequence[Event]], gradient: bool = True) -> Chances:
    from penaltyblog.models import DixonColesGoalModel, dixon_coles_weights

    rows, chances = [], []
    for past, coming in pairwise(weeks):
        rows += [(m.day, score.home, score.away, m.home, m.away) for m in past if (score := m.score)]
        latest = max(day for day, *_ in rows)
        days, *columns = map(list, zip(*(row for row in rows if (latest - row[0]).days < MEMORY), strict=True))
        model = DixonColesGoalModel(*columns, dixon_coles_weights(days, DECAY))
        model.fit(use_gradient=gradient)
        chances += [tuple(model.predict(match.home, match.away).home_draw_away) for match in coming]
    return chances
