"""Finding the teams, the leagues and the matches that someone's words may mean."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import permutations

from betting.competitions.competition import competition_of, namespaces
from betting.errors import UserError
from betting.events.events import Event, Team
from betting.words import N_
from services import matches, readiness
from services.access import Caller
from services.names import among, has_every_word, has_whole_words, plain
from storage.identity import names

MOST_WORDS = 6  # in two teams' names
MOST_SUGGESTED = 3
SHORTEST_NAME = 3  # letters, for a name that nothing marks as one
NO_TEAM = N_("I know no team called “{words}” in the competitions that I cover.")
NO_TEAM_OR_LEAGUE = N_("I cover no team or league called “{words}”.")


class NotCovered(UserError):
    """The error for words that name no team of ours. `nearest` are the teams that they may be a slip for."""

    def __init__(self, words: str, nearest: Sequence[Team], template: str = NO_TEAM) -> None:
        super().__init__(template, words=words[:40])
        self.nearest = nearest


@dataclass(frozen=True, slots=True)
class Found:
    """The teams that someone's words name, and their opponents if the words name a match."""

    teams: set[Team]
    opponents: set[Team] = field(default_factory=set)


class TeamNames:
    """Every spelling and nickname of every team, read once for any number of searches."""

    def __init__(self, caller: Caller) -> None:
        self._spellings: dict[str, set[Team]] = defaultdict(set)
        self._nicknames: dict[str, set[Team]] = defaultdict(set)
        with caller.read() as session:
            for sport in caller.bot.match_sports:
                for namespace in namespaces(sport.name):
                    self._add(names.Names(session, namespace, sport.aliases(namespace)))

    def _add(self, known: names.Names) -> None:
        for name, team in known.spellings:
            if team in known.playing:
                self._spellings[name].add((known.namespace, team))
        for name, nicknames in _nicknames().get(known.namespace, {}).items():
            for nickname in nicknames if (team := known.team(name) or "") in known.playing else ():
                self._nicknames[nickname].add((known.namespace, team))

    def like(self, words: str, *, every_word: bool = False) -> set[Team]:
        """Return the teams that the words may mean, misspelt or not."""
        fitting = {name for name in self._fitting(words) if not every_word or has_every_word(name, words)}
        return self._nicknamed_or(words, fitting)

    def named(self, words: str) -> set[Team]:
        """Return the teams whose names hold each word or its beginning. A seeming slip may be another team's name."""
        return self._nicknamed_or(words, self._fitting(words, with_typos=False))

    def is_named_in_full(self, words: str) -> bool:
        """Say whether the words are whole words of one team's name, so that "hi" does not mean Hibernian."""
        whole = (name for name in self._fitting(words, with_typos=False) if has_whole_words(name, words))
        return len(plain(words)) >= SHORTEST_NAME and (plain(words) in self._nicknames or any(whole))

    def is_in_a_name(self, words: str) -> bool:
        """Say whether such words as "Brighton & Hove" stand in a team's name."""
        return any(f" {words.casefold()} " in f" {name} ".replace(" and ", " & ") for name in self._spellings)

    def nearest(self, words: str) -> list[Team]:
        """Return a few teams to suggest for words that name none."""
        return sorted(self.like(words, every_word=True) or self.named(words.rpartition(" ")[0]))[:MOST_SUGGESTED]

    def _fitting(self, words: str, with_typos: bool = True) -> set[str]:
        fitting = among(words, self._spellings, with_typos=with_typos)
        found_in = {team[0] for name in fitting for team in self._spellings[name]}
        return fitting | self._named_after(plain(words), found_in)

    def _nicknamed_or(self, words: str, fitting: Set[str]) -> set[Team]:
        """Return the teams with this nickname, or else those with the `fitting` names.

        A whole nickname rules out all names but one that is the same.
        """
        if nicknamed := self._nicknames.get(plain(words), set()):
            fitting = {name for name in fitting if plain(name) == plain(words)}
        return nicknamed.union(*(self._spellings[name] for name in fitting))

    def _named_after(self, place: str, found_in: Set[str]) -> set[str]:
        """Return the names that begin with this place, outside the namespaces in which it was found.

        Boston is a basketball team's whole name, but it can as well mean the Bruins of another sport.
        """
        begun = (name for name in self._spellings if name.startswith(f"{place} "))
        return {name for name in begun if found_in.isdisjoint(team[0] for team in self._spellings[name])}


