"""The invented matches, as Polymarket lists real ones. Its books follow the news at once."""

import json
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from urllib.parse import parse_qsl
from zlib import crc32

from betting.competitions.competition import Competition, competition_of, with_id
from betting.prices.markets import MarketCode
from sources.feeds.polymarket.parser import NAME
from sources.feeds.polymarket.source import BOOKS, EVENTS, SPORTS
from sources.simulated import fixtures
from sources.simulated.priced import PricedMatch

TRADED_FROM = timedelta(days=5)  # before the start; until then a book is empty
BUSY_FROM = timedelta(days=1)
CLOSED_AFTER = timedelta(hours=5)

Json = dict[str, object]


def answer(url: str, now: datetime) -> bytes | None:
    address, _, written = url.partition("?")
    page: object = None
    if address == SPORTS:
        page = [{"sport": league.ids[NAME], "series": series} for series, league in _leagues().items()]
    elif address == EVENTS:
        page = _events(dict(parse_qsl(written)), now)
    elif url.startswith(BOOKS):
        page = [_order_book(asked["token_id"], now) for asked in json.loads(url.partition(" ")[2])]
    return None if page is None else json.dumps(page).encode()


def _leagues() -> dict[str, Competition]:
    """Return the leagues by their invented series."""
    return {str(crc32(key.encode())): each for key, each in with_id(NAME).items() if each.sport in fixtures.SPORTS}


def _events(query: dict[str, str], now: datetime) -> Json:
    league = _leagues().get(query["series_id"])
    first, last = (datetime.fromisoformat(query[f"start_time_{end}"]) for end in ("min", "max"))
    if league is None:
        return {"events": []}
    matches, begin = fixtures.between(league, max(first, now - CLOSED_AFTER), last), int(query.get("after_cursor", 0))
    end = begin + int(query["limit"])
    events = [_event(league, match, now) | {"series": [{"id": query["series_id"]}]} for match in matches[begin:end]]
    return {"events": events} | ({"next_cursor": str(end)} if matches[end:] else {})


def _event(league: Competition, match: PricedMatch, now: datetime) -> Json:
    names, is_football = fixtures.names(match, "{} FC"), league.sport == "football"
    first, second = names if is_football else names[::-1]
    title, about = f"{first} vs. {second}", f"{league.code}/{match.start.timestamp():.0f}/{match.id}"
    return {
        "slug": f"sim-{match.id}-{league.day_of(match.start)}",
        "title": title,
        "startTime": f"{match.start:%Y-%m-%dT%H:%M:%SZ}",
        "closed": False,
        "live": match.start <= now,
        "markets": _three_way(about, names, title) if is_football else _two_way(about, match, names, title, now),
    }


def _three_way(about: str, names: list[str], title: str) -> list[Json]:
    results = {"home": names[0], "draw": f"Draw ({title})", "away": names[1]}
    return [
        _market("moneyline", f"{name}?", f"{about}/{MarketCode.RESULT}/", {"Yes": selection, "No": f"not {selection}"})
        | {"groupItemTitle": name, "groupItemThreshold": str(place)}
        for place, (selection, name) in enumerate(results.items())
    ]


def _two_way(about: str, match: PricedMatch, names: list[str], title: str, now: datetime) -> list[Json]:
    (home, away), lines = names, match.lines(now)
    spread, total = lines[MarketCode.HANDICAP] or 0, lines[MarketCode.TOTAL]
    visitors_first = {away: "away", home: "home"}
    favourite_first = {home: "home", away: "away"} if spread < 0 else visitors_first
    handicap = f"Spread: {next(iter(favourite_first))} (-{abs(spread)})"
    return [
        _market("moneyline", title, f"{about}/{MarketCode.WINNER}/", visitors_first),
        _market("spreads", handicap, f"{about}/{MarketCode.HANDICAP}/{spread}", favourite_first),
        _market(
            "totals", f"{title}: O/U {total}", f"{about}/{MarketCode.TOTAL}/{total}", {"Over": "over", "Under": "under"}
        ),
    ]


def _market(kind: str, question: str, about: str, selections: dict[str, str]) -> Json:
    """Return one market as Polymarket lists it.

    An invented token spells out its match, market, line and selection, so that nothing has to be remembered.
    """
    tokens = [f"{about}/{selection}" for selection in selections.values()]
    market: Json = {"sportsMarketType": kind, "question": question, "active": True, "acceptingOrders": True}
    return market | {"outcomes": json.dumps(list(selections)), "clobTokenIds": json.dumps(tokens)}


def _order_book(token: str, now: datetime) -> Json:
    code, start, number, market, line, selection = token.split("/")
    match = _match(code, int(start), int(number))
    if match.start - now > TRADED_FROM:
        return {"asset_id": token, "bids": [], "asks": [{"price": "0.99", "size": "5"}]}
    chance = match.chances(MarketCode(market), float(line) if line else None, now)[selection]
    spread, size = (0.01, "24000") if match.start - now <= BUSY_FROM else (0.02, "3100")
    bid = round(min(max(chance - spread / 2, 0.001), 0.97), 3)
    bids, asks = ([{"price": f"{price:.3f}", "size": size}] for price in (bid, bid + spread))
    return {"asset_id": token, "bids": bids, "asks": asks}


@lru_cache(maxsize=2**10)
def _match(code: str, start: int, number: int) -> PricedMatch:
    at = datetime.fromtimestamp(start, UTC)
    return next(match for match in fixtures.between(competition_of(code), at, at) if match.id == number)
