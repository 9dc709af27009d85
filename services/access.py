"""Who is asking, and what they may do. A front end calls `require` before it calls any other service."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, auto
from functools import cached_property

from sqlmodel import Session

from betting.countries import zone_for
from betting.errors import UserError
from betting.preferences import Preferences
from betting.sport import Sport
from betting.words import N_
from services.context import BotContext
from storage.chats import chats
from storage.chats.chats import Chat

ADMINS_ONLY = N_("Only this group's admins can do that.")


class Access(Enum):
    ANYONE = auto()
    ADMIN = auto()  # anyone in their own chat, but only an admin in a group
    MEMBER = auto()  # the chat has a bankroll
    OWNER = auto()  # both of the last two
    OPERATOR = auto()

    @property
    def needs_admin(self) -> bool:
        return self in (Access.ADMIN, Access.OWNER)


class OutOfDate(UserError):
    """A button names something that has gone or changed, or that was never offered."""

    def __init__(self) -> None:
        super().__init__(N_("That button is out of date."))


@dataclass
class Caller:
    """A user in a chat, for the length of one request."""

    bot: BotContext
    chat_id: int
    user: int
    topic: int | None = None
    is_admin: bool = True  # a front end need only look this up where `Access.needs_admin` says so
    language: str = "en"  # one that we speak, in which a new chat starts
    user_name: str = ""  # the first name, which is stored only with a share in a group's system
    message: int | None = None  # the one that it is typed in, if the front end numbers them

    @cached_property
    def now(self) -> datetime:
        return self.bot.clock()

    @property
    def today(self) -> date:
        return self.preferences.local(self.now).date()

    @cached_property
    def known(self) -> Chat | None:
        """Return the chat if it has ever subscribed. It is read once, and again after each of the caller's writes."""
        with self.read() as session:
            return chats.find(session, self.chat_id)

    @property
    def chat(self) -> Chat:
        assert self.known is not None  # `require` has seen to that
        return self.known

    @property
    def preferences(self) -> Preferences:
        """Return the chat's preferences, or those that it would start with."""
        if self.known:
            return self.known.preferences
        return Preferences(zone=zone_for(self.language) or self.bot.zone, language=self.language)

    @property
    def open_to(self) -> set[str]:
        """Return the strategies whose tips the chat may see: every public one, and any slim one that it gets."""
        return self.bot.strategies.keys() | (self.bot.running.keys() & (self.known.follows if self.known else ()))

    @property
    def sports(self) -> Sequence[Sport]:
        """Return the sports whose tips the chat follows, or all if it follows none."""
        return self.bot.sports_of(self.known.follows if self.known else ()) or self.bot.sports

    @property
    def spoken(self) -> str:
        """Return the chat's language, or else the user's, so that even a failing database can be apologised for."""
        try:
            return self.preferences.language
        except Exception:  # whatever needs the chat meets the same fault, and reports it
            return self.language

    @property
    def is_subscribed(self) -> bool:
        return self.known is not None and self.known.subscribed

    @property
    def is_private(self) -> bool:
        return self.chat_id >= 0

    def read(self) -> AbstractContextManager[Session]:
        return self.bot.database.read()

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self.bot.database.write() as session:
            yield session
        vars(self).pop("known", None)


def require(caller: Caller, access: Access) -> None:
    """Raise a UserError that says why, unless the caller has this access."""
    if access is Access.OPERATOR and caller.user not in caller.bot.admins:
        raise UserError("That is for this bot's operators only.")
    if access in (Access.MEMBER, Access.OWNER) and caller.known is None:
        raise UserError("Send /start first, to get a play-money bankroll.")
    if access.needs_admin and not caller.is_admin:
        raise UserError(ADMINS_ONLY)
