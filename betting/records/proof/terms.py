"""What a tip and its settlement must be, whatever the other tips say. Each check raises ValueError with the cause.

A rule here must hold for every line that any release has written, as a chain can never be mended.
"""

from datetime import datetime, timedelta

from betting.bets.money import START, Money, shown
from betting.bets.outcomes import Void
from betting.bets.settlement import MOVED
from betting.bets.staking import MOST, Staking
from betting.bets.wagers import Bet, FixedOddsWager, PoolSystem, Wager
from betting.competitions.competition import competition_of
from betting.pools.games import GAMES, rules_of
from betting.prices.odds import is_price
from betting.records.proof.entries import Settlement, TipEntry
from betting.records.proof.payouts import outcome_of

LARGEST_STAKE: Money = int(START * MOST)
MOST_LEGS = 20
ROUNDING = 1e-6  # chances and expected returns are written with six decimals
DAY = timedelta(days=1)
JOB_LASTS = timedelta(hours=2)  # a line has the instant at which its job began, so lines can be a little out of order

_PUBLIC_VOIDS = {"", *Void} - {Void.UNDELIVERED}
_UNPLAYED = {Void.CANCELLED, Void.NOT_PLAYED, Void.NO_RESULT}


def check_tip(tip: TipEntry, bet: Bet) -> None:
    if tip.stake <= 0:
        raise ValueError(f"tip {tip.tip} stakes {shown(tip.stake)}, which is no stake")
    if isinstance(bet.wager, PoolSystem):
        _check_system(tip, bet.wager)
    else:
        _check_fixed_odds(tip, bet.wager)
    if tip.at >= tip.start:
        raise ValueError(f"tip {tip.tip} came at {tip.at.isoformat()}, which is not before its start")


def _check_fixed_odds(tip: TipEntry, wager: FixedOddsWager) -> None:
    if tip.stake > LARGEST_STAKE:
        raise ValueError(f"tip {tip.tip} stakes {shown(tip.stake)}, but no tip stakes over {shown(LARGEST_STAKE)}")
    if len(wager.legs) > MOST_LEGS:
        raise ValueError(f"tip {tip.tip} has {len(wager.legs):,} legs, which no bookmaker takes")
    if len(set(wager.events)) < len(wager.legs):
        raise ValueError(f"tip {tip.tip} has two legs on one match")
    least = most = 1.0
    for leg in wager.legs:
        leg.pick.split(0)  # raises if there is no such pick
        if not is_price(leg.odds):
            raise ValueError(f"tip {tip.tip} has odds of {leg.odds:g}, which no bookmaker gives")
        _check_chance(tip, leg.prospect.win)
        if abs(leg.day - leg.start.date()) > DAY:
            raise ValueError(f"tip {tip.tip} is on a match of {leg.day} that starts on {leg.start.date()}")
        back = leg.prospect.win * leg.odds
        with_pushes = back if leg.pick.line is None else 1  # the chance of a push draws it towards 1
        slack = ROUNDING * leg.odds
        least *= max(min(back, with_pushes) - slack, 0)
        most *= max(back, with_pushes) + slack
    if not least - ROUNDING <= tip.expected <= most + ROUNDING:
        raise ValueError(f"tip {tip.tip} expects {tip.expected:g} back, which its odds and its chance do not give")


def _check_system(tip: TipEntry, system: PoolSystem) -> None:
    if system.game not in GAMES:
        raise ValueError(f"tip {tip.tip} is on {system.game[:30]!r}, which is no game that this Tipster knows")
    legs = rules_of(system.game, system.day).legs
    if not system.coupons or any(len(each.picks) != legs or len(each.reserves) != legs for each in system.coupons):
        raise ValueError(f"tip {tip.tip} is no system of {system.game}, which has {legs} legs")
    if not all(picks and len(set(picks)) == len(picks) for each in system.coupons for picks in each.picks):
        raise ValueError(f"tip {tip.tip} has a leg with no horse, or with one horse twice")
    if tip.stake % system.rows:
        raise ValueError(f"tip {tip.tip} stakes {shown(tip.stake)}, which is no price of {system.rows:,} rows")
    _check_chance(tip, system.chance)
    if tip.expected < 0:
        raise ValueError(f"tip {tip.tip} expects {tip.expected:g} back, which is less than nothing")


def _check_chance(tip: TipEntry, chance: float) -> None:
    if not 0 <= chance <= 1:
        raise ValueError(f"tip {tip.tip} has a chance of {chance:g}, which is not between 0 and 1")


