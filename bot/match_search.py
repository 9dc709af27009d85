"""Finding the coming matches that someone's words may mean."""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import permutations

from betting.errors import UserError
from betting.events.events import Event
from betting.forecasts.board import BLEND, Board
from betting.forecasts.forecasts import MatchForecast
from betting.sport import MatchFormat, Sport
from bot.core.readiness import not_ready_line
from bot.core.routing import CommandContext
from bot.parsing import keywords
from services.names import among, has_every_word, plain
from storage.events import forecasts
from storage.identity import names

MOST_WORDS = 6  # in two teams' names

Team = tuple[str, str]  # its sport's name, and its own


@dataclass(frozen=True)
class Listed:
    sport: Sport
    match_format: MatchFormat
    board: Board
    event: Event

    @property
    def teams(self) -> tuple[Team, Team]:
        return (self.sport.name, self.event.home), (self.sport.name, self.event.away)

    @property
    def forecast(self) -> MatchForecast | None:
        forecast = self.board.forecasts[BLEND].get(self.event.id)
        return forecast if isinstance(forecast, MatchForecast) else None


def coming(context: CommandContext) -> Iterator[Listed]:
    """By sport, and then by start."""
    with context.bot.database.read() as session:
        for sport in context.bot.sports:
            if sport.match_format:
                board = forecasts.board(session, sport, context.now)
                yield from (Listed(sport, sport.match_format, board, event) for event in board.events.values())


def still_listed(context: CommandContext, event: str) -> Listed:
    for listed in list(coming(context)):
        if str(listed.event.id) == event:
            return listed
    raise UserError("That match has started, or is no longer listed.")


def teams_like(context: CommandContext, words: str) -> set[Team]:
    return TeamNames(context).like(words)


def search(context: CommandContext, words: str) -> tuple[set[Team], list[Listed]]:
    """The teams that the words may mean, and their next matches. Two teams that are to meet mean that match."""
    known, listed = TeamNames(context), list(coming(context))
    teams = known.like(words)
    if found := next_matches(listed, teams):  # before any split, as "man united" is not Man City v Leeds United
        return teams, found
    for first, second in halves(words):
        one, other = known.like(first), known.like(second)
        meetings = [each for each in listed if any(a in one and b in other for a, b in permutations(each.teams))]
        if meetings:
            return one | other, meetings
        if not teams and (len(keywords.sides(words)) == 2 or len(one) == len(other) == 1):
            teams = one | other
    return teams, next_matches(listed, teams)


def next_matches(listed: Sequence[Listed], teams: Collection[Team]) -> list[Listed]:
    playing = {team: one for one in reversed(listed) for team in one.teams}
    return list({playing[team].event.id: playing[team] for team in sorted(teams) if team in playing}.values())


def leagues_like(context: CommandContext, words: str) -> set[str]:
    """Their codes."""
    every, typed = context.bot.competitions, plain(words)
    if called := {code for code in every if typed in (code.lower(), *_nicknames()["leagues"].get(code, ()))}:
        return called
    fitting = among(words, every.values())
    return {code for code, name in every.items() if name in fitting}


def not_ready_lines(context: CommandContext, sports: Iterable[Sport] | None = None) -> list[str]:
    """Of these sports, or else of all that have teams."""
    sports = [sport for sport in context.bot.sports if sport.match_format] if sports is None else sports
    with context.bot.database.read() as session:
        return [line for sport in sports if (line := not_ready_line(session, sport, context.now))]


def unknown_team(context: CommandContext, words: str) -> UserError:
    """While a sport is loading, its teams may just not have been read yet."""
    if lines := not_ready_lines(context):
        return UserError("I cannot find “{words}” yet. {why}", words=words[:40], why=" ".join(lines))
    return UserError("I know no team like “{words}”. Try the first few letters of its name.", words=words[:40])


class TeamNames:
    def __init__(self, context: CommandContext) -> None:
        self._spellings: dict[str, set[Team]] = defaultdict(set)
        self._nicknames: dict[str, set[Team]] = defaultdict(set)
        with context.bot.database.read() as session:
            for sport in context.bot.sports:
                own, known = set(names.teams(session, sport.name)), names.Names(session, sport.name, sport.aliases())
                for name, team in sorted(known.spellings):
                    if team in own:
                        self._spellings[name].add((sport.name, team))
                for name, nicknames in _nicknames().get(sport.name, {}).items():
                    for nickname in nicknames if (team := known.team(name) or "") in own else ():
                        self._nicknames[nickname].add((sport.name, team))

    def like(self, words: str, *, every_word: bool = False) -> set[Team]:
        """A nickname counts only whole, and then beside a name that is just the same."""
        typed, fitting = plain(words), among(words, self._spellings)
        if every_word:
            fitting = {name for name in fitting if has_every_word(name, words)}
        if nicknamed := self._nicknames.get(typed, set()):
            fitting = {name for name in fitting if plain(name) == typed}
        return nicknamed.union(*(self._spellings[name] for name in fitting))


def halves(text: str) -> list[tuple[str, str]]:
    """Each way in which it may name two teams."""
    if len(sides := keywords.sides(text)) == 2:
        return [(sides[0], sides[1])]
    words = text.replace("-", " ").split()[:MOST_WORDS]
    return [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]


@cache
def _nicknames() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files("bot").joinpath("nicknames.toml").read_text("utf-8"))
