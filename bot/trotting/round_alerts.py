"""What a system's holder is told at once: that a horse is scratched, and that the top prize is one leg away."""

from collections.abc import Sequence

from betting.events.events import Event
from betting.pools.facts import Card
from betting.pools.following import HeldSystem, top_prize_horses
from betting.pools.reserves import scratchings
from bot.core.replies import Bold
from bot.views.notices import replacement, scratched_horse
from services.wording.language import _
from services.wording.trotting import systems


def scratched(event: Event, held: Sequence[HeldSystem], leg: int, number: int) -> list[str]:
    """Name each system that has the horse, under the reserve that it gets. Say nothing if none has it."""
    heading, by_reserve = "", dict[str, list[str]]()
    for each in held:
        for notice in scratchings(each.system, event):
            if (notice.leg, notice.number) == (leg, number):
                heading = scratched_horse(notice)
                by_reserve.setdefault(replacement(notice), []).append(systems.status(each))
    return [heading, *(f"{', '.join(names)}: {reserve}" for reserve, names in by_reserve.items())] if heading else []


def alive(event: Event, held: Sequence[HeldSystem]) -> list[str]:
    """Say which horses give each system the top prize. Say nothing if none does, or if the last leg is over."""
    card, said = event.get(Card), list[str]()
    assert card is not None
    for each in held:
        if horses := top_prize_horses(each.system, event):
            said.append(Bold(systems.status(each)))
        for horse in horses:
            pays = _("about {amount}", amount=systems.kronor(horse.pays)) if horse.pays else ""
            said.append(" · ".join(filter(None, [f"{horse.number} {horse.name}", pays])))
    heading = _(
        "🔔 {game} {venue}: alive for {right} right, if one of these wins the last leg",
        game=event.competition,
        venue=card.venue,
        right=len(card.races),
    )
    return [Bold(heading), *said] if said else []
