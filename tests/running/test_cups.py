"""Cups and internationals are rows like any other: from the feeds to a value tip, a settled bet and the chat."""

from datetime import timedelta

from betting.competitions.competition import of_sport
from tests.kit.builders import utc
from tipster.settings import Settings

START, HOUR, DAY = utc("2026-04-13T09:00"), timedelta(hours=1), timedelta(days=1)
ROW = """
[CDF]
kind = "cup"
name = "Coupe de France"
translations.sv = "Franska cupen"
ids.espn-soccer = "soccer/fra.coupe_de_france"
ids.polymarket = "99999"
"""


def test_the_cups_and_internationals_are_on_by_default():
    cups = {each.code for each in of_sport("football") if not each.has_models}
    assert {"UCL", "FAC", "WC", "UNL"} <= cups <= set(Settings.model_construct().leagues)
