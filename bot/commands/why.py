"""The answer to "Why?" on a tip."""

from collections.abc import Sequence

from betting.events.events import Event
from betting.prices.odds import break_even
from betting.prices.offers import Offer
from bot.core.language import _, pgettext
from bot.core.replies import Bold, Paragraph, Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.views.formatting import Formatter, match, selection
from bot.views.matches import mean_score
from bot.views.numbers import percent
from bot.views.picks import tipped_by_line
from services.reasons import Reasons, of_tip

MOST_BOOKMAKERS = 6


@button("why", NUMBER)
def why(context: CommandContext, number: str) -> Reply:
    published, legs = of_tip(context, int(number))
    said = [paragraph for reasons in legs for paragraph in _explanation(reasons, context.formatter)]
    return Reply([*said, [tipped_by_line(published.strategy, published.tip)]])


def _explanation(reasons: Reasons, formatter: Formatter) -> list[Paragraph]:
    leg = reasons.leg
    title: list[str] = [Bold(f"{match(leg)}: {selection(leg.pick, leg)}")]
    if reasons.has_started:
        title.append(_("The match has started. These are the prices from when it was tipped."))
    prices = [*_sharp(reasons, formatter), _bookmakers(reasons.offers, formatter), *_ours(reasons, formatter)]
    form = [_form(team, played) for team, played in zip((leg.home, leg.away), reasons.form, strict=True)]
    return [[*title, *prices], [_("Recent form, the latest first:"), *form, *_expected_score(reasons)]]


def _sharp(reasons: Reasons, formatter: Formatter) -> list[str]:
    sharp = reasons.sharp
    if sharp is None:
        return [_("No sharp price is to be had for this bet.")]
    price = _("{odds} ({firms}, margin removed)", odds=formatter.odds(sharp.odds), firms=sharp.firms)
    if reasons.sharp_pick == reasons.leg.pick:
        said = _("Sharp price: {price}", price=price)
    else:
        team = selection(reasons.sharp_pick, reasons.leg)
        said = _("This line has no sharp price. For {team} to win, it is {price}", team=team, price=price)
    if not reasons.earlier:
        return [said]
    if all(price.odds == sharp.odds for price in reasons.earlier):
        return [said, _("We have seen no move since {when}.", when=formatter.moment(reasons.earlier[0].at))]
    course = [f"{formatter.odds(price.odds)} ({formatter.moment(price.at)})" for price in reasons.earlier]
    if reasons.earlier[-1].odds != sharp.odds:
        course.append(formatter.odds(sharp.odds))
    return [said, _("It has moved: {course}", course=" → ".join(course))]


def _bookmakers(offers: Sequence[Offer], formatter: Formatter) -> str:
    if not offers:
        return _("No bookmaker offers it any more.")
    shown = [f"{offer.bookmaker} {formatter.odds(offer.odds)}" for offer in offers[:MOST_BOOKMAKERS]]
    if len(offers) > MOST_BOOKMAKERS:
        shown.append(_("the rest down to {odds}", odds=formatter.odds(offers[-1].odds)))
    return _("Bookmakers: {prices}", prices=" · ".join(shown))


def _ours(reasons: Reasons, formatter: Formatter) -> list[str]:
    prospect = reasons.match.prospect(reasons.leg.pick)
    if prospect is None or not prospect.chance:
        return []
    chance, fair = percent(prospect.chance), formatter.least_odds(break_even(prospect.chance))
    return [_("Our chance is {chance}, so odds under {odds} are expected to lose.", chance=chance, odds=fair)]


def _form(team: str, played: Sequence[Event]) -> str:
    results = []
    for event in played:
        if (score := event.score) and not (score.awarded or score.withdrawn):
            scored, conceded = (score.home, score.away) if event.home == team else (score.away, score.home)
            results.append(f"{_result(scored - conceded)} {scored}-{conceded}")
    return f"{team}: {', '.join(results) or _('no results are known')}"


def _result(margin: int) -> str:
    if margin == 0:
        return pgettext("drawn", "D")
    return pgettext("won", "W") if margin > 0 else pgettext("lost", "L")


def _expected_score(reasons: Reasons) -> list[str]:
    if not (score := mean_score(reasons.match)):
        return []
    return [_("Expected score: {score}", score=f"{reasons.leg.home} {score[0]} - {score[1]} {reasons.leg.away}")]
