"""Finding the match and the pick that a typed bet is on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from betting.errors import UserError
from betting.events.events import Event
from betting.prices.markets import MarketCode, Pick
from betting.sport import Sport
from bot.core.routing import CommandContext
from bot.match_search import MOST_WORDS, Team, TeamNames, halves, not_ready_lines, unknown_team
from bot.parsing.bet_parsing import TypedBet, When
from storage.events import facts

LATELY = timedelta(days=7)
UNDER_WAY = timedelta(hours=3)  # after its start, unless it has a result
SHORTEST_NAME = 3  # letters, for one of two teams with nothing between them


@dataclass(frozen=True, slots=True)
class Found:
    sport: Sport
    event: Event
    team: str


def match_of(context: CommandContext, typed: TypedBet) -> Found:
    named = _teams(context, typed.teams)
    if len(named) > 1 and typed.ends_in_win:
        raise UserError("Which of them is to win? Name that team alone, like /bet arsenal 2.10 80.")
    opponents, now = named[1] if len(named) > 1 else None, context.now
    found = []
    with context.bot.database.read() as session:
        for sport, team in sorted(named[0]):
            events = facts.of_team(session, sport, team, (now - LATELY).date(), now)
            if opponents:
                events = [e for e in events if (sport, e.away if e.home == team else e.home) in opponents]
            if event := _meant(events, typed.when, now):
                found.append(Found(context.bot.sport(sport), event, team))
    if not found:
        raise UserError(
            "I have no such match for “{team}”, coming or in the last {days} days. /today lists what is coming.",
            team=" – ".join(typed.teams)[:60],
            days=LATELY.days,
        )
    if len(found) > 1:
        teams = ", ".join(one.team for one in found[:8])
        raise UserError("Which team: {teams}? Send the bet again with its whole name.", teams=teams)
    return found[0]


def pick_of(typed: TypedBet, found: Found) -> Pick:
    assert found.sport.match_format
    main = found.sport.match_format.main_market
    if typed.selection == "draw":
        if main != MarketCode.RESULT:
            raise UserError("This sport has no bet on the draw. Name a team, a handicap, or over or under.")
        return Pick(main, "draw")
    if typed.selection:
        return Pick(MarketCode.TOTAL, typed.selection, typed.line)
    side = "home" if found.team == found.event.home else "away"
    if typed.line is None:
        return Pick(main, side)
    return Pick(MarketCode.HANDICAP, side, (typed.line if side == "home" else -typed.line) + 0.0)


def _teams(context: CommandContext, names: Sequence[str]) -> list[set[Team]]:
    """What each name may mean. A single one may prove to be two, as in "swansea southampton"."""
    known = TeamNames(context)

    def like(words: str) -> set[Team]:
        return {team for team in known.like(words, every_word=True) if context.bot.sport(team[0]).match_format}

    splits = [pair for pair in halves(names[0]) if len(names) == 1 and min(map(len, pair)) >= SHORTEST_NAME]
    for reading in (names, *splits):
        teams = [like(words) for words in reading]
        if all(teams):
            return teams
    unknown = next(words for words in names if not like(words))
    if not_ready_lines(context):
        raise unknown_team(context, unknown)
    raise _not_understood(unknown, like)


def _not_understood(text: str, like: Callable[[str], set[Team]]) -> UserError:
    words = text.split()
    for length in reversed(range(1, min(len(words), MOST_WORDS))):
        for name, rest in ((words[:length], words[length:]), (words[-length:], words[:-length])):
            if len("".join(name)) >= SHORTEST_NAME and like(" ".join(name)):
                return UserError(
                    "I do not understand “{text}”. After the team, write nothing for a win, +0.5 for a win or a draw, "
                    "or else draw, dnb, -1.5 or over 2.5. Then the odds and the stake.",
                    text=" ".join(rest)[:40],
                )
    return UserError("I know no team like “{team}”. Write a bet like /bet arsenal 2.10 80.", team=text[:40])


def _meant(events: Sequence[Event], when: When, now: datetime) -> Event | None:
    """`events` are in the order of their starts."""
    begun = [event for event in events if now - LATELY <= event.start <= now and not event.called_off]
    last = begun[-1] if begun else None
    coming = next((event for event in events if event.start > now and not (event.called_off or event.ended)), None)
    if when is not When.CURRENT:
        return last if when is When.LAST else coming
    is_under_way = last is not None and not last.ended and now - last.start < UNDER_WAY
    return last if is_under_way else coming or last
