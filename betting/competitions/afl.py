"""What the AFL's sources and models both need to know: its grounds, and how far its margins scatter."""

from dataclasses import dataclass
from importlib.resources import files
from math import acos, cos, radians, sin
from typing import cast

import msgspec

from betting.competitions.rules import AUSTRALIAN_FOOTBALL
from betting.prices.lines import Scatter

AFL = "AFL"
SCATTER = cast(Scatter, AUSTRALIAN_FOOTBALL.scatter)
EARTH = 6371  # km


@dataclass(frozen=True, slots=True)
class City:
    zone: str
    north: float
    east: float
    grounds: tuple[tuple[str, ...], ...] = ()  # each with all its names

    def distance(self, other: "City") -> float:
        """Return the distance to another city, in km."""
        here, there = radians(self.north), radians(other.north)
        cosine = sin(here) * sin(there) + cos(here) * cos(there) * cos(radians(self.east - other.east))
        return EARTH * acos(min(1, cosine))


_TABLE = files(__package__).joinpath("afl_grounds.toml").read_bytes()
_ROWS = msgspec.toml.decode(_TABLE, type=dict[str, list[City]])["city"]
CITIES = {names[0]: city for city in _ROWS for names in city.grounds}  # by ground
_LASTING = {name.casefold().rstrip("."): names[0] for city in _ROWS for names in city.grounds for name in names}


def ground(name: str) -> str:
    """Return a ground's lasting name. A ground that is not listed keeps the one that it came with."""
    return _LASTING.get(name.casefold().rstrip("."), name)
