"""Value tips: each one's own message and its edits, and lists of them."""

from collections.abc import Sequence
from datetime import datetime

from betting.bets.money import Money
from betting.bets.settlement import has_moved
from betting.bets.wagers import Bet, FixedOddsWager, Wager, opposed_leg
from betting.prices.offers import STALE
from betting.tips.journal import Why
from betting.tips.slim import is_public
from betting.tips.updates import Better
from betting.words import N_
from bot.core.replies import Bold, Button, Paragraph
from bot.views.own_bets import bet_button
from services.matches import Match
from services.tips import ListedPick
from services.wording.formatting import Formatter, backed_at, competition, match, selection
from services.wording.language import _
from services.wording.lines import needs
from services.wording.matches import outlook
from services.wording.numbers import amount, percent
from services.wording.strategies import sport_title

GONE = {
    Why.NO_VALUE: N_("The value has gone: the prices have moved"),
    Why.WITHDRAWN: N_("The price has gone: it is no longer on offer"),
    Why.POSTPONED: N_("The tip has gone: the match is postponed"),
    Why.MOVED: N_("The tip has gone: the match has moved to another date"),
}
GONE_IN_BRIEF = {
    Why.NO_VALUE: N_("the prices have moved"),
    Why.WITHDRAWN: N_("it is no longer on offer"),
    Why.POSTPONED: N_("the match is postponed"),
    Why.MOVED: N_("the match has moved to another date"),
}


def value_tip(wager: FixedOddsWager, stake: Money | None, formatter: Formatter) -> list[str]:
    title, *rest = _terms(wager, formatter)
    return [Bold(title), *rest, worth(wager), _advice(wager, formatter, stake)]


def value_buttons(tip: int, offer: FixedOddsWager | None, number: int | None = None, link: str = "") -> list[Button]:
    """Return a value tip's buttons.

    With no offer the value has gone, so nothing is left to bet. In a list they carry their tip's number.
    """
    before = f"{number}. " if number else ""
    bet = [bet_button(offer, before + _("I bet this"))] if offer else []
    page = [Button(before + offer.bookmaker, url=link)] if offer and link else []
    return [*bet, Button(before + _("Why?"), f"why:{tip}"), *page]


def value_gone(told: FixedOddsWager, why: Why, start: datetime, held: Bet | None, formatter: Formatter) -> list[str]:
    """Write what replaces a tip's message when its value has gone.

    No star, chance or advice is left that could still be acted on.
    """
    has_moved_far = why is Why.MOVED
    title, price, *_rest = _terms(told, formatter, is_gone=True, start=None if has_moved_far else start)
    new_start = [] if has_moved_far else _new_start(told, start, formatter)
    return [title, price, Bold(_(GONE[why])), *new_start, *_stands(held, start, formatter)]


def value_now(
    best: FixedOddsWager, told: FixedOddsWager, held: Bet | None, formatter: Formatter, *, is_back: bool
) -> list[str]:
    """Write what replaces a tip's message when its value is back, or its price or its start has changed."""
    back = [_("The value is back.")] if is_back else []
    news = [*_new_start(told, best.start, formatter), *_stands(held, best.start, formatter)]
    return [*value_tip(best, None, formatter), *back, *news]


def value_again(
    best: FixedOddsWager, told: FixedOddsWager, better: Better, held: Bet | None, formatter: Formatter
) -> list[str]:
    """Write a new message of a tip that the chat has had. Its first line, which a notification shows, says why."""
    if better is Better.GROWN:
        before, after = percent(told.edge, sign=True), percent(best.edge, sign=True)
        why = _("📈 The edge has grown from {before} to {after}", before=before, after=after)
    else:
        why = _("🔔 Now value at {bookmaker}", bookmaker=best.bookmaker)
    booked = [_("Play money is already booked: {bet}", bet=held_terms(held, formatter))] if held else []
    return [Bold(why), *value_tip(best, None, formatter), *booked]


def value_replaced(told: FixedOddsWager, formatter: Formatter) -> list[str]:
    """Write what replaces a tip's message once a later one has told of the tip again."""
    (leg,) = told.legs
    return [f"{match(leg)}: {selection(leg.pick, leg)}", _("A later message has this tip's price.")]


def value_in_list(pick: ListedPick, formatter: Formatter, number: int) -> Paragraph:
    wager = pick.wager
    what, backed = match(wager.legs[0]), backed_at(wager, formatter)
    said = [
        Bold(f"{number}. ⭐ {what} · {formatter.moment(wager.start)}"),
        f"{backed}, {seen_at(wager, formatter)}",
        worth(wager),
        _advice(wager, formatter, pick.stake),
    ]
    if pick.held and pick.is_from_before_reset:
        said.append(_("Booked in your old bankroll: {bet}", bet=held_terms(pick.held, formatter)))
    elif pick.held:
        said.append(_("Booked: {bet}", bet=held_terms(pick.held, formatter)))
    return [*said, *record_lines(pick.id)]


