"""ATG's answers to `games/ID`, singly or one to a line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import takewhile

from betting.bets.money import Money
from betting.errors import Unreadable
from betting.events.facts import Fact, Schedule
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.pools.facts import SINGLE_RACE, Card, ClosingShares, LastOdds, Progress, RoundResult, Shares
from betting.pools.games import GAMES, SWEDEN, rules_of
from betting.sources import Importer
from sources.atg import races
from sources.formats import limits
from sources.formats.lenient_json import Node
from sources.formats.limits import TooLarge, check_count, check_json
from sources.formats.spreadsheets import text_of

OPEN, CLOSED = ("upcoming", "scheduled", "bettable", "starting"), ("ongoing", "results", "cancelled")
LISTED = timedelta(days=14)  # no card is out earlier
CLOSING = timedelta(minutes=1)  # a card that is read afterwards is taken to have stood so this long before the start
PAID = timedelta(hours=1)  # after the last leg's start
RUN = timedelta(minutes=5)  # from a leg's start until its winner is known
NEXT_MORNING = timedelta(hours=30)  # from the midnight that begins a day, until all of its races are surely over
LAST_ODDS_WITHIN = timedelta(minutes=30)  # before the start; earlier odds rest on too little money
LATEST_START = timedelta(hours=36)  # from the midnight that begins a round's day: races in America run overnight
OTHER_ANSWERS = "games", "betType", "starts", "raceId"  # calendars, products and pools, races, and starts


def read(data: bytes, _path: str = "") -> ParsedBatch:
    reading, recognised = ParsedBatch(), False
    for node in _answers(text_of(data), reading):
        if node["races"] and node["pools"]:
            add_round(node)
        elif any(node[key] for key in OTHER_ANSWERS):
            node.skip("answers that are no whole round")
        else:
            node.skip("answers that are not ATG's")
            continue
        recognised = True
    if not recognised:
        raise Unreadable("it holds no answer from ATG's racing API; save one from games/ID as JSON")
    return reading


def add_round(node: Node, live: bool = False, read_at: datetime | None = None) -> None:
    """Add a round's report to the node's batch.

    Single races, and finished games that we do not play, are kept to learn from.
    """
    node = Node(node.value, node.reading, node["id"].text()[:40] or node.where)
    try:
        node.reading.reports.append(_report(node, live, read_at))
    except Unreadable as what:
        node.skip(str(what))


def game_and_day(key: str) -> tuple[str, date]:
    found = re.fullmatch(r"(\w{2,10})_((?:19|20)\d\d-\d\d-\d\d)_\d{1,3}_\d{1,2}", key)
    with suppress(ValueError):
        if found:
            return found[1], date.fromisoformat(found[2])
    raise Unreadable("rounds with no proper id")


def _answers(text: str, reading: ParsedBatch) -> Iterator[Node]:
    try:
        whole = Node.parse(text, reading, "the whole file")
    except Unreadable as why:
        if isinstance(why, TooLarge) and not re.search(r"\}\s*[\r\n]\{", text):  # it has no answer to a line
            raise
        yield from _lines(text, reading)
    else:
        yield from whole.items() if whole.is_list else [whole]


def _lines(text: str, reading: ParsedBatch) -> Iterator[Node]:
    check_json(text, limits.JSON_LINES_VALUES)
    check_count(max(map(text.count, "\r\n")), limits.JSON_LINES, "lines, and is not whole JSON")
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            if line.strip():
                yield Node.parse(line, reading, f"line {number}")
        except TooLarge:
            raise
        except Unreadable:
            reading.skip("lines that are not whole JSON", f"line {number}")


def _report(node: Node, live: bool, read_at: datetime | None) -> EventReport:
    key, status, legs = node["id"].text(), node["status"].word(), node["races"].items()
    game, day = game_and_day(key)
    if game not in (*GAMES, SINGLE_RACE) and status != "results":
        raise Unreadable("unfinished rounds of games that are not played")
    if not legs or (game in GAMES and len(legs) != rules_of(game, day).legs) or (game == SINGLE_RACE and legs[1:]):
        raise Unreadable("rounds with the wrong number of legs")
    card = Card(tuple(races.race(leg, day) for leg in legs))
    starts = [race.start for race in card.races if race.start]
    if status not in OPEN + CLOSED or len(starts) < len(legs):
        raise Unreadable("rounds with an unknown status, or a leg with no starting time")
    midnight = datetime.combine(day, time(), SWEDEN)
    if not all(midnight < start < midnight + LATEST_START for start in starts):  # a date alone reads as midnight
        raise Unreadable("rounds with a starting time that does not fit their day")
    if status == "results" and read_at and read_at < min(starts):
        raise Unreadable("rounds with a result before their start")
    pool, start = node["pools"][game], min(starts)
    if day < races.HONEST_FROM:
        node.skip("horses' statistics in rounds before February 2015, as they tell the future")
    notices: list[Fact] = [Schedule(day, start, card.races[0].track), card]
    if game == SINGLE_RACE:
        # It may be a leg too. Dated so, it tells nothing of its round beforehand, and the round's fuller word is first.
        ending = _ending(node, card, start), midnight + NEXT_MORNING
        facts = [*((fact, start - CLOSING) for fact in notices), ending]
        return EventReport("atg", SourceRank.RECORD, game, "", "", day, facts, key)
    is_open = status in OPEN
    backing = tuple(races.shares(leg, game) for leg in legs)
    trends = tuple(races.trends(leg, game) for leg in legs) if is_open else ()
    odds = tuple(races.win_odds(leg, below=races.NO_PRICE) for leg in legs) if is_open else ()
    money = pool["turnover"].whole(), pool["jackpotAmount"].whole() * 100
    shares = Shares(backing, *money, not is_open, trends if any(trends) else (), odds if any(odds) else ())
    if is_open:
        # A live card keeps one date, so that only a change is stored. A saved one is as of its own timestamp.
        listed, stamped = datetime.combine(day, time(), UTC) - LISTED, pool["timestamp"].instant(SWEDEN)
        facts = [(fact, listed if live else stamped or listed) for fact in notices]
        if any(any(leg.values()) for leg in backing):
            facts.append((shares, stamped or listed))
        origin = ("atg", SourceRank.RECORD) if live else ("atg-saved", SourceRank.LISTING)  # a saved card may be stale
        return EventReport(*origin, game, "", "", day, facts, key)
    facts = [*((fact, start - CLOSING) for fact in notices), (ClosingShares(shares), start)]
    if status == "cancelled":
        facts.append((RoundResult((), {}), max(starts) + PAID))
    elif status == "results" and (result := _result(pool, legs, card, game)):
        facts.append((result, max(starts) + PAID))
    elif progress := _progress(legs, card, game):
        facts.append((progress, max(starts[: len(progress.legs)]) + RUN))
    return EventReport("atg", SourceRank.RECORD, game, "", "", day, facts, key)


def _ending(node: Node, card: Card, start: datetime) -> RoundResult | LastOdds:
    """Return a single race's result, or else the odds that it started at."""
    leg, status, (race,) = node["races"].first(), node["status"].word(), card.races
    if status == "cancelled":
        raise Unreadable("single races that were cancelled")
    if status == "results" and (finish := races.finish(leg, race, SINGLE_RACE)):
        return RoundResult((finish,), {})
    odds, stamped = races.win_odds(leg), node["pools"][SINGLE_RACE]["timestamp"].instant(SWEDEN)
    runners = [runner.number for runner in race.runners]
    is_priced = odds.keys() >= set(runners) and any(odds[number] < races.NO_PRICE for number in runners)
    if not (is_priced and stamped and stamped >= start - LAST_ODDS_WITHIN):
        raise Unreadable("single races with neither a result nor odds from their last half hour")
    return LastOdds({number: odds[number] for number in runners})


