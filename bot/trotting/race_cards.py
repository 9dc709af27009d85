"""A leg's race card, and the buttons that lock, exclude and rank its horses."""

from collections.abc import Collection, Sequence

from betting.pools.cards import Entry
from betting.pools.facts import Race, Run, Starter
from betting.words import N_
from bot.core.language import _, pgettext
from bot.core.replies import Bold, Button, Paragraph
from bot.views.keyboards import rows, tick
from bot.views.numbers import decimal, percent, whole

MODES = {"lock": N_("Lock"), "exclude": N_("Exclude"), "key": N_("Key horse"), "rank": N_("Rank")}
INSTRUCTIONS = {
    "lock": N_("Tap a number to lock it 🔒, or to free it. A leg with locks plays just those horses."),
    "exclude": N_("Tap a number to exclude it 🚫, or to let it back in."),
    "key": N_("Tap a number to make it a key horse 🔑. Under Conditions you say how many of them a row needs."),
    "rank": N_("Tap a number to change its rank, from A to D."),
}
SHOES = {
    (False, False): N_("shod"),
    (True, False): N_("barefoot in front"),
    (False, True): N_("barefoot behind"),
    (True, True): N_("barefoot all round"),
}
NEXT_RANK = {"A": "B", "B": "C", "C": "D", "D": "A"}
LEAST_TREND = 0.001


def card(
    game: str, leg: int, race: Race, entries: Sequence[Entry], picks: Collection[int], keys: Collection[int]
) -> list[Paragraph]:
    """The likeliest first. `picks` are on the system."""
    heading = [
        Bold(" · ".join([_("{game} leg {leg}", game=game, leg=leg), *_terms(race)])),
        _("Rank · our chance / the pool's share and its trend. ✅ is on the system."),
    ]
    runners: list[str] = []
    for entry in entries:
        starter = entry.starter
        mark = _marks(entry, keys) or ("✅" if starter.number in picks else "▫️")
        runners.append(Bold(f"{mark} {starter.number} {starter.name} · {entry.rank} · {_backing(entry)}"))
        runners += [" · ".join(parts) for parts in (_people(starter), _gear(starter), _form(entry)) if parts]
    out = ", ".join(f"{number} {race.name_of(number)}" for number in sorted(race.scratched))
    return [heading, runners, *([[_("Scratched: {horses}", horses=out)]] if out else [])]


def buttons(
    address: str, leg: int, mode: str, entries: Sequence[Entry], keys: Collection[int]
) -> list[Sequence[Button]]:
    data, horses = f"{address}:leg:{leg}", []
    for entry in sorted(entries, key=lambda entry: entry.starter.number):
        number = entry.starter.number
        if mode == "rank":
            label, state = f"{number} {entry.rank}", NEXT_RANK[entry.rank]
        else:
            is_on = {"lock": entry.locked, "exclude": entry.excluded, "key": number in keys}[mode]
            label, state = f"{_marks(entry, keys)}{number}", "off" if is_on else "on"
        horses.append(Button(label, f"{data}:{mode}:{number}:{state}"))
    return [[Button(tick(_(name), each == mode), f"{data}:{each}") for each, name in MODES.items()], *rows(horses, 5)]


def _terms(race: Race) -> list[str]:
    distance = f"{whole(race.distance)} m" if race.distance else ""
    if race.sport == "gallop":
        kind = [_("gallop")]
    else:
        kind = [_("volte start") if race.volte else _("auto start"), "" if race.sport == "trot" else race.sport]
    return list(filter(None, [race.track, distance, *kind]))


def _marks(entry: Entry, keys: Collection[int]) -> str:
    return "🔒" * entry.locked + "🚫" * entry.excluded + "🔑" * (entry.starter.number in keys)


def _backing(entry: Entry) -> str:
    figures = f"{_percent(entry.chance)} / {_('no bets yet') if entry.share is None else _percent(entry.share)}"
    if entry.trend is None or abs(entry.trend) < LEAST_TREND:
        return figures
    return f"{figures} {'↑' if entry.trend > 0 else '↓'}{decimal(100 * abs(entry.trend))}"


def _people(starter: Starter) -> list[str]:
    trainer = _("tr. {name}", name=starter.trainer_name) if starter.trainer_name else ""
    return list(filter(None, [starter.driver_name, trainer]))


def _gear(starter: Starter) -> list[str]:
    said = []
    if starter.post:
        said.append(_("post {post}", post=starter.post) + (f" +{starter.handicap} m" if starter.handicap else ""))
    if starter.shoes_reported:
        said.append(_noting_change(_(SHOES[starter.barefoot]), starter.shoes_changed))
    if starter.sulky_reported:
        sulky = _("American sulky") if starter.american_sulky else _("regular sulky")
        said.append(_noting_change(sulky, starter.sulky_changed))
    return said


def _noting_change(gear: str, has_changed: bool) -> str:
    return _("{gear} (changed)", gear=gear) if has_changed else gear


def _form(entry: Entry) -> list[str]:
    """ATG lists no past starts with a round, so we know only those that were legs of earlier ones."""
    said = []
    if career := entry.starter.career:
        year = career.this_year
        said.append(_("this year {record}", record=f"{year.starts}: {year.wins}-{year.seconds}-{year.thirds}"))
    if entry.recent:
        said.append(_("last V races {places}", places=" ".join(map(_place, entry.recent))))
    return said


def _place(run: Run) -> str:
    """As a programme writes it: 0 is unplaced."""
    return f"{run.place or 0}{pgettext('galloped', 'g') if run.galloped else ''}"


def _percent(chance: float) -> str:
    return percent(chance, 0 if chance >= 0.095 else 1)
