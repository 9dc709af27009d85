from datetime import time

import pytest

from betting.bets.staking import Staking
from betting.errors import UserError
from services.parsing import setting_values


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        *((setting_values.time_of_day, text, time(9)) for text in ("9", "09:00", "9am", "9 AM", "0900", "9.00")),
        (setting_values.time_of_day, "7:30pm", time(19, 30)),
        (setting_values.time_of_day, "12am", time(0)),
        *(
            (setting_values.hours, text, (time(23), time(8)))
            for text in ("23-8", "11pm to 8am", "23:00 – 08:00", "23 8")
        ),
        *(
            (setting_values.zone, text, "Europe/Stockholm")
            for text in ("stockholm", "Europe/Stockholm", "CET", "Göteborg")
        ),
        (setting_values.zone, "new york", "America/New_York"),
        (setting_values.zone, "UTC+2", "Etc/GMT-2"),
        *((setting_values.staking, text, Staking(kelly=0.5)) for text in ("half", "1/2 Kelly", "50%", "0,5")),
        *((setting_values.staking, text, Staking(flat=25_00)) for text in ("flat 25", "25", "25 kr flat")),
        (setting_values.odds_style, "Fractions", "fractional"),
    ],
)
def test_values_are_read_as_people_type_them(read, text, value):
    assert read(text) == value


@pytest.mark.parametrize(
    ("read", "text", "why"),
    [
        (setting_values.time_of_day, "25", "no time of day"),
        (setting_values.time_of_day, "13pm", "no time of day"),
        (setting_values.hours, "23", "a start and an end"),
        (setting_values.zone, "stokholm", "Did you mean Europe/Stockholm"),
        (setting_values.zone, "../../etc/passwd", "no time zone"),
        (setting_values.staking, "3 kelly", "share of Kelly"),
        (setting_values.staking, "2%", "flat 200"),
        (setting_values.staking, "flat 0", "from 1.00"),
        (setting_values.odds_style, "", "decimal, fractional or american"),
    ],
)
def test_a_wrong_value_is_told_what_would_do(read, text, why):
    with pytest.raises(UserError, match=why):
        read(text)
