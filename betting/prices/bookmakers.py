"""Who quotes prices. The table is `bookmakers.toml`; a name that it lacks is an ordinary soft bookmaker."""

from enum import StrEnum
from functools import cache
from importlib.resources import files

import msgspec

AVERAGE = "Average"
PINNACLE = "Pinnacle"
BETFAIR_EXCHANGE = "Betfair Exchange"
POLYMARKET = "Polymarket"


class Kind(StrEnum):
    SOFT = "soft"  # it limits winners, and its prices lag
    SHARP = "sharp"  # it welcomes winners, so its prices are believed
    AVERAGE = "average"  # a source's own summary, which is nobody's offer


class Bookmaker(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    kind: Kind = Kind.SOFT
    family: str = ""  # brands whose prices move together
    commission: float = 0.0  # on winnings, at an exchange
    country: str = ""  # whose market its quoted prices are for, as an ISO code
    also_in: tuple[str, ...] = ()  # other countries whose prices come under the same name
    odds_api: tuple[str, ...] = ()  # its keys there
    kambi: str = ""  # its code there
    kambi_page: str = ""  # the address of a match on its own site, but for Kambi's id at the end

    @property
    def is_exchange(self) -> bool:
        return self.commission > 0

    @property
    def can_be_tipped(self) -> bool:
        """Say whether tips may name this bookmaker, which rules out averages and exchanges.

        An exchange's price is not what it pays, and may be there for a few pounds only.
        """
        return self.kind is not Kind.AVERAGE and not self.is_exchange


@cache
def bookmaker(name: str) -> Bookmaker:
    return known().get(name) or Bookmaker(name)


@cache
def can_be_tipped(name: str) -> bool:
    return bookmaker(name).can_be_tipped


def known_names() -> list[str]:
    return [name for name, firm in known().items() if firm.kind is not Kind.AVERAGE]


def by_country() -> dict[str, list[str]]:
    """Return the names that can be tipped, by country and in the table's order. Those of no country are under ""."""
    found: dict[str, list[str]] = {}
    for firm in known().values():
        for country in (firm.country, *firm.also_in) if firm.can_be_tipped else ():
            found.setdefault(country, []).append(firm.name)
    return found


@cache
def known() -> dict[str, Bookmaker]:
    table = msgspec.toml.decode(files(__package__).joinpath("bookmakers.toml").read_bytes())
    return {name: msgspec.convert({"name": name, **entry}, Bookmaker) for name, entry in table.items()}


@cache
def is_sharp(name: str) -> bool:
    return bookmaker(name).kind is Kind.SHARP
