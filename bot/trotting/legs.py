"""A round that is being run, leg by leg."""

from collections.abc import Mapping, Sequence

from betting.events.events import Event
from betting.pools.facts import Card, Progress
from betting.pools.following import HeldSystem, IfItWins, Standing, standing
from betting.pools.reserves import finished_legs
from bot.core.language import _
from bot.core.replies import Bold, Paragraph
from bot.trotting import systems
from bot.views.formatting import Formatter
from bot.views.numbers import whole


def round_so_far(event: Event, held: Sequence[HeldSystem], *, with_coupons: bool = False) -> list[Paragraph]:
    card, run = event.get(Card), finished_legs(event)
    assert card is not None
    said: list[str] = [Bold(f"{event.competition} · {card.venue} · {_stage(event, len(run), len(card.races))}")]
    if event.ended and not run:
        return [said]
    standings = [standing(each.system, event) for each in held]
    for leg, (finish, race) in enumerate(zip(run, card.races, strict=False), 1):
        winners = " / ".join(f"{number} {race.name_of(number)}" for number in finish.winners) or _("cancelled")
        mark = _mark(standings[0], leg) if len(held) == 1 else ""  # several systems each get a line of their own
        said.append(f"{leg}: {winners} {mark}".rstrip())
    progress = None if event.ended else event.get(Progress)
    if progress and progress.coupons_left is not None:
        left = _("Systems left in the pool: {count}", count=whole(progress.coupons_left))
        said.append(
            left + " · " + _("value {amount}", amount=systems.kronor(progress.value)) if progress.value else left
        )
    paragraphs: list[Paragraph] = [said]
    for each, now in zip(held, standings, strict=True):
        heading = Bold(f"{systems.booked_as(each.own_bet)} · {systems.rows(each.system.rows)}")
        coupon = systems.horses(each.system, event) if with_coupons else []
        marks = [_leg_by_leg(now)] if run and len(held) > 1 else []
        paragraphs.append([heading, *coupon, *marks, *(_how_it_stands(now, len(card.races)) if run else ())])
    return paragraphs


def freshness(event: Event, is_held: bool, formatter: Formatter) -> str:
    if is_held:
        return _("Closed at {time}. The round is read every minute.", time=formatter.time(event.start))
    return _(
        "Closed at {time}. This may lag, as a round is read every minute only while somebody holds a system in it.",
        time=formatter.time(event.start),
    )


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
    alive = (
        _("{rows} for {right} right", rows=systems.rows(rows), right=right) for right, rows in now.alive.items() if rows
    )
    said = [_("Alive: {rows}", rows=" · ".join(alive))]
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
