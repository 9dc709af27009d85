from datetime import time

import pytest

from betting.bets.staking import Staking
from betting.errors import UserError
from bot.parsing import input_parsing

TEAMS = ["Man United", "Man City", "Malmö FF", "Nott'm Forest", "Leeds", "Paris SG", "Paris FC", "Newcastle"]


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        *((input_parsing.time_of_day, text, time(9)) for text in ("9", "09:00", "9am", "9 AM", "0900", "9.00")),
        (input_parsing.time_of_day, "7:30pm", time(19, 30)),
        (input_parsing.time_of_day, "12am", time(0)),
        *(
            (input_parsing.hours, text, (time(23), time(8)))
            for text in ("23-8", "11pm to 8am", "23:00 – 08:00", "23 8")
        ),
        *(
            (input_parsing.zone, text, "Europe/Stockholm")
            for text in ("stockholm", "Europe/Stockholm", "CET", "Göteborg")
        ),
        (input_parsing.zone, "new york", "America/New_York"),
        (input_parsing.zone, "UTC+2", "Etc/GMT-2"),
        *((input_parsing.staking, text, Staking(kelly=0.5)) for text in ("half", "1/2 Kelly", "50%", "0,5")),
        *((input_parsing.staking, text, Staking(flat=25_00)) for text in ("flat 25", "25", "25 kr flat")),
        (input_parsing.odds_style, "Fractions", "fractional"),
    ],
)
def test_values_are_read_as_people_type_them(read, text, value):
    assert read(text) == value


@pytest.mark.parametrize(
    ("read", "text", "why"),
    [
        (input_parsing.time_of_day, "25", "no time of day"),
        (input_parsing.time_of_day, "13pm", "no time of day"),
        (input_parsing.hours, "23", "a start and an end"),
        (input_parsing.zone, "stokholm", "Did you mean Europe/Stockholm"),
        (input_parsing.zone, "../../etc/passwd", "no time zone"),
        (input_parsing.staking, "3 kelly", "share of Kelly"),
        (input_parsing.staking, "2%", "flat 200"),
        (input_parsing.staking, "flat 0", "from 1.00"),
        (input_parsing.odds_style, "", "decimal, fractional or american"),
    ],
)
def test_a_wrong_value_is_told_what_would_do(read, text, why):
    with pytest.raises(UserError, match=why):
        read(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("man utd", {"Man United"}), ("malmo", {"Malmö FF"}), ("LEEDS", {"Leeds"}), ("forest", {"Nott'm Forest"}),
        ("newcastel", {"Newcastle"}), ("man", {"Man United", "Man City"}), ("paris", {"Paris SG", "Paris FC"}),
        ("paris fc", {"Paris FC"}), ("leeds fc", {"Leeds"}), ("zebra", set()), ("<&>", set()),
    ],
)  # fmt: skip
def test_teams_are_found_as_people_type_them(text, meant):
    assert input_parsing.among(text, TEAMS) == meant
