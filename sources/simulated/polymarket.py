"""The invented matches, as Polymarket lists real ones. Its books follow the news at once."""

import json
from datetime import datetime, timedelta
from urllib.parse import parse_qsl

from betting.competitions.competition import Competition, with_id
from betting.prices.markets import MarketCode
from sources.feeds.polymarket.parser import NAME
from sources.feeds.polymarket.source import EVENTS
from sources.simulated import fixtures
from sources.simulated.priced import PricedMatch

TRADED_FROM = timedelta(days=5)  # before the start; until then a book is empty
BUSY_FROM = timedelta(days=1)
CLOSED_AFTER = timedelta(hours=5)

Json = dict[str, object]


def answer(url: str, now: datetime) -> bytes | None:
    address, _, written = url.partition("?")
    query = dict(parse_qsl(written))
    series = with_id(NAME).get(query["series_id"]) if address == EVENTS else None
    if series is None or series.sport not in fixtures.SPORTS:
        return None
    first, last = (datetime.fromisoformat(query[f"start_time_{end}"]) for end in ("min", "max"))
    matches = fixtures.between(series, max(first, now - CLOSED_AFTER), last)
    page = matches[int(query["offset"]) :][: int(query["limit"])]
    return json.dumps([_event(series, match, now) for match in page]).encode()


def _event(series: Competition, match: PricedMatch, now: datetime) -> Json:
    names, is_football = fixtures.names(match, "{} FC"), series.sport == "football"
    first, second = names if is_football else names[::-1]
    title = f"{first} vs. {second}"
    return {
        "slug": f"sim-{first[:3]}-{second[:3]}-{series.day_of(match.start)}".lower(),
        "title": title,
        "startTime": f"{match.start:%Y-%m-%dT%H:%M:%SZ}",
        "closed": False,
        "live": match.start <= now,
        "series": [{"id": series.ids[NAME]}],
        "markets": (_three_way if is_football else _two_way)(match, names, title, now),
    }


def _three_way(match: PricedMatch, names: list[str], title: str, now: datetime) -> list[Json]:
    results = names[0], f"Draw ({title})", names[1]
    chances = match.chances(MarketCode.RESULT, None, now).values()
    return [
        _market("moneyline", f"{name}?", ("Yes", "No"), chance, match.start - now)
        | {"groupItemTitle": name, "groupItemThreshold": str(place)}
        for place, (name, chance) in enumerate(zip(results, chances, strict=True))
    ]


def _two_way(match: PricedMatch, names: list[str], title: str, now: datetime) -> list[Json]:
    (home, away), lines, left = names, match.lines(now), match.start - now
    wins, covers, total = (match.chances(market, line, now) for market, line in lines.items())
    spread = lines[MarketCode.HANDICAP] or 0
    sides, chance = ((home, away), covers["home"]) if spread < 0 else ((away, home), covers["away"])  # favourite first
    return [
        _market("moneyline", title, (away, home), wins["away"], left),
        _market("spreads", f"Spread: {sides[0]} (-{abs(spread)})", sides, chance, left),
        _market("totals", f"{title}: O/U {lines[MarketCode.TOTAL]}", ("Over", "Under"), total["over"], left),
    ]


def _market(kind: str, question: str, outcomes: tuple[str, str], chance: float, left: timedelta) -> Json:
    market: Json = {"sportsMarketType": kind, "question": question, "outcomes": json.dumps(outcomes)}
    market |= {"active": True, "closed": False, "acceptingOrders": True}
    if left > TRADED_FROM:
        return market | {"bestAsk": 0.99, "liquidityNum": 0}
    spread, liquidity = (0.01, 240_000.0) if left <= BUSY_FROM else (0.02, 31_000.0)
    bid = round(min(max(chance - spread / 2, 0.001), 0.97), 3)
    return market | {"bestBid": bid, "bestAsk": round(bid + spread, 3), "liquidityNum": liquidity}
