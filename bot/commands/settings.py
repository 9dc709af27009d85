"""/settings: one message, edited in place. `/settings NAME VALUE` sets one by typing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache

from betting.errors import UserError
from betting.words import N_
from bot.core.replies import Reply
from bot.core.routing import SWITCH, CommandContext, button, command
from bot.views import settings as views
from services import preferences
from services.access import Access, OutOfDate
from services.bookmakers import BookmakerChoice
from services.names import plain
from services.options import OPTIONS, SYNONYMS, VALUE_FILTERS, Option
from services.parsing import keywords
from services.parsing.keywords import ANY, OFF, in_english
from services.search import leagues_like
from services.wording.language import _, languages, speaking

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
        return screen(context, name)
    option = OPTIONS[name]
    preferences.change(context, **{option.field: option.read(in_english(value))})
    with speaking(context.preferences.language):  # which may be a new one
        said = f"{views.line(option, context.preferences)}."
        return Reply([[said]], [[views.back()]], new_language=name == "language")


@button("set", "([^:]*):(.*)", Access.OWNER, edits=True)
def choose(context: CommandContext, name: str, value: str) -> Reply:
    option = _options(context).get(name)
    if option is None or value not in option.choices:
        raise OutOfDate
    preferences.change(context, **{option.field: option.read(value)})
    with speaking(context.preferences.language):
        return replace(screen(context, "value" if name in VALUE_FILTERS else ""), new_language=name == "language")


@button("league", f"{SWITCH}:(.*)", Access.OWNER, edits=True)
def switch_league(context: CommandContext, state: str, code: str) -> Reply:
    preferences.switch_leagues(context, context.bot.competitions if code == "*" else [code], state == "on")
    return screen(context, "leagues")


@button("books", access=Access.OWNER, edits=True)
def open_country(context: CommandContext, country: str) -> Reply:
    choice = BookmakerChoice(context)
    if country not in choice.offered:
        raise OutOfDate
    return views.bookmakers_screen(context.preferences, choice, country)


@button("book", f"{SWITCH}:([^:]*):?(.*)", Access.OWNER, edits=True)
def switch_bookmaker(context: CommandContext, state: str, country: str, name: str) -> Reply:
    """Turn a bookmaker on or off. The button's data is like "on:GB:Coral", and "on:*" means any bookmaker."""
    if (state, country, name) == ("on", "*", ""):
        preferences.change(context, bookmakers=())
        return screen(context, "bookmakers")
    choice = BookmakerChoice(context)
    if name not in choice.offered.get(country, ()):
        raise OutOfDate
    preferences.switch_bookmaker(context, name, state == "on")
    return views.bookmakers_screen(context.preferences, choice, country)


@button("settings", access=Access.OWNER, edits=True)
def screen(context: CommandContext, name: str) -> Reply:
    mine, options = context.preferences, _options(context)
    if name in options:
        return views.option_screen(name, mine, context.is_private)
    match name:
        case "":
            follows = [strategy for strategy in context.bot.strategies if strategy in context.chat.follows]
            wanted = {"", *(sport.name for sport in context.sports)}
            shown = {name: option for name, option in options.items() if option.sport in wanted}
            return views.overview(mine, follows, shown, _leagues(context))
        case "leagues":
            return views.leagues_screen(mine, _leagues(context))
        case "bookmakers":
            return views.countries_screen(mine, BookmakerChoice(context))
        case "value":
            return views.value_screen(mine)
    titles = [*views.SCREENS.values(), *(option.title for option in options.values())]
    raise UserError("There is no such setting. Choose from: {names}.", names=", ".join(_(t).lower() for t in titles))


def _type_bookmakers(context: CommandContext, text: str) -> Reply:
    choice = BookmakerChoice(context)
    chosen, unclear = (set(), []) if in_english(text) in ANY else _named(text, choice.like)
    if chosen or not unclear:
        preferences.change(context, bookmakers=tuple(sorted(chosen)))
    return _with_lines(views.countries_screen(context.preferences, choice), unclear)


def _type_leagues(context: CommandContext, text: str) -> Reply:
    every = context.bot.competitions
    if in_english(text) in (*ANY, *OFF):
        chosen, unclear = set(every.values() if in_english(text) in ANY else ()), list[str]()
    else:
        chosen, unclear = _named(text, lambda name: {every[code] for code in leagues_like(context, name)})
    if chosen or not unclear:
        preferences.change(context, muted=tuple(sorted(code for code, name in every.items() if name not in chosen)))
    return _with_lines(views.leagues_screen(context.preferences, _leagues(context, chosen)), unclear)


def _named(text: str, like: Callable[[str], set[str]]) -> tuple[set[str], list[str]]:
    """Return what a list names for sure, and a line on each of its other parts. The commas may be missing."""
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


def _with_lines(reply: Reply, lines: Sequence[str]) -> Reply:
    return replace(reply, paragraphs=[*reply.paragraphs, lines]) if lines else reply


def _name_and_value(text: str) -> tuple[str, str]:
    words = text.lower().split()
    for length in range(min(len(words), 4), 0, -1):
        typed = " ".join(words[:length])
        if (name := _names().get(plain(typed))) and plain(words[length - 1]):
            return name, " ".join(words[length:])
    return text, ""


@cache
def _names() -> dict[str, str]:
    """Return each setting, by its own name and by its title in every language."""
    titles = views.SCREENS | {name: option.title for name, option in OPTIONS.items()}
    names = SYNONYMS | {name: name for name in titles}
    for code in languages():
        with speaking(code):
            names |= {plain(_(title)): name for name, title in titles.items()}
    return names


def _leagues(context: CommandContext, named: Collection[str] = ()) -> list[str]:
    """Return the codes of the leagues in the chat's sports, and of any others that it has just named."""
    followed = {code for sport in context.sports for code in sport.competitions}
    return [code for code, name in context.bot.competitions.items() if code in followed or name in named]


def _options(context: CommandContext) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if context.bot.runs(option.sport)}
