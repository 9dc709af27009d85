"""Pool systems: the coupon, and its result."""

from collections import Counter
from itertools import zip_longest

from babel.dates import format_date

from betting.bets.outcomes import Dividend, LegOutcome, Outcome
from betting.bets.wagers import PoolLeg, PoolSystem
from betting.events.events import Event
from betting.pools.atg_file import UPLOAD_AT
from betting.pools.following import HeldSystem
from betting.pools.games import SWEDEN, rules_of
from betting.pools.reserves import scratchings, with_reserves
from betting.pools.system_names import SystemName
from betting.pools.systems import rows_by_horse
from betting.words import N_
from services.wording.formatting import Formatter, void_reason
from services.wording.language import _, ngettext, spoken
from services.wording.numbers import amount, percent, whole
from services.wording.paragraphs import Bold

ALL_RIGHT = {6: N_("All six right: {chance}"), 7: N_("All seven right: {chance}"), 8: N_("All eight right: {chance}")}
TOP_DIVIDEND = N_("Likely dividend for {right} right: {low}–{high}")


def title(wager: PoolSystem, name: SystemName | None = None) -> str:
    """Return a system's title in a list of bets."""
    return f"{called(wager, name) if name else wager.game} · {wager.venue} · {size(wager)}"


def called(wager: PoolSystem, name: SystemName) -> str:
    """Return a saved system's name. One that the player has given follows the round's."""
    its_round = f"{wager.game} {format_date(wager.day, 'd MMM', spoken())}"
    if name.given:
        return f"{its_round}, {name.given}"
    return _("{round}, version {version}", round=its_round, version=name.version)


def size(wager: PoolSystem) -> str:
    """Write the rows of a system, with those of each multiplier apart."""
    by_times = Counter[int]()
    for each in wager.coupons:
        by_times[each.multiplier] += each.rows
    return " + ".join(rows(count) + (f" × {times}" if times > 1 else "") for times, count in sorted(by_times.items()))


def rows(count: int) -> str:
    """Write a number of rows. English has it in the plural always, as on a coupon."""
    return ngettext("{count} rows", "{count} rows", count)


def coupons(count: int) -> str:
    return ngettext("{count} coupon", "{count} coupons", count)


def coupon(wager: PoolSystem, formatter: Formatter, event: Event | None = None) -> list[str]:
    """Write a system's coupon. Given its round, it shows the reserves in place of any scratched horses."""
    start = event.start if event else wager.start
    closes = f"{formatter.moment(start)} {formatter.preferences.local(start):%Z}"
    heading = _("{game} · {venue} · closes {when}", game=wager.game, venue=wager.venue, when=closes)
    return [Bold(heading), *horses(wager, event), *summary(wager), *_prospects(wager, formatter)]


def horses(wager: PoolSystem, event: Event | None) -> list[str]:
    shown = with_reserves(wager, event) if event else wager
    is_reduced = len(shown.coupons) > 1
    reserves = ((),) * len(shown.legs) if is_reduced else shown.coupons[0].reserves
    said = [_leg(number, leg, reserves[number - 1]) for number, leg in enumerate(shown.legs, 1)]
    if is_reduced:
        for place, counts in enumerate(rows_by_horse(shown.coupons)):
            if len(counts) > 1:
                said[place] = f"{place + 1}: " + ", ".join(f"{n} ({whole(counts[n])})" for n in sorted(counts))
        said.append(_("Reduced: {coupons}. Each horse's rows are in brackets.", coupons=coupons(len(shown.coupons))))
    for out in scratchings(wager, event) if event else ():
        said.append(
            _("Leg {leg}: a reserve is in for number {number}, which is scratched", leg=out.leg, number=out.number)
        )
    return said


def summary(wager: PoolSystem) -> list[str]:
    is_rare = 0 < wager.chance < 0.2
    chance = _("1 in {tries}", tries=whole(1 / wager.chance)) if is_rare else percent(wager.chance, 0)
    return [f"{size(wager)} · {amount(wager.cost)} kr", _(ALL_RIGHT[len(wager.legs)], chance=chance)]


def preview(wager: PoolSystem, formatter: Formatter) -> list[str]:
    """Write the coupon of a system that somebody asked for, and say that it is not saved."""
    if formatter.now.astimezone(SWEDEN).date() < wager.day:
        unsaved = _("Not saved. Provisional: the shares will move, and horses may be scratched.")
    else:
        unsaved = _("Not saved")
    return [*coupon(wager, formatter), unsaved]


