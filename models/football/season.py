"""Playing out the rest of a league's season many times, from `form`'s ratings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import combinations, product
from statistics import median

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from betting.competitions.league_tables import BOTTOM, LeagueTable, Result, Season, latest_season, ranked
from betting.events.events import Event
from models.football.form import Form
from models.football.scores import Floats

SIMULATIONS = 4000  # a chance is then within 1.6 points of its limit, 19 times in 20
DOUBT = 0.15  # of a team's strength over the rest of a season, in log goals; the best of four tried on 2021 to 2025
FEWEST_ROUNDS = 3  # before that, not every team of the league need have been seen
# A team's points, goal difference and goals scored are one number, which sorts as the table does.
POINT, GOAL_AHEAD, UPPER_HALF = 1e7, 1e3, 1e11

Pairs = list[tuple[int, int]]  # the home side's and the away side's places among the season's teams


def league_table(form: Form, events: Sequence[Event], now: datetime) -> LeagueTable | None:
    """Return a league's table with ratings and simulated chances, from its events of the last year or so."""
    season = latest_season(events[-1].competition, events) if events else None
    if season is None:
        return None
    rules, sample = season.format, replace(events[-1], day=max(now.date(), season.as_of))
    standings, count = season.standings(), len(season.teams)
    table = LeagueTable(
        sample.competition,
        season.as_of,
        tuple(standings),
        season.remaining,
        0,
        bool(rules.split),
        season.has_later_groups,
    )
    if not form.knows(sample) or count <= BOTTOM:
        return table
    meetings = [replace(sample, home=home, away=away) for home, away in product(season.teams, repeat=2)]
    rates = form.rates(meetings).reshape(count, count, 2)
    leads = rates[:, :, 0] - rates[:, :, 1]
    figures = {"rating": (leads.sum(axis=1) - leads.sum(axis=0)) / (2 * (count - 1))}
    if season.remaining and median(row.played for row in standings) >= FEWEST_ROUNDS:
        places = final_places(season, rates)
        ends = {"first": places == 0, "top": places < rules.top, "bottom": places >= count - BOTTOM}
        figures |= {name: reached.mean(axis=0) for name, reached in ends.items()}
        table = structs.replace(table, simulations=SIMULATIONS)
    rated = (
        structs.replace(row, **{name: float(its[season.teams.index(row.team)]) for name, its in figures.items()})
        for row in standings
    )
    return structs.replace(table, standings=tuple(rated))


def final_places(season: Season, rates: Floats, doubt: float = DOUBT) -> NDArray[np.intp]:
    """Simulate the rest of the season, and return the final places by simulation and team, counted from 0.

    `rates` are expected goals (home team, away team, side). Each simulation draws its own error for each team's
    strength, or the favourites would be too sure.
    """
    random, count, rules = np.random.default_rng(0), len(season.teams), season.format
    errors = random.normal(0, doubt, (SIMULATIONS, count))

    def play(pairs: Pairs, upper: NDArray[np.bool_] | None = None) -> Floats:
        gained = np.zeros((SIMULATIONS, count))
        for home, away in pairs:
            tilt = np.exp((errors[:, home] - errors[:, away]) / 2)
            scored, conceded = random.poisson(rates[home, away, 0] * tilt), random.poisson(rates[home, away, 1] / tilt)
            is_played = True if upper is None else upper[:, home] == upper[:, away]
            gained[:, home] += is_played * _worth(scored, conceded)
            gained[:, away] += is_played * _worth(conceded, scored)
        return gained

    totals = _held(season, season.regular) + play(fixtures_left(season.teams, season.regular, rules.meetings))
    if rules.split:
        upper = _places(totals) < count // 2
        totals += UPPER_HALF * upper + _held(season, season.after_split)
        totals += play(fixtures_left(season.teams, season.after_split, rules.split), upper)
    return _places(totals + random.random(totals.shape) / 2)  # lots are drawn between teams that are level on all


def fixtures_left(teams: Sequence[str], results: Sequence[Result], meetings: int) -> Pairs:
    """Return the matches that are left to play.

    The side that has been at home less often in the pair's meetings is at home next.
    """
    hosted = Counter((teams.index(result.home), teams.index(result.away)) for result in results)
    left = []
    for one, other in combinations(range(len(teams)), 2):
        both = [(one, other), (other, one)] if (one + other) % 2 else [(other, one), (one, other)]
        while hosted[one, other] + hosted[other, one] < meetings:
            left.append(min(both, key=hosted.__getitem__))
            hosted[left[-1]] += 1
    return left


def _held(season: Season, results: Sequence[Result]) -> Floats:
    rows = {row.team: row for row in ranked(season.teams, results)}
    in_order = (rows[team] for team in season.teams)
    return np.array([POINT * row.points + GOAL_AHEAD * (row.scored - row.conceded) + row.scored for row in in_order])


def _worth(scored: NDArray[np.int64], conceded: NDArray[np.int64]) -> Floats:
    points = 3 * (scored > conceded) + (scored == conceded)
    return np.asarray(POINT * points + GOAL_AHEAD * (scored - conceded) + scored)


def _places(totals: Floats) -> NDArray[np.intp]:
    return np.argsort(np.argsort(-totals, axis=1, kind="stable"), axis=1)
