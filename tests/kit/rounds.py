"""Small pool rounds, as records and as ATG's answers."""

import json
from datetime import timedelta

from betting.bets.wagers import Coupon, PoolLeg, PoolSystem
from betting.events.facts import Schedule
from betting.pools.facts import Card, Race, RoundForecast, Starter, normalised
from betting.pools.games import rules_of
from sources.atg.parser import read
from sources.atg.source import BASE
from sources.simulated import trotting
from tests.kit.builders import FRIDAY, KICK_OFF, event

SATURDAY = KICK_OFF
FALLING = normalised({number: 0.6**number for number in range(1, 9)})  # number 1 is the favourite


def card(legs=7, scratched=(), country="SE"):
    """Eight horses a leg. `scratched` are start numbers in the first."""

    def race(leg):
        starters = (Starter(n, f"Horse {n}", scratched=leg == 0 and n in scratched) for n in FALLING)
        return Race(f"race {leg}", tuple(starters), "Granåsen", country)

    return Card(tuple(map(race, range(legs))))


def pool_round(*facts, game="V75", start=SATURDAY, id=1, **options):
    legs = rules_of(game, start.date()).legs
    return event(Schedule(start.date(), start), card(legs, **options), *facts, id=id, start=start, competition=game)


def forecast(legs=7):
    return RoundForecast((FALLING,) * legs)


def system_of(*coupons, reserves=(), game="V75"):
    """Each coupon is its picks, leg by leg."""
    made = tuple(
        Coupon(tuple(map(tuple, picks)), tuple(tuple(n for n in reserves if n not in leg) for leg in picks))
        for picks in coupons
    )
    legs = tuple(PoolLeg(tuple(sorted(set().union(*leg))), 0.5, 0.5) for leg in zip(*coupons, strict=True))
    day, cost = SATURDAY.date(), rules_of(game, SATURDAY.date()).row * sum(each.rows for each in made)
    return PoolSystem(1, f"{game}_{day}_40_1", game, "Granåsen", day, SATURDAY, legs, FRIDAY, 0, cost, made, 0.01)


def coupon(picks, reserves=()):
    return system_of(picks, reserves=reserves)


def answer(hours=12, start=SATURDAY):
    """The simulated round of that day as ATG gives it so long after `start`, to be tampered with."""
    url = f"{BASE}/games/{trotting.round_on(start.date()).id}"
    return json.loads(trotting.answer(url, start + timedelta(hours=hours)))


def parsed(*games):
    return read("\n".join(map(json.dumps, games)).encode())


def facts_of(game):
    (report,) = parsed(game).reports
    return {type(fact): fact for fact, _ in report.facts}


def single_race(minutes=600, start=SATURDAY):
    """The first leg of that day's round on its own, as ATG gives it so long after its start."""
    held = trotting.round_on(start.date())
    game = answer(minutes / 60, held.start)
    race, pool = game["races"][0], game["pools"][held.game]
    if "pools" in race:
        race["pools"] = {"vinnare": {"result": {"winners": [{"number": held.order(0)[0].number}]}}}
    return game | {"id": f"vinnare_{race['id']}", "pools": {"vinnare": pool}, "races": [race]}
