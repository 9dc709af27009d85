"""The competitions. Each is one row of `competitions.toml`, and all else that names one follows from the rows."""

import tomllib
from datetime import date, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from betting.competitions.rules import RULES, MatchRules, instant_at
from betting.pools.games import GAMES, SWEDEN


class TableFormat(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The format of a league that has one table a season."""

    meetings: int  # of each pair, in the regular season
    split: int = 0  # the meetings within each half afterwards, where all points are kept and no team leaves its half
    later_groups_until: date = date.min  # groups follow whose rules we do not simulate, such as halved points
    first_month: int = 7
    promoted: int = 0  # the places that go up without a play-off; a top division has none

    @property
    def top(self) -> int:
        """Return how many places are worth aiming for: those that go up, or else the first four."""
        return self.promoted or 4


class Competition(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    code: str
    name: str
    translations: dict[str, str] = {}  # of the name, by language
    sport: str
    rules: MatchRules
    zone: ZoneInfo  # in which its matches are dated
    namespace: str  # a name means one team within it, so Andorra the club is not Andorra the nation
    fixtures: tuple[str, ...] = ()  # the sources that may create its fixtures; the first has the last word on a date
    results: str  # the source whose score is final, and whose spelling of the teams is ours
    ids: dict[str, str] = {}  # by source
    espn_query: str = ""  # what a day's scoreboard needs in order to list all its matches
    unconfirmed: tuple[str, ...] = ()  # the sources that have never been seen to answer to its id
    is_default: bool = True  # it is read unless the operator names others
    has_models: bool = False  # without them, it has value tips only
    group: str = ""  # the competitions whose edge is learnt together; with none, it is learnt alone
    pyramid: str = ""  # the divisions that exchange teams share this name
    play_off_months: tuple[int, ...] = tuple(range(1, 13))  # in which a match can go to extra time
    table: TableFormat | None = None

    def day_of(self, instant: datetime) -> date:
        return instant.astimezone(self.zone).date()

    def morning_after(self, day: date) -> datetime:
        """Return the instant at which a day's results count as known, where their source gives none."""
        return instant_at(day + timedelta(1), self.rules.results_known, self.zone)

    def can_go_to_extra_time(self, start: datetime) -> bool:
        return self.rules.extra_time and start.month in self.play_off_months

    def priority_of(self, source: str) -> int:
        """Return the weight of a source's word on a fixture. The last of `fixtures`, and any other source, has 0."""
        return self.fixtures[::-1].index(source) if source in self.fixtures else 0


_TABLE = files(__package__).joinpath("competitions.toml").read_text("utf-8")
_KINDS = tomllib.loads(_TABLE)["kinds"]


def read_rows(text: str) -> dict[str, Competition]:
    """Read rows in the format of `competitions.toml`, by their codes."""
    return {code: _competition(code, row) for code, row in tomllib.loads(text).items() if code != "kinds"}


def _competition(code: str, row: dict[str, Any]) -> Competition:
    kind = _KINDS[row.pop("kind")] if "kind" in row else {}
    fields = kind | row | {"code": code, "ids": kind.get("ids", {}) | row.get("ids", {})}
    fields |= {"rules": RULES[fields["rules"]], "zone": ZoneInfo(fields["zone"])}
    return msgspec.convert({"namespace": fields["sport"]} | fields, Competition)


def _pool_game(game: str) -> Competition:
    shared: dict[str, Any] = {"sport": "trotting", "namespace": "trotting", "results": "atg", "has_models": True}
    return Competition(code=game, name=game, rules=RULES["pool"], zone=SWEDEN, **shared)


COMPETITIONS = read_rows(_TABLE) | {game: _pool_game(game) for game in GAMES}


def competition_of(code: str) -> Competition:
    """Return the row of a code. An imported file can name a league that has none, and gets a plain league's."""
    return COMPETITIONS.get(code) or _unlisted_league(code)


@cache
def _unlisted_league(code: str) -> Competition:
    return _competition(code, {"kind": "league", "name": code})


def of_sport(sport: str) -> list[Competition]:
    return [competition for competition in COMPETITIONS.values() if competition.sport == sport]


def with_id(source: str) -> dict[str, Competition]:
    """Return the competitions that a source has, by its own ids for them."""
    return {each.ids[source]: each for each in COMPETITIONS.values() if source in each.ids}


def pyramid(code: str) -> list[str]:
    """Return the divisions that a league exchanges teams with, and itself, from the top down."""
    name = competition_of(code).pyramid
    return [each.code for each in COMPETITIONS.values() if each.pyramid == name] if name else [code]


def namespaces(sport: str) -> list[str]:
    """Return a sport's namespaces of team names: first the one that is named after it, and then any other."""
    return list(dict.fromkeys([sport, *(each.namespace for each in of_sport(sport))]))


def sport_of(namespace: str) -> str:
    return next((each.sport for each in COMPETITIONS.values() if each.namespace == namespace), namespace)
