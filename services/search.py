"""Finding the teams, the leagues and the matches that someone's words may mean."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence, Set
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import cache, partial
from importlib.resources import files
from itertools import permutations
from typing import NoReturn

from betting.competitions.competition import competition_of, namespaces
from betting.errors import UserError
from betting.events.events import Event, Team
from services import matches, readiness
from services.access import Caller
from services.matches import Match
from services.names import among, has_every_word, plain
from storage.events import facts
from storage.identity import names

MOST_WORDS = 6  # in two teams' names
SHORTEST_NAME = 3  # letters, for one of two teams with nothing between them
LATELY = timedelta(days=7)  # a bet can be recorded for so long after its match
UNDER_WAY = timedelta(hours=3)  # after its start, unless it has a result


class When(Enum):
    CURRENT = auto()  # the match that is under way, or else the next, or else the last
    NEXT = auto()
    LAST = auto()


class TeamNames:
    """Every spelling and nickname of every team, read once for any number of searches."""

    def __init__(self, caller: Caller) -> None:
        self._spellings: dict[str, set[Team]] = defaultdict(set)
        self._nicknames: dict[str, set[Team]] = defaultdict(set)
        with caller.read() as session:
            for sport in caller.bot.match_sports:
                for namespace in namespaces(sport.name):
                    known = names.Names(session, namespace, sport.aliases(namespace))
                    self._add(known, set(names.teams(session, namespace)))

    def _add(self, known: names.Names, playing: Set[str]) -> None:
        for name, team in known.spellings:
            if team in playing:
                self._spellings[name].add((known.namespace, team))
        for name, nicknames in _nicknames().get(known.namespace, {}).items():
            for nickname in nicknames if (team := known.team(name) or "") in playing else ():
                self._nicknames[nickname].add((known.namespace, team))

    def like(self, words: str, *, every_word: bool = False) -> set[Team]:
        """Return the teams that the words may mean. A whole nickname rules out all names but one that is the same."""
        typed, fitting = plain(words), among(words, self._spellings)
        fitting |= self._named_after(typed, {team[0] for name in fitting for team in self._spellings[name]})
        if every_word:
            fitting = {name for name in fitting if has_every_word(name, words)}
        if nicknamed := self._nicknames.get(typed, set()):
            fitting = {name for name in fitting if plain(name) == typed}
        return nicknamed.union(*(self._spellings[name] for name in fitting))

    def _named_after(self, place: str, found_in: Set[str]) -> set[str]:
        """Boston is a basketball team's whole name, but it can as well mean the Bruins of another sport."""
        elsewhere = (name for name, teams in self._spellings.items() if found_in.isdisjoint(team[0] for team in teams))
        return {name for name in elsewhere if name.startswith(f"{place} ")}


def teams_like(caller: Caller, words: str) -> list[Team]:
    """Return the teams that the words may mean. Raise a UserError if there is none."""
    return sorted(TeamNames(caller).like(words)) or _refuse_unknown(caller, words)


def leagues_like(caller: Caller, words: str) -> set[str]:
    """Return the codes of the leagues that the words may mean."""
    every, typed = caller.bot.competitions, plain(words)
    if called := {code for code in every if typed in (code.lower(), *_nicknames()["leagues"].get(code, ()))}:
        return called
    named = {name: code for code in every for name in (every[code], *competition_of(code).translations.values())}
    return {named[name] for name in among(words, named)}


def next_matches(caller: Caller, words: str, sides: Sequence[str] = ()) -> tuple[set[Team], list[Match]]:
    """Return the teams that the words may mean, and their next matches. Two teams that are to meet mean that match.

    `sides` are the two names, if the words part them with "v" or the like.
    """
    known, coming = TeamNames(caller), matches.coming(caller)
    teams = known.like(words)
    if found := matches.next_of(teams, coming):  # before any split, as "man united" is not Man City v Leeds United
        return teams, found
    for first, second in [sides] if len(sides) == 2 else _halves(words):
        one, other = known.like(first), known.like(second)
        meetings = [each for each in coming if any(a in one and b in other for a, b in permutations(each.event.teams))]
        if meetings:
            return one | other, meetings
        if not teams and (len(sides) == 2 or len(one) == len(other) == 1):
            teams = one | other
    if not teams:
        _refuse_unknown(caller, words)
    return teams, matches.next_of(teams, coming)


