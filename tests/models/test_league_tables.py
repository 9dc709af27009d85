"""League tables, and playing out a season."""

from collections import Counter
from datetime import timedelta
from itertools import combinations, permutations

import numpy as np
import pytest

from betting.competitions.league_tables import latest_season
from betting.events.facts import Score
from bot.views.league_tables import caption
from models.football.season import final_places, fixtures_left, league_table
from tests.kit.builders import FRIDAY, event

TEAMS = "ABCD"


def season(league, results, last=FRIDAY):
    """Each result is two teams and a score, a day after the one before."""
    starts = [last - timedelta(days=days) for days in reversed(range(len(results)))]
    return latest_season(league, [
        event(Score(*score), start=start, home=home, away=away, competition=league)
        for (home, away, *score), start in zip(results, starts, strict=True)
    ])  # fmt: skip


def in_order(meetings):
    """The earlier letter always wins."""
    return [(one, other, 1, 0) for one, other in combinations(TEAMS, 2)] * meetings


def chances(played, place, rates=None, **options):
    count = len(played.teams)
    places = final_places(played, np.full((count, count, 2), 1.3) if rates is None else rates, **options)
    return (places == place).mean(axis=0)


def test_a_league_that_meets_four_times_has_half_left_after_two_and_each_side_hosts_twice():
    played = season("SC1", [(home, away, 1, 1) for home, away in permutations(TEAMS, 2)])

    assert played.remaining == 12
    assert Counter(fixtures_left(played.teams, played.regular, 4)) == Counter(permutations(range(4), 2))


def test_after_a_split_no_team_leaves_its_half_whatever_its_points():
    level = [(one, other, int(other == "D" or (one, other) == ("B", "C")), 0) for one, other in combinations(TEAMS, 2)]
    draws = [(one, other, 0, 0) for one, other in combinations(TEAMS, 2)]
    played = season("DNK", [*level, *draws, ("C", "D", 5, 0)])

    assert [(row.team, row.points) for row in played.standings()] == [("B", 10), ("A", 8), ("C", 10), ("D", 3)]
    assert played.remaining == 3
    assert list(chances(played, 2)) == [0, 0, 1, 0] and 0 < chances(played, 0)[0] < 0.5


def test_play_offs_and_their_guests_stay_out_of_the_table():
    played = season("B1", [*in_order(2), ("D", "A", 9, 0), ("D", "A", 9, 0), ("D", "Guest", 9, 0)])

    assert [(row.team, row.played) for row in played.standings()] == [(team, 6) for team in TEAMS]
    assert played.has_later_groups and played.remaining == 0


def test_a_season_begins_in_july_or_with_the_year():
    across_july = FRIDAY.replace(year=2025, month=7, day=2)

    assert [len(season(league, in_order(1), across_july).regular) for league in ("E0", "SWE")] == [2, 6]
    assert season("USA", in_order(1)) is None


def test_equal_teams_have_equal_chances_and_doubt_makes_a_favourite_less_sure():
    played = season("SC1", [(one, other, 0, 0) for one, other in combinations(TEAMS, 2)])
    rates = np.full((4, 4, 2), 1.3)
    assert chances(played, 0, rates) == pytest.approx([0.25] * 4, abs=0.025)

    rates[0, :, 0] = rates[:, 0, 1] = 3

    assert chances(played, 0, rates, doubt=0)[0] > 0.85
    assert chances(played, 0, rates, doubt=0.5)[0] < 0.8


class Even:
    """A `form` to which all teams are equal."""

    def knows(self, _event):
        return True

    def rates(self, events):
        return np.full((len(events), 2), 1.3)


@pytest.mark.parametrize(("league", "places", "said"), [("E0", 4, "Top four: "), ("E3", 3, "Automatic promotion: ")])
def test_the_chances_of_the_top_add_up_to_its_places(league, places, said):
    events = [event(Score(1, 1), home=home, away=away, competition=league) for home, away in combinations("ABCDEF", 2)]

    table = league_table(Even(), events, FRIDAY)

    assert sum(row.top for row in table.standings) == pytest.approx(places)
    assert caption(table, league)[0][2].startswith(said)
