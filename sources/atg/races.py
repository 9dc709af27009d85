"""One race of a round: its card, and how it ended.

Drivers' and trainers' statistics are left unread, as ATG adds a race's own result to them afterwards.
"""

import re
from collections import Counter
from datetime import date
from math import inf

from betting.bets.money import Money
from betting.errors import Unreadable
from betting.pools.facts import Career, Finish, Race, Run, Starter, StartRecord
from betting.pools.games import SWEDEN
from sources.formats.lenient_json import Node

HONEST_FROM = date(2015, 2, 1)  # earlier cards show a horse's statistics as they stood long after the race
LARGEST_FIELD = 30  # from here on, a finishing order is a code for being disqualified or scratched
NO_PRICE = 99.99  # the highest odds that ATG shows before a race, also for a horse that nobody has backed yet
SLOWER = {"volte": 1.0, "short": -1.3, "long": 0.9}  # seconds a kilometre, against the gate over the middle distance


def race(node: Node, day: date) -> Race:
    starts = sorted(node["starts"].items(), key=_number)
    numbers = [_number(start) for start in starts]
    if not node["id"].text() or not numbers or not all(numbers) or len(set(numbers)) < len(numbers):
        raise Unreadable("rounds with a race that lacks its id, its horses or their start numbers")
    distance, out = node["distance"].whole(most=10_000), node["result"]["scratchings"].wholes()
    drawn = Counter[int]()  # `postPosition` is rewritten after scratchings, so the draw is worked out afresh
    starters = []
    for start in starts:
        handicap = (start["distance"].whole(most=10_000) or distance) - distance if distance else 0
        drawn[handicap] += 1
        starters.append(_starter(start, node["track"], day, drawn[handicap], handicap, _number(start) in out))
    prize = re.search(r"\d{1,3}(?:\.\d{3}){1,2}", node["prize"].text())
    return Race(
        id=node["id"].text(),
        starters=tuple(starters),
        track=node["track"]["name"].text(),
        country=node["track"]["countryCode"].text(),
        sport=node["sport"].word() or "trot",
        distance=distance,
        volte=node["startMethod"].word() == "volte",
        prize=int(prize[0].replace(".", "")) if prize else 0,
        # ATG gives Swedish time with no offset, for races abroad too.
        start=node["scheduledStartTime"].instant(SWEDEN) or node["startTime"].instant(SWEDEN),
        name=node["name"].text(),
        terms=node["terms"].first().text().partition("Körsven")[0].rstrip(". "),  # the rest is about the drivers
    )


def win_odds(node: Node, below: float = inf) -> dict[int, float]:
    """Return the win odds by horse number. A scratched horse has none."""
    odds = {_number(start): start["pools"]["vinnare"]["odds"].whole() / 100 for start in node["starts"].items()}
    return {number: price for number, price in odds.items() if 1 <= price < below}


def shares(node: Node, game: str) -> dict[int, int]:
    starts = node["starts"].items()
    return {_number(start): start["pools"][game]["betDistribution"].whole(most=10_000) for start in starts}


def trends(node: Node, game: str) -> dict[int, int]:
    moves = {_number(start): start["pools"][game]["trend"].number(-1, 1) for start in node["starts"].items()}
    return {number: round(10_000 * move) for number, move in moves.items() if move is not None}


def if_wins(node: Node, game: str) -> dict[int, Money]:
    """Return what a row would be worth if each horse won, by its number.

    In a round that is being run, ATG gives these for the next leg.
    """
    values = {
        _number(start): start["pools"][game]["potentialPayout"]["value"].whole() for start in node["starts"].items()
    }
    return {number: value for number, value in values.items() if value}


def finish(node: Node, card: Race, game: str) -> Finish | None:
    """Return how a race ended, or None unless it was cancelled or the winners that ATG paid were among the runners."""
    paid = node["pools"][game]["result"]
    winners = tuple((won["number"] if game == "vinnare" else won).whole() for won in paid["winners"].items())
    runners = {starter.number for starter in card.starters if not starter.scratched}
    if not (winners or node["status"].word() == "cancelled") or len(runners.intersection(winners)) < len(winners):
        return None
    backed = shares(node, game)
    order = (paid["reserveOrder"] or node["reserveOrder"]).wholes() or sorted(backed, key=lambda n: -backed[n])
    ran = (start for start in node["starts"].items() if start["result"] and _number(start) not in card.scratched)
    return Finish(
        winners, tuple(sorted(map(_run, ran), key=lambda run: run.number)), tuple(sorted(card.scratched)), tuple(order)
    )


