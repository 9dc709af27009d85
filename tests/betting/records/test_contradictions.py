"""A record that is chained again must still agree with itself."""

from datetime import timedelta

import pytest

from betting.records.proof.findings import Doubt, Fault
from betting.records.proof.verifying import verify
from tests.kit.builders import KICK_OFF
from tests.kit.chains import chained


def at(hours):
    return (KICK_OFF + timedelta(hours=hours)).isoformat()


def leg(hours=0, **other):
    match = {"competition": "E0", "home": "Ashwick", "away": "Dunmere", "day": at(hours)[:10], "start": at(hours)}
    return match | {"market": "1x2", "selection": "home", "odds": 2.0, "chance": 0.5} | other


def entry(kind, number, hours, **fields):
    return {"entry": kind, "version": 1, "tip": number, "at": at(hours), **fields}


def tip(number=1, *legs, hours=-20, **other):
    terms = {"strategy": f"football/{number}", "stake": 10_00, "expected": 1.0, "priced_at": at(hours)}
    return entry("tip", number, hours, **terms, legs=list(legs or [leg()])) | other


def won(number=1, hours=3, score=(2, 0), **other):
    return entry("settlement", number, hours, payout=20_00, legs=[{"score": score}]) | other


def lost(number=1, hours=3, **other):
    return won(number, hours, (0, 1), payout=0) | other


def void(reason, number=1, hours=3, **ended):
    return entry("settlement", number, hours, payout=10_00, legs=[{"void": reason, **ended}])


def corrected(settlement):
    return settlement | {"entry": "correction"}


def system(number=1, picks=([1, 2], *[[1]] * 5), hours=-3, **other):
    coupon = {"picks": picks, "reserves": [[]] * len(picks)}
    round_ = {"game": "V64", "round": "V64_1", "venue": "Ekby", "day": at(0)[:10], "start": at(0), "chance": 0.01}
    return tip(number, hours=hours, stake=2_00) | {"legs": [], "system": round_ | {"coupons": [coupon]} | other}


def paid(number=1, hours=4, **other):
    """One row has six right, and one has five."""
    result = {"legs": [{"winners": [1]}] * 6, "dividends": [[6, 900_00], [5, 20_00]], "payout": 920_00}
    return entry("settlement", number, hours, **result) | other


OTHER = leg(home="Brindle", away="Corve")
NEXT_WEEK = [tip(3, leg(168), hours=150), won(3, 171)]
DOUBLE = {"payout": 20_00, "legs": [{"score": [2, 0]}, {"void": "cancelled", "score": [0, 1]}]}
GAME = {"competition": "MLB", "market": "winner"}

