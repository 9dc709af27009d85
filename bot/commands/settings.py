"""/settings: one message, edited in place. `/settings NAME VALUE` sets one by typing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

import msgspec

from betting.bookmakers import bookmaker
from betting.errors import UserError
from betting.events import Event
from bot import input_parsing
from bot.options import OPTIONS, SYNONYMS, Option
from bot.replies import Bold, Button, Reply
from bot.routing import Access, CommandContext, button, command, out_of_date
from bot.views.keyboards import rows, switch, tick
from storage import chats, facts, outbox
from storage.outbox import News

BACK = [Button("‹ Settings", "settings")]
LATELY = timedelta(days=21)
MOST_BOOKMAKERS = 90  # a message takes 100 buttons


@command("settings", "time zone, bookmakers, staking and more", Access.OWNER, rank=70)
def settings(context: CommandContext, words: str) -> Reply:
    name, _, value = words.lower().replace("time zone", "zone").replace("quiet hours", "quiet").partition(" ")
    name = SYNONYMS.get(name, name)
    if value and name == "bookmakers":
        change(context, bookmakers=_named(value, _bookmakers(context, _firms(context))))
        return _bookmakers_screen(context.again())
    if not (value and name in _options(context)):
        return _screen(context, name)
    option = OPTIONS[name]
    change(context, **{option.field: option.read(value)})
    return Reply([[f"{option.title}: {option.shown(context.again().chat.preferences)}."]], [BACK])


@button("settings", Access.OWNER)
def open_screen(context: CommandContext, name: str) -> Reply:
    return replace(_screen(context, name), edit=True)


@button("set", Access.OWNER)
def choose(context: CommandContext, argument: str) -> Reply:
    name, _, value = argument.partition(":")
    option = _options(context).get(name)
    if option is None or value not in option.choices.values():
        return out_of_date(context)
    change(context, **{option.field: option.read(value)})
    return open_screen(context.again(), "")


@button("league", Access.OWNER)
def switch_league(context: CommandContext, argument: str) -> Reply:
    state, _, code = argument.partition(":")
    every = context.bot.competitions
    if state not in ("on", "off") or code not in (*every, "*"):
        return out_of_date(context)
    change(
        context, muted=_switched(context.chat.preferences.muted, list(every) if code == "*" else [code], state == "off")
    )
    return open_screen(context.again(), "leagues")


@button("book", Access.OWNER)
def switch_bookmaker(context: CommandContext, argument: str) -> Reply:
    state, _, name = argument.partition(":")
    if state not in ("on", "off") or name not in (*_bookmakers(context, _firms(context)), "*"):
        return out_of_date(context)
    change(
        context, bookmakers=() if name == "*" else _switched(context.chat.preferences.bookmakers, [name], state == "on")
    )
    return open_screen(context.again(), "bookmakers")


def change(context: CommandContext, **values: object) -> None:
    preferences = msgspec.structs.replace(context.chat.preferences, **values)
    with context.bot.database.write() as session:
        chats.set_preferences(session, context.chat_id, preferences, context.now)
        if context.chat.subscribed and values.keys() & {"bookmakers", "muted", "extra_rounds"}:
            outbox.post(session, [context.chat_id], News.TIPS, context.now)  # an open tip may now be for this chat
        if context.chat.subscribed and "bookmakers" in values:  # and one that it has may have gone, or be back
            outbox.post(session, [context.chat_id], News.EDITS, context.now + outbox.LAST)


def _screen(context: CommandContext, name: str) -> Reply:
    lists = {"": _overview, "leagues": _leagues_screen, "bookmakers": _bookmakers_screen}
    if name in lists:
        return lists[name](context)
    if name not in _options(context):
        raise UserError(f"There is no such setting. Choose from: {', '.join([*_options(context), *list(lists)[1:]])}.")
    option, mine = OPTIONS[name], context.chat.preferences
    current = getattr(mine, option.field)
    keys = [Button(tick(label, option.read(v) == current), f"set:{name}:{v}") for label, v in option.choices.items()]
    how = f"type one, like “{option.example}”" if context.is_private else f"send /settings {name} {option.example}"
    said = [
        Bold(f"{option.title}: {option.shown(mine)}"),
        option.about,
        *[f"Tap one, or {how}."] * bool(option.example),
    ]
    return Reply([said], [*rows(keys, 3), BACK], expects=f"/settings {name}")


def _overview(context: CommandContext) -> Reply:
    mine, options, every = context.chat.preferences, _options(context), context.bot.competitions
    wanted = [name for code, name in every.items() if code not in mine.muted]
    said = [
        Bold("Settings"),
        f"Following: {', '.join(name for name in context.bot.strategies if name in context.chat.follows) or 'nothing'}",
        f"Leagues: {'all' if len(wanted) == len(every) else ', '.join(wanted) or 'none'}",
        f"Bookmakers: {', '.join(mine.bookmakers) or 'any'}",
        *(f"{option.title}: {option.shown(mine)}" for option in options.values()),
    ]
    keys = [Button("Strategies", "strategies"), Button("Leagues", "settings:leagues")]
    keys += [Button("Bookmakers", "settings:bookmakers")]
    return Reply([said], rows(keys + [Button(option.title, f"settings:{name}") for name, option in options.items()], 3))


def _leagues_screen(context: CommandContext) -> Reply:
    muted = context.chat.preferences.muted
    keys = [switch(name, code not in muted, "league", code) for code, name in context.bot.competitions.items()]
    said = [Bold("Leagues"), "You get tips from those that are ticked. Fewer leagues mean fewer tips, not other ones."]
    return Reply([said], [*rows(keys, 2), [Button("All", "league:on:*"), Button("None", "league:off:*"), *BACK]])


def _bookmakers_screen(context: CommandContext) -> Reply:
    mine, firms = context.chat.preferences.bookmakers, _firms(context)
    known = _bookmakers(context, firms)
    said = [
        Bold(f"Bookmakers: {', '.join(mine) or 'any'}"),
        "Tick those that you can use. Each tip then comes at the best of them, and a value tip only if it is still "
        "value there." if known else "They appear here as soon as their prices come in.",
    ]  # fmt: skip
    if lacking := [title for title, its in firms.items() if mine and its and its.isdisjoint(mine)]:
        said.append(f"⚠️ We have no prices from yours for {' or '.join(lacking)}, so you get no tips there.")
    keys = [switch(name, name in mine, "book", name) for name in known]
    return Reply([said], [*rows(keys, 3), [Button(tick("Any", not mine), "book:on:*"), *BACK]])


def _firms(context: CommandContext) -> dict[str, set[str]]:
    """The bookmakers that have shown prices lately, by the sport's title."""
    since = (context.now - LATELY).date()
    with context.bot.database.read() as session:
        events = {sport.title: facts.events(session, sport.name, context.now, since) for sport in context.bot.sports}
    return {
        title: {name for event in its for name in _quoted(event) if bookmaker(name).can_be_tipped}
        for title, its in events.items()
    }


