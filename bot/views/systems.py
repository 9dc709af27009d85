"""Pool systems, and the race cards behind them."""

from betting.money import shown
from betting.pools.facts import Chances, Race
from betting.pools.games import SWEDEN
from betting.pools.pickers import ranked, rows_of
from betting.pools.systems import picks_of
from betting.wagers import Leg, Outcome, Wager
from bot.replies import Bold
from bot.views.formatting import Formatter

ALL = {6: "six", 7: "seven", 8: "eight"}


def title(wager: Wager) -> str:
    """For lists of bets."""
    return f"{_round(wager)} · {_rows(wager)}"


def coupon(wager: Wager, formatter: Formatter) -> list[str]:
    closes = f"{formatter.moment(wager.start)} {formatter.preferences.local(wager.start):%Z}"
    chance = f"1 in {1 / wager.chance:,.0f}" if wager.chance < 0.2 else f"{wager.chance:.0%}"
    verdict = "so expect to lose" if wager.edge < 0 else "a rough estimate that rests on rare wins"
    return [
        Bold(f"{_round(wager)} · closes {closes}"),
        *map(_leg, wager.legs),
        f"{_rows(wager)} · {shown(wager.cost or 0)} kr",
        f"All {ALL[len(wager.legs)]} right: {chance}",
        f"Expected back: {100 * (1 + wager.edge):.0f} kr per 100, {verdict}",
    ]


def preview(wager: Wager, formatter: Formatter) -> list[str]:
    """A system that somebody asked for."""
    early = formatter.now.astimezone(SWEDEN).date() < wager.legs[0].day
    caution = "Provisional: the shares will move, and horses may be scratched."
    return [
        *coupon(wager, formatter),
        *([caution] if early else []),
        f"Not booked · shares as of {formatter.moment(wager.priced_at)}",
    ]


def details(wager: Wager, outcome: Outcome) -> list[str]:
    """What follows a system's line among the results."""
    if outcome.void:
        return [f"Void: {outcome.legs[0].score}"]
    winners = " · ".join(f"{leg.score}{'✓' if leg.returns else '✗'}" for leg in outcome.legs)
    right = f"{sum(leg.returns > 0 for leg in outcome.legs)} of {len(wager.legs)} right: {winners}"
    return [f"   {line}" for line in (right, *outcome.remark.splitlines())]


def card(leg: Leg, race: Race, chances: Chances, shares: Chances | None) -> list[str]:
    """One leg's runners, the likeliest first."""
    start = "" if race.sport == "gallop" else "volte" if race.volte else "auto"
    terms = filter(
        None, (race.track, f"{race.distance:,} m {start}".strip(), "" if race.sport == "trot" else race.sport)
    )
    lines = [Bold(f"{leg.pick.market} leg {leg.pick.line:g} · {' · '.join(terms)}"), "Our chance / the pool's share"]
    for number in ranked(chances):
        mark, share = "✅" if number in picks_of(leg) else "▫️", _percent(shares[number]) if shares else "no bets yet"
        lines.append(f"{mark} {number} {race.name_of(number)} · {_percent(chances[number])} / {share}")
    out = ", ".join(f"{number} {race.name_of(number)}" for number in sorted(race.scratched))
    return [*lines, f"Scratched: {out}"] if out else lines


def _round(wager: Wager) -> str:
    return f"{wager.legs[0].pick.market} · {wager.legs[0].home}"


def _rows(wager: Wager) -> str:
    """Always in the plural, as on a coupon."""
    return f"{rows_of([picks_of(leg) for leg in wager.legs]):,} rows"


def _leg(leg: Leg) -> str:
    picks = picks_of(leg)
    horses = f"{picks[0]} {leg.label} (single)" if len(picks) == 1 else ", ".join(map(str, picks))
    reserves = f" · reserve{'s' * (len(leg.reserves) > 1)} {', '.join(map(str, leg.reserves))}"
    return f"{leg.pick.line:g}: {horses}{reserves if leg.reserves else ''}"


def _percent(chance: float) -> str:
    return f"{chance:.0%}" if chance >= 0.095 else f"{chance:.1%}"