FORGERIES = {
    "line 4: tip 2 came in line 3, but line 2 already had its result, 2-0": [
        [tip(), won(), tip(2, clock_set_back=True), won(2)],
        [tip(), won(), tip(2, leg(6), hours=4), won(2, 9)],
        [tip(), won(), tip(2, leg(48), hours=4), won(2, 51)],
    ],
    "line 4: tip 2 came in line 3, but line 2 already had its result, the winners": [
        [system(), paid(), system(2, hours=5, start=at(6)), paid(2, 9)]
    ],
    "line 4: tip 2 is settled on 2-0, but line 3 settles tip 1 on 0-1": [
        [tip(), tip(2), lost(), won(2)],
        [tip(), tip(2), lost(), won(2, 4), *NEXT_WEEK],
    ],
    "line 5: tip 2 is settled on 2-0, but line 3 settles tip 1 on 0-1": [
        [tip(), tip(2), lost(), lost(2), corrected(won(2, 5)), *NEXT_WEEK]
    ],
    "line 2: tip 1 has a closing price of .*, which no chance gives": [
        [tip(), won(closing=closing)] for closing in (-2, -0.5, 0, 0.9)
    ],
    "line 2: tip 1 has a closing price, but no leg": [
        [tip(), void("moved") | {"closing": 1.5}],
        [system(), paid(closing=1.5)],
    ],
    "line 2: .* before its start, and no later than the tip": [
        [tip(), won(hours=-20)],
        [tip(), won(hours=-9000)],
        [system(), paid(hours=-4)],
    ],
    "line 4: .* before its start, and before the line above": [[tip(), tip(2, OTHER), won(2), won(hours=-1)]],
    "line 2: .* before its start, by more than a match can move": [[tip(hours=-160), won(hours=-150)]],
    "line 2: tip 1 is void as .*, but its match has the score 0-1": [
        [tip(), void(reason, score=[0, 1])] for reason in ("cancelled", "not-played", "no-result")
    ],
    "line 3: tip 1 is void as 'not-played'": [[tip(), lost(), corrected(void("not-played", score=[0, 1]))]],
    "line 2: 'undelivered' is no reason for a void": [[tip(), void("undelivered")]],
    "line 2: .* a score below zero": [[tip(), won(score=(0, -1))]],
    "line 2: tip 1 has 2 legs, but is settled on 1": [[tip(1, leg(), OTHER), void("moved")]],
    "line 1: tip 1 has odds of": [[tip(1, leg(odds=odds))] for odds in (1, -3, 5000)],
    "line 1: tip 1 has a chance of": [[tip(1, leg(chance=-2))], [tip(1, leg(chance=1.2))], [system(chance=2)]],
    "line 1: tip 1 expects": [
        [tip(1, leg(odds=3.0))],
        [tip(expected=1.1)],
        [tip(1, leg(market="handicap", line=0, chance=0.6), expected=1.3)],
        [system() | {"expected": -1}],
    ],
    "line 1: tip 1 stakes": [[tip(stake=0)], [tip(stake=200_01)], [system() | {"stake": 1}]],
    "line 1: tip 1 has two legs on one match": [[tip(1, leg(), leg())]],
    "line 1: tip 1 has 21 legs": [[tip(1, *(leg(home=f"A{n}") for n in range(21)))]],
    "line 1: tip 1 is on a match of": [[tip(1, leg(day=at(168)[:10]))]],
    "line 1: tip 1 must have either": [[tip(legs=[])], [system() | {"legs": [leg()]}]],
    "line 1: tip 1 is no system of V64": [[system(picks=[[1]] * 5)], [system(coupons=[])]],
    "line 1: tip 1 is on 'V1'": [[system(game="V1")]],
    "line 1: tip 1 has a leg with no horse, or": [[system(picks=[first, *[[1]] * 5])] for first in ([], [1, 1])],
    "line 2: tip 1 has two dividends": [[system(), paid(dividends=[[6, 900_00]] * 2, payout=1800_00)]],
    "line 2: tip 1 has a dividend for 3 right": [[system(), paid(dividends=[[3, 1_00]], payout=0)]],
    "line 2: tip 1 is void, but its round has been run": [
        [system(), paid(legs=[{"void": "cancelled", "winners": [3]}] * 6, payout=2_00)],
        [system(), paid(legs=[{"void": "cancelled"}, *[{"winners": [1]}] * 5])],
    ],
    "line 2: it is marked as from before the chain": [[tip(), won(hours=-99, before_chain=True)]],
    "line 1: its gap ends before it begins": [[{"entry": "gap", "version": 1, "at": at(0), "since": at(1)}]],
    "line 1: it is no entry of a record .*timezone": [[tip(1, leg(start="2026-04-18T14:00:00"))]],
    "line 2: it is over 1 MB long": [[tip(), won(legs=[{}] * 300_000)]],
}


@pytest.mark.parametrize(
    ("fault", "entries"),
    [pytest.param(fault, entries, id=fault) for fault, records in FORGERIES.items() for entries in records],
)
def test_what_no_bot_can_write_is_a_fault_with_its_line_and_cause(fault, entries):
    with pytest.raises(Fault, match=fault):
        verify(chained(entries))


