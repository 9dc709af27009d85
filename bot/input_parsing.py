"""Values as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import time
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from betting import money
from betting.errors import UserError
from betting.money import START
from betting.odds import STYLES
from betting.staking import Staking

OFF = "off", "none", "no", "never"
REGIONS = "Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"
# Not the zones of these names, which keep no summer time: whoever types "EST" in July means New York.
PLACES = {
    "Europe/London": "uk gmt bst england scotland wales", "Europe/Stockholm": "sweden sverige cet cest goteborg malmo",
    "Europe/Oslo": "norway", "Europe/Copenhagen": "denmark", "Europe/Helsinki": "finland eet",
    "Europe/Berlin": "germany", "Europe/Dublin": "ireland", "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central", "America/Los_Angeles": "pt pst pdt pacific",
    "Australia/Sydney": "aest aedt", "UTC": "utc",
}  # fmt: skip
SHARES = {"tenth": 0.1, "eighth": 0.125, "quarter": 0.25, "half": 0.5, "full": 1.0, "": 0.25}
FILLERS = "fc", "afc", "the", "and"


def time_of_day(text: str) -> time:
    """9, 09:00, 9.30, 0930, 9am or noon."""
    typed = {"noon": "12", "midnight": "0"}.get(text.strip().lower(), text.strip().lower())
    found = re.fullmatch(r"(\d\d?)[:.h]?(\d\d)?\s*(?:([ap])\.?m\.?)?", typed)
    hour, minute, half = (int(found[1]), int(found[2] or 0), found[3]) if found else (99, 0, None)
    if minute > 59 or hour * 60 + minute > 24 * 60 or (half and not 1 <= hour <= 12):
        raise UserError(f"{text[:30]!r} is no time of day. Write one like 9, 09:30 or 7pm.")
    return time(hour % 12 + 12 * (half == "p") if half else hour % 24, minute)


def hours(text: str) -> tuple[time, time]:
    """23-8, or 11pm to 7am."""
    ends = re.split(r"\s*(?:[-–—]|to|until)\s*|\s+(?=\d)", text.strip().lower().removeprefix("from "))
    if len(ends) != 2:
        raise UserError("Give a start and an end, like 23-8 or 11pm to 7am.")
    return time_of_day(ends[0]), time_of_day(ends[1])


def zone(text: str) -> str:
    """stockholm, New York, Europe/Oslo, CET or UTC+2."""
    offset = re.fullmatch(r"(?:utc|gmt)?\s*([+-])\s*0?(\d\d?)(?::00)?", text.strip().lower())
    if offset and (fixed := f"Etc/GMT{-int(offset[1] + offset[2]):+}") in available_timezones():  # signs reversed
        return fixed
    zones = _zones()
    if found := zones.get(plain(text)):
        return found
    close = get_close_matches(plain(text)[:40], zones, n=1, cutoff=0.75)
    hint = f"Did you mean {zones[close[0]]}?" if close else "Name a large city near you, like Stockholm."
    raise UserError(f"I know no time zone {text[:30]!r}. {hint}")


def staking(text: str) -> Staking:
    """half, 1/4 kelly, 50%, or flat 25. A bare amount above 1 is a flat stake."""
    typed = text.lower().replace("kelly", "").strip()
    if typed in SHARES:
        return Staking(kelly=SHARES[typed])
    if found := re.fullmatch(r"1\s*/\s*([1-9]\d?)", typed):
        return Staking(kelly=1 / int(found[1]))
    if (found := re.fullmatch(r"([1-9]\d?|100)\s*%", typed)) or (found := re.fullmatch(r"0?[.,](\d\d?)", typed)):
        share = int(found[1] if "%" in typed else found[1].ljust(2, "0")) / 100
        if share < 0.1 and "%" in typed and "kelly" not in text.lower():  # most likely meant of the bankroll
            raise UserError(f"Write flat {round(START * share) // 100} for that much of a new bankroll on each tip.")
        if share:
            return Staking(kelly=share)
    if typed == "1" and "kelly" in text.lower():
        return Staking(kelly=1.0)
    amount = typed.replace("flat", "")
    if "kelly" in text.lower() or not re.search(r"\d", amount):
        raise UserError("Give a share of Kelly up to the whole, like 1/4 or half, or a stake, like flat 25.")
    flat = money.parse(amount)
    if not 1_00 <= flat <= START // 10:
        raise UserError(f"A flat stake is from 1.00 to {money.shown(START // 10)}.")
    return Staking(flat=flat)


def odds_style(text: str) -> str:
    wanted = {"us": "american", "moneyline": "american", "uk": "fractional"}.get(plain(text), plain(text))
    fitting = [style for style in STYLES if wanted and style.startswith(wanted[:4])]
    if not fitting:
        raise UserError(f"Odds can be {', '.join(STYLES)}.")
    return fitting[0]


def among(text: str, names: Iterable[str]) -> set[str]:
    """The names that someone may mean. Only a person's words are matched by likeness, never a source's."""
    wanted, spelt = _words(text[:60]), {name: _words(name) for name in names}
    if not wanted:
        return set()
    if exact := {name for name, words in spelt.items() if words == wanted}:
        return exact
    for parts in (wanted, [word for word in wanted if word not in FILLERS]):
        begun = {name for name, words in spelt.items() if all(any(w.startswith(p) for w in words) for p in parts)}
        if parts and begun:
            return begun
    joined = {"".join(words): name for name, words in spelt.items()}
    return {joined[close] for close in get_close_matches("".join(wanted), joined, n=3, cutoff=0.8)}


def plain(text: str) -> str:
    """Without accents, case or punctuation."""
    messages = unicodedata.normalize("NFKD", text.casefold().replace("ø", "o").replace("'", "").replace("’", ""))
    return " ".join(re.findall(r"[^\W_]+", "".join(char for char in messages if not unicodedata.combining(char))))


def _words(name: str) -> list[str]:
    return ["united" if word == "utd" else word for word in plain(name).split()]


@cache
def _zones() -> dict[str, str]:
    named = sorted(zone for zone in available_timezones() if zone.partition("/")[0] in REGIONS)
    zones = {plain(name): zone for zone in named for name in (zone, zone.rpartition("/")[2])}
    return zones | {place: zone for zone, places in PLACES.items() for place in places.split()}
