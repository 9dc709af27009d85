"""The sports as the product wires them, with no `.env` file playing a part."""

from tipster import sports
from tipster.settings import Settings


def live(**settings):
    """With every keyless feed."""
    return sports.in_use(Settings.model_construct(**{"contact": "me@example.org"} | settings))


def in_editions(**settings):
    """Without the feeds that are polled by the minute, so football's prices come twice a week."""
    return live(sources_off=("espn-soccer", "polymarket"), **settings)