POSSIBLE = {
    "a match": ([tip(), tip(2), won(closing=1.9), won(2), *NEXT_WEEK], {}),
    "a round": ([system(), paid()], {}),
    "a line with pushes": ([tip(1, leg(market="handicap", line=0, chance=0.6), expected=1.15)], {}),
    "a void before the start": ([tip(), void("cancelled", hours=-19)], {}),
    "a return match three days on": (
        [tip(), won(), tip(2, leg(72, home="Dunmere", away="Ashwick"), hours=50), won(2, 75)],
        {},
    ),
    "a cup tie three days on": ([tip(), won(), tip(2, leg(72, competition="UCL"), hours=50), won(2, 75)], {}),
    "a doubleheader with one score twice": (
        [tip(1, leg(**GAME)), won(), tip(2, leg(5, **GAME), hours=4), won(2, 8)],
        {Doubt.LATE: {4}},
    ),
    "a second game at the first one's listed start": (
        [tip(1, leg(**GAME)), tip(2, leg(**GAME)), lost(), won(2)],
        {Doubt.DISPUTED: {4}},
    ),
    "a replay that is set back": (
        [each | {"replay": True} for each in (tip(), won(), tip(2, clock_set_back=True), won(2))],
        {Doubt.CLOCK_SET_BACK: {3}, Doubt.LATE: {4}},
    ),
    "a late tip that is void": (
        [tip(), won(), tip(2, leg(6), hours=4), void("started", 2, 5)],
        {Doubt.VOID_WITH_SCORE: {4}},
    ),
    "a correction on its way": (
        [tip(), tip(2), lost(), lost(2), corrected(won(hours=50))],
        {Doubt.CORRECTED: {5}, Doubt.DISPUTED: {5}},
    ),
    "a new score before its correction": (
        [tip(), tip(2), lost(), won(2, 5), corrected(won(hours=90)), *NEXT_WEEK],
        {Doubt.CORRECTED: {5}},
    ),
    "a multiple whose correction waits": (
        [tip(1, leg(), OTHER), tip(2), won(**DOUBLE), won(2), corrected(lost(2, 5)), *NEXT_WEEK],
        {Doubt.VOID_WITH_SCORE: {3}, Doubt.CORRECTED: {5}, Doubt.DISPUTED: {5}},
    ),
    "a cancelled match that release 0.2.0 saw played": (
        [tip(), void("cancelled", hours=-5), corrected(void("cancelled", score=[0, 1]))],
        {Doubt.VOID_WITH_SCORE: {3}},
    ),
    "a played match that release 0.2.0 cancelled": (
        [tip(), lost(), corrected(void("cancelled", hours=4, score=[0, 1]))],
        {Doubt.VOID_WITH_SCORE: {3}, Doubt.CORRECTED: {3}},
    ),
    "an awarded match": ([tip(), void("awarded", score=[0, 3])], {Doubt.VOID_WITH_SCORE: {2}}),
    "another stake": ([tip(stake=200_00), system(2) | {"stake": 1_00}], {Doubt.STAKE: {1, 2}}),
    "a tip twice": ([tip(), tip(2, strategy="football/1"), won(), won(2)], {Doubt.REPEATED: {4}}),
    "a far shorter close": ([tip(), won(closing=1.2)], {Doubt.LARGE_CLV: {2}}),
    "a better close": ([tip(), won(closing=1.9), corrected(won(closing=1.8))], {Doubt.NEW_CLOSE: {3}}),
    "a tip that is left open": ([tip(), tip(2, leg(700), hours=690)], {Doubt.OVERDUE: {1}}),
}


@pytest.mark.parametrize(("entries", "doubts"), POSSIBLE.values(), ids=POSSIBLE)
def test_what_a_bot_can_write_is_no_fault_and_what_a_forger_could_use_is_pointed_out(entries, doubts):
    assert verify(chained(entries)).doubts.lines == doubts
