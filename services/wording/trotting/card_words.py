"""The words and short forms of a race card, as a Swedish race programme writes them."""

from datetime import date

from betting.pools.cards import Entry, Equipment, Gear
from betting.pools.facts import PastStart, Race, Starter
from betting.words import N_
from services.wording.language import _, pgettext
from services.wording.numbers import decimal, percent, whole

GEAR = {
    Gear.SHOD: N_("shod"),
    Gear.BAREFOOT_FRONT: N_("barefoot in front"),
    Gear.BAREFOOT_BEHIND: N_("barefoot behind"),
    Gear.BAREFOOT: N_("barefoot"),
    Gear.REGULAR_SULKY: N_("regular sulky"),
    Gear.AMERICAN_SULKY: N_("US sulky"),
}
KEY = N_(
    "Age and sex (h horse, g gelding, m mare) · record · earnings. Starts: wins-seconds-thirds. * is changed "
    "equipment, and +20:3 is 20 m behind, post 3. Last starts, newest first: place (0 is none), km time (a auto start, "
    "g gallop) and metres."
)
LEAST_TREND = 0.001


def course(race: Race) -> str:
    distance = f"{whole(race.distance)} m" if race.distance else ""
    if race.sport == "gallop":
        kind = [_("gallop")]
    else:
        kind = [_("volte start") if race.volte else _("auto start"), "" if race.sport == "trot" else race.sport]
    return joined(race.track, distance, *kind)


def scratched(race: Race) -> str:
    out = ", ".join(f"{number} {race.name_of(number)}" for number in sorted(race.scratched))
    return _("Scratched: {horses}", horses=out) if out else ""


def chance(share: float | None) -> str:
    return "–" if share is None else percent(share, 0 if share >= 0.095 else 1)


def trend(entry: Entry) -> str:
    if entry.trend is None or abs(entry.trend) < LEAST_TREND:
        return ""
    return f"{'↑' if entry.trend > 0 else '↓'}{decimal(100 * abs(entry.trend))}"


def age_and_sex(starter: Starter) -> str:
    sexes = {
        "stallion": pgettext("stallion", "h"),
        "gelding": pgettext("gelding", "g"),
        "mare": pgettext("mare", "m"),
    }
    return f"{starter.age or ''}{sexes.get(starter.sex, '')}"


def record(starter: Starter) -> str:
    return _time(starter.record) + starter.record_code if starter.record else ""


def earnings(starter: Starter) -> str:
    return _("{thousands}k kr", thousands=whole(starter.career.life.earnings / 1000)) if starter.career else ""


def career(starter: Starter) -> str:
    life = starter.career.life if starter.career else None
    return f"{life.starts}: {life.wins}-{life.seconds}-{life.thirds}" if life else ""


def handicap(starter: Starter) -> str:
    """Write the extra metres, and the post among the horses that start there."""
    return f"+{starter.handicap}:{starter.post}" if starter.handicap else ""


def people(starter: Starter) -> str:
    """Name the driver, and the trainer if that is somebody else."""
    names = dict.fromkeys(filter(None, [starter.driver_name, starter.trainer_name]))
    return " / ".join(map(_with_initial, names))


def equipment(item: Equipment) -> str:
    return _(GEAR[item.gear]) + "*" * item.has_changed


def placing(start: PastStart) -> str:
    return str(start.place or 0) if start.has_result else "?"


def performance(start: PastStart) -> str:
    """Write the time and the distance, or the odds in place of a result that we do not hold."""
    if not start.has_result:
        return _("odds {odds}", odds=decimal(start.odds)) if start.odds else ""
    time = _time(start.time) + "a" * (not start.volte) if start.time else ""
    return f"{time}{pgettext('galloped', 'g') * start.galloped} {start.distance or ''}".strip()


def day_and_track(start: PastStart, today: date) -> str:
    day = start.day
    return f"{day.day}/{day.month}{f'-{day:%y}' if (today - day).days > 300 else ''} {start.track}"


def joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _time(seconds: float) -> str:
    """Write a kilometre time without its minute: 1.12,4 is written 12,4."""
    return decimal(seconds - 60).zfill(4)


def _with_initial(name: str) -> str:
    first, _space, rest = name.partition(" ")
    return f"{first[0]} {rest}" if rest else name
