"""/settings: one message, edited in place. `/settings NAME VALUE` sets one by typing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import msgspec

from betting.errors import UserError
from bot.bookmaker_choice import BookmakerChoice
from bot.core.language import N_, _, languages, speaking
from bot.core.options import OPTIONS, SYNONYMS, VALUE_FILTERS, Option
from bot.core.replies import Reply
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.parsing import keywords
from bot.parsing.keywords import ANY, OFF, in_english
from bot.views import settings as views
from services.access import Access
from services.names import plain
from services.search import leagues_like
from storage.chats import chats, outbox
from storage.chats.outbox import News

WHICH_TIPS = {"bookmakers", "muted", "extra_rounds", "jackpots_only", "min_edge", "odds_range", "hours_before"}
MOST_TYPED = 30  # names in one command


@command("settings", N_("language, leagues, bookmakers and more"), Access.OWNER, rank=70)
def settings(context: CommandContext, words: str) -> Reply:
    name, value = _name_and_value(words)
    if value and name == "bookmakers":
        return _type_bookmakers(context, value)
    if value and name == "leagues":
        return _type_leagues(context, value)
    if name == "odds" and value[:1].isdecimal():
        name = "range"
    if not (value and name in _options(context)):
        return _screen(context, name)
    option = OPTIONS[name]
    return _set(context, name, in_english(value), lambda changed: _confirmation(changed, option))


@button("settings", access=Access.OWNER)
def open_screen(context: CommandContext, name: str) -> Reply:
    return replace(_screen(context, name), edit=True)


@button("set", access=Access.OWNER)
def choose(context: CommandContext, argument: str) -> Reply:
    name, _colon, value = argument.partition(":")
    option = _options(context).get(name)
    if option is None or value not in option.choices:
        return out_of_date(context)
    return _set(context, name, value, lambda changed: open_screen(changed, "value" if name in VALUE_FILTERS else ""))


@button("league", access=Access.OWNER)
def switch_league(context: CommandContext, argument: str) -> Reply:
    state, _colon, code = argument.partition(":")
    every = context.bot.competitions
    if state not in ("on", "off") or code not in (*every, "*"):
        return out_of_date(context)
    codes = list(every) if code == "*" else [code]
    change(context, muted=_switched(context.preferences.muted, codes, state == "off"))
    return open_screen(context, "leagues")


@button("books", access=Access.OWNER)
def open_country(context: CommandContext, country: str) -> Reply:
    choice = BookmakerChoice(context)
    return (
        replace(choice.screen(context.preferences, country), edit=True)
        if country in choice.offered
        else out_of_date(context)
    )


@button("book", access=Access.OWNER)
def switch_bookmaker(context: CommandContext, argument: str) -> Reply:
    """Its data is "on:GB:Coral". "on:*" is any bookmaker."""
    if argument == "on:*":
        change(context, bookmakers=())
        return open_screen(context, "bookmakers")
    state, _colon, subject = argument.partition(":")
    country, _colon, name = subject.partition(":")
    choice = BookmakerChoice(context)
    if state not in ("on", "off") or name not in choice.offered.get(country, ()):
        return out_of_date(context)
    change(context, bookmakers=_switched(context.preferences.bookmakers, [name], state == "on"))
    return replace(choice.screen(context.preferences, country), edit=True)


def change(context: CommandContext, **values: object) -> None:
    preferences = msgspec.structs.replace(context.chat.preferences, **values)
    with context.write() as session:
        chats.set_preferences(session, context.chat_id, preferences, context.now)
        if context.chat.subscribed and values.keys() & WHICH_TIPS:
            outbox.post(session, [context.chat_id], News.TIPS, context.now)  # an open tip may now be for this chat
        if context.chat.subscribed and "bookmakers" in values:  # and one that it has may have gone, or be back
            outbox.post(session, [context.chat_id], News.EDITS, context.now + outbox.LAST)


def _set(context: CommandContext, name: str, value: str, answer: Callable[[CommandContext], Reply]) -> Reply:
    """The answer is in the language that the chat has afterwards."""
    option = OPTIONS[name]
    change(context, **{option.field: option.read(value)})
    changed = context
    with speaking(changed.preferences.language):
        return replace(answer(changed), new_language=name == "language")


def _confirmation(context: CommandContext, option: Option) -> Reply:
    return Reply([[f"{views.line(option, context.preferences)}."]], [[views.back()]])


def _screen(context: CommandContext, name: str) -> Reply:
    mine, options = context.preferences, _options(context)
    if name in options:
        return views.option_screen(name, mine, context.is_private)
    match name:
        case "":
            follows = [strategy for strategy in context.bot.strategies if strategy in context.chat.follows]
            return views.overview(mine, follows, options, context.bot.competitions)
        case "leagues":
            return views.leagues_screen(mine, context.bot.competitions)
        case "bookmakers":
            return BookmakerChoice(context).screen(mine)
        case "value":
            return views.value_screen(mine)
    titles = [*views.SCREENS.values(), *(option.title for option in options.values())]
    raise UserError("There is no such setting. Choose from: {names}.", names=", ".join(_(t).lower() for t in titles))


def _type_bookmakers(context: CommandContext, text: str) -> Reply:
    choice = BookmakerChoice(context)
    chosen, unclear = (set(), []) if in_english(text) in ANY else _named(text, choice.like)
    if chosen or not unclear:
        change(context, bookmakers=tuple(sorted(chosen)))
    return _with_lines(choice.screen(context.preferences), unclear)


def _type_leagues(context: CommandContext, text: str) -> Reply:
    every = context.bot.competitions
    if in_english(text) in (*ANY, *OFF):
        chosen, unclear = set(every.values() if in_english(text) in ANY else ()), list[str]()
    else:
        chosen, unclear = _named(text, lambda name: {every[code] for code in leagues_like(context, name)})
    if chosen or not unclear:
        change(context, muted=tuple(sorted(code for code, name in every.items() if name not in chosen)))
    return _with_lines(views.leagues_screen(context.preferences, every), unclear)


def _named(text: str, like: Callable[[str], set[str]]) -> tuple[set[str], list[str]]:
    """What a list names for sure, and a line on each of its other parts. The commas may be missing."""
    chosen: set[str] = set()
    unclear = []
    for part in keywords.listed(text)[:MOST_TYPED] or [text]:
        fitting = like(part)
        by_word = [] if fitting else [like(word) for word in part.split()[:MOST_TYPED]]
        if len(fitting) == 1 or (by_word and all(len(its) == 1 for its in by_word)):
            chosen = chosen.union(fitting, *by_word)
        else:
            unclear.append(views.unclear_line(part, fitting))
    return chosen, unclear


def _with_lines(screen: Reply, lines: Sequence[str]) -> Reply:
    return replace(screen, paragraphs=[*screen.paragraphs, lines]) if lines else screen


def _name_and_value(text: str) -> tuple[str, str]:
    words = text.lower().split()
    for length in range(min(len(words), 4), 0, -1):
        typed = " ".join(words[:length])
        if (name := _names().get(plain(typed))) and plain(words[length - 1]):
            return name, " ".join(words[length:])
    return text, ""


@cache
def _names() -> dict[str, str]:
    """Each setting, by its own name and by its title in every language."""
    titles = views.SCREENS | {name: option.title for name, option in OPTIONS.items()}
    names = SYNONYMS | {name: name for name in titles}
    for code in languages():
        with speaking(code):
            names |= {plain(_(title)): name for name, title in titles.items()}
    return names


def _options(context: CommandContext) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if context.bot.runs(option.sport)}


def _switched(chosen: Sequence[str], names: Sequence[str], on: bool) -> tuple[str, ...]:
    return tuple(sorted({*chosen, *names} if on else set(chosen) - set(names)))