def teams_like(caller: Caller, words: str) -> list[Team]:
    """Return the teams that the words name. Raise a UserError if there is none."""
    return sorted(_require_named(caller, TeamNames(caller), words))


def leagues_like(caller: Caller, words: str, *, with_typos: bool = True) -> set[str]:
    """Return the codes of the leagues that the words may mean."""
    every, typed = caller.bot.competitions, plain(words)
    if called := {code for code in every if typed in (code.lower(), *_nicknames()["leagues"].get(code, ()))}:
        return called
    named = {name: code for code in every for name in (every[code], *competition_of(code).translations.values())}
    return {named[name] for name in among(words, named, with_typos=with_typos)}


def teams_or_leagues(caller: Caller, words: str) -> tuple[list[Team], list[str]]:
    """Return the teams and the leagues' codes that the words name. Raise a UserError if there is none."""
    known = TeamNames(caller)
    teams, leagues = known.named(words), leagues_like(caller, words, with_typos=False)
    if not (teams or leagues):
        raise NotCovered(words, not_covered(caller, known, words).nearest, NO_TEAM_OR_LEAGUE)
    return sorted(teams), sorted(leagues)


def are_teams(caller: Caller, sides: Sequence[str]) -> bool:
    """Say whether words that came with no command are surely a team's name, or two teams' names."""
    known = TeamNames(caller)
    readings = [sides, *halves(sides[0])] if len(sides) == 1 else [sides]
    return any(all(map(known.is_named_in_full, reading)) for reading in readings)


def is_name(caller: Caller, words: str, sides: Sequence[str]) -> bool:
    """Say whether the words beside a command's name are none, or name a league or teams, and so are no sentence."""
    return not words or bool(leagues_like(caller, words, with_typos=False)) or are_teams(caller, sides)


def current_matches(caller: Caller, words: str, sides: Sequence[str] = ()) -> tuple[Found, list[Event]]:
    """Return what the words name, and the outline of each such team's or pair's current match.

    `sides` are the two names, if the words part them with "v" or the like.
    """
    known = TeamNames(caller)
    if teams := known.named(words):  # before any split, as "man united" is not Man City v Leeds United
        return Found(teams), matches_of(caller, Found(teams))
    if len(sides) == 2:
        pair = Found(*(_require_named(caller, known, side) for side in sides))
        return pair, matches_of(caller, pair)
    for two in halves(words):  # with nothing between them, two names are a pair only if they are to meet
        pair = Found(*map(known.named, two))
        if pair.teams and pair.opponents and (meetings := matches_of(caller, pair)):
            return pair, meetings
    raise not_covered(caller, known, words)


def matches_of(caller: Caller, found: Found) -> list[Event]:
    """Return the outline of the current match of each team, or pair of teams, that was found."""
    by_team = defaultdict(list)
    for event in matches.around_now(caller, found.teams):
        for team, opponent in permutations(event.teams):
            if team in found.teams and (not found.opponents or opponent in found.opponents):
                by_team[team].append(event)
    current = (event for team in sorted(by_team) for event in matches.current_of(by_team[team], caller.now))
    return list({event.id: event for event in current}.values())


def _require_loaded(caller: Caller, words: str) -> None:
    """Raise a UserError if the words may name a team that has yet to be read."""
    if delays := readiness.delays(caller, caller.bot.match_sports):
        raise UserError("I cannot find “{words}” yet. {why}", words=words[:40], why=delays)


def _require_named(caller: Caller, known: TeamNames, words: str) -> set[Team]:
    if teams := known.named(words):
        return teams
    raise not_covered(caller, known, words)


def not_covered(caller: Caller, known: TeamNames, words: str) -> NotCovered:
    if not (nearest := known.nearest(words)):
        _require_loaded(caller, words)
    return NotCovered(words, nearest)


def halves(text: str) -> list[Sequence[str]]:
    """Return each way to cut the text into two names."""
    words = text.replace("-", " ").split()[:MOST_WORDS]
    return [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]


@cache
def _nicknames() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files("services").joinpath("nicknames.toml").read_text("utf-8"))
