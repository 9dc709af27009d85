"""The learnt edge: what was claimed in each segment, beside what came."""

from collections.abc import Sequence
from itertools import groupby

from betting.edge.fits import Fit, Standing
from betting.edge.segments import Segment
from betting.records.edge_wording import BETS, GROUPS, MEANINGS, STANDINGS
from betting.words import N_
from bot.core.replies import Bold, Heading, Paragraph
from services.wording.formatting import competition
from services.wording.language import _, ngettext
from services.wording.numbers import percent

TITLE = N_("Claimed, and what came")


def overview(fits: Sequence[Fit]) -> list[Paragraph]:
    """Write a paragraph for each group. The fits are in the order of their segments."""
    about = _("For the offers that were value when seen: the edge that we claimed, and the CLV that came.")
    said: list[Paragraph] = [[Bold(_(TITLE)), about]]
    if not fits:
        why = _("Polymarket's close does not count.")
        return [*said, [_("No offer has an independent close yet, so every value tip is unproven."), why]]
    for group, its in groupby(fits, lambda fit: _group(fit.segment)):
        said.append([Heading(group), *(line for fit in its for line in (_standing(fit), f"   {_claims(fit)}"))])
    meanings = [_(words) for standing, words in MEANINGS.items() if any(fit.standing is standing for fit in fits)]
    return [*said, meanings] if meanings else said


def of_tip(fit: Fit) -> Paragraph:
    meaning = [_(MEANINGS[fit.standing])] if fit.standing in MEANINGS else []
    return [_("Such tips so far: {group}", group=_group(fit.segment)), _standing(fit), _claims(fit), *meaning]


def changed(fit: Fit, was_silent: bool) -> Paragraph:
    """Tell the operators that a segment's standing has changed."""
    group = _group(fit.segment)
    if fit.standing is Standing.SILENT:
        news = _("🔇 {group}: value tips have stopped, as the offers do not beat the close.", group=group)
    elif was_silent:
        news = _("🔔 {group}: there are value tips again.", group=group)
    else:
        news = _("✅ {group}: the value tips are no longer unproven.", group=group)
    return [news, _standing(fit), _claims(fit)]


def silent_lines(fits: Sequence[Fit]) -> list[str]:
    return [f"🔇 {_group(fit.segment)} · {_bets(fit.segment)}" for fit in fits if fit.standing is Standing.SILENT]


def _group(segment: Segment) -> str:
    return _(GROUPS[segment.group]) if segment.group in GROUPS else competition(segment.group)


def _bets(segment: Segment) -> str:
    return _(BETS[segment.source, segment.lines])


def _standing(fit: Fit) -> str:
    learnt = ngettext("learnt from {count} close", "learnt from {count} closes", fit.closes)
    return f"{_bets(fit.segment)}: {_(STANDINGS[fit.standing])}" + (f", {learnt}" if fit.closes else "")


def _claims(fit: Fit) -> str:
    if (claims := fit.claims) is None:
        return _("No value offer has an independent close yet")
    return ngettext(
        "Claimed {claimed}, came {came}, on {count} close",
        "Claimed {claimed}, came {came}, on {count} closes",
        claims.closes,
        claimed=percent(claims.claimed, sign=True),
        came=percent(claims.came, sign=True) + ("" if claims.margin is None else f" ± {percent(claims.margin)}"),
    )
