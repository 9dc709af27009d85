"""The invented matches, as Kambi lists real ones for any bookmaker. It is slow to hear the news."""

import json
import re
from datetime import datetime, timedelta

from betting.competitions.competition import Competition, with_id
from betting.prices.markets import MarketCode
from sources.feeds.kambi.operators import BASE
from sources.feeds.kambi.sports import FORMATS, NAME
from sources.simulated import fixtures
from sources.simulated.priced import PricedMatch

LAG, LISTED_FOR = timedelta(minutes=45), timedelta(days=6)
MARGIN = 0.035
CLUB = "FC {}"
OUTCOMES = {"home": "OT_ONE", "draw": "OT_CROSS", "away": "OT_TWO", "over": "OT_OVER", "under": "OT_UNDER"}

Json = dict[str, object]


def answer(url: str, now: datetime) -> bytes | None:
    asked = re.fullmatch(rf"{BASE}/[\w-]+/(listView|betoffer/event)/([\w/]+)\.json\?.*", url)
    page = asked and (_list if asked[1] == "listView" else _match)(asked[2], now)
    return json.dumps(page).encode() if page else None


def _list(path: str, now: datetime) -> Json | None:
    competition = with_id(NAME).get(path)
    if competition is None or competition.sport not in fixtures.SPORTS:
        return None
    rows = []
    for match in _coming(competition, now):
        offers = [_offer(match, competition, market, now) for market in FORMATS[competition.sport].listed]
        rows.append({"event": _event(match, path), "betOffers": offers})
    return {"events": rows}


def _match(number: str, now: datetime) -> Json | None:
    for path, competition in with_id(NAME).items():
        for match in _coming(competition, now) if competition.sport in fixtures.SPORTS else ():
            if str(match.id) == number:
                offers = [_offer(match, competition, market, now) for market in match.lines(now)]
                return {"events": [_event(match, path)], "betOffers": offers}
    return None


def _coming(competition: Competition, now: datetime) -> list[PricedMatch]:
    return [match for match in fixtures.between(competition, now, now + LISTED_FOR) if now < match.start]


def _event(match: PricedMatch, path: str) -> Json:
    home, away = fixtures.names(match, CLUB)
    return {
        "id": match.id,
        "homeName": home,
        "awayName": away,
        "start": f"{match.start:%Y-%m-%dT%H:%M:%SZ}",
        "path": [{"termKey": step} for step in path.split("/")],
        "tags": ["MATCH"],
        "state": "NOT_STARTED",
    }


def _offer(match: PricedMatch, competition: Competition, market: MarketCode, now: datetime) -> Json:
    line, outcomes = match.lines(now - LAG)[market], []
    for place, (side, chance) in enumerate(match.chances(market, line, now - LAG).items()):
        outcome = {"type": OUTCOMES[side], "odds": 10 * max(101, round(100 * chance ** (MARGIN - 1))), "status": "OPEN"}
        if line is not None:
            outcome["line"] = round(1000 * (-line if side == "away" else line))
        if market is MarketCode.HANDICAP and competition.sport == "football":
            outcome |= {"type": "OT_UNTYPED", "participant": fixtures.names(match, CLUB)[place]}
        outcomes.append(outcome)
    named = FORMATS[competition.sport].criteria[market]
    return {
        "criterion": {"id": int(named)} if named.isdigit() else {"englishLabel": named},
        "tags": ["OFFERED_PREMATCH", "MAIN" if line is None else "MAIN_LINE"],
        "outcomes": outcomes,
    }