def being_checked(singles: Sequence[FixedOddsWager], formatter: Formatter) -> Paragraph:
    """Name tips that are being decided again, with no star or advice, as their value may have gone."""
    lines = (f"⏳ {match(each.legs[0])} · {backed_at(each, formatter)}, {each.bookmaker}" for each in singles)
    return [Bold(_("Value when last checked")), *lines]


def record_lines(tip: int) -> list[str]:
    return [] if is_public(tip) else [_("Outside the public record")]


def gone_lines(gone: Sequence[tuple[FixedOddsWager, Why]], formatter: Formatter) -> Paragraph:
    said: list[str] = [Bold(_("Gone since you were booked"))]
    for wager, why in gone:
        picks = " + ".join(f"{match(leg)} · {formatter.backed(leg)}" for leg in wager.legs)
        said.append(f"🚫 {picks} · {_(GONE_IN_BRIEF[why])}")
    return said


def forecasts_only(coming: Sequence[Match], formatter: Formatter) -> Paragraph:
    title = Bold(_("{sport}: no prices yet, so forecasts and no bets", sport=sport_title(coming[0].sport)))
    return [title, *(f"{match(one.event)} · {formatter.moment(one.event.start)} · {outlook(one)}" for one in coming)]


def not_booked(held: Wager | None, wager: Wager, formatter: Formatter) -> str:
    if held is None:
        return _("Not booked: your bankroll cannot cover it")
    if leg := opposed_leg(held, wager):
        picked = selection(leg.pick, leg)
        return _("Not booked: you already have {selection} in this match", selection=picked)
    if isinstance(held, FixedOddsWager) and wager.value:
        odds = formatter.odds(held.odds)
        return _("This has become value. You hold it at {odds}, so it is not booked again", odds=odds)
    return _("Not booked: you already have a bet on this")


def worth(wager: FixedOddsWager) -> str:
    said = _("Our chance {chance} · expected {edge}", chance=percent(wager.chance), edge=percent(wager.edge, sign=True))
    return f"{said} · {_('unproven')}" if wager.unproven else said


def held_terms(bet: Bet, formatter: Formatter) -> str:
    assert isinstance(bet.wager, FixedOddsWager)
    stake, odds = amount(bet.stake), formatter.odds(bet.wager.odds)
    return _("{stake} at {odds}, {bookmaker}", stake=stake, odds=odds, bookmaker=bet.wager.bookmaker)


def is_old(wager: FixedOddsWager, formatter: Formatter) -> bool:
    return formatter.now - wager.priced_at > STALE


def seen_at(wager: FixedOddsWager, formatter: Formatter, *, warns: bool = True) -> str:
    """Name the bookmaker, and when its price was seen."""
    seen = formatter.moment(wager.priced_at)
    if warns and is_old(wager, formatter):
        return _("{bookmaker} (seen {when}: an old price, check it)", bookmaker=wager.bookmaker, when=seen)
    return _("{bookmaker} (seen {when})", bookmaker=wager.bookmaker, when=seen)


def _new_start(told: FixedOddsWager, start: datetime, formatter: Formatter) -> list[str]:
    if start == told.start:
        return []
    return [Bold(_("The start has changed: it was {when}", when=formatter.moment(told.start)))]


def _stands(held: Bet | None, start: datetime, formatter: Formatter) -> list[str]:
    """Say whether the chat's play-money bet stands.

    A bet that was booked for another start than its tip's can be void on its own.
    """
    if held is None or not isinstance(held.wager, FixedOddsWager):
        return []
    if has_moved(held.wager.legs[0], start):
        return [_("Your bet is void, unless the match is played within 48 hours of its old start.")]
    return [_("Your play-money bet stands: {bet}", bet=held_terms(held, formatter))]


def _terms(
    wager: FixedOddsWager, formatter: Formatter, is_gone: bool = False, start: datetime | None = None
) -> list[str]:
    mark, when = "🚫" if is_gone else "⭐", formatter.moment(start or wager.start)
    price = f"{backed_at(wager, formatter)}, {seen_at(wager, formatter, warns=not is_gone)}"
    (leg,) = wager.legs
    title = f"{mark} {match(leg)} · {competition(leg.competition)} · {when}"
    return [title, price, *filter(None, [needs(leg.pick)])]


def _advice(wager: FixedOddsWager, formatter: Formatter, booked: Money | None = None) -> str:
    take = _("Take {odds} or better", odds=formatter.least_odds(wager.min_odds or wager.odds, wager.odds))
    return " · ".join([take, *formatter.stakes(wager, booked)])
