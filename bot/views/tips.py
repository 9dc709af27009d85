"""Tips."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from betting.money import Money, shown
from betting.odds import break_even
from betting.prices import STALE
from betting.wagers import Wager
from bot.replies import Bold, Paragraph
from bot.views import systems
from bot.views.formatting import Formatter, match, multiple
from bot.views.lines import needs
from storage.tips import Published


@dataclass(frozen=True, slots=True)
class ShownTip:
    """A tip as one chat sees it."""

    published: Published
    wager: Wager  # at the chat's bookmaker, or for its budget
    stake: Money | None
    why_not: str = ""  # why it is not booked
    bet: int | None = None


def sections(tips: Sequence[ShownTip], formatter: Formatter) -> Iterator[tuple[Paragraph, ShownTip]]:
    """A paragraph for each tip, by day and strategy. A heading goes with its first tip, so no split parts them."""

    def section(tip: ShownTip) -> tuple[object, ...]:
        return formatter.preferences.local(tip.wager.start).date(), tip.published.strategy

    grouped: dict[tuple[object, ...], list[ShownTip]] = defaultdict(list)
    for tip in sorted(tips, key=lambda tip: (len(tip.wager.legs), tip.wager.start)):
        grouped[*section(tip), tip.published.tip.preface].append(tip)
    for together in sorted(grouped.values(), key=lambda members: section(members[0])):
        first, *rest = together
        yield [*_heading(together, formatter), *lines(first, formatter)], first
        yield from ((lines(tip, formatter), tip) for tip in rest)


def lines(tip: ShownTip, formatter: Formatter) -> list[str]:
    wager, note = tip.wager, tip.published.tip.note
    unbooked = [f"Not booked: {tip.why_not}" if tip.why_not else "Not booked"] if tip.stake is None else []
    remarks = [note] if note else []
    if wager.is_system:
        return [*systems.coupon(wager, formatter), *remarks, *unbooked]
    stake = "" if tip.stake is None else f" · stake {shown(tip.stake)}"
    worth = f"Our chance {wager.chance:.1%} · expected {wager.edge:+.1%}"
    return [*terms(wager, formatter), *remarks, worth, advice(wager, formatter) + stake, *unbooked]


def terms(wager: Wager, formatter: Formatter) -> list[str]:
    star = "⭐ " if wager.value else ""
    old = ": an old price, check it" if formatter.now - wager.priced_at > STALE else ""
    where = f"{wager.bookmaker} ({formatter.moment(wager.priced_at)}{old})"
    if len(wager.legs) == 1:
        (leg,) = wager.legs
        title = f"{star}{match(leg)} · {formatter.competition(leg.competition)} · {formatter.time(leg.start)}"
        return [title, f"{formatter.backed(leg)}, {where}", *filter(None, [needs(leg.pick)])]
    legs = [f"• {match(leg)} · {formatter.backed(leg)}" for leg in wager.legs]
    return [f"{star}{multiple(len(legs))} at {formatter.odds(wager.odds)}, {where}", *legs]


def advice(wager: Wager, formatter: Formatter) -> str:
    fair = formatter.odds(break_even(wager.chance))
    if wager.value:
        return f"Worth it from {fair}"
    return f"{'Edge too thin to trust' if wager.edge > 0 else 'No edge'}: fair odds {fair}"


def _heading(tips: Sequence[ShownTip], formatter: Formatter) -> list[str]:
    first = tips[0]
    preface = first.published.tip.preface.splitlines()
    if first.wager.is_system:
        return preface
    legend = " (⭐ = value)" if any(tip.wager.value for tip in tips) else ""
    return [Bold(f"Tips for {formatter.day(first.wager.start)} · {first.published.strategy}{legend}"), *preface, ""]
