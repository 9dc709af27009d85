"""Invented horses, tracks and pools, published as ATG's racing API publishes real ones."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from math import exp, prod
from random import Random
from typing import Any

import msgspec
import numpy as np

from betting.pools.games import PAYBACK, SWEDEN, rules_of
from betting.pools.payouts import by_legs_wrong
from betting.pools.turnover import filled
from sources.atg.source import BASE

Json = dict[str, Any]

TRACKS = "Björkvalla", "Granåsen", "Sjöängen", "Ekhammar", "Lövstabanan"
FIRST_NAMES = (
    "Amber Bold Copper Dusky Eager Frosty Gilded Hazel Iron Jolly Keen Lunar Misty Noble Polar Rapid Silver Velvet"
)
LAST_NAMES = (
    "Arrow Breeze Comet Dancer Ember Fjord Gale Harbour Isle Jester Kite Lantern Meadow Nimbus Orbit Pilot Quill Raven"
)
HORSES = [f"{first} {last}" for first in FIRST_NAMES.split() for last in LAST_NAMES.split()]
DRIVERS = 30
WEEK = {
    1: ("V64", time(19, 30)),
    2: ("V86", time(20, 30)),
    3: ("V65", time(18, 20)),
    5: ("V75", time(16, 20)),
    6: ("GS75", time(15)),
}
V85_MONTH = 10  # in which it runs in V75's place
ARCHIVE, LISTED = timedelta(days=35), timedelta(days=5)
BETWEEN_LEGS, SCRATCHING = timedelta(minutes=22), timedelta(hours=2)  # a late one comes so long before the first leg
RACE = timedelta(minutes=4)  # from a leg's start until its winner is posted
PEOPLE = "Alva Bertil Cecilia Didrik Elvira Folke Gunnel Hampus", "Almkvist Bäckros Dalhed Enesjö Furumo"


@dataclass(frozen=True)
class Entry:
    number: int
    horse: int
    driver: int
    share: float
    run: float  # how well it went on the day

    @property
    def odds(self) -> float:
        return round(max(0.85 / self.share, 1.01), 2)


@dataclass(frozen=True)
class Round:
    game: str
    day: date
    start: datetime
    track: int
    fields: list[list[Entry]]
    late: tuple[int, int]  # the leg and the start number of a horse that is scratched on the day

    @property
    def id(self) -> str:
        return f"{self.game}_{self.race_id(0)}"

    def race_id(self, leg: int) -> str:
        return f"{self.day}_{self.track + 1}_{leg + 1}"

    def status(self, now: datetime) -> str:
        return "bettable" if now < self.start else "ongoing" if now < self.start + 8 * BETWEEN_LEGS else "results"

    def legs_run(self, now: datetime) -> int:
        return sum(self.start + leg * BETWEEN_LEGS + RACE <= now for leg in range(len(self.fields)))

    def order(self, leg: int) -> list[Entry]:
        return sorted((e for e in self.fields[leg] if (leg, e.number) != self.late), key=lambda entry: -entry.run)


def answer(url: str, now: datetime) -> bytes | None:
    asked = re.fullmatch(rf"{BASE}/(calendar/day/|games/\w+?_)(\d{{4}}-\d\d-\d\d)[\d_]*", url)
    if not asked:
        return None
    day = date.fromisoformat(asked[2])
    held = round_on(day) if -ARCHIVE <= day - now.date() <= LISTED else None
    if asked[1] == "calendar/day/":
        return msgspec.json.encode({"date": day, "games": {held.game: [_listing(held, now)]} if held else {}})
    return msgspec.json.encode(_game(held, now)) if held and url.endswith(held.id) else None


@lru_cache(maxsize=64)
def round_on(day: date) -> Round | None:
    if day.weekday() not in WEEK:
        return None
    game, clock = WEEK[day.weekday()]
    game = "V85" if game == "V75" and day.month == V85_MONTH else game
    random, fields = Random(f"1 {day}"), []
    horses = iter(random.sample(range(len(HORSES)), 96))
    for _ in range(rules_of(game, day).legs):
        drivers = random.sample(range(DRIVERS), random.randint(8, 12))
        field = [(next(horses), driver) for driver in drivers]
        merits = [_ability(horse) - 0.02 * driver - 0.04 * post for post, (horse, driver) in enumerate(field)]
        backing = [exp(merit + random.gauss(0, 0.25)) for merit in merits]
        fields.append(
            [
                Entry(post + 1, horse, driver, backing[post] / sum(backing), exp(merits[post]) / random.expovariate(1))
                for post, (horse, driver) in enumerate(field)
            ]
        )
    late = random.randrange(len(fields)), random.randint(1, 8)
    return Round(game, day, datetime.combine(day, clock, SWEDEN), random.randrange(len(TRACKS)), fields, late)


@lru_cache(maxsize=1024)
def _ability(horse: int) -> float:
    return Random(f"1 horse {horse}").gauss(0, 1.3)


def _listing(held: Round, now: datetime) -> Json:
    races = [held.race_id(leg) for leg in range(len(held.fields))]
    return {"id": held.id, "status": held.status(now), "startTime": _local(held.start), "races": races}


def _game(held: Round, now: datetime) -> Json:
    rules, status = rules_of(held.game, held.day), held.status(now)
    pool: Json = {"timestamp": _local(now), "turnover": round(rules.crowd.turnover * filled(rules, held.start - now))}
    if status == "results":
        pool["result"] = {"payouts": _payouts(held)}
    races = [_race(held, leg, now) for leg in range(rules.legs)]
    return {"id": held.id, "status": status, "pools": {held.game: pool}, "races": races}


def _race(held: Round, leg: int, now: datetime) -> Json:
    starts = {entry.number: _start(held, entry) for entry in held.fields[leg]}
    if held.late[0] == leg and now >= held.start - SCRATCHING:
        starts[held.late[1]]["scratched"] = True
    race: Json = {
        "id": held.race_id(leg), "sport": "trot", "status": "upcoming", "distance": 2140,
        "startMethod": "volte" if leg % 3 == 2 else "auto", "prize": "Pris: 100.000-50.000-25.000 kr",
        "terms": [f"3-åriga och äldre högst {leg + 2}00.000 kr. Körsvenskrav kat. 1."],
        "scheduledStartTime": _local(held.start + leg * BETWEEN_LEGS),
        "track": {"id": held.track + 1, "name": TRACKS[held.track], "countryCode": "SE"},
        "starts": list(starts.values()),
    }  # fmt: skip
    if 0 < leg == held.legs_run(now):
        for entry in held.order(leg):
            starts[entry.number]["pools"][held.game]["potentialPayout"] = {"value": _value(held, leg, entry.share)[1]}
    if leg < held.legs_run(now):
        for place, entry in enumerate(held.order(leg), 1):
            finished = {"place": place if place <= 6 else 0, "finishOrder": place, "kmTime": _time(73 + place / 5)}
            starts[entry.number]["result"] = finished | {"finalOdds": entry.odds}
        backed = [entry.number for entry in sorted(held.fields[leg], key=lambda entry: -entry.share)]
        paid: Json = {"winners": [held.order(leg)[0].number], "reserveOrder": backed}
        left, value = _value(held, leg, held.order(leg)[0].share)
        paid |= {"systems": str(left), "value": {"amount": value} if left else {"jackpot": True}}
        race |= {"status": "results", "pools": {held.game: {"result": paid}}}
    return race


def _value(held: Round, leg: int, share: float) -> tuple[int, int]:
    """Return how many are still all right if a horse with this share wins the leg, and what each would get."""
    rules = rules_of(held.game, held.day)
    earlier = prod(held.order(before)[0].share for before in range(leg))
    left = round(rules.crowd.turnover / rules.row * (earlier * share))
    return left, int(PAYBACK * rules.crowd.turnover * rules.tiers[rules.legs] / max(left, 1) / 100) * 100


def _person(number: int) -> Json:
    first, last = (names.split() for names in PEOPLE)
    return {"id": number, "firstName": first[number % len(first)], "lastName": last[number % len(last)]}


def _start(held: Round, entry: Entry) -> Json:
    """Return a horse's entry as ATG lists it. Its statistics are a noisy sign of its ability."""
    seen = _ability(entry.horse) + Random(f"1 {held.day} {entry.horse}").gauss(0, 0.7)
    starts = 12 + entry.horse % 30
    wins = round(starts * 0.5 / (1 + exp(1 - seen)))
    life = {
        "starts": starts, "earnings": round(starts * 8000 * exp(seen / 2)) * 100, "placement": {"1": wins},
        "startPoints": round(1500 * exp(seen / 2)), "records": [{"time": _time(73.5 - seen / 2)}],
    }  # fmt: skip
    horse = {
        "id": entry.horse + 1, "name": HORSES[entry.horse], "age": 4 + entry.horse % 6,
        "record": {"code": "aM", "time": _time(73.5 - seen / 2)},
        "trainer": _person(101 + entry.horse % 40), "statistics": {"life": life},
        "shoes": {"front": {"hasShoe": entry.horse % 4 > 0}, "back": {"hasShoe": entry.horse % 3 > 0}},
        "sulky": {"type": {"code": "VA" if entry.horse % 5 else "AM"}},
    }  # fmt: skip
    trend = round(entry.share * (entry.horse % 7 - 3) / 50, 4)
    pools = {held.game: {"betDistribution": round(10_000 * entry.share), "trend": trend}}
    pools["vinnare"] = {"odds": round(100 * entry.odds)}
    return {
        "number": entry.number,
        "distance": 2140,
        "horse": horse,
        "driver": _person(entry.driver + 1),
        "pools": pools,
    }


def _payouts(held: Round) -> Json:
    """Return each tier's payout, as if the rows that were sold followed the shares, leg by leg."""
    rules = rules_of(held.game, held.day)
    shares = np.array([held.order(leg)[0].share for leg in range(rules.legs)])
    missing = rules.crowd.turnover / rules.row * by_legs_wrong(shares, 1 - shares, rules.legs)
    payouts = {}
    for right, part in rules.tiers.items():
        rows = round(missing[rules.legs - right])
        dividend = int(PAYBACK * rules.crowd.turnover * part / rows / 100) * 100 if rows else 0
        paid = {"payout": dividend} if dividend >= rules.least else {"jackpot": True}
        payouts[str(right)] = {"systems": rows, **paid}
    return payouts


def _time(seconds: float) -> Json:
    tenths = round(seconds * 10)
    return {"minutes": tenths // 600, "seconds": tenths % 600 // 10, "tenths": tenths % 10}


def _local(instant: datetime) -> str:
    return f"{instant.astimezone(SWEDEN):%Y-%m-%dT%H:%M:%S}"
