"""Tips that are not value: a line each under one heading a day, with the rest behind a button."""

from collections.abc import Sequence
from itertools import groupby

from betting.bets.wagers import FixedOddsWager, Leg, Tip
from betting.prices.odds import break_even
from betting.tips.notes import Consulted, Votes
from bot.core.replies import Bold, Button, Heading, Paragraph
from bot.views.keyboards import rows, tick
from bot.views.notes import consulted_line, note_lines
from bot.views.tips import held_terms, is_old, seen_at, worth
from services.open_tips import SLIP
from services.tips import ListedPick
from services.wording.formatting import Formatter, competition, match, multiple, selection, stake_words
from services.wording.language import _
from services.wording.lines import needs
from services.wording.numbers import amount
from services.wording.strategies import strategy_name

A_PAGE = 8  # picks in detail, which then fit in a message whatever their notes


def by_day(picks: Sequence[ListedPick], formatter: Formatter) -> list[list[ListedPick]]:
    """Group the picks by day. Within a day the singles come first, by their starts."""

    def day(pick: ListedPick) -> int:
        return formatter.preferences.local(pick.wager.start).toordinal()

    ordered = sorted(picks, key=lambda pick: (day(pick), len(pick.wager.legs), pick.wager.start))
    return [list(same_day) for _day, same_day in groupby(ordered, day)]


def brief(picks: Sequence[ListedPick], formatter: Formatter) -> list[Paragraph]:
    """List the picks by day."""
    return [_day_in_brief(_title(day, formatter), day, formatter) for day in by_day(picks, formatter)]


def slip(picks: Sequence[ListedPick], formatter: Formatter) -> list[Paragraph]:
    """List the oracles' picks by day with their votes, and say who decides now."""
    if not picks:
        return []
    first, *later = [
        _day_in_brief(formatter.weekday(day[0].wager.start).capitalize(), day, formatter, has_votes=True)
        for day in by_day(picks, formatter)
    ]
    latest = max(picks, key=lambda pick: pick.slip_tip.wager.priced_at if pick.slip_tip else formatter.now).slip_tip
    who = [consulted_line(note) for note in (latest.preface if latest else ()) if isinstance(note, Consulted)]
    return [[Bold(f"🔮 {strategy_name(SLIP)}"), *first], *later, *([who] if who else [])]


def details_button(data: str) -> Button:
    return Button(_("Details"), data)


def details(
    picks: Sequence[ListedPick], page: int, data: str, formatter: Formatter
) -> tuple[list[Paragraph], list[Sequence[Button]]]:
    """Return one day's picks in detail, or a part of a long day's, with buttons to the other pages.

    Their data is `data`, a colon and the page.
    """
    pages = [day[at : at + A_PAGE] for day in by_day(picks, formatter) for at in range(0, len(day), A_PAGE)]
    page = min(page, len(pages))
    days = [formatter.weekday(each[0].wager.start, short=True) for each in pages]
    labels = [f"{day} {days[:n].count(day)}" if days.count(day) > 1 else day for n, day in enumerate(days, 1)]
    turns = [Button(tick(label, n == page), f"{data}:{n}") for n, label in enumerate(labels, 1)]
    shown = pages[page - 1]
    said: list[Paragraph] = [[Bold(_title(shown, formatter))], *(_in_detail(pick, formatter) for pick in shown)]
    if prefaces := _prefaces(shown):
        said.append(prefaces)
    return said, [*rows(turns, 4)] if len(turns) > 1 else []


def terms(wager: FixedOddsWager, formatter: Formatter) -> str:
    """Write a whole bet on one line."""
    price = f"{formatter.odds(wager.odds)}, {wager.bookmaker}"
    if len(wager.legs) > 1:
        return f"{multiple(len(wager.legs))}: {' + '.join(map(_leg_of_multiple, wager.legs))} · {price}"
    (leg,) = wager.legs
    if leg.pick.line is None:
        return f"{match(leg)}: {selection(leg.pick, leg)} {price}"
    return f"{match(leg)}: {formatter.backed(leg)}, {wager.bookmaker}"  # or the line would run into the odds