def _progress(legs: Sequence[Node], card: Card, game: str) -> Progress | None:
    """Return how the round stands after the legs that have been run, or None until the first leg has a winner."""
    finishes = (races.finish(leg, race, game) for leg, race in zip(legs, card.races, strict=True))
    run = tuple(filter(None, takewhile(bool, finishes)))
    if not run:
        return None
    figures = legs[len(run) - 1]["pools"][game]["result"]
    coupons = re.fullmatch(r"(\d{1,12})(?:[.,]\d+)?", figures["systems"].cell())  # at times with a decimal comma
    if_wins = races.if_wins(legs[len(run)], game) if len(run) < len(legs) else {}
    return Progress(run, int(coupons[1]) if coupons else None, figures["value"]["amount"].whole() or None, if_wins)


def _result(pool: Node, legs: Sequence[Node], card: Card, game: str) -> RoundResult | None:
    """Return the round's result, or None if any part of it is missing, as money is paid on it."""
    finishes = tuple(filter(None, (races.finish(leg, race, game) for leg, race in zip(legs, card.races, strict=True))))
    tiers = rules_of(game, date.max).tiers if game in GAMES else {}
    paid = {right: _dividend(pool["result"]["payouts"][str(right)]) for right in tiers}
    dividends = {right: dividend for right, dividend in paid.items() if dividend is not None}
    if len(finishes) < len(legs) or len(dividends) < len(tiers):
        pool.skip("results that lack a leg's winner or a tier's dividend")
        return None
    return RoundResult(finishes, dividends)


def _dividend(tier: Node) -> Money | None:
    """Return a tier's dividend, 0 if it is unpaid, or None if it is unknown.

    An unpaid tier's money goes to a jackpot or to another tier, even if it has winners.
    """
    if tier["payout"]:
        return None if tier["payout"].number() is None else tier["payout"].whole()
    is_unpaid = tier["jackpot"].flag() or tier["movedDividend"].value or tier["systems"].number() == 0
    return 0 if is_unpaid else None


IMPORTER = Importer("atg", (".json", ".jsonl"), read)
