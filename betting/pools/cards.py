"""A leg's race card, as a player reads it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from betting.events.events import Event
from betting.pools.choices import NO_CHOICES, Choices, Horse, Rank, ranks_in
from betting.pools.facts import Card, PastStart, Race, Shares, Starter
from betting.pools.payouts import Pool
from betting.pools.systems import shares_read_at


class Gear(StrEnum):
    SHOD = auto()
    BAREFOOT_FRONT = auto()
    BAREFOOT_BEHIND = auto()
    BAREFOOT = auto()
    REGULAR_SULKY = auto()
    AMERICAN_SULKY = auto()


USUAL_GEAR = Gear.SHOD, Gear.REGULAR_SULKY
SHOES = {  # by `Starter.barefoot`
    (False, False): Gear.SHOD,
    (True, False): Gear.BAREFOOT_FRONT,
    (False, True): Gear.BAREFOOT_BEHIND,
    (True, True): Gear.BAREFOOT,
}


class Equipment(NamedTuple):
    gear: Gear
    has_changed: bool  # since the horse's last start


class Entry(NamedTuple):
    starter: Starter
    chance: float | None  # this and the rank are none until the round has a forecast
    rank: Rank | None
    share: float | None  # none while nobody has bet on the leg
    trend: float | None  # ATG's figure for how the share has moved: 0.012 is 1.2 points up
    odds: float | None  # in the win pool, once the horse has a price
    equipment: tuple[Equipment, ...]  # only what is unusual or has changed
    recent: tuple[PastStart, ...]  # the latest first
    locked: bool
    excluded: bool


class RaceCard(NamedTuple):
    game: str
    leg: int  # counted from 1
    race: Race  # with its time, class and distance, and the scratched horses
    entries: tuple[Entry, ...]  # the runners, by start number
    priced_at: datetime | None  # when the shares and the odds were read


def race_card(
    event: Event, pool: Pool | None, leg: int, past: Mapping[str, Sequence[PastStart]], choices: Choices = NO_CHOICES
) -> RaceCard:
    """Return the card of a leg, which counts from 1. `past` has the starts of each `Starter.horse`."""
    card, shares = event.get(Card), event.get(Shares) or Shares(())
    assert card is not None
    race = card.races[leg - 1]
    chances = pool.chances[leg - 1] if pool else {}
    letters = ranks_in(leg, chances, choices)
    backed = (shares.among(leg - 1, race) if shares.legs else None) or {}
    trends = shares.trends[leg - 1] if shares.trends else {}
    odds = shares.odds[leg - 1] if shares.odds else {}
    entries = (
        Entry(
            starter,
            chances.get(number),
            letters.get(number),
            backed.get(number),
            trends[number] / 10_000 if number in trends else None,
            odds.get(number),
            notable_equipment(starter),
            tuple(past.get(starter.horse, ())),
            Horse(leg, number) in choices.locked,
            Horse(leg, number) in choices.excluded,
        )
        for number, starter in sorted({runner.number: runner for runner in race.runners}.items())
    )
    return RaceCard(event.competition, leg, race, tuple(entries), shares_read_at(event))


def notable_equipment(starter: Starter) -> tuple[Equipment, ...]:
    """Return the reported equipment, except shoes all round and a regular sulky that are as last time."""
    sulky = Gear.AMERICAN_SULKY if starter.american_sulky else Gear.REGULAR_SULKY
    reported = [Equipment(SHOES[starter.barefoot], starter.shoes_changed)] if starter.shoes_reported else []
    if starter.sulky_reported:
        reported.append(Equipment(sulky, starter.sulky_changed))
    return tuple(each for each in reported if each.has_changed or each.gear not in USUAL_GEAR)
