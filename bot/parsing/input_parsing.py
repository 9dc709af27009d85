"""Values as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import time
from difflib import get_close_matches
from functools import cache, lru_cache
from zoneinfo import available_timezones

from babel import Locale

from betting.bets import money
from betting.bets.money import START
from betting.bets.staking import Staking
from betting.errors import UserError
from betting.prices.odds import STYLES
from bot.core.language import languages, meanings, pgettext, with_meanings
from bot.parsing import bet_figures
from bot.views import numbers

OFF = "off", "none", "no", "never"
ANY = "any", "all"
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
FILLERS = "fc", "afc", "the", "and"


def time_of_day(text: str) -> time:
    """9, 09:00, 9.30, 0930, 9am or noon."""
    typed = {"noon": "12", "midnight": "0"}.get(text.strip().lower(), text.strip().lower())
    found = re.fullmatch(r"(\d\d?)[:.h]?(\d\d)?\s*(?:([ap])\.?m\.?)?", typed)
    hour, minute, half = (int(found[1]), int(found[2] or 0), found[3]) if found else (99, 0, None)
    if minute > 59 or hour * 60 + minute > 24 * 60 or (half and not 1 <= hour <= 12):
        raise UserError("“{text}” is no time of day. Write one like 9, 09:30 or 7pm.", text=text[:30])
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
    if close := get_close_matches(plain(text)[:40], zones, n=1, cutoff=0.75):
        raise UserError("I know no time zone “{text}”. Did you mean {zone}?", text=text[:30], zone=zones[close[0]])
    raise UserError("I know no time zone “{text}”. Name a large city near you, like Stockholm.", text=text[:30])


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
        raise UserError("A flat stake is from 1.00 to {most}.", most=numbers.amount(START // 10))
    return Staking(flat=flat)


def odds_style(text: str) -> str:
    wanted = {"us": "american", "moneyline": "american", "uk": "fractional"}.get(plain(text), plain(text))
    fitting = [style for style in STYLES if wanted and style.startswith(wanted[:4])]
    if not fitting:
        raise UserError("Odds can be decimal, fractional or american.")
    return fitting[0]


def edge(text: str) -> float:
    """3, +3% or 2,5: always in percent."""
    found = re.fullmatch(r"\+?(\d\d?(?:[.,]\d)?)\s*%?", text.strip())
    percent = float(found[1].replace(",", ".")) if found else None
    if percent is None or percent > MOST_EDGE:
        raise UserError("Give the least edge in percent, up to {most}: like 3 or 2.5, or any.", most=MOST_EDGE)
    return round(percent / 100, 3)


def odds_range(text: str) -> tuple[float, float]:
    """1.5-4, 1,50 to 4 or 1/2 to 3/1."""
    written = re.split(r"\s*(?:[-–—]|to)\s*|\s+", text.strip().removeprefix("from "))
    ends = [1 if re.fullmatch(r"1([.,]00?)?", end) else round(bet_figures.price(end) or 0, 2) for end in written]
    if len(ends) != 2 or not all(ends) or max(ends) == 1:
        raise UserError("Give the lowest and the highest odds, like 1.50-4, or any.")
    return min(ends), max(ends)


def hours_before(text: str) -> int:
    """24, 6h or 2 days."""
    found = re.fullmatch(r"(\d{1,3})\s*(?:h|hours?|(d|days?))?", text.strip())
    count = int(found[1]) * (24 if found[2] else 1) if found else 0
    if not 1 <= count <= 7 * 24:
        raise UserError("Give from 1 to 168 hours, like 24, or any.")
    return count


def language(text: str) -> str:
    """By its code, or its name in any language of ours."""
    for code in languages():
        names = (Locale.parse(code).get_language_name(spoken) or "" for spoken in languages())
        if plain(text) in (code, *map(plain, names)):
            return code
    raise UserError("I speak {languages}.", languages=", ".join(languages().values()))


def in_english(text: str) -> str:
    """In lower case, with the words that the readers here know put into English, from any language of ours."""
    return with_meanings(text.lower(), _keywords)


def listed(text: str) -> list[str]:
    """The parts of "a, b and c"."""
    conjunctions = "|".join(["and", *(word for word, meaning in meanings(_keywords).items() if meaning == "and")])
    return [part.strip() for part in re.split(rf"[,;]|\s(?:{conjunctions})\s", text.lower()) if part.strip()]


def sides(text: str) -> list[str]:
    """The two teams of "a v b", or else the text alone."""
    versus = "|".join(word for word, meaning in meanings(_keywords).items() if meaning == "vs")
    return re.split(rf" (?:(?:v|{versus})\.?|[-–@]) ", text, maxsplit=1, flags=re.IGNORECASE)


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


def has_every_word(name: str, text: str) -> bool:
    """For a name that `among` has found, whose likeness may have passed over a short word."""
    typed, left = [word for word in _words(text[:60]) if word not in FILLERS], list(_words(name))
    if "".join(typed) == "".join(left) or (len(typed) == 1 and typed[0].isalpha()):
        return True
    for word in typed:
        begun = [each for each in left if each.startswith(word)]
        fitting = begun or (get_close_matches(word, left, n=1, cutoff=0.7) if word.isalpha() else [])
        if not fitting:
            return False
        left.remove(fitting[0])
    return True


def plain(text: str) -> str:
    """Without accents, case or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ø", "o").replace("'", "").replace("’", ""))
    return " ".join(re.findall(r"[^\W_]+", "".join(char for char in letters if not unicodedata.combining(char))))


@lru_cache(maxsize=2**13)  # every spelling of every team, for each way to split what was typed
def _words(name: str) -> tuple[str, ...]:
    return tuple("united" if word == "utd" else word for word in plain(name).split())


def _keywords() -> dict[str, str]:
    return {
        "on": pgettext("typed", "on"),
        "off": pgettext("typed", "off"),
        "all": pgettext("typed", "all"),
        "and": pgettext("typed", "and"),
        "from": pgettext("typed", "from"),
        "to": pgettext("typed", "to"),
        "flat": pgettext("typed", "flat"),
        "full": pgettext("typed", "full"),
        "half": pgettext("typed", "half"),
        "quarter": pgettext("typed", "quarter"),
        "fractional": pgettext("typed", "fractional"),
        "american": pgettext("typed", "american"),
        "hours": pgettext("typed", "hours"),
        "days": pgettext("typed", "days"),
        "tomorrow": pgettext("typed", "tomorrow"),
        "vs": pgettext("typed", "vs"),
        "mine": pgettext("typed", "mine"),
        "undo": pgettext("typed", "undo"),
    }


@cache
def _zones() -> dict[str, str]:
    named = sorted(zone for zone in available_timezones() if zone.partition("/")[0] in REGIONS)
    zones = {plain(name): zone for zone in named for name in (zone, zone.rpartition("/")[2])}
    return zones | {place: zone for zone, places in PLACES.items() for place in places.split(",")}