def has_usual_stake(bet: Bet) -> bool:
    """Say whether today's staking rule gives the bet's stake.

    Another rule is no fault, as a later release may have one.
    """
    wager = bet.wager
    if isinstance(wager, PoolSystem):
        return bet.stake == wager.rows * rules_of(wager.game, wager.day).row
    slack = 1 + START * ROUNDING * wager.odds / (wager.odds - 1)
    return abs(bet.stake - Staking().stake(wager, START)) <= slack


def check_settlement(settled: Settlement, bet: Bet) -> None:
    """Raise ValueError if a settlement cannot be true of its bet, which is given as it stood before this line."""
    wager = bet.wager
    legs = len(wager.coupons[0].picks) if isinstance(wager, PoolSystem) else len(wager.legs)
    if len(settled.legs) != legs:
        raise ValueError(f"tip {bet.id} has {legs} legs, but is settled on {len(settled.legs):,}")
    if unknown := {leg.void for leg in settled.legs} - _PUBLIC_VOIDS:
        raise ValueError(f"{min(unknown)[:30]!r} is no reason for a void")
    if settled.closing is not None:
        if settled.closing < 1:
            raise ValueError(f"tip {bet.id} has a closing price of {settled.closing:g}, which no chance gives")
        if isinstance(wager, PoolSystem) or all(leg.void for leg in settled.legs):
            raise ValueError(f"tip {bet.id} has a closing price, but no leg at fixed odds that stood")
    if isinstance(wager, PoolSystem):
        _check_round(settled, wager)
    else:
        _check_scores(settled, bet)


def _check_scores(settled: Settlement, bet: Bet) -> None:
    # Release 0.2.0 cancelled a match whose id a feed gave to another, also once it was played, and gave any score.
    # For a single that is a correction; a multiple may have waited for its other legs.
    may_be_cancelled = len(settled.legs) > 1 or bet.outcome is not None
    for leg in settled.legs:
        if leg.score is None:
            if not (leg.void or _has_lost_leg(settled, bet.wager)):
                raise ValueError(f"tip {bet.id} is settled, but a leg has no score")
        elif min(leg.score) < 0:
            raise ValueError(f"tip {bet.id} is settled on a score below zero")
        elif leg.void in _UNPLAYED and not (leg.void == Void.CANCELLED and may_be_cancelled):
            home, away = leg.score
            raise ValueError(f"tip {bet.id} is void as {leg.void!r}, but its match has the score {home}-{away}")


def _has_lost_leg(settled: Settlement, wager: Wager) -> bool:
    """Say whether a multiple is lost, however its other legs end."""
    return isinstance(wager, FixedOddsWager) and outcome_of(wager, settled).returns == 0


def _check_round(settled: Settlement, system: PoolSystem) -> None:
    if len({bool(leg.void) for leg in settled.legs}) > 1 or any(leg.void and leg.winners for leg in settled.legs):
        raise ValueError(f"tip {settled.tip} is void, but its round has been run")
    paying = [right for right, amount in settled.dividends if amount]
    if len(set(paying)) < len(paying) or any(amount < 0 for _, amount in settled.dividends):
        raise ValueError(f"tip {settled.tip} has two dividends for one tier, or one below zero")
    if unpaid := set(paying) - rules_of(system.game, system.day).tiers.keys():
        raise ValueError(f"tip {settled.tip} has a dividend for {min(unpaid)} right, which {system.game} never pays")


def early_start(settled: Settlement, bet: Bet) -> datetime | None:
    """Return the latest listed start among the legs that stood, if the settlement is dated before it."""
    wager = bet.wager
    starts = [wager.start] if isinstance(wager, PoolSystem) else [leg.start for leg in wager.legs]
    ends = zip(starts, settled.legs, strict=False)
    stood = (start for start, leg in ends if not leg.void and (leg.score or isinstance(wager, PoolSystem)))
    return max((start for start in stood if settled.at < start), default=None)


def check_brought_forward(settled: Settlement, bet: Bet, start: datetime, line_before: datetime) -> None:
    """Raise ValueError unless a match that was brought forward explains an early settlement.

    A match can be played before its listed start, but not before its tip, nor so early that the tip is void.
    """
    if settled.at <= bet.placed_at:
        why = "and no later than the tip itself"
    elif line_before - settled.at > JOB_LASTS:
        why = "and before the line above it"
    elif isinstance(bet.wager, FixedOddsWager) and start - settled.at > _furthest_forward(bet.wager):
        why = "by more than a match can move with its tips standing"
    else:
        return
    raise ValueError(f"tip {bet.id} is settled at {settled.at.isoformat()}, which is before its start, {why}")


def _furthest_forward(wager: FixedOddsWager) -> timedelta:
    """Return how long before its listed start a wager can be settled and still stand.

    The source of a result can also date its match some days before the source that listed it.
    """
    return MOVED + DAY * (1 + max(competition_of(leg.competition).rules.slack for leg in wager.legs))
