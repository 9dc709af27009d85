"""The settings that have one value: how each is shown, offered and read. Buttons and typing share the reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import time
from fractions import Fraction

from betting import money
from betting.errors import UserError
from betting.odds import STYLES, written
from betting.pools.games import check_budget
from betting.preferences import Preferences
from betting.staking import Staking
from bot import input_parsing

ZONES = "London", "Stockholm", "Helsinki", "New York", "Los Angeles", "Melbourne"


@dataclass(frozen=True, slots=True)
class Option:
    title: str
    field: str  # of Preferences
    about: str
    read: Callable[[str], object]  # raises UserError
    shown: Callable[[Preferences], str]
    choices: Mapping[str, str]  # what each button types, by its label
    example: str = ""  # of a value to type
    sport: str = ""  # it is only offered where this sport runs


def _or_off(read: Callable[[str], object]) -> Callable[[str], object]:
    return lambda text: None if text.lower() in input_parsing.OFF else read(text)


def _budget(text: str) -> money.Money:
    amount = money.parse(text)
    check_budget(amount)
    return amount


def _yes(text: str) -> bool:
    if text.lower() not in ("on", "yes", "all", "saturday", *input_parsing.OFF):
        raise UserError("Extra rounds can be on or off.")
    return text.lower() in ("on", "yes", "all")


def _clock(*ends: time) -> str:
    return " to ".join(f"{end:%H:%M}" for end in ends)


def _staking(staking: Staking) -> str:
    if staking.flat:
        return f"flat {money.shown(staking.flat)}"
    share = Fraction(staking.kelly).limit_denominator(100)
    return "full Kelly" if share == 1 else f"{share} Kelly" if share.numerator == 1 else f"{staking.kelly:.0%} of Kelly"


def _same(*values: str) -> dict[str, str]:
    return {value: value for value in values}


OPTIONS = {
    "zone": Option(
        "Time zone", "zone", "All times are shown in it.",
        input_parsing.zone, lambda mine: mine.zone, _same(*ZONES), "oslo",
    ),
    "digest": Option(
        "Digest", "digest", "Today's bets and your bankroll, on each day that has any.",
        _or_off(input_parsing.time_of_day), lambda mine: _clock(mine.digest) if mine.digest else "off",
        _same("07:00", "08:00", "09:00", "10:00", "12:00", "off"), "9:30",
    ),
    "quiet": Option(
        "Quiet hours", "quiet", "Messages still come in time, but without a sound.",
        _or_off(input_parsing.hours), lambda mine: _clock(*mine.quiet) if mine.quiet else "off",
        _same("22-7", "23-8", "0-9", "off"), "11pm to 7am",
    ),
    "staking": Option(
        "Staking", "staking",
        "Kelly stakes more on a larger edge, from 0.25% to 2% of the bankroll, and 0.1% with no edge. "
        "Flat stakes the same on every tip, also those that are expected to lose.",
        input_parsing.staking, lambda mine: _staking(mine.staking),
        _same("1/8 Kelly", "1/4 Kelly", "1/2 Kelly", "flat 10", "flat 25", "flat 100"), "flat 50",
    ),
    "odds": Option(
        "Odds", "odds_format", "How prices are written.",
        input_parsing.odds_style, lambda mine: mine.odds_format,
        {f"{style} {written(2.5, style)}": style for style in STYLES},
    ),
    "budget": Option(
        "V75 budget", "budget", "The most that a pushed system may cost.",
        _budget, lambda mine: f"{money.shown(mine.budget).removesuffix('.00')} kr",
        _same("50 kr", "124 kr", "200 kr", "300 kr", "500 kr", "1 024 kr"), "250kr", sport="trotting",
    ),
    "rounds": Option(
        "Extra rounds", "extra_rounds",
        "Systems on other days than Saturday too: some three more a week, each for your whole budget.",
        _yes, lambda mine: "on" if mine.extra_rounds else "off", _same("on", "off"), sport="trotting",
    ),
}  # fmt: skip
SYNONYMS = {"timezone": "zone", "tz": "zone", "stake": "staking", "stakes": "staking", "v75": "budget"}
