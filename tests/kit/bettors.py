"""Invented bettors, whose skill is known."""

from math import prod

from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Bet, Coupon, PoolLeg, PoolSystem
from tests.kit.builders import FRIDAY, KICK_OFF, leg, wager


def bet(*legs, stake=1000, clv=None):
    """From pairs of a leg and what it returned."""
    paid = round(prod(returns for _, returns in legs) * 10_000), 10_000
    outcome = Outcome(paid, tuple(LegOutcome(returns) for _, returns in legs), clv)
    return Bet(legs[0][0].event, "test", FRIDAY, wager(*(leg for leg, _ in legs)), stake, outcome)


def singles(dice, count=100, chances=(0.2, 0.7), price=0.95, foresight=0.0, secret=0.0, pushes=0.0, closing=True):
    """`foresight` is an edge that the market finds by the close, and `secret` one that it never does."""
    bets = []
    for event in range(1, count + 1):
        fair = dice.uniform(*chances)
        odds, close = price / fair, fair * (1 + foresight + dice.gauss(0, 0.06))
        returns = 1 if dice.random() < pushes else odds * (dice.random() < close * (1 + secret))
        picked = leg(odds=odds, chance=fair, event=event), returns
        bets.append(bet(picked, stake=dice.choice([1000, 1000, 5000]), clv=odds * close - 1 if closing else None))
    return bets


def slips(dice):
    """Three singles, and their treble."""
    bets = singles(dice, 45)
    for three in zip(bets[::3], bets[1::3], bets[2::3], strict=True):
        legs = [(single.wager.legs[0], single.outcome.legs[0].returns) for single in three]
        bets.append(bet(*legs, clv=prod(1 + single.outcome.clv for single in three) - 1))
    return bets


def systems(dice, count=50, secret=0.0):
    bets = []
    for event in range(count):
        shares = [dice.uniform(0.4, 0.8) for _ in range(7)]
        legs = tuple(PoolLeg((1, 2), share, share) for share in shares)
        right = tuple(LegOutcome(float(dice.random() < share * (1 + secret))) for share in shares)
        paid = round(65 / prod(shares)) * all(ended.returns for ended in right), 100
        terms = {"edge": -0.35, "cost": 12400, "coupons": (Coupon(((1, 2),) * 7, ((),) * 7),), "chance": prod(shares)}
        system = PoolSystem(event, "", "V75", "", KICK_OFF.date(), KICK_OFF, legs, FRIDAY, **terms)
        bets.append(Bet(event, "test", FRIDAY, system, 12400, Outcome(paid, right)))
    return bets


UNSKILLED = {
    "singles": lambda dice: singles(dice, 60),
    "long shots": lambda dice: singles(dice, 60, chances=(0.02, 0.1), closing=False),
    "lines with pushes": lambda dice: singles(dice, 60, chances=(0.5, 0.5), pushes=0.1),
    "the best of many prices": lambda dice: singles(dice, 60, price=1.03),
    "each bet made five times": lambda dice: singles(dice, 12) * 5,
    "singles and their trebles": slips,
    "pool systems": systems,
}
