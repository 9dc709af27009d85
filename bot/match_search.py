"""Finding the coming matches that someone's words may mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from betting.board import BLEND, Board
from betting.errors import UserError
from betting.events import Event
from betting.forecasts import MatchForecast
from betting.sport import MatchFormat, Sport
from bot import input_parsing
from bot.routing import CommandContext
from storage import forecasts, names

VERSUS = re.compile(r" (?:vs?\.?|[-–@]) ", re.IGNORECASE)


@dataclass(frozen=True)
class Listed:
    sport: Sport
    match_format: MatchFormat
    board: Board
    event: Event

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


def teams_like(context: CommandContext, words: str) -> set[tuple[str, str]]:
    """Each with its sport's name."""
    spellings: dict[str, set[tuple[str, str]]] = {}
    with context.bot.database.read() as session:
        for sport in context.bot.sports:
            own = set(names.teams(session, sport.name))
            for name, team in sorted(names.Names(session, sport.name, sport.aliases()).spellings):
                if team in own:
                    spellings.setdefault(name, set()).add((sport.name, team))
    return {team for name in input_parsing.among(words, spellings) for team in spellings[name]}
