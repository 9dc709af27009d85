"""The invented matches, as Polymarket lists real ones. Its books follow the news at once."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar
from urllib.parse import parse_qsl

from betting.competitions.competition import COMPETITIONS, Competition, with_id
from betting.competitions.nba import NBA
from sources.feeds.polymarket.parser import NAME
from sources.feeds.polymarket.source import EVENTS
from sources.simulated import nba_prices
from sources.simulated.football import matches_on

TRADED_FROM = timedelta(days=5)  # before the start; until then a book is empty
BUSY_FROM = timedelta(days=1)
CLOSED_AFTER = timedelta(hours=5)

Json = dict[str, object]


@dataclass(frozen=True)
class _Site(ABC):
    _sport: ClassVar[str]
    seed: int = 1

    def answer(self, url: str, now: datetime) -> bytes | None:
        address, _, written = url.partition("?")
        if address != EVENTS:
            return None
        query = dict(parse_qsl(written))
        series = with_id(NAME).get(query["series_id"])
        if series is None or series.sport != self._sport:
            return None
        first, last = (datetime.fromisoformat(query[f"start_time_{end}"]) for end in ("min", "max"))
        events = list(self._events(series, max(first, now - CLOSED_AFTER), last, now))
        return json.dumps(events[int(query["offset"]) :][: int(query["limit"])]).encode()

    @abstractmethod
    def _events(self, series: Competition, first: datetime, last: datetime, now: datetime) -> Iterator[Json]: ...


class FootballSite(_Site):
    _sport = "football"

    def _events(self, series: Competition, first: datetime, last: datetime, now: datetime) -> Iterator[Json]:
        matches = matches_on(self.seed, series.code, first.date(), last.date())
        for match in (match for match in matches if first <= match.start <= last):
            home, away = (f"{match.fixture[side]} FC" for side in ("HomeTeam", "AwayTeam"))
            believed, title = match.believed(now), f"{home} vs. {away}"
            chances = {
                home: believed.home,
                f"Draw ({title})": believed.draw,
                away: believed.away,
            }
            markets = [
                _market("moneyline", f"{name}?", ("Yes", "No"), chance, match.start - now)
                | {"groupItemTitle": name, "groupItemThreshold": str(place)}
                for place, (name, chance) in enumerate(chances.items())
            ]
            yield _event(series, f"{home[:3]}-{away[:3]}-{match.day}", title, match.start, now, markets)


class NbaSite(_Site):
    _sport = "nba"

    def _events(self, series: Competition, first: datetime, last: datetime, now: datetime) -> Iterator[Json]:
        for game in nba_prices.games_between(self.seed, first, last):
            (home, away), line, left = nba_prices.names(game), nba_prices.believed(game, now), game.start - now
            margin, total = nba_prices.half_point(line.margin), nba_prices.half_point(line.total)
            title, covers = f"{away} vs. {home}", nba_prices.home_covers(line, margin)
            sides, chance = ((home, away), covers) if margin > 0 else ((away, home), 1 - covers)  # the favourite first
            markets = [
                _market("moneyline", title, (away, home), 1 - nba_prices.home_covers(line, 0), left),
                _market("spreads", f"Spread: {sides[0]} (-{abs(margin)})", sides, chance, left),
                _market("totals", f"{title}: O/U {total}", ("Over", "Under"), nba_prices.goes_over(line, total), left),
            ]
            yield _event(
                series, f"{away[:3]}-{home[:3]}-{COMPETITIONS[NBA].day_of(game.start)}", title, game.start, now, markets
            )


def _event(series: Competition, slug: str, title: str, start: datetime, now: datetime, markets: list[Json]) -> Json:
    return {
        "slug": f"sim-{slug.lower()}",
        "title": title,
        "startTime": f"{start:%Y-%m-%dT%H:%M:%SZ}",
        "closed": False,
        "live": start <= now,
        "series": [{"id": series.ids[NAME]}],
        "markets": markets,
    }


def _market(kind: str, question: str, outcomes: tuple[str, str], chance: float, left: timedelta) -> Json:
    market: Json = {"sportsMarketType": kind, "question": question, "outcomes": json.dumps(outcomes)}
    market |= {"active": True, "closed": False, "acceptingOrders": True}
    if left > TRADED_FROM:
        return market | {"bestAsk": 0.99, "liquidityNum": 0}
    spread, liquidity = (0.01, 240_000.0) if left <= BUSY_FROM else (0.02, 31_000.0)
    bid = round(min(max(chance - spread / 2, 0.001), 0.97), 3)
    return market | {"bestBid": bid, "bestAsk": round(bid + spread, 3), "liquidityNum": liquidity}