def _quoted(event: Event) -> set[str]:
    return {book.bookmaker for feed in event.feeds for book in feed.books if book.odds}


def _bookmakers(context: CommandContext, firms: Mapping[str, set[str]]) -> list[str]:
    """The chat's own, and as many of the others as have room on a button."""
    mine = context.chat.preferences.bookmakers
    others = sorted({firm for its in firms.values() for firm in its if firm not in mine and len(firm.encode()) <= 50})
    return sorted([*mine, *others][:MOST_BOOKMAKERS], key=str.casefold)


def _named(text: str, known: Sequence[str]) -> tuple[str, ...]:
    """bet365, paddy; or any."""
    chosen: set[str] = set()
    for name in [] if text in ("any", "all") else filter(None, map(str.strip, text.split(","))):
        if len(fitting := input_parsing.among(name, known)) != 1:
            raise UserError(f"Which bookmaker is {name[:30]!r}? Choose from: {', '.join(sorted(fitting) or known)}.")
        chosen |= fitting
    return tuple(sorted(chosen))


def _options(context: CommandContext) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if context.bot.runs(option.sport)}


def _switched(chosen: Sequence[str], names: Sequence[str], on: bool) -> tuple[str, ...]:
    return tuple(sorted({*chosen, *names} if on else set(chosen) - set(names)))
