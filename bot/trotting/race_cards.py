"""A leg's horses in brief, and the buttons that lock, exclude and rank them."""

from collections.abc import Collection, Sequence

from betting.pools.cards import Entry, RaceCard
from betting.words import N_
from bot.core.replies import Bold, Button, Paragraph
from bot.trotting import card_words as words
from bot.views.keyboards import rows, tick
from services.wording.language import _

MODES = {"lock": N_("Lock"), "exclude": N_("Exclude"), "key": N_("Key horse"), "rank": N_("Rank")}
INSTRUCTIONS = {
    "lock": N_("Tap a number to lock it 🔒, or to free it. A leg with locks plays just those horses."),
    "exclude": N_("Tap a number to exclude it 🚫, or to let it back in."),
    "key": N_("Tap a number to make it a key horse 🔑. Under Conditions you say how many of them a row needs."),
    "rank": N_("Tap a number to change its rank, from A to D."),
}
NEXT_RANK = {"A": "B", "B": "C", "C": "D", "D": "A"}


def card(leg: RaceCard, picks: Collection[int], keys: Collection[int]) -> list[Paragraph]:
    """List the horses with the likeliest first. `picks` are on the system."""
    heading = [
        Bold(words.joined(_("{game} leg {leg}", game=leg.game, leg=leg.leg), words.course(leg.race))),
        _("Rank · our chance / the pool's share and its trend. ✅ is on the system."),
    ]
    runners = []
    for entry in sorted(leg.entries, key=lambda entry: -(entry.chance or 0)):
        starter = entry.starter
        mark = _marks(entry, keys) or ("✅" if starter.number in picks else "▫️")
        backing = f"{words.chance(entry.chance)} / {words.chance(entry.share)} {words.trend(entry)}".rstrip()
        runners.append(words.joined(f"{mark} {starter.number} {starter.name}", entry.rank or "", backing))
    whole_card = _("The whole card: /{game} leg {leg}", game=leg.game.lower(), leg=leg.leg)
    return [heading, runners, list(filter(None, [words.scratched(leg.race), whole_card]))]


def buttons(
    address: str, leg: int, mode: str, entries: Sequence[Entry], keys: Collection[int]
) -> list[Sequence[Button]]:
    data, horses = f"{address}:leg:{leg}", []
    for entry in entries:
        if entry.rank is None:  # the forecast lacks the horse, so it cannot be played yet
            continue
        number = entry.starter.number
        if mode == "rank":
            label, state = f"{number} {entry.rank}", NEXT_RANK[entry.rank]
        else:
            is_on = {"lock": entry.locked, "exclude": entry.excluded, "key": number in keys}[mode]
            label, state = f"{_marks(entry, keys)}{number}", "off" if is_on else "on"
        horses.append(Button(label, f"{data}:{mode}:{number}:{state}"))
    return [[Button(tick(_(name), each == mode), f"{data}:{each}") for each, name in MODES.items()], *rows(horses, 5)]


def _marks(entry: Entry, keys: Collection[int]) -> str:
    return "🔒" * entry.locked + "🚫" * entry.excluded + "🔑" * (entry.starter.number in keys)
