"""The countries from which a chat takes its time zone and its first bookmakers. The table is `countries.toml`."""

from importlib.resources import files

import msgspec

from betting.prices.bookmakers import by_country


class Country(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    zone: str  # the most populous, where there are several
    language: str = ""  # a chat that speaks it is taken to be here, until it says otherwise


COUNTRIES = msgspec.toml.decode(files(__package__).joinpath("countries.toml").read_bytes(), type=dict[str, Country])


def bookmakers_in(country: str) -> tuple[str, ...]:
    """Return a country's bookmakers, in the order in which a chat's preferences hold them."""
    return tuple(sorted(by_country().get(country, ()))) if country else ()


def country_of(bookmakers: tuple[str, ...]) -> str:
    """Return the country whose whole list this is, or ""."""
    return next((code for code in COUNTRIES if bookmakers and bookmakers == bookmakers_in(code)), "")


def zone_for(language: str) -> str | None:
    return next((country.zone for country in COUNTRIES.values() if country.language == language), None)
