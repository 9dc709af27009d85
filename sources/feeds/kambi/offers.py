"""From a match's bet offers to books. Odds and lines come in thousandths."""

from collections.abc import Mapping, Sequence

from betting.prices.markets import MarketCode, market_of
from betting.prices.odds import LONGEST
from betting.prices.quotes import MarketOdds
from sources.formats.lenient_json import Node

SELECTIONS = {"ot_one": "home", "ot_cross": "draw", "ot_two": "away", "ot_over": "over", "ot_under": "under"}
INNINGS = " - including extra innings"  # some operators say so, and the others mean it
LONGEST_LINE = 500_000


def books(
    offers: Sequence[Node], criteria: Mapping[MarketCode, str], bookmaker: str, home: str, away: str
) -> tuple[MarketOdds, ...]:
    """Return the odds of each open market at its main line, which is the most even one where none is marked."""
    found = []
    for market, criterion in criteria.items():
        own = [offer for offer in offers if criterion.lower() in _criterion(offer)]
        main = [offer for offer in own if "main_line" in (tag.word() for tag in offer["tags"].items())] or own
        priced = [book for offer in main if _is_open(offer) and (book := _book(offer, market, bookmaker, home, away))]
        if priced:
            found.append(min(priced, key=lambda book: max(book.odds)))
    return tuple(found)


def _criterion(offer: Node) -> tuple[str, str]:
    """Return the id and label of what an offer is on.

    The type of offer is not enough: half time and corners have the result's.
    """
    return offer["criterion"]["id"].cell(), offer["criterion"]["englishLabel"].text().lower().removesuffix(INNINGS)


def _is_open(offer: Node) -> bool:
    statuses = [outcome["status"].word() for outcome in offer["outcomes"].items()]
    return not offer["suspended"].value and all(status == "open" for status in statuses)


def _book(offer: Node, market: MarketCode, bookmaker: str, home: str, away: str) -> MarketOdds | None:
    outcomes, selections = offer["outcomes"].items(), market_of(market).selections
    sides = {home: "home", away: "away"}  # an Asian handicap's outcomes have no type
    named = {SELECTIONS.get(each["type"].word()) or sides.get(each["participant"].text()): each for each in outcomes}
    if len(outcomes) == len(selections) and named.keys() == set(selections):
        ordered = [named[selection] for selection in selections]
        odds = tuple(outcome["odds"].whole(1001, int(LONGEST * 1000)) / 1000 for outcome in ordered)
        line = _line(ordered, market) if market_of(market).has_line else None
        if all(odds) and market_of(market).has_line == (line is not None):
            return MarketOdds(bookmaker, market.value, line, odds)
    offer.skip("impossible or incomplete prices")
    return None


def _line(outcomes: Sequence[Node], market: MarketCode) -> float | None:
    """Return an offer's line, or None if it is wrong. Each side carries its own, and they have to agree."""
    least = 1 if market is MarketCode.TOTAL else -LONGEST_LINE
    first, second = (outcome["line"].number(least, LONGEST_LINE) for outcome in outcomes)
    if first is None or first % 250 or second != (first if market is MarketCode.TOTAL else -first):
        return None
    return first / 1000
