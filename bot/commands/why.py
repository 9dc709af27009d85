"""The answer to "Why?" on a tip."""

from collections.abc import Sequence

from betting.prices.odds import break_even
from betting.prices.offers import Offer
from bot.core.replies import Bold, Paragraph, Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.views import edges
from bot.views.picks import tipped_by_line
from bot.views.scores import form_lines
from bot.views.tips import record_lines
from services.reasons import Reasons, of_tip
from services.wording.formatting import Formatter, match, selection
from services.wording.language import _
from services.wording.matches import mean_score
from services.wording.numbers import percent

MOST_BOOKMAKERS = 6


@button("why", f"(-?){NUMBER}")
def why(context: CommandContext, sign: str, number: str) -> Reply:
    tip = int(sign + number)
    published, legs = of_tip(context, tip)
    said = [paragraph for reasons in legs for paragraph in _explanation(reasons, context.formatter)]
    return Reply([*said, [tipped_by_line(published.strategy, published.tip), *record_lines(tip)]])


def _explanation(reasons: Reasons, formatter: Formatter) -> list[Paragraph]:
    leg = reasons.leg
    title: list[str] = [Bold(f"{match(leg)}: {selection(leg.pick, leg)}")]
    if reasons.has_started:
        title.append(_("The match has started. These are the prices from when it was tipped."))
    prices = [*_sharp(reasons, formatter), _bookmakers(reasons.offers, formatter)]
    said = [[*title, *prices], [*_chance(reasons, formatter), *_edge(reasons, formatter)]]
    so_far = [edges.of_tip(reasons.fit)] if reasons.fit else []
    return [*filter(None, said), *so_far, [*form_lines(reasons.form), *_expected_score(reasons)]]


def _sharp(reasons: Reasons, formatter: Formatter) -> list[str]:
    sharp, course = reasons.ours.sharp, reasons.course
    if sharp is None:
        return [_("No sharp price is to be had for this bet.")]
    odds = formatter.odds(round(1 / sharp.chances[reasons.leg.pick.place], 2))
    said = _("Sharp price: {odds} ({firms}, margin removed)", odds=odds, firms=sharp.name)
    if course is None or not course.prices:
        return [said]
    *earlier, latest = course.prices
    if not earlier:
        return [said, _("We have seen no move since {when}.", when=formatter.moment(latest.at))]
    steps = [f"{formatter.odds(price.odds)} ({formatter.moment(price.at)})" for price in earlier]
    moves = " → ".join([*steps, formatter.odds(latest.odds)])
    if course.firms == sharp.firms:
        return [said, _("It has moved: {course}", course=moves)]
    return [said, _("{firm} has moved: {course}", firm=course.firms[0], course=moves)]


def _bookmakers(offers: Sequence[Offer], formatter: Formatter) -> str:
    if not offers:
        return _("No bookmaker offers it any more.")
    shown = [f"{offer.bookmaker} {formatter.odds(offer.odds)}" for offer in offers[:MOST_BOOKMAKERS]]
    if len(offers) > MOST_BOOKMAKERS:
        shown.append(_("the rest down to {odds}", odds=formatter.odds(offers[-1].odds)))
    return _("Bookmakers: {prices}", prices=" · ".join(shown))


def _chance(reasons: Reasons, formatter: Formatter) -> list[str]:
    prospect = reasons.ours.prospect
    if prospect is None or not prospect.chance:
        return []
    chance, fair = percent(prospect.chance), formatter.least_odds(break_even(prospect.chance))
    said = [_("Our chance is {chance}, so odds under {odds} are expected to lose.", chance=chance, odds=fair)]
    if (tipped := percent(reasons.leg.prospect.chance)) != chance:
        said.append(_("It was {chance} when first tipped.", chance=tipped))
    return said


def _edge(reasons: Reasons, formatter: Formatter) -> list[str]:
    """List the parts of the edge, so that it can be set beside the sharp price."""
    parts, is_under_sharp = reasons.ours.parts, reasons.ours.is_under_sharp
    if parts is None:
        return []
    listed = [(parts.sharp, _("by the sharp price"))]
    if parts.form is not None and (parts.form or is_under_sharp):
        listed.append((parts.form, _("for the teams' form")))
    if parts.rest:
        is_apart = parts.form is not None
        listed.append((parts.rest, _("as past closes have taught") if is_apart else _("for form and past closes")))
    said = [_("Expected {edge} at {odds}:", edge=percent(parts.edge, sign=True), odds=formatter.odds(parts.odds))]
    said += [f"• {percent(part or 0, sign=True)} {words}" for part, words in listed]
    if is_under_sharp:
        said.append(_("Form is why we take odds under the sharp price."))
    return said


def _expected_score(reasons: Reasons) -> list[str]:
    if not (score := mean_score(reasons.match)):
        return []
    return [_("Expected score: {score}", score=f"{reasons.leg.home} {score[0]} - {score[1]} {reasons.leg.away}")]
