"""Which of an event's markets are ours, and the tokens under which their order books are kept."""

import re
from collections.abc import Sequence

from msgspec import Struct

from betting.errors import Unreadable
from betting.prices.markets import MarketCode
from sources.formats.lenient_json import Node

# `line` has changed its sign, so the question is read. Only a half point rules out a push, which is not paid back.
SPREAD = re.compile(r"Spread: (.+) \(([+-][0-9]{1,2}\.5)\)")
TOTAL = re.compile(r".+ vs\. .+: O/U ([0-9]{1,3}\.5)")


class Market(Struct, frozen=True, array_like=True):
    code: str
    line: float | None
    tokens: tuple[str, ...]  # one for each selection; of two, only the first, as the other's book is its mirror image


def result_market(event: Node, home: str, away: str) -> tuple[Market, ...]:
    """Return football's result, which Polymarket has as three markets of Yes and No."""
    own = [market for market in event["markets"].items() if market["sportsMarketType"].word() in ("", "moneyline")]
    parts = sorted(own, key=lambda market: market["groupItemThreshold"].cell())
    tokens = [_tokens(part) for part in parts]
    if not _is_result(parts, home, away) or any(list(each) != ["Yes", "No"] for each in tokens):
        event.skip("matches whose markets are not home, draw and away")
        return ()
    if not all(map(_is_open, parts)):
        return ()
    return (Market(MarketCode.RESULT.value, None, tuple(each["Yes"] for each in tokens)),)


def two_way_markets(event: Node, home: str, away: str) -> tuple[Market, ...]:
    """Return the winner, and each spread and total of the whole game."""
    found = {}
    for listed in event["markets"].items():
        if listed["sportsMarketType"].word() in ("moneyline", "spreads", "totals") and _is_open(listed):
            if market := _two_way(listed, home, away):
                found[market.code, market.line] = market
            else:
                listed.skip("markets whose line or sides cannot be read")
    return tuple(found[place] for place in sorted(found))


def _is_result(parts: Sequence[Node], home: str, away: str) -> bool:
    if [part["groupItemThreshold"].cell() for part in parts] != ["0", "1", "2"]:
        return False
    first, middle, last = (part["groupItemTitle"].text() for part in parts)
    return middle.startswith("Draw") and first != away and last != home  # a title can have a club's other name


def _two_way(market: Node, home: str, away: str) -> Market | None:
    kind, question, tokens = market["sportsMarketType"].word(), market["question"].text(), _tokens(market)
    if kind == "totals":
        total = TOTAL.fullmatch(question)
        if not total or tokens.keys() != {"Over", "Under"}:
            return None
        return Market(MarketCode.TOTAL.value, float(total[1]), (tokens["Over"],))
    if tokens.keys() != {home, away}:
        return None
    if kind == "moneyline":
        return Market(MarketCode.WINNER.value, None, (tokens[home],))
    spread = SPREAD.fullmatch(question)
    if not spread or spread[1] != next(iter(tokens)):
        return None
    return Market(MarketCode.HANDICAP.value, float(spread[2]) * (1 if spread[1] == home else -1), (tokens[home],))


def _is_open(market: Node) -> bool:
    return not market["closed"].flag() and False not in (market["active"].flag(), market["acceptingOrders"].flag())


def _tokens(market: Node) -> dict[str, str]:
    """Return each outcome's token, or none if they cannot be read. Both lists are JSON inside a string."""
    try:
        outcomes, tokens = (Node.parse(market[name].text()).items() for name in ("outcomes", "clobTokenIds"))
    except Unreadable:
        return {}
    found = {outcome.text(): token.text() for outcome, token in zip(outcomes, tokens, strict=False)}
    return found if len(outcomes) == len(tokens) == len(found) and all(found.values()) else {}