def status(held: HeldSystem) -> str:
    """Say under which name the system is saved, and whether it is a bet."""
    said = [called(held.system, held.name)] if held.name else []
    if held.own_bet:
        said.append(_("Your bet #{number}", number=held.own_bet))
    else:
        said.append(_("Booked with play money") if held.play_money else _("Saved, but not recorded as a bet"))
    return " · ".join(said)


def how_to_hand_in(has_scratching: bool) -> list[str]:
    said = [
        _("Upload it at {address}, under Filinlämning, and keep its name.", address=UPLOAD_AT),
        _("It follows ATG's schema, but no upload has been tried. Check the sum that ATG shows before you confirm."),
    ]
    if has_scratching:
        said.append(_("⚠️ A horse in it has been scratched, and ATG may refuse it. A new system leaves that horse out."))
    return said


def details(wager: PoolSystem, outcome: Outcome) -> list[str]:
    """Return the lines that follow a system's own line among the results."""
    if outcome.void:
        return [_("Void: {reason}", reason=void_reason(outcome.legs[0]))]
    # Earlier releases stored no best row, so their reduced systems get no marks.
    hits = outcome.best_row if len(wager.coupons) > 1 else [leg.returns > 0 for leg in outcome.legs]
    marks = ["✓" if hit else "✗" for hit in hits]
    winners = " · ".join(map("".join, zip_longest(map(_winners, outcome.legs), marks, fillvalue="")))
    return [f"   {line}" for line in (f"{_most_right(wager, outcome)}: {winners}", *map(dividend, outcome.dividends))]


def best_row(right: int, legs: int) -> str:
    return _("Best row {right} of {legs} right", right=right, legs=legs)


def kronor(hundredths: int) -> str:
    return f"{whole(hundredths // 100)} kr"


def _prospects(wager: PoolSystem, formatter: Formatter) -> list[str]:
    said, back = [], whole(100 * (1 + wager.edge))
    if wager.top_dividend:
        low, high = wager.top_dividend
        said.append(_(TOP_DIVIDEND, right=len(wager.legs), low=whole(low // 100), high=kronor(high)))
    if wager.edge < 0:
        said.append(_("Expected back: {back} kr per 100, so expect to lose", back=back))
    else:
        said.append(_("Expected back: {back} kr per 100, a rough estimate that rests on rare wins", back=back))
    if wager.jackpot:
        jackpot = kronor(wager.jackpot)
        said.append(_("Jackpot {jackpot}. Only such a round can be worth over 100, and most are not.", jackpot=jackpot))
    if wager.filled == 0:
        return [*said, _("Nobody has bet yet, so the shares are our guess")]
    return [*said, _("Shares read {when}", when=formatter.moment(wager.priced_at))]


def _most_right(wager: PoolSystem, outcome: Outcome) -> str:
    """Say how many legs the system's best row had right.

    A reduced system can have every winner, and yet on no one row. Its outcome counts rows in the paying tiers.
    """
    legs = len(wager.legs)
    if len(wager.coupons) == 1:
        return _("{right} of {legs} right", right=sum(leg.returns > 0 for leg in outcome.legs), legs=legs)
    if outcome.best_row:
        return best_row(sum(outcome.best_row), legs)
    if reached := [tier.right for tier in outcome.dividends if tier.rows]:
        return best_row(max(reached), legs)
    return _("No row with {right} right or more", right=min(rules_of(wager.game, wager.day).tiers))


def _leg(number: int, leg: PoolLeg, spare: tuple[int, ...]) -> str:
    if len(leg.picks) == 1:
        picks = _("{number} {name} (single)", number=leg.picks[0], name=leg.name)
    else:
        picks = ", ".join(map(str, leg.picks))
    reserves = ngettext("reserve {numbers}", "reserves {numbers}", len(spare), numbers=", ".join(map(str, spare)))
    return f"{number}: {picks} · {reserves}" if spare else f"{number}: {picks}"


def _winners(leg: LegOutcome) -> str:
    return "/".join(map(str, leg.winners)) or _("cancelled")


def dividend(tier: Dividend) -> str:
    if not tier.amount:
        return _("{right} right: carried over", right=tier.right)
    ours = f" × {whole(tier.rows)} = {amount(tier.rows * tier.amount)}" if tier.rows else ""
    return _("{right} right: {dividend}", right=tier.right, dividend=kronor(tier.amount) + ours)
