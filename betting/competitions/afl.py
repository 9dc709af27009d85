"""What the AFL's sources and models both need to know: its grounds, and how far its margins scatter."""

from dataclasses import dataclass
from math import acos, cos, radians, sin
from typing import cast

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

    def distance(self, other: "City") -> float:
        """In km."""
        here, there = radians(self.north), radians(other.north)
        return EARTH * acos(
            min(1, sin(here) * sin(there) + cos(here) * cos(there) * cos(radians(self.east - other.east)))
        )


# Each ground under its lasting name, and then its sponsors' names and other sources' spellings.
_GROUNDS: dict[City, list[tuple[str, ...]]] = {
    City("Australia/Melbourne", -37.8, 145.0): [
        ("MCG", "M.C.G."),
        ("Docklands", "Marvel Stadium", "Marvel", "Marvl", "Etihad Stadium"),
    ],
    City("Australia/Melbourne", -38.2, 144.4): [("Kardinia Park", "GMHBA Stadium", "GMHBA", "Simonds Stadium")],
    City("Australia/Melbourne", -37.5, 143.8): [("Eureka Stadium", "Mars Stadium", "Mars")],
    City("Australia/Sydney", -33.9, 151.1): [
        ("SCG", "S.C.G."),
        ("Sydney Showground", "ENGIE Stadium", "GIANTS Stadium", "Spotless Stadium", "Showground"),
        ("Stadium Australia", "Accor Stadium", "ANZ Stadium", "ANZ"),
        ("Blacktown", "Blacktown Park"),
    ],
    City("Australia/Sydney", -35.3, 149.1): [("Manuka Oval", "UNSW Canberra Oval", "Canberra")],
    City("Australia/Brisbane", -27.5, 153.0): [("Gabba", "The Gabba")],
    City("Australia/Brisbane", -28.0, 153.4): [
        ("Carrara", "People First Stadium", "Heritage Bank Stadium", "Metricon Stadium", "Metricon"),
    ],
    City("Australia/Brisbane", -16.9, 145.7): [("Cazaly's Stadium", "Cazaly’s Stadium", "Cazaly's")],
    City("Australia/Brisbane", -19.3, 146.7): [("Riverway Stadium",)],
    City("Australia/Adelaide", -34.9, 138.6): [
        ("Adelaide Oval", "Adelaide"),
        ("Football Park", "AAMI Stadium", "AAMI"),
        ("Norwood Oval",),
        ("Summit Sports Park", "Adelaide Hills"),
        ("Barossa Park", "Barossa Oval"),
    ],
    City("Australia/Perth", -32.0, 115.9): [
        ("Perth Stadium", "Optus Stadium", "Perth"),
        ("Subiaco", "Domain Stadium", "Patersons Stadium", "Domain"),
    ],
    City("Australia/Perth", -33.3, 115.6): [("Hands Oval",)],
    City("Australia/Hobart", -41.4, 147.1): [("York Park", "UTAS Stadium", "University of Tasmania Stadium", "UTAS")],
    City("Australia/Hobart", -42.9, 147.4): [("Bellerive Oval", "Ninja Stadium", "Blundstone Arena", "Blundstone")],
    City("Australia/Darwin", -12.4, 130.9): [("Marrara Oval", "TIO Stadium", "TIO")],
    City("Australia/Darwin", -23.7, 133.9): [("Traeger Park", "TIO Traeger Park")],
    City("Pacific/Auckland", -41.3, 174.8): [("Wellington", "Westpac Stadium", "Westpac")],
    City("Asia/Shanghai", 31.3, 121.5): [("Jiangwan Stadium", "Jiangwan Sports Centre", "Jiangwan")],
}
CITIES = {names[0]: city for city, grounds in _GROUNDS.items() for names in grounds}  # by ground
_LASTING = {name.casefold(): names[0] for grounds in _GROUNDS.values() for names in grounds for name in names}


def ground(name: str) -> str:
    """Its lasting name. A ground that is not listed keeps the one that it came with."""
    return _LASTING.get(name.casefold(), name)
