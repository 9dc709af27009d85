"""From what someone typed or pressed to its handler, with the one check of who may use it."""

import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from difflib import get_close_matches

from betting.errors import UserError
from betting.records.strategy_wording import SPORTS
from betting.registry import Registry
from betting.sport import Sport
from bot.core.replies import Reply, say
from bot.parsing.days import day_in
from bot.parsing.plain_words import command_in
from services import search
from services.access import Access, Caller, OutOfDate, require
from services.parsing.keywords import sides
from services.wording.errors import explained
from services.wording.formatting import Formatter
from services.wording.language import _, speaking

log = logging.getLogger(__name__)

ANSWER_WITHIN = timedelta(hours=1)
ANYTHING, NUMBER, SWITCH = "(.*)", "([0-9]{1,12})", "(on|off)"  # parts of patterns
MENU = "tips", "value", "today", "match", "results", "v75", "bankroll", "bet", "mine", "record", "settings", "help"


class CommandContext(Caller):
    """The caller of one command, or of one press of a button."""

    @property
    def formatter(self) -> Formatter:
        return Formatter(self.preferences, self.now)


Handle = Callable[..., Reply]  # it takes the context, and then the groups of its handler's pattern


@dataclass(frozen=True, slots=True)
class Handler:
    handle: Handle
    access: Access
    summary: str = ""  # a command that has one is in /help
    sport: str = ""  # it is only offered where this sport runs
    rank: int = 0  # its place there, and in the menu
    pattern: str = ANYTHING  # of the words after a command, or of a button's argument
    keeps_lines: bool = False  # of the words after a command
    needs_owner: Callable[[str], bool] | None = None  # says so of the words after a command that is open to more
    edits: bool = False  # its reply replaces the message whose button was pressed


COMMANDS: Registry[Handler] = Registry()
BUTTONS: Registry[Handler] = Registry()


def command(
    name: str,
    summary: str = "",
    access: Access = Access.MEMBER,
    *,
    sport: str = "",
    rank: int = 50,
    keeps_lines: bool = False,
    needs_owner: Callable[[str], bool] | None = None,
) -> Callable[[Handle], Handle]:
    return lambda handle: (
        COMMANDS.add(
            name, Handler(handle, access, summary, sport, rank, keeps_lines=keeps_lines, needs_owner=needs_owner)
        ).handle
    )


def button(
    name: str, pattern: str = ANYTHING, access: Access = Access.MEMBER, *, sport: str = "", edits: bool = False
) -> Callable[[Handle], Handle]:
    """Handle the buttons whose data is "name:argument". An argument that does not fit the pattern is out of date."""
    return lambda handle: BUTTONS.add(name, Handler(handle, access, sport=sport, pattern=pattern, edits=edits)).handle


def offered(sports: Iterable[Sport]) -> dict[str, str]:
    """Return the commands for anyone who wants these sports, with what each does."""
    wanted = {"", *(sport.name for sport in sports)}
    found = (
        (handler.rank, name, handler.summary)
        for name, handler in COMMANDS.items()
        if handler.summary and handler.access is not Access.OPERATOR and handler.sport in wanted
    )
    return {name: _(summary) for _rank, name, summary in sorted(found)}


def menu(sports: Iterable[Sport]) -> dict[str, str]:
    """Return the offered commands that are used most."""
    return {name: summary for name, summary in offered(sports).items() if name in MENU}


@dataclass(frozen=True, slots=True)
class Route:
    handler: Handler
    words: str
    pressed: bool = False
    is_answer: bool = False  # to a question of the bot's

    @property
    def understood(self) -> bool:
        return self.handler.handle is not _not_understood

    def answer(self, context: CommandContext) -> Reply:
        """Answer whatever happens, in the chat's language. It blocks, so an event loop runs it in a thread."""
        with speaking(context.spoken):
            try:
                return self._handle(context)
            except UserError as error:
                said = explained(error)
            except Exception:
                log.exception("a command failed")
                said = _("Something went wrong on our side. Please try again in a while.")
        return Reply(toast=said) if self.pressed else say(said)

    def _handle(self, context: CommandContext) -> Reply:
        handler, questions = self.handler, context.bot.questions
        if self.understood and not self.is_answer:
            questions.pop(context.chat_id, None)
        require(context, handler.access)
        if not context.bot.runs(handler.sport):
            raise UserError("This bot does not run {sport}.", sport=_(SPORTS.get(handler.sport, handler.sport)).lower())
        if not (found := re.fullmatch(handler.pattern, self.words, re.DOTALL)):
            raise OutOfDate
        reply = handler.handle(context, *found.groups(""))
        if self.is_answer:  # not before, as after a mistyped value the next try still counts
            questions.pop(context.chat_id, None)
        if reply.expects and context.is_private:
            questions[context.chat_id] = reply.expects, context.now + ANSWER_WITHIN
        return replace(reply, edit=True) if handler.edits else reply


def typed(text: str) -> Route:
    found = re.match(r"\s*/(\w+)(?:@\w+)?(.*)", text, re.DOTALL)
    if found and (handler := COMMANDS.get(found[1].lower())):
        lines = (" ".join(line.split()) for line in found[2].splitlines() if line.strip())
        words = ("\n" if handler.keeps_lines else " ").join(lines)
        if handler.needs_owner and handler.needs_owner(words):
            handler = replace(handler, access=Access.OWNER)
        return Route(handler, words)
    return Route(Handler(_not_understood, Access.ANYONE), text)


def pressed(data: str) -> Route:
    name, _, argument = data.partition(":")
    return Route(BUTTONS.get(name, Handler(_out_of_date, Access.ANYONE)), argument, pressed=True)


def _out_of_date(_context: CommandContext, _argument: str) -> Reply:
    raise OutOfDate


def _not_understood(context: CommandContext, text: str) -> Reply:
    if context.is_private and (route := _meant(context, text.strip())):
        return route.answer(context)
    word = next(iter(text.lower().split()), "").lstrip("/")[:32]
    if close := get_close_matches(word, ["start", *offered(context.bot.sports)], n=1, cutoff=0.7):
        return say(_("Did you mean /{command}? /help lists all that I can do.", command=close[0]))
    if not context.known:
        return say(_("I did not understand that. /start gets you going, and /help lists all that I can do."))
    if text.lstrip().startswith("/") or not context.bot.match_sports:
        return say(_("I did not understand that. /tips shows the open tips, and /help lists all that I can do."))
    return say(_("That is no command, and no team that I cover. Send a team's name for its match, or see /help."))


def _meant(context: CommandContext, text: str) -> Route | None:
    """Read words with no slash as a command's name, as the answer to our question, or as a team's name."""
    if not text or text.startswith("/"):
        return None
    name, words = command_in(text) or ("", "")
    _day, named = day_in(words, context.today)
    if name and search.is_name(context, named, sides(named)):  # first, so that "stop" is never taken for an answer
        return typed(f"/{name} {words}")
    asking, until = context.bot.questions.get(context.chat_id, ("", context.now))
    if context.now < until:
        return replace(typed(f"{asking} {text}"), is_answer=True)
    day, teams = day_in(text.strip("?!. "), context.today)
    if not (teams and search.are_teams(context, sides(teams))):
        return None
    return typed(f"/results {teams}" if day and day < context.today else f"/match {teams}")
