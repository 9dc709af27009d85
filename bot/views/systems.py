"""Pool systems, and the race cards behind them."""

from betting.money import shown
from betting.outcomes import Dividend, LegOutcome, Outcome
from betting.pools.facts import Chances, Race
from betting.pools.games import SWEDEN
from betting.pools.pickers import ranked
from betting.wagers import PoolLeg, PoolSystem
from bot.replies import Bold
from bot.views.formatting import Formatter, void_reason

ALL = {6: "six", 7: "seven", 8: "eight"}


def title(wager: PoolSystem) -> str:
    """For lists of bets."""
    return f"{_round(wager)} · {_rows(wager)}"


def coupon(wager: PoolSystem, formatter: Formatter) -> list[str]:
    closes = f"{formatter.moment(wager.start)} {formatter.preferences.local(wager.start):%Z}"
    chance = f"1 in {1 / wager.chance:,.0f}" if wager.chance < 0.2 else f"{wager.chance:.0%}"
    verdict = "so expect to lose" if wager.edge < 0 else "a rough estimate that rests on rare wins"
    is_reduced = len(wager.coupons) > 1
    reserves = ((),) * len(wager.legs) if is_reduced else wager.coupons[0].reserves
    return [
        Bold(f"{_round(wager)} · closes {closes}"),
        *(_leg(number, leg, reserves[number - 1]) for number, leg in enumerate(wager.legs, 1)),
        *([f"Reduced: {len(wager.coupons):,} coupons among these horses"] if is_reduced else []),
        f"{_rows(wager)} · {shown(wager.cost)} kr",
        f"All {ALL[len(wager.legs)]} right: {chance}",
        f"Expected back: {100 * (1 + wager.edge):.0f} kr per 100, {verdict}",
    ]


def preview(wager: PoolSystem, formatter: Formatter) -> list[str]:
    """A system that somebody asked for."""
    early = formatter.now.astimezone(SWEDEN).date() < wager.day
    caution = "Provisional: the shares will move, and horses may be scratched."
    return [
        *coupon(wager, formatter),
        *([caution] if early else []),
        f"Not booked · shares as of {formatter.moment(wager.priced_at)}",
    ]


def details(wager: PoolSystem, outcome: Outcome) -> list[str]:
    """What follows a system's line among the results."""
    if outcome.void:
        return [f"Void: {void_reason(outcome.legs[0])}"]
    winners = " · ".join(f"{_winners(leg)}{'✓' if leg.returns else '✗'}" for leg in outcome.legs)
    right = f"{sum(leg.returns > 0 for leg in outcome.legs)} of {len(wager.legs)} right: {winners}"
    return [f"   {line}" for line in (right, *map(_dividend, outcome.dividends))]


def card(wager: PoolSystem, leg: int, race: Race, chances: Chances, shares: Chances | None) -> list[str]:
    """One leg's runners, the likeliest first."""
    start = "" if race.sport == "gallop" else "volte" if race.volte else "auto"
    terms = filter(
        None, (race.track, f"{race.distance:,} m {start}".strip(), "" if race.sport == "trot" else race.sport)
    )
    lines = [Bold(f"{wager.game} leg {leg} · {' · '.join(terms)}"), "Our chance / the pool's share"]
    for number in ranked(chances):
        mark, share = (
            "✅" if number in wager.legs[leg - 1].picks else "▫️",
            _percent(shares[number]) if shares else "no bets yet",
        )
        lines.append(f"{mark} {number} {race.name_of(number)} · {_percent(chances[number])} / {share}")
    out = ", ".join(f"{number} {race.name_of(number)}" for number in sorted(race.scratched))
    return [*lines, f"Scratched: {out}"] if out else lines


def _round(wager: PoolSystem) -> str:
    return f"{wager.game} · {wager.venue}"


def _rows(wager: PoolSystem) -> str:
    """Always in the plural, as on a coupon."""
    return f"{wager.rows:,} rows"


def _leg(number: int, leg: PoolLeg, spare: tuple[int, ...]) -> str:
    picks = leg.picks
    horses = f"{picks[0]} {leg.name} (single)" if len(picks) == 1 else ", ".join(map(str, picks))
    reserves = f" · reserve{'s' * (len(spare) > 1)} {', '.join(map(str, spare))}"
    return f"{number}: {horses}{reserves if spare else ''}"


def _winners(leg: LegOutcome) -> str:
    return "/".join(map(str, leg.winners)) or "cancelled"


def _dividend(tier: Dividend) -> str:
    if not tier.amount:
        return f"{tier.right} right: carried over"
    ours = f" × {tier.rows:,} = {shown(tier.rows * tier.amount)}" if tier.rows else ""
    return f"{tier.right} right: {tier.amount // 100:,} kr{ours}"


def _percent(chance: float) -> str:
    return f"{chance:.0%}" if chance >= 0.095 else f"{chance:.1%}"
