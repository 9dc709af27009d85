"""A stand-in for The Odds API that charges credits as the real one does."""

import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil
from urllib.parse import parse_qs, urlsplit

import httpx

from tests.kit.servers import Asked

KEY = "c0ffee-made-up-for-the-tests"
HOST = "/api.the-odds-api.com/"
LASTS = timedelta(hours=2)


@dataclass
class Game:
    sport_key: str
    home: str
    away: str
    start: datetime
    score: tuple | None = (2, 1)  # None: it is never played
    odds: dict = field(default_factory=lambda: {"williamhill": (2.0, 3.4, 3.6)})  # home, any draw, away; by bookmaker

    links: dict = field(default_factory=dict)  # by bookmaker

    def listed(self):
        teams = {"home_team": self.home, "away_team": self.away}
        return {"sport_key": self.sport_key, "commence_time": self.start.isoformat(), **teams}

    def priced(self, now):
        firms = []
        for key, prices in self.odds.items():
            named = zip((self.home, *["Draw"] * (len(prices) - 2), self.away), prices, strict=True)
            outcomes = sorted(({"name": name, "price": price} for name, price in named), key=str)
            firms.append(bookmaker(key, now, h2h=outcomes) | ({"link": self.links[key]} if key in self.links else {}))
        return self.listed() | {"bookmakers": firms}

    def scored(self, now):
        points = zip((self.home, self.away), self.score or (), strict=False)
        scores = [{"name": name, "score": str(score)} for name, score in points][::-1] if self.start < now else None
        return self.listed() | {"completed": bool(self.score) and self.start + LASTS < now, "scores": scores}


def bookmaker(key, now, **markets):
    titles = {"williamhill": "William Hill", "betfair_ex_uk": "Betfair", "betvictor": "Bet Victor"}
    quotes = [{"key": name, "last_update": now.isoformat(), "outcomes": each} for name, each in markets.items()]
    return {"key": key, "title": titles.get(key, key.title()), "markets": quotes}


@dataclass
class Call:
    at: datetime
    sport_key: str
    endpoint: str
    cost: int
    query: dict


class OddsService:
    """`answer` serves it behind a mirror, and passes all other requests on to `others`."""

    def __init__(self, clock, games=(), monthly=500, others=lambda asked: (404, b"")):
        self.clock, self.games, self.monthly, self.others = clock, list(games), monthly, others
        self.key, self.calls, self.instead = KEY, [], lambda endpoint: None
        self._used = Counter()

    @property
    def paid(self):
        return [call for call in self.calls if call.cost]

    @property
    def used(self):
        return self._used[self.clock().month]

    def spend(self, credits):
        self._used[self.clock().month] += credits

    def answer(self, asked):
        if not asked.path.startswith(HOST):
            return self.others(asked)
        url, now = urlsplit(asked.path), self.clock()
        (*_, sport_key, endpoint), query = url.path.split("/"), {k: v[0] for k, v in parse_qs(url.query).items()}
        self.calls.append(call := Call(now, sport_key, endpoint, 0, query))
        if query.get("apiKey") != self.key:
            return 401, _error("INVALID_KEY", asked.path)
        since = now - (timedelta(int(query["daysFrom"])) if endpoint == "scores" else LASTS)
        games = [game for game in self.games if game.sport_key == sport_key and since < game.start < now + timedelta(9)]
        if endpoint == "odds":
            named = ceil(len(query["bookmakers"].split(",")) / 10) if "bookmakers" in query else 0
            cost = len(query["markets"].split(",")) * (named or len(query["regions"].split(","))) * bool(games)
            body = [game.priced(now) for game in games]
        else:
            cost = 2 * (endpoint == "scores")
            body = [game.scored(now) if cost else game.listed() for game in games]
        if cost and self.used + cost > self.monthly:
            return 401, _error("OUT_OF_USAGE_CREDITS", asked.path)
        status, content = self.instead(endpoint) or (200, json.dumps(body).encode())
        call.cost = cost * (status == 200)
        self.spend(call.cost)
        return status, content, {"x-requests-remaining": self.monthly - self.used, "x-requests-used": self.used}

    def transport(self, others):
        """The same without a server. Requests to other hosts go to the transport `others`."""

        def answer(request):
            if f"/{request.url.host}/" != HOST:
                return others.handle_request(request)
            status, body, *headers = self.answer(Asked(f"/{request.url.host}{request.url.raw_path.decode()}", {}, b""))
            return httpx.Response(status, content=body, headers={name: str(n) for name, n in dict(*headers).items()})

        return httpx.MockTransport(answer)


def _error(code, path):
    return json.dumps({"message": f"Refused: {path}", "error_code": code}).encode()
