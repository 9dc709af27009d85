"""A leg's race card, as a player reads it."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from betting.events.events import Event
from betting.pools.choices import NO_CHOICES, Choices, Horse, Rank, ranks
from betting.pools.facts import Card, RoundResult, Run, Shares, Starter
from betting.pools.payouts import Pool
from betting.pools.pickers import ranked

RECENT = 5  # starts


class Entry(NamedTuple):
    starter: Starter
    chance: float
    share: float | None  # none while nobody has bet on the leg
    trend: float | None  # ATG's figure for how the share has moved: 0.012 is 1.2 points up
    rank: Rank
    locked: bool
    excluded: bool
    recent: tuple[Run, ...]  # the latest first. Starts outside the rounds that are held are not known


def race_card(
    event: Event, pool: Pool, leg: int, choices: Choices = NO_CHOICES, earlier: Iterable[Event] = ()
) -> list[Entry]:
    """The runners of a leg, which counts from 1, the likeliest first. Their recent runs come from `earlier` rounds."""
    card, shares = event.get(Card), event.get(Shares)
    assert card is not None
    race, chances, letters = card.races[leg - 1], pool.chances[leg - 1], ranks(pool.chances, choices)[leg - 1]
    backed = (shares.among(leg - 1, race) if shares else None) or {}
    trends = shares.trends[leg - 1] if shares and shares.trends else {}
    starters, runs = {starter.number: starter for starter in race.runners}, _runs(earlier, before=event.day)
    return [
        Entry(
            starters[number],
            chances[number],
            backed.get(number),
            trends[number] / 10_000 if number in trends else None,
            letters[number],
            Horse(leg, number) in choices.locked,
            Horse(leg, number) in choices.excluded,
            tuple(reversed(runs.get(starters[number].horse, {}).values()))[:RECENT],
        )
        for number in ranked(chances)
        if number in starters
    ]


def _runs(events: Iterable[Event], before: date) -> dict[str, dict[str, Run]]:
    """Return the runs by horse and race, the earliest first. A race can be a leg of several rounds."""
    found: dict[str, dict[str, Run]] = {}
    for event in sorted((event for event in events if event.day < before), key=lambda event: event.start):
        card, result = event.get(Card), event.get(RoundResult)
        for race, finish in zip(card.races, result.legs, strict=False) if card and result else ():
            horses = {starter.number: starter.horse for starter in race.starters}
            for run in finish.runs:
                if horse := horses.get(run.number):
                    found.setdefault(horse, {})[race.id] = run
    return found
