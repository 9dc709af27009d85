"""Tips."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from betting.journal import Why
from betting.money import Money, shown
from betting.odds import break_even
from betting.offers import STALE
from betting.settlement import has_moved
from betting.wagers import Bet, FixedOddsWager, PoolSystem, Wager, opposed_leg
from bot.booking import Objection
from bot.replies import Bold, Paragraph
from bot.views import systems
from bot.views.formatting import Formatter, match, multiple, selection
from bot.views.lines import needs
from bot.views.notes import note_lines
from storage.open_tips import StoredTip

GONE = {
    Why.NO_VALUE: "The value has gone: the prices have moved",
    Why.WITHDRAWN: "The price has gone: it is no longer on offer",
    Why.POSTPONED: "The tip has gone: the match is postponed",
    Why.MOVED: "The tip has gone: the match has moved to another date",
}


@dataclass(frozen=True, slots=True)
class ShownTip:
    """A tip as one chat sees it."""

    stored: StoredTip
    wager: Wager  # at the chat's bookmaker, or for its budget
    stake: Money | None
    objection: Objection | None = None
    bet: int | None = None
    wager_id: int | None = None
    held: Bet | None = None  # the chat's bet on the same pick, at another price
    repeats: Sequence[int] = ()  # other tips on the same pick, which are told by telling this one


def sections(tips: Sequence[ShownTip], formatter: Formatter) -> Iterator[tuple[Paragraph, ShownTip]]:
    """A paragraph for each tip, by day and strategy. A heading goes with its first tip, so no split parts them."""

    def section(tip: ShownTip) -> tuple[object, ...]:
        return formatter.preferences.local(tip.wager.start).date(), tip.stored.strategy

    grouped: dict[tuple[object, ...], list[ShownTip]] = defaultdict(list)
    for tip in sorted(tips, key=lambda tip: (len(tip.wager.legs), tip.wager.start)):
        grouped[*section(tip), tip.stored.tip.preface].append(tip)
    for together in sorted(grouped.values(), key=lambda members: section(members[0])):
        first, *rest = together
        yield [*_heading(together, formatter), *lines(first, formatter)], first
        yield from ((lines(tip, formatter), tip) for tip in rest)


def value_tip(tip: ShownTip, formatter: Formatter) -> list[str]:
    """A message of its own, so it names its day and its strategy."""
    title, *rest = lines(tip, formatter, dated=True)
    return [Bold(title), *rest, f"From {tip.stored.strategy}"]


def value_gone(told: FixedOddsWager, why: Why, start: datetime, held: Bet | None, formatter: Formatter) -> list[str]:
    """In place of a value tip's message. No star, chance or advice is left that could still be acted on."""
    is_void = why is Why.MOVED
    title, *rest = _terms(told, formatter, dated=True, mark="🚫 ", start=None if is_void else start)
    price = rest[:1] if len(told.legs) == 1 else rest
    rest = [] if is_void else [*_new_start(told, start, formatter), *_stands(held, start, formatter)]
    return [title, *price, Bold(GONE[why]), *rest]


def value_now(
    best: FixedOddsWager, told: FixedOddsWager, held: Bet | None, formatter: Formatter, *, is_back: bool
) -> list[str]:
    """In place of a value tip's message, when its value is back or its start has changed."""
    title, *rest = _terms(best, formatter, dated=True)
    advice = "The value is back. " * is_back + _advice(best, formatter)
    news = [*_new_start(told, best.start, formatter), *_stands(held, best.start, formatter)]
    return [Bold(title), *rest, _worth(best), advice, *news]


def gone_line(bet: Bet, why: Why, formatter: Formatter) -> str:
    """For /tips."""
    assert isinstance(bet.wager, FixedOddsWager)
    picks = " + ".join(f"{match(leg)} · {formatter.backed(leg)}" for leg in bet.wager.legs)
    return f"🚫 {picks} · {GONE[why].partition(': ')[2]}"


