"""The rounds that are on, and one that is being run, leg by leg."""

from collections.abc import Mapping, Sequence

from betting.bets.outcomes import Dividend
from betting.events.events import Event
from betting.pools.facts import Card
from betting.pools.following import IfItWins, RoundSoFar, Standing
from betting.words import N_
from services.wording.formatting import Formatter
from services.wording.language import _, ngettext
from services.wording.numbers import amount, whole
from services.wording.paragraphs import Bold, Paragraph
from services.wording.trotting import systems

_ROUND_IS_READ = N_("Closed at {time}. The round is read every minute.")
_ROUND_MAY_LAG = N_(
    "Closed at {time}. This may lag, as a round is read every minute only while somebody holds a system in it."
)


def rounds_on(events: Sequence[Event], formatter: Formatter) -> Paragraph:
    """List rounds that are open or being run, each with its game's command."""
    said: list[str] = [Bold(_("Pool games"))]
    for event in events:
        card = event.get(Card)
        assert card is not None
        when = formatter.moment(event.start) if event.start > formatter.now else _("Running now")
        said.append(f"{when} · {card.venue} · /{event.competition.lower()}")
    return said


def round_so_far(now: RoundSoFar, *, with_coupons: bool = False) -> list[Paragraph]:
    event, run, card = now.event, now.run, now.event.get(Card)
    assert card is not None
    said: list[str] = [Bold(f"{event.competition} · {card.venue} · {_stage(event, len(run), len(card.races))}")]
    if event.ended and not run:
        return [said]
    has_several = len(now.systems) > 1  # each then gets a line of marks of its own
    for leg, (finish, race) in enumerate(zip(run, card.races, strict=False), 1):
        winners = " / ".join(f"{number} {race.name_of(number)}" for number in finish.winners) or _("cancelled")
        mark = _mark(now.systems[0][1], leg) if len(now.systems) == 1 else ""
        said.append(f"{leg}: {winners} {mark}".rstrip())
    if (progress := now.progress) and progress.coupons_left is not None:
        left = _("Systems left in the pool: {count}", count=whole(progress.coupons_left))
        said.append(
            left + " · " + _("value {amount}", amount=systems.kronor(progress.value)) if progress.value else left
        )
    if tiers := sorted(now.dividends.items(), reverse=True):
        said.append(" · ".join(systems.dividend(Dividend(*tier, rows=0)) for tier in tiers))
    paragraphs: list[Paragraph] = [said]
    for held, standing in now.systems:
        lines: list[str] = [Bold(f"{systems.status(held)} · {systems.size(held.system)}")]
        lines += systems.horses(held.system, event) if with_coupons else []
        lines += [_leg_by_leg(standing)] if run and has_several else []
        lines += _how_it_stands(standing, len(card.races)) if run else []
        if now.dividends and (paid := now.paid(standing)):
            lines.append(_("Payout {amount} kr", amount=amount(paid)))
        paragraphs.append(lines)
    return paragraphs


def freshness(now: RoundSoFar, formatter: Formatter) -> list[Paragraph]:
    if now.event.ended:
        return []
    said = _ROUND_IS_READ if now.systems else _ROUND_MAY_LAG
    return [[_(said, time=formatter.time(now.event.start))]]


def _stage(event: Event, run: int, legs: int) -> str:
    if event.ended:
        return _("all legs run") if run else _("cancelled")
    return _("after leg {leg} of {legs}", leg=run, legs=legs) if run else _("no winner yet")


def _mark(now: Standing, leg: int) -> str:
    return "✓" if now.legs[leg - 1] else "✗"


def _leg_by_leg(now: Standing) -> str:
    marks = (f"{leg}{_mark(now, leg)}" for leg in range(1, len(now.legs) + 1))
    return _("Leg by leg: {marks}", marks=" ".join(marks))


def _how_it_stands(now: Standing, legs: int) -> list[str]:
    if len(now.legs) == legs:
        return [systems.best_row(now.most_right, legs), *filter(None, [_by_tier(now.alive)])]
    if not any(now.alive.values()):
        return [_("No row can reach {right} right any more", right=min(now.alive))]
    said = [
        ngettext("{count} row can get {right} right", "{count} rows can get {right} right", rows, right=right)
        for right, rows in now.alive.items()
        if rows
    ]
    if now.last_leg:
        said += [_("If it wins leg {leg}:", leg=legs), *map(_if_it_wins, now.last_leg)]
    if any(rows for horse in now.last_leg for right, rows in horse.rows.items() if right < legs):
        said.append(_("The lower dividends are known only afterwards."))
    return said


def _if_it_wins(horse: IfItWins) -> str:
    top = max(horse.rows)
    tiers = [_by_tier({right: rows for right, rows in horse.rows.items() if right < top or not horse.pays})]
    if horse.pays:
        tiers.insert(0, _("{right} right pays about {amount}", right=top, amount=systems.kronor(horse.pays)))
    return f"{horse.number} {horse.name}: {' · '.join(filter(None, tiers))}"


def _by_tier(rows: Mapping[int, int]) -> str:
    return " · ".join(_("{rows} × {right} right", rows=whole(n), right=right) for right, n in rows.items() if n)
