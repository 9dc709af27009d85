"""The values of settings, read as people type them. Each reader raises a UserError that says what would do."""

import re
from datetime import time
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from babel import Locale

from betting.bets import money
from betting.bets.money import START
from betting.bets.staking import Staking
from betting.edge.fits import SLIM_FROM, VALUE_FROM
from betting.errors import UserError
from betting.prices.odds import STYLES
from services.names import plain
from services.parsing import bet_figures
from services.wording.language import languages

MOST_EDGE = 20  # percent; a larger one is a fault in the data
REGIONS = "Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"
# Not the zones of these names, which keep no summer time: whoever types "EST" in July means New York.
PLACES = {
    "Europe/London": "uk,gmt,bst,england,scotland,wales", "Europe/Stockholm": "sweden,sverige,cet,cest,goteborg,malmo",
    "Europe/Oslo": "norway,norge", "Europe/Copenhagen": "denmark,danmark,kopenhamn",
    "Europe/Helsinki": "finland,eet,helsingfors", "Europe/Berlin": "germany,tyskland", "Europe/Dublin": "ireland",
    "America/New_York": "et,est,edt,eastern", "America/Chicago": "ct,cst,cdt,central",
    "America/Los_Angeles": "pt,pst,pdt,pacific", "Australia/Sydney": "aest,aedt", "UTC": "utc",
}  # fmt: skip
SHARES = {"tenth": 0.1, "eighth": 0.125, "quarter": 0.25, "half": 0.5, "full": 1.0, "": 0.25}


def time_of_day(text: str) -> time:
    """Read 9, 09:00, 9.30, 0930, 9am or noon."""
    typed = {"noon": "12", "midnight": "0"}.get(text.strip().lower(), text.strip().lower())
    found = re.fullmatch(r"(\d\d?)[:.h]?(\d\d)?\s*(?:([ap])\.?m\.?)?", typed)
    hour, minute, half = (int(found[1]), int(found[2] or 0), found[3]) if found else (99, 0, None)
    if minute > 59 or hour * 60 + minute > 24 * 60 or (half and not 1 <= hour <= 12):
        raise UserError("“{text}” is no time of day. Write one like 9, 09:30 or 7pm.", text=text[:30])
    return time(hour % 12 + 12 * (half == "p") if half else hour % 24, minute)


def hours(text: str) -> tuple[time, time]:
    """Read 23-8, or 11pm to 7am."""
    ends = re.split(r"\s*(?:[-–—]|to|until)\s*|\s+(?=\d)", text.strip().lower().removeprefix("from "))
    if len(ends) != 2:
        raise UserError("Give a start and an end, like 23-8 or 11pm to 7am.")
    return time_of_day(ends[0]), time_of_day(ends[1])


def zone(text: str) -> str:
    """Read stockholm, New York, Europe/Oslo, CET or UTC+2."""
    offset = re.fullmatch(r"(?:utc|gmt)?\s*([+-])\s*0?(\d\d?)(?::00)?", text.strip().lower())
    if offset and (fixed := f"Etc/GMT{-int(offset[1] + offset[2]):+}") in available_timezones():  # signs reversed
        return fixed
    zones = _zones()
    if found := zones.get(plain(text)):
        return found
    if close := get_close_matches(plain(text)[:40], zones, n=1, cutoff=0.75):
        raise UserError("I know no time zone “{text}”. Did you mean {zone}?", text=text[:30], zone=zones[close[0]])
    raise UserError("I know no time zone “{text}”. Name a large city near you, like Stockholm.", text=text[:30])


def staking(text: str) -> Staking:
    """Read half, 1/4 kelly, 50%, or flat 25. A bare amount above 1 is a flat stake."""
    typed = text.lower().replace("kelly", "").strip()
    if typed in SHARES:
        return Staking(kelly=SHARES[typed])
    if found := re.fullmatch(r"1\s*/\s*([1-9]\d?)", typed):
        return Staking(kelly=1 / int(found[1]))
    if (found := re.fullmatch(r"([1-9]\d?|100)\s*%", typed)) or (found := re.fullmatch(r"0?[.,](\d\d?)", typed)):
        share = int(found[1] if "%" in typed else found[1].ljust(2, "0")) / 100
        if share < 0.1 and "%" in typed and "kelly" not in text.lower():  # most likely meant of the bankroll
            stake = round(START * share) // 100
            raise UserError("Write flat {stake} for that much of a new bankroll on each tip.", stake=stake)
        if share:
            return Staking(kelly=share)
    if typed == "1" and "kelly" in text.lower():
        return Staking(kelly=1.0)
    amount = typed.replace("flat", "")
    if "kelly" in text.lower() or not re.search(r"\d", amount):
        raise UserError("Give a share of Kelly up to the whole, like 1/4 or half, or a stake, like flat 25.")
    flat = money.parse(amount)
    if not 1_00 <= flat <= START // 10:
        raise UserError("A flat stake is from 1.00 to {most}.", most=money.Amount(START // 10))
    return Staking(flat=flat)


def odds_style(text: str) -> str:
    wanted = {"us": "american", "moneyline": "american", "uk": "fractional"}.get(plain(text), plain(text))
    fitting = [style for style in STYLES if wanted and style.startswith(wanted[:4])]
    if not fitting:
        raise UserError("Odds can be decimal, fractional or american.")
    return fitting[0]


def edge(text: str) -> float:
    """Read 3, +3% or 2,5, always in percent. The public record's own edge is stored as 0."""
    found = re.fullmatch(r"\+?(\d\d?(?:[.,]\d)?)\s*%?", text.strip())
    percent = float(found[1].replace(",", ".")) if found else None
    if percent is None or percent > MOST_EDGE:
        raise UserError("Give the least edge in percent, up to {most}: like 3 or 2.5, or any.", most=MOST_EDGE)
    least = round(percent / 100, 3)
    if least < SLIM_FROM:
        raise UserError("The least edge is 0.5% at the lowest. A smaller one cannot be told from none.")
    return 0.0 if least == VALUE_FROM else least


def odds_range(text: str) -> tuple[float, float]:
    """Read 1.5-4, 1,50 to 4 or 1/2 to 3/1."""
    written = re.split(r"\s*(?:[-–—]|to)\s*|\s+", text.strip().removeprefix("from "))
    ends = [1 if re.fullmatch(r"1([.,]00?)?", end) else round(bet_figures.price(end) or 0, 2) for end in written]
    if len(ends) != 2 or not all(ends) or max(ends) == 1:
        raise UserError("Give the lowest and the highest odds, like 1.50-4, or any.")
    return min(ends), max(ends)


def hours_before(text: str) -> int:
    """Read 24, 6h or 2 days."""
    found = re.fullmatch(r"(\d{1,3})\s*(?:h|hours?|(d|days?))?", text.strip())
    count = int(found[1]) * (24 if found[2] else 1) if found else 0
    if not 1 <= count <= 7 * 24:
        raise UserError("Give from 1 to 168 hours, like 24, or any.")
    return count


def language(text: str) -> str:
    """Read a language's code, or its name in any language of ours."""
    for code in languages():
        names = (Locale.parse(code).get_language_name(spoken) or "" for spoken in languages())
        if plain(text) in (code, *map(plain, names)):
            return code
    raise UserError("I speak {languages}.", languages=", ".join(languages().values()))


@cache
def _zones() -> dict[str, str]:
    named = sorted(zone for zone in available_timezones() if zone.partition("/")[0] in REGIONS)
    zones = {plain(name): zone for zone in named for name in (zone, zone.rpartition("/")[2])}
    return zones | {place: zone for zone, places in PLACES.items() for place in places.split(",")}
