"""/settings: one message, edited in place. `/settings NAME VALUE` sets one by typing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

import msgspec

from betting.errors import Mistake
from betting.prices import current_books, is_bookmaker
from bot import typed
from bot.options import OPTIONS, SYNONYMS, Option
from bot.replies import Bold, Button, Reply
from bot.routing import Access, Visit, button, command, out_of_date
from bot.views.keys import rows, switch, tick
from storage import chats, facts

BACK = [Button("‹ Settings", "settings")]
LATELY = timedelta(days=21)
MOST_BOOKMAKERS = 90  # a message takes 100 buttons


@command("settings", "time zone, bookmakers, staking and more", Access.OWNER, rank=70)
def settings(visit: Visit, words: str) -> Reply:
    name, _, value = words.lower().replace("time zone", "zone").replace("quiet hours", "quiet").partition(" ")
    name = SYNONYMS.get(name, name)
    if value and name == "bookmakers":
        change(visit, bookmakers=_named(value, _bookmakers(visit, _firms(visit))))
        return _bookmakers_screen(visit.again())
    if not (value and name in _options(visit)):
        return _screen(visit, name)
    option = OPTIONS[name]
    change(visit, **{option.field: option.read(value)})
    return Reply([[f"{option.title}: {option.shown(visit.again().chat.preferences)}."]], [BACK])


@button("settings", Access.OWNER)
def open_screen(visit: Visit, name: str) -> Reply:
    return replace(_screen(visit, name), edit=True)


@button("set", Access.OWNER)
def choose(visit: Visit, argument: str) -> Reply:
    name, _, value = argument.partition(":")
    option = _options(visit).get(name)
    if option is None or value not in option.choices.values():
        return out_of_date(visit)
    change(visit, **{option.field: option.read(value)})
    return open_screen(visit.again(), "")


@button("league", Access.OWNER)
def switch_league(visit: Visit, argument: str) -> Reply:
    state, _, code = argument.partition(":")
    every = visit.house.competitions
    if state not in ("on", "off") or code not in (*every, "*"):
        return out_of_date(visit)
    change(visit, muted=_switched(visit.chat.preferences.muted, list(every) if code == "*" else [code], state == "off"))
    return open_screen(visit.again(), "leagues")


@button("book", Access.OWNER)
def switch_bookmaker(visit: Visit, argument: str) -> Reply:
    state, _, name = argument.partition(":")
    if state not in ("on", "off") or name not in (*_bookmakers(visit, _firms(visit)), "*"):
        return out_of_date(visit)
    change(visit, bookmakers=() if name == "*" else _switched(visit.chat.preferences.bookmakers, [name], state == "on"))
    return open_screen(visit.again(), "bookmakers")


def change(visit: Visit, **values: object) -> None:
    preferences = msgspec.structs.replace(visit.chat.preferences, **values)
    with visit.house.database.write() as session:
        chats.set_preferences(session, visit.chat_id, preferences, visit.now)


def _screen(visit: Visit, name: str) -> Reply:
    lists = {"": _overview, "leagues": _leagues_screen, "bookmakers": _bookmakers_screen}
    if name in lists:
        return lists[name](visit)
    if name not in _options(visit):
        raise Mistake(f"There is no such setting. Choose from: {', '.join([*_options(visit), *list(lists)[1:]])}.")
    option, mine = OPTIONS[name], visit.chat.preferences
    current = getattr(mine, option.field)
    keys = [Button(tick(label, option.read(v) == current), f"set:{name}:{v}") for label, v in option.choices.items()]
    how = f"type one, like “{option.example}”" if visit.is_private else f"send /settings {name} {option.example}"
    said = [
        Bold(f"{option.title}: {option.shown(mine)}"),
        option.about,
        *[f"Tap one, or {how}."] * bool(option.example),
    ]
    return Reply([said], [*rows(keys, 3), BACK], expects=f"/settings {name}")


def _overview(visit: Visit) -> Reply:
    mine, options, every = visit.chat.preferences, _options(visit), visit.house.competitions
    wanted = [name for code, name in every.items() if code not in mine.muted]
    said = [
        Bold("Settings"),
        f"Following: {', '.join(name for name in visit.house.strategies if name in visit.chat.follows) or 'nothing'}",
        f"Leagues: {'all' if len(wanted) == len(every) else ', '.join(wanted) or 'none'}",
        f"Bookmakers: {', '.join(mine.bookmakers) or 'any'}",
        *(f"{option.title}: {option.shown(mine)}" for option in options.values()),
    ]
    keys = [Button("Strategies", "strategies"), Button("Leagues", "settings:leagues")]
    keys += [Button("Bookmakers", "settings:bookmakers")]
    return Reply([said], rows(keys + [Button(option.title, f"settings:{name}") for name, option in options.items()], 3))


def _leagues_screen(visit: Visit) -> Reply:
    muted = visit.chat.preferences.muted
    keys = [switch(name, code not in muted, "league", code) for code, name in visit.house.competitions.items()]
    said = [Bold("Leagues"), "You get tips from those that are ticked. Fewer leagues mean fewer tips, not other ones."]
    return Reply([said], [*rows(keys, 2), [Button("All", "league:on:*"), Button("None", "league:off:*"), *BACK]])


def _bookmakers_screen(visit: Visit) -> Reply:
    mine, firms = visit.chat.preferences.bookmakers, _firms(visit)
    known = _bookmakers(visit, firms)
    said = [
        Bold(f"Bookmakers: {', '.join(mine) or 'any'}"),
        "Tick those that you can use. Each tip then comes at the best of them, and a value tip only if it is still "
        "value there." if known else "They appear here as soon as their prices come in.",
    ]  # fmt: skip
    if lacking := [title for title, its in firms.items() if mine and its and its.isdisjoint(mine)]:
        said.append(f"⚠️ We have no prices from yours for {' or '.join(lacking)}, so you get no tips there.")
    keys = [switch(name, name in mine, "book", name) for name in known]
    return Reply([said], [*rows(keys, 3), [Button(tick("Any", not mine), "book:on:*"), *BACK]])


def _firms(visit: Visit) -> dict[str, set[str]]:
    """The bookmakers that have shown prices lately, by the sport's title."""
    since = (visit.now - LATELY).date()
    with visit.house.database.read() as session:
        events = {sport.title: facts.events(session, sport.name, visit.now, since) for sport in visit.house.sports}
    return {
        title: {book.firm for event in its for book in current_books(event) if is_bookmaker(book.firm)}
        for title, its in events.items()
    }


def _bookmakers(visit: Visit, firms: Mapping[str, set[str]]) -> list[str]:
    """The chat's own, and as many of the others as have room on a button."""
    mine = visit.chat.preferences.bookmakers
    others = sorted({firm for its in firms.values() for firm in its if firm not in mine and len(firm.encode()) <= 50})
    return sorted([*mine, *others][:MOST_BOOKMAKERS], key=str.casefold)


def _named(text: str, known: Sequence[str]) -> tuple[str, ...]:
    """bet365, paddy; or any."""
    chosen: set[str] = set()
    for name in [] if text in ("any", "all") else filter(None, map(str.strip, text.split(","))):
        if len(fitting := typed.among(name, known)) != 1:
            raise Mistake(f"Which bookmaker is {name[:30]!r}? Choose from: {', '.join(sorted(fitting) or known)}.")
        chosen |= fitting
    return tuple(sorted(chosen))


def _options(visit: Visit) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if visit.house.runs(option.sport)}


def _switched(chosen: Sequence[str], names: Sequence[str], on: bool) -> tuple[str, ...]:
    return tuple(sorted({*chosen, *names} if on else set(chosen) - set(names)))
