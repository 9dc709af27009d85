"""A football league's season and its table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from msgspec import Struct

from betting.competitions.competition import TableFormat, competition_of
from betting.events.events import Event

BOTTOM = 3  # places


class Standing(Struct, frozen=True):
    team: str
    played: int
    scored: int
    conceded: int
    points: int
    rating: float | None = None  # goals a match by which it is better than the league's other teams
    first: float | None = None  # the chance of finishing there
    bottom: float | None = None
    top: float | None = None  # see `TableFormat.top`


class LeagueTable(Struct, frozen=True):
    """A league's table, with each team's chances. The field names are the stored format."""

    league: str
    as_of: date  # the last result's day
    standings: tuple[Standing, ...]
    remaining: int  # matches
    simulations: int = 0  # none when the season is over, or too young
    splits: bool = False  # the split is simulated
    later_groups: bool = False  # the table and its chances end with the regular season


@dataclass(frozen=True, slots=True)
class Result:
    home: str
    away: str
    scored: int  # by the home side
    conceded: int


@dataclass(frozen=True)
class Season:
    format: TableFormat
    as_of: date
    teams: Sequence[str]
    regular: Sequence[Result]
    after_split: Sequence[Result]

    @property
    def has_later_groups(self) -> bool:
        return self.as_of <= self.format.later_groups_until

    @property
    def remaining(self) -> int:
        count = len(self.teams)
        halves = (count // 2) * (count // 2 - 1) // 2 + (count - count // 2) * (count - count // 2 - 1) // 2
        in_all = self.format.meetings * count * (count - 1) // 2 + self.format.split * halves
        return max(in_all - len(self.regular) - len(self.after_split), 0)

    def standings(self) -> list[Standing]:
        """Return the table. After a split, the upper half stays above the lower one whatever their points."""
        table = ranked(self.teams, [*self.regular, *self.after_split])
        if not self.after_split:
            return table
        upper = {row.team for row in ranked(self.teams, self.regular)[: len(self.teams) // 2]}
        return sorted(table, key=lambda row: row.team not in upper)


def latest_season(league: str, events: Sequence[Event]) -> Season | None:
    """Return the season of the last result among these events, without its play-offs.

    The events must be in the order of their starts.
    """
    scores = [(event, score) for event in events if (score := event.score) and not score.withdrawn]
    rules = competition_of(league).table
    if not scores or rules is None:
        return None
    last = scores[-1][0].day
    began = date(last.year - (last.month < rules.first_month), rules.first_month, 1)
    results = [Result(event.home, event.away, score.home, score.away) for event, score in scores if event.day >= began]
    played = Counter(team for result in results for team in (result.home, result.away))
    # A team from the division below can appear in a play-off. In a season's first rounds, some have yet to play.
    fewest = max(played.values()) // 4
    listed = {team for event in events if event.day >= began for team in (event.home, event.away)}
    teams = sorted(team for team in listed if played[team] >= fewest)
    met: Counter[frozenset[str]] = Counter()
    regular, after_split = [], []
    for result in results:
        pair = frozenset((result.home, result.away))
        met[pair] += 1
        if pair <= set(teams) and met[pair] <= rules.meetings:
            regular.append(result)
        elif pair <= set(teams) and met[pair] <= rules.meetings + rules.split:
            after_split.append(result)
    return Season(rules, last, teams, regular, after_split)


def ranked(teams: Iterable[str], results: Iterable[Result]) -> list[Standing]:
    """Return the teams' standings, ordered by points, goal difference and goals scored."""
    matches: dict[str, list[tuple[int, int]]] = {team: [] for team in teams}
    for result in results:
        matches[result.home].append((result.scored, result.conceded))
        matches[result.away].append((result.conceded, result.scored))
    table = [_standing(team, its) for team, its in matches.items()]
    return sorted(table, key=lambda row: (-row.points, row.conceded - row.scored, -row.scored, row.team))


def _standing(team: str, scores: Sequence[tuple[int, int]]) -> Standing:
    points = sum(3 if own > other else own == other for own, other in scores)
    return Standing(team, len(scores), sum(own for own, _ in scores), sum(other for _, other in scores), points)
