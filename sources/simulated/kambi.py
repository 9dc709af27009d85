"""The invented matches, as Kambi lists real ones for any bookmaker. It is slow to hear the news."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import ClassVar
from zlib import crc32

from betting.competitions.competition import COMPETITIONS, of_sport
from betting.competitions.nba import NBA
from betting.forecasts.forecasts import MatchForecast
from betting.prices.markets import MarketCode, Pick
from sources.feeds.kambi.operators import BASE
from sources.feeds.kambi.sports import FORMATS, NAME, SportFormat
from sources.simulated import nba_prices
from sources.simulated.football import Match, matches_on
from sources.simulated.nba import Game

LAG, LISTED_FOR = timedelta(minutes=45), timedelta(days=6)
MARGIN = 0.035

Json = dict[str, object]


@dataclass(frozen=True, slots=True)
class _Fixture:
    path: str
    teams: Sequence[str]
    start: datetime
    offers: Callable[[], Iterator[Json]]  # the main market first

    @property
    def id(self) -> int:
        return crc32(f"{self.teams}{self.start}".encode())

    @property
    def event(self) -> Json:
        return {
            "id": self.id,
            "homeName": self.teams[0],
            "awayName": self.teams[1],
            "start": f"{self.start:%Y-%m-%dT%H:%M:%SZ}",
            "path": [{"termKey": step} for step in self.path.split("/")],
            "tags": ["MATCH"],
            "state": "NOT_STARTED",
        }


@dataclass(frozen=True)
class _Site(ABC):
    _name: ClassVar[str]  # of the sport
    seed: int = 1

    def answer(self, url: str, now: datetime) -> bytes | None:
        asked = re.fullmatch(rf"{BASE}/[\w-]+/(listView|betoffer/event)/([\w/]+)\.json\?.*", url)
        page = asked and (self._list if asked[1] == "listView" else self._match)(asked[2], now)
        return json.dumps(page).encode() if page else None

    def _list(self, path: str, now: datetime) -> Json | None:
        if path not in {each.ids.get(NAME) for each in of_sport(self._name)}:
            return None
        rows = []
        for fixture in (fixture for fixture in self._fixtures(now) if fixture.path == path):
            offers = list(islice(fixture.offers(), len(self._sport.listed)))
            rows.append({"event": fixture.event, "betOffers": offers})
        return {"events": rows}

    def _match(self, number: str, now: datetime) -> Json | None:
        fixture = next((fixture for fixture in self._fixtures(now) if str(fixture.id) == number), None)
        return {"events": [fixture.event], "betOffers": list(fixture.offers())} if fixture else None

    @property
    def _sport(self) -> SportFormat:
        return FORMATS[self._name]

    @abstractmethod
    def _fixtures(self, now: datetime) -> Iterator[_Fixture]: ...


class FootballSite(_Site):
    _name = "football"

    def _fixtures(self, now: datetime) -> Iterator[_Fixture]:
        for competition in (each for each in of_sport("football") if NAME in each.ids):
            for match in matches_on(self.seed, competition.code, now.date(), (now + LISTED_FOR).date()):
                if now < match.start:
                    teams = [f"FC {match.fixture[side]}" for side in ("HomeTeam", "AwayTeam")]
                    offers = partial(self._offers, match, teams, now)
                    yield _Fixture(competition.ids[NAME], teams, match.start, offers)

    def _offers(self, match: Match, teams: Sequence[str], now: datetime) -> Iterator[Json]:
        believed, (result, handicap, total) = match.believed(now - LAG), self._sport.criteria.values()
        chances = {
            "OT_ONE": believed.home,
            "OT_CROSS": believed.draw,
            "OT_TWO": believed.away,
        }
        yield _offer({"id": int(result)}, [_outcome(kind, chance) for kind, chance in chances.items()])
        line = round(4 * (match.opening[1] - match.opening[0])) / 4
        covers = _chance(believed, Pick(MarketCode.HANDICAP, "home", line))
        sides = zip(teams, (covers, 1 - covers), (line, -line), strict=True)
        outcomes = [_outcome("OT_UNTYPED", chance, own) | {"participant": team} for team, chance, own in sides]
        yield _offer({"id": int(handicap)}, outcomes)
        yield _offer({"id": int(total)}, _over_under(_chance(believed, Pick(MarketCode.TOTAL, "over", 2.5)), 2.5))


class NbaSite(_Site):
    _name = "nba"

    def _fixtures(self, now: datetime) -> Iterator[_Fixture]:
        for game in nba_prices.games_between(self.seed, now, now + LISTED_FOR):
            yield _Fixture(
                COMPETITIONS[NBA].ids[NAME], nba_prices.names(game), game.start, partial(self._offers, game, now)
            )

    def _offers(self, game: Game, now: datetime) -> Iterator[Json]:
        line = nba_prices.believed(game, now - LAG)
        margin, points = nba_prices.half_point(line.margin), nba_prices.half_point(line.total)
        wins, covers = nba_prices.home_covers(line, 0), nba_prices.home_covers(line, margin)
        winner, spread, total = ({"englishLabel": label} for label in self._sport.criteria.values())
        yield _offer(winner, [_outcome("OT_ONE", wins), _outcome("OT_TWO", 1 - wins)])
        yield _offer(spread, [_outcome("OT_ONE", covers, -margin), _outcome("OT_TWO", 1 - covers, margin)])
        yield _offer(total, _over_under(nba_prices.goes_over(line, points), points))


def _chance(believed: MatchForecast, pick: Pick) -> float:
    prospect = believed.prospect(pick)
    assert prospect
    return prospect.chance


def _offer(criterion: object, outcomes: list[Json]) -> Json:
    tag = "MAIN_LINE" if "line" in outcomes[0] else "MAIN"
    return {"criterion": criterion, "tags": ["OFFERED_PREMATCH", tag], "outcomes": outcomes}


def _over_under(over: float, line: float) -> list[Json]:
    return [_outcome("OT_OVER", over, line), _outcome("OT_UNDER", 1 - over, line)]


def _outcome(kind: str, chance: float, line: float | None = None) -> Json:
    outcome: Json = {"type": kind, "odds": 10 * max(101, round(100 * chance ** (MARGIN - 1))), "status": "OPEN"}
    return outcome if line is None else outcome | {"line": round(1000 * line)}
