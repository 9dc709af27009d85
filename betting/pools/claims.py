"""What a system is said to bring back. A picker seeks out our errors, so the plain estimate flatters it."""

BASE, SLOPE = 0.06, 0.81  # the line through estimates and their worth by the closing markets, on recorded rounds
EARLY = 0.95  # the further flattery of an empty pool's shares, on the eight rounds that are recorded both ways
MOST_WITHOUT_JACKPOT = 0.99


def claimed(estimate: float, filled: float, jackpot: bool) -> float:
    """Return what we claim that a stake of 1 brings back, given the plain estimate.

    `filled` is the part of the closing turnover that was in when the shares were read.
    """
    claim = min(estimate, BASE + SLOPE * estimate) * (EARLY + (1 - EARLY) * filled)
    return claim if jackpot else min(claim, MOST_WITHOUT_JACKPOT)
