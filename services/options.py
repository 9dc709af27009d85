"""The settings that have one value: how each is shown, offered and read. Buttons and typing share the reading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import time
from fractions import Fraction
from typing import Any

from betting.bets import money
from betting.bets.money import Money
from betting.bets.staking import Staking
from betting.edge.fits import VALUE_FROM
from betting.errors import UserError
from betting.pools.games import EXTRA_ROUNDS, check_budget
from betting.preferences import Preferences
from betting.prices.odds import written
from betting.words import N_
from services.parsing import setting_values
from services.parsing.keywords import ANY, OFF
from services.wording import numbers
from services.wording.language import _, languages, ngettext, pgettext

ZONES = "London", "Stockholm", "Helsinki", "New York", "Los Angeles", "Melbourne"  # not shown
STYLES = {"decimal": N_("decimal"), "fractional": N_("fractional"), "american": N_("american")}


@dataclass(frozen=True, slots=True)
class Option:
    title: str
    field: str  # of Preferences
    about: str
    read: Callable[[str], object]  # raises UserError
    shown: Callable[[Any], str]  # a value of the field
    choices: Sequence[str]  # what each button types
    example: str = ""  # of a value to type
    sport: str = ""  # it is only listed for a chat that follows this sport
    label: Callable[[Any], str] | None = None  # on a button, where that differs from `shown`


def explanation(option: Option, mine: Preferences) -> str:
    return _(option.about, rounds=EXTRA_ROUNDS, cost=numbers.whole(EXTRA_ROUNDS * mine.budget / 100))


def _or_off(read: Callable[[str], object]) -> Callable[[str], object]:
    return lambda text: None if text in OFF else read(text)


def _or_any(read: Callable[[str], object], unlimited: object = None) -> Callable[[str], object]:
    return lambda text: unlimited if text in (*ANY, *OFF) else read(text)


def _read_budget(text: str) -> Money:
    amount = money.parse(text)
    check_budget(amount)
    return amount


def _read_bankroll(text: str) -> Money:
    return money.parse(text.strip("£$€ "))


def _yes(text: str) -> bool:
    if text not in ("on", "yes", "all", "saturday", *OFF):
        raise UserError("That can be on or off.")
    return text in ("on", "yes", "all")


def _on_or_off(on: bool) -> str:
    return pgettext("setting", "on") if on else pgettext("setting", "off")


def _city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


def _time_of_day(clock: time | None) -> str:
    return f"{clock:%H:%M}" if clock else _on_or_off(False)


def _hours(ends: tuple[time, time] | None) -> str:
    return "–".join(map(_time_of_day, ends)) if ends else _on_or_off(False)


def _staking(rule: Staking) -> str:
    if rule.flat:
        return _("flat {stake}", stake=_round_amount(rule.flat))
    share = Fraction(rule.kelly).limit_denominator(100)
    if share == 1:
        return _("full Kelly")
    return f"{share if share.numerator == 1 else numbers.percent(rule.kelly, 0)} Kelly"


def _odds_style(style: str) -> str:
    return _(STYLES[style])


def _odds_example(style: str) -> str:
    return f"{_odds_style(style)} {numbers.local(written(2.5, style))}"


def _edge(least: float) -> str:
    return numbers.percent(least or VALUE_FROM, sign=True)


def _odds_range(ends: tuple[float, float] | None) -> str:
    return "–".join(numbers.decimal(end, 2) for end in ends) if ends else _("no limit")


def _hours_before(count: int | None) -> str:
    return ngettext("{count} hour", "{count} hours", count) if count else _("no limit")


def _bankroll(amount: Money | None) -> str:
    return _round_amount(amount) if amount else _on_or_off(False)


def _budget(amount: Money) -> str:
    return f"{_round_amount(amount)} kr"


def _round_amount(amount: Money) -> str:
    return numbers.amount(amount) if amount % 100 else numbers.whole(amount // 100)


OPTIONS = {
    "language": Option(
        N_("Language"), "language", N_("All but English are translated by a language model."),
        setting_values.language, languages().__getitem__, list(languages()),
    ),
    "zone": Option(
        N_("Time zone"), "zone", N_("All times are shown in it."),
        setting_values.zone, str, ZONES, "oslo", label=_city,
    ),
    "digest": Option(
        N_("Digest"), "digest", N_("Today's bets and your bankroll, on each day that has any."),
        _or_off(setting_values.time_of_day), _time_of_day,
        ("07:00", "08:00", "09:00", "10:00", "12:00", "off"), "9:30",
    ),
    "quiet": Option(
        N_("Quiet hours"), "quiet", N_("Messages still come in time, but without a sound."),
        _or_off(setting_values.hours), _hours, ("22-7", "23-8", "0-9", "off"), "23-7",
    ),
    "staking": Option(
        N_("Staking"), "staking",
        N_("Kelly stakes more on a larger edge, from 0.25% to 2% of the bankroll, and 0.1% with no edge. "
           "Flat stakes the same on every tip, also those that are expected to lose."),
        setting_values.staking, _staking,
        ("1/8 Kelly", "1/4 Kelly", "1/2 Kelly", "flat 10", "flat 25", "flat 100"), "50",
    ),
    "bankroll": Option(
        N_("Real bankroll"), "real_bankroll",
        N_("What you have set aside for betting, and can afford to lose. Value tips advise a stake from it, 2% at "
           "most. It changes only when you change it, and the play money is not affected."),
        _or_off(_read_bankroll), _bankroll, ("500", "1000", "2000", "5000", "10000", "off"), "3500",
    ),
    "odds": Option(
        N_("Odds"), "odds_format", N_("How prices are written."),
        setting_values.odds_style, _odds_style, list(STYLES), label=_odds_example,
    ),
    "edge": Option(
        N_("Least edge"), "min_edge",
        N_("Value tips that are expected to return less are left out. The public record starts at 1%. "
           "Under that you get more tips, which are in no record."),
        _or_any(setting_values.edge, 0.0), _edge, ("0.5", "1", "1.5", "2", "3", "5"), "6",
    ),
    "range": Option(
        N_("Odds range"), "odds_range", N_("Value tips at shorter or longer odds are left out."),
        _or_any(setting_values.odds_range), _odds_range, ("any", "1-2", "1-3", "1.5-3", "1.5-4", "2-6"), "2-5",
    ),
    "hours": Option(
        N_("Hours before the start"), "hours_before",
        N_("A value tip waits until its match is this near, and comes only if it is still value then."),
        _or_any(setting_values.hours_before), _hours_before, ("any", "2", "6", "12", "24", "48"), "36",
    ),
    "budget": Option(
        N_("V75 budget"), "budget", N_("The most that a pushed system may cost."),
        _read_budget, _budget, ("50 kr", "124 kr", "200 kr", "300 kr", "500 kr", "1 024 kr"), "250kr", sport="trotting",
    ),
    "rounds": Option(
        N_("Extra rounds"), "extra_rounds",
        N_("Systems for every round, and not only Saturday's main one. That is about {rounds} more a week, each for "
           "your whole budget: some {cost} kr more a week in play money."),
        _yes, _on_or_off, ("on", "off"), sport="trotting",
    ),
    "jackpots": Option(
        N_("Jackpots only"), "jackpots_only",
        N_("Systems only for rounds with a jackpot. No others can be worth over 100 kr per 100, and most of these "
           "are not either."),
        _yes, _on_or_off, ("on", "off"), sport="trotting",
    ),
    "reduced": Option(
        N_("Reduced system"), "reduced",
        N_("You are sent, and booked, a reduced system in place of one coupon. It is handed in as a file."),
        _yes, _on_or_off, ("on", "off"), sport="trotting",
    ),
}  # fmt: skip
VALUE_FILTERS = "edge", "range", "hours"  # they share a screen
SYNONYMS = {
    "timezone": "zone", "tz": "zone", "stake": "staking", "stakes": "staking", "v75": "budget", "league": "leagues",
    "bookmaker": "bookmakers", "bookies": "bookmakers", "filters": "value", "spelkassa": "bankroll",
}  # fmt: skip