def _number(start: Node) -> int:
    return start["number"].whole(1, LARGEST_FIELD)


def _starter(start: Node, track: Node, day: date, post: int, handicap: int, scratched: bool) -> Starter:
    horse = start["horse"]
    front, back, sulky = horse["shoes"]["front"], horse["shoes"]["back"], horse["sulky"]["type"]
    return Starter(
        number=_number(start),
        name=horse["name"].text(),
        horse=_identity(horse, "name"),
        driver=_identity(start["driver"], "firstName", "lastName"),
        trainer=_identity(horse["trainer"], "firstName", "lastName"),
        post=post,
        handicap=handicap,
        age=horse["age"].whole(most=30),
        sex=horse["sex"].word(),
        at_home=horse["homeTrack"]["id"].whole() == track["id"].whole() != 0,
        imported=bool(horse["nationality"].text()),
        barefoot=(front["hasShoe"].flag() is False, back["hasShoe"].flag() is False),
        shoes_changed=bool(front["changed"].flag() or back["changed"].flag()),
        american_sulky=sulky["code"].text() == "AM",
        sulky_changed=bool(sulky["changed"].flag()),
        career=_career(horse["statistics"], day.year) if horse["statistics"] and day >= HONEST_FROM else None,
        scratched=scratched or bool(start["scratched"].flag()),
        driver_name=_name(start["driver"], "firstName", "lastName"),
        trainer_name=_name(horse["trainer"], "firstName", "lastName"),
        shoes_reported=front["hasShoe"].flag() is not None,
        sulky_reported=bool(sulky["code"].text()),
        record=_seconds(horse["record"]["time"]),
        record_code=horse["record"]["code"].text(),
    )


def _identity(node: Node, *names: str) -> str:
    """Return ATG's id, or else the name, as abroad the id is missing or 0."""
    return str(node["id"].whole() or _name(node, *names))


def _name(node: Node, *names: str) -> str:
    return " ".join(node[name].text() for name in names).strip()


def _career(statistics: Node, year: int) -> Career:
    life, years = statistics["life"], statistics["years"]
    odds = statistics["lastFiveStarts"]["averageOdds"].whole()
    tallies = _tally(life), _tally(years[str(year)]), _tally(years[str(year - 1)])
    return Career(*tallies, points=life["startPoints"].whole(), recent_odds=odds / 100 or None)


def _tally(node: Node) -> StartRecord:
    times = [
        round(time - sum(SLOWER.get(record[what].word(), 0) for what in ("startMethod", "distance")), 1)
        for record in node["records"].items()
        if (time := _seconds(record["time"]))
    ]
    wins, seconds, thirds = (node["placement"][place].whole(most=1000) for place in "123")
    return StartRecord(
        node["starts"].whole(most=1000),
        wins,
        seconds,
        thirds,
        node["earnings"].whole() // 100,
        min(times, default=None),
    )


def _seconds(time: Node) -> float | None:
    """Return a time in seconds, or None if it is a code, such as for a horse that was pulled up."""
    seconds = 60 * time["minutes"].whole(most=3) + time["seconds"].whole(most=59) + time["tenths"].whole(most=9) / 10
    return seconds if seconds > 60 else None


def _run(start: Node) -> Run:
    result = start["result"]
    place = result["place"].whole() or result["finishOrder"].whole()
    odds = result["finalOdds"].number() or start["pools"]["vinnare"]["odds"].whole() / 100
    return Run(
        number=_number(start),
        place=place if 0 < place < LARGEST_FIELD and not result["disqualified"].flag() else None,
        time=_seconds(result["kmTime"]),
        galloped=bool(result["galloped"].flag()),
        odds=float(odds) if odds >= 1 else None,
    )