def _leg_of_multiple(leg: Leg) -> str:
    picked = selection(leg.pick, leg)
    return picked if leg.pick.selection in ("home", "away") else f"{picked} ({match(leg)})"


def _day_in_brief(
    title: str, picks: Sequence[ListedPick], formatter: Formatter, *, has_votes: bool = False
) -> Paragraph:
    stakes = {pick.stake for pick in picks if pick.stake is not None}
    common = min(stakes) if len(stakes) == 1 else None
    verdict = _("no edge") if all(pick.wager.edge <= 0 for pick in picks) else _("no proven edge")
    if common is not None:
        verdict += ", " + _("{stake} each", stake=amount(common))
    said: list[str] = [Heading(f"{title} · {verdict}")]
    for pick in picks:
        parts = [f"{formatter.time(pick.wager.start)} {terms(pick.wager, formatter)}"]
        if pick.wager.value and len(pick.wager.legs) == 1:
            parts.append("⭐")
        if has_votes:
            parts += _votes(pick)
        if is_old(pick.wager, formatter):
            parts.append(_("old price"))
        if pick.is_repeat:
            parts.append(_("already booked"))
        elif pick.held:
            parts.append(_("booked: {bet}", bet=held_terms(pick.held, formatter)))
        elif pick.stake is None and stakes:
            parts.append(_("not booked"))
        elif pick.stake is not None and common is None:
            parts.append(stake_words(pick.stake))
        said.append(" · ".join(parts))
    return said


def _votes(pick: ListedPick) -> list[str]:
    called, notes = pick.wager.legs[0].pick.selection, pick.slip_tip.notes if pick.slip_tip else ()
    cast = (note.votes for note in notes if isinstance(note, Votes))
    return [_("{votes} of {oracles} votes", votes=votes.count(called), oracles=len(votes)) for votes in cast]


def _title(picks: Sequence[ListedPick], formatter: Formatter) -> str:
    title = _("{weekday}'s picks", weekday=formatter.weekday(picks[0].wager.start))
    return title[:1].upper() + title[1:]


def _in_detail(pick: ListedPick, formatter: Formatter) -> Paragraph:
    wager, time = pick.wager, formatter.time(pick.wager.start)
    if len(wager.legs) == 1:
        (leg,) = wager.legs
        title, backed = f"{match(leg)} · {competition(leg.competition)}", formatter.backed(leg)
        more = [*filter(None, [needs(leg.pick)])]
    else:
        title, backed = multiple(len(wager.legs)), formatter.odds(wager.odds)
        more = [f"• {match(leg)} · {formatter.backed(leg)}" for leg in wager.legs]
    stake = "" if pick.stake is None else f" · {stake_words(pick.stake)}"
    return [
        Bold(f"{time} {title}"),
        f"{backed}, {seen_at(wager, formatter)}",
        *more,
        worth(wager),
        _verdict(wager, formatter) + stake,
        *(tipped_by_line(strategy, tip) for strategy, tip in pick.tipped_by),
    ]


def tipped_by_line(strategy: str, tip: Tip) -> str:
    return " · ".join([_("From {strategy}", strategy=strategy_name(strategy)), *note_lines(tip.notes, tip.wager)])


def _verdict(wager: FixedOddsWager, formatter: Formatter) -> str:
    fair = formatter.least_odds(break_even(wager.chance))
    if wager.edge <= 0:
        return _("No edge: fair odds {odds}", odds=fair)
    if wager.reference:
        return _("Edge too thin to trust: fair odds {odds}", odds=fair)
    return _("No sharp price backs this edge: fair odds {odds}", odds=fair)


def _prefaces(picks: Sequence[ListedPick]) -> list[str]:
    """Return the lines of each strategy's preface.

    A slip that has been extended has several, of which the latest speaks for all.
    """
    made = [pair for pick in picks for pair in pick.tipped_by if pair[1].preface]
    latest = dict(sorted(made, key=lambda pair: pair[1].wager.priced_at))
    return [line for tip in latest.values() for line in note_lines(tip.preface, tip.wager)]