def lines(tip: ShownTip, formatter: Formatter, dated: bool = False) -> list[str]:
    wager, notes = tip.wager, note_lines(tip.stored.tip.notes, tip.wager)
    booked = [_unbooked(tip, formatter)] if tip.stake is None else []
    if isinstance(wager, PoolSystem):
        return [*systems.coupon(wager, formatter), *notes, *booked]
    stake = "" if tip.stake is None else f" · stake {shown(tip.stake)}"
    return [*_terms(wager, formatter, dated), *notes, _worth(wager), _advice(wager, formatter) + stake, *booked]


def why_not(objection: Objection, wager: Wager) -> str:
    if objection.held is None:
        return "your bankroll cannot cover it"
    if leg := opposed_leg(objection.held, wager):
        where = "this match" if len(wager.legs) == 1 else match(leg)
        return f"you already have {selection(leg.pick, leg)} in {where}"
    return "you already have a bet on this"


def _unbooked(tip: ShownTip, formatter: Formatter) -> str:
    if tip.held:
        return f"Your bet: {_held(tip.held, formatter)}"
    if tip.objection is None:
        return "Not booked"
    held = tip.objection.held
    if isinstance(held, FixedOddsWager) and tip.wager.value and held.backs == tip.wager.backs:
        return f"This has become value. You hold it at {formatter.odds(held.odds)}, so it is not booked again"
    return f"Not booked: {why_not(tip.objection, tip.wager)}"


def _held(bet: Bet, formatter: Formatter) -> str:
    assert isinstance(bet.wager, FixedOddsWager)
    return f"{shown(bet.stake)} at {formatter.odds(bet.wager.odds)}, {bet.wager.bookmaker}"


def _new_start(told: FixedOddsWager, start: datetime, formatter: Formatter) -> list[str]:
    return [] if start == told.start else [Bold(f"The start has changed: it was {formatter.moment(told.start)}")]


def _stands(held: Bet | None, start: datetime, formatter: Formatter) -> list[str]:
    """A bet that was booked for another start than its tip's can be void on its own."""
    if held is None or not isinstance(held.wager, FixedOddsWager):
        return []
    is_void = len(held.wager.legs) == 1 and has_moved(held.wager.legs[0], start)
    return [] if is_void else [f"Your bet stands: {_held(held, formatter)}"]


def _terms(
    wager: FixedOddsWager, formatter: Formatter, dated: bool, mark: str = "", start: datetime | None = None
) -> list[str]:
    old = ": an old price, check it" if formatter.now - wager.priced_at > STALE and not mark else ""
    mark = mark or "⭐ " * wager.value
    where = f"{wager.bookmaker} (seen {formatter.moment(wager.priced_at)}{old})"
    when = (formatter.moment if dated else formatter.time)(start or wager.start)
    if len(wager.legs) == 1:
        (leg,) = wager.legs
        title = f"{mark}{match(leg)} · {formatter.competition(leg.competition)} · {when}"
        return [title, f"{formatter.backed(leg)}, {where}", *filter(None, [needs(leg.pick)])]
    legs = [f"• {match(leg)} · {formatter.backed(leg)}" for leg in wager.legs]
    title = f"{mark}{multiple(len(legs))} at {formatter.odds(wager.odds)}, {where}"
    return [f"{title} · {when}" if dated else title, *legs]


def _worth(wager: FixedOddsWager) -> str:
    return f"Our chance {wager.chance:.1%} · expected {wager.edge:+.1%}"


def _advice(wager: FixedOddsWager, formatter: Formatter) -> str:
    fair = formatter.odds(break_even(wager.chance))
    if wager.value:
        return f"Take {formatter.odds(wager.min_odds or wager.odds)} or better"
    if wager.edge <= 0:
        return f"No edge: fair odds {fair}"
    return f"{'Edge too thin to trust' if wager.reference else 'No sharp price backs this edge'}: fair odds {fair}"


def _heading(tips: Sequence[ShownTip], formatter: Formatter) -> list[str]:
    first = tips[0]
    preface = note_lines(first.stored.tip.preface, first.wager)
    if isinstance(first.wager, PoolSystem):
        return preface
    legend = " (⭐ = value)" if any(tip.wager.value for tip in tips) else ""
    return [Bold(f"Tips for {formatter.day(first.wager.start)} · {first.stored.strategy}{legend}"), *preface, ""]