def teams_in_bet(caller: Caller, sides: Sequence[str]) -> list[set[Team]]:
    """Return what each name may mean. A single name may prove to be two, as in "swansea southampton"."""
    like = partial(TeamNames(caller).like, every_word=True)
    splits = [pair for pair in _halves(sides[0]) if len(sides) == 1 and min(map(len, pair)) >= SHORTEST_NAME]
    for reading in (sides, *splits):
        if all(teams := [like(words) for words in reading]):
            return teams
    unknown = next(words for words in sides if not like(words))
    _require_loaded(caller, unknown)
    words = unknown.split()
    for length in reversed(range(1, min(len(words), MOST_WORDS))):
        for name, rest in ((words[:length], words[length:]), (words[-length:], words[:-length])):
            if len("".join(name)) >= SHORTEST_NAME and like(" ".join(name)):
                raise UserError(
                    "I do not understand “{text}”. After the team, write nothing for a win, +0.5 for a win or a draw, "
                    "or else draw, dnb, -1.5 or over 2.5. Then the odds and the stake.",
                    text=" ".join(rest)[:40],
                )
    raise UserError("I know no team like “{team}”. Write a bet like /bet arsenal 2.10 80.", team=unknown[:40])


def match_in_bet(
    caller: Caller, named: Sequence[set[Team]], when: When, words: str, game: int | None = None
) -> tuple[Team, Event]:
    """Return the backed team and its match, given what `teams_in_bet` made of the words, and any game's number."""
    found, now = [], caller.now
    with caller.read() as session:
        for team in sorted(named[0]):
            events = facts.of_team(session, team, (now - LATELY).date(), now)
            if len(named) > 1:
                events = [event for event in events if named[1].intersection(event.teams) - {team}]
            if event := _meant(events, when, now):
                found.append((team, event))
                that_day = [each for each in events if matches.is_with(each, event) and not each.called_off]
    if not found:
        raise UserError(
            "I have no such match for “{team}”, coming or in the last {days} days. /today lists what is coming.",
            team=words[:60],
            days=LATELY.days,
        )
    if len(found) > 1:
        if len(teams := dict.fromkeys(name for (_, name), _ in found[:8])) == 1:  # a club and a nation
            pairs = ", ".join(f"{event.home} v {event.away}" for _, event in found)
            raise UserError("Which match: {matches}? Send the bet again with both teams.", matches=pairs)
        raise UserError("Which team: {teams}? Send the bet again with its whole name.", teams=", ".join(teams))
    return found[0][0], _game_meant(found[0][1], that_day, game, when)


def _game_meant(event: Event, that_day: Sequence[Event], game: int | None, when: When) -> Event:
    """Until the first game of a doubleheader has ended, a bet has to say which it is on."""
    if game and len(that_day) < 2:
        raise UserError("I have only one game of theirs that day. Send the bet again without “game {game}”.", game=game)
    if game:
        return that_day[game - 1]
    if when is When.CURRENT and sum(not each.ended for each in that_day) > 1:
        raise UserError("They play twice that day. Send the bet again with “game 1” or “game 2” after the team.")
    return event


def _require_loaded(caller: Caller, words: str) -> None:
    """Raise a UserError if the words may name a team that has yet to be read."""
    if delays := readiness.delays(caller, caller.bot.match_sports):
        raise UserError("I cannot find “{words}” yet. {why}", words=words[:40], why=delays)


def _refuse_unknown(caller: Caller, words: str) -> NoReturn:
    _require_loaded(caller, words)
    raise UserError("I know no team like “{words}”. Try the first few letters of its name.", words=words[:40])


def _meant(events: Sequence[Event], when: When, now: datetime) -> Event | None:
    """Choose among one team's matches, which are in the order of their starts."""
    begun = [event for event in events if now - LATELY <= event.start <= now and not event.called_off]
    last = begun[-1] if begun else None
    coming = next((event for event in events if event.start > now and not (event.called_off or event.ended)), None)
    if when is not When.CURRENT:
        return last if when is When.LAST else coming
    is_under_way = last is not None and not last.ended and now - last.start < UNDER_WAY
    return last if is_under_way else coming or last


def _halves(text: str) -> list[Sequence[str]]:
    """Return each way to cut the text into two names."""
    words = text.replace("-", " ").split()[:MOST_WORDS]
    return [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]


@cache
def _nicknames() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files("services").joinpath("nicknames.toml").read_text("utf-8"))
