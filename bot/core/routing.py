"""From what someone typed or pressed to its handler, with the one check of who may use it."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from difflib import get_close_matches
from enum import Enum, auto
from functools import cached_property

from betting.errors import UserError
from betting.preferences import Preferences
from betting.registry import Registry
from betting.words import N_
from bot.core.context import BotContext, Question
from bot.core.language import _, explained, speaking, supported
from bot.core.replies import Reply, say
from bot.views.formatting import Formatter
from bot.views.strategies import TITLES
from storage.chats import chats
from storage.chats.chats import Chat

log = logging.getLogger(__name__)

ADMINS_ONLY = N_("Only this group's admins can do that.")
ANSWER_WITHIN = timedelta(hours=1)


class Access(Enum):
    ANYONE = auto()
    ADMIN = auto()  # anyone in their own chat, but only an admin in a group
    MEMBER = auto()  # the chat has a bankroll
    OWNER = auto()  # both of the last two
    OPERATOR = auto()


@dataclass
class CommandContext:
    """One command or press."""

    bot: BotContext
    chat_id: int
    user: int
    topic: int | None = None
    is_admin: bool = True  # an adapter need only look this up where `Route.needs_admin` says so
    app_language: str = ""  # of the user's app, as Telegram codes it
    user_name: str = ""  # the first name, which is stored only with a share in a group's system

    @cached_property
    def now(self) -> datetime:
        return self.bot.clock()

    @cached_property
    def known(self) -> Chat | None:
        """As it was when the command began."""
        with self.bot.database.read() as session:
            return chats.find(session, self.chat_id)

    @property
    def chat(self) -> Chat:
        """For handlers with the access MEMBER or OWNER."""
        assert self.known is not None
        return self.known

    @property
    def preferences(self) -> Preferences:
        """For a chat that has not subscribed, those that it would start with."""
        if self.known:
            return self.known.preferences
        return Preferences(zone=self.bot.zone, language=supported(self.app_language))

    @property
    def is_private(self) -> bool:
        return self.chat_id >= 0

    def again(self) -> "CommandContext":
        """The same context, seeing what it has changed."""
        return replace(self)

    @property
    def formatter(self) -> Formatter:
        return Formatter(self.preferences, self.now, self.bot.competitions)


Handle = Callable[[CommandContext, str], Reply]


@dataclass(frozen=True, slots=True)
class Handler:
    handle: Handle
    access: Access
    summary: str = ""  # a command that has one is in the menu and in /help
    sport: str = ""  # it is only offered where this sport runs
    rank: int = 0  # its place in the menu


COMMANDS: Registry[Handler] = Registry()
BUTTONS: Registry[Handler] = Registry()


def command(
    name: str, summary: str = "", access: Access = Access.MEMBER, *, sport: str = "", rank: int = 50
) -> Callable[[Handle], Handle]:
    return lambda handle: COMMANDS.add(name, Handler(handle, access, summary, sport, rank)).handle


def button(name: str, access: Access = Access.MEMBER, *, sport: str = "") -> Callable[[Handle], Handle]:
    """Handles presses of buttons whose data is "name:argument". It must not trust the argument."""
    return lambda handle: BUTTONS.add(name, Handler(handle, access, sport=sport)).handle


def menu(context: BotContext) -> dict[str, str]:
    """The commands that everyone is offered, with what each does."""
    offered = (
        (handler.rank, name, handler.summary)
        for name, handler in COMMANDS.items()
        if handler.summary and handler.access is not Access.OPERATOR and context.runs(handler.sport)
    )
    return {name: _(summary) for _rank, name, summary in sorted(offered)}


@dataclass(frozen=True, slots=True)
class Route:
    handler: Handler
    words: str
    pressed: bool = False
    is_answer: bool = False  # to a question of the bot's

    @property
    def understood(self) -> bool:
        return self.handler.handle is not _not_understood

    @property
    def needs_admin(self) -> bool:
        return self.handler.access in (Access.ADMIN, Access.OWNER)

    def answer(self, context: CommandContext) -> Reply:
        """Always answers, in the chat's language. It blocks, so an event loop runs it in a thread."""
        language = context.app_language  # in case the chat's own cannot be read
        questions = context.bot.questions
        if self.understood and not self.is_answer:
            questions.pop(context.chat_id, None)
        try:
            language = context.preferences.language
            with speaking(language):
                self._admit(context)
                reply = self.handler.handle(context, self.words)
            if self.is_answer:  # not before, as after a mistyped value the next try still counts
                questions.pop(context.chat_id, None)
            if reply.expects and context.is_private:
                questions[context.chat_id] = Question(reply.expects, context.now + ANSWER_WITHIN)
            return reply
        except UserError as error:
            problem = error
        except Exception:
            log.exception("a command failed")
            problem = UserError("Something went wrong on our side. Please try again in a while.")
        with speaking(language):
            return Reply(toast=explained(problem)) if self.pressed else say(explained(problem))

    def _admit(self, context: CommandContext) -> None:
        access = self.handler.access
        if access is Access.OPERATOR and context.user not in context.bot.admins:
            raise UserError("That is for this bot's operators only.")
        if access in (Access.MEMBER, Access.OWNER) and context.known is None:
            raise UserError("Send /start first, to get a play-money bankroll.")
        if self.needs_admin and not context.is_admin:
            raise UserError(ADMINS_ONLY)
        if not context.bot.runs(self.handler.sport):
            sport = _(TITLES.get(self.handler.sport, self.handler.sport))
            raise UserError("This bot does not run {sport}.", sport=sport.lower())


def typed(text: str) -> Route:
    found = re.match(r"\s*/(\w+)(?:@\w+)?(.*)", text, re.DOTALL)
    if found and (handler := COMMANDS.get(found[1].lower())):
        return Route(handler, " ".join(found[2].split()))
    return Route(Handler(_not_understood, Access.ANYONE), text)


def pressed(data: str) -> Route:
    name, _, argument = data.partition(":")
    return Route(BUTTONS.get(name, Handler(out_of_date, Access.ANYONE)), argument, pressed=True)


def out_of_date(_context: CommandContext, _argument: str = "") -> Reply:
    return Reply(toast=_("That button is out of date."))


def _not_understood(context: CommandContext, text: str) -> Reply:
    question = context.bot.questions.get(context.chat_id)
    if question and context.now < question.until and text.strip() and not text.lstrip().startswith("/"):
        return replace(typed(f"{question.command} {text}"), is_answer=True).answer(context)
    word = next(iter(text.lower().split()), "").lstrip("/")[:32]
    if close := get_close_matches(word, ["start", *menu(context.bot)], n=1, cutoff=0.7):
        return say(_("Did you mean /{command}? /help lists all that I can do.", command=close[0]))
    if context.known:
        return say(_("I only understand commands. /tips shows the open tips, and /help lists all that I can do."))
    return say(_("I only understand commands. /start gets you going, and /help lists all that I can do."))
