"""What comes in from Telegram: commands, presses, and changes to the bot's place in a chat."""

import asyncio
import logging
import math
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from telegram import Bot, CallbackQuery, Chat, ChatMember, ChatMemberUpdated, Document, Message, Update
from telegram.constants import ChatID
from telegram.error import TelegramError
from telegram.ext import ContextTypes

from betting.errors import UserError
from betting.pools import atg_file_reader
from betting.pools.games import GAMES
from betting.words import N_
from bot.adapters.admins import Admins, Press
from bot.adapters.menus import Menus
from bot.adapters.pacing import Pace, Throttle
from bot.adapters.reply_queue import AddressedReply, ReplyQueue
from bot.adapters.sender import Sender
from bot.commands import own_bets
from bot.commands.membership import greet_group, join_channel
from bot.core import routing
from bot.core.replies import Reply, say
from bot.core.routing import CommandContext
from bot.delivery.outbox_worker import ChatLocks
from bot.parsing.bet_file import LARGEST_FILE
from bot.trotting import handed_in
from services import membership
from services.access import ADMINS_ONLY
from services.context import BotContext
from services.wording.language import _, speaking, supported

log = logging.getLogger(__name__)

SLOW_DOWN = N_("That is too fast for me. Wait a few seconds, and try again.")
UNCHECKED = N_("Telegram did not tell me who the admins are. Please try again.")
OLD_CODE = N_("That code is out of date. Press the button again for a new one.")
CHANNEL_ADMINS_ONLY = N_("Only this channel's admins can do that.")
CONFIRM = N_("Only this group's admins can do that. If you are an anonymous admin, send {command}")
XML = "application/xml", "text/xml"
REMEMBERED = 5000  # messages that are kept in mind, in case they are edited


class _Typed(NamedTuple):
    digest: int  # of its text
    was_understood: bool


class UpdateHandler:
    """The handler of Telegram's updates.

    Each runs in a task of its own, in order within its chat, so that no chat holds up another.
    """

    def __init__(self, bot_context: BotContext, bot: Bot, sender: Sender, locks: ChatLocks, menus: Menus) -> None:
        self._bot_context, self._bot, self._locks, self._menus = bot_context, bot, locks, menus
        # Updates queue here, and not at the lock that the outbox shares, so that a tip waits for one command at most.
        self._in_order = ChatLocks()
        self._replies, self._admins, self._throttle = ReplyQueue(sender), Admins(bot), Throttle()
        self._typed: dict[tuple[int, int], _Typed] = {}  # by chat and message, the oldest first
        self._tasks: set[asyncio.Task[None]] = set()

    async def receive(self, update: Update, _context: ContextTypes.DEFAULT_TYPE) -> None:
        self._begin(self._handle(update))

    async def finish(self, seconds: float) -> None:
        """Give the answers under way this long to finish. Those whose chats must wait longer are given up at once."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while tasks := self._tasks | self._replies.tasks_due_within(seconds):
                    await asyncio.wait(tasks)
        for task in self._tasks | self._replies.tasks_due_within(math.inf):
            task.cancel()

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _handle(self, update: Update) -> None:
        chat, message = update.effective_chat, update.message or update.channel_post or update.edited_message
        try:
            if update.callback_query:
                await self._press(update, update.callback_query)
            elif chat and message and (message.migrate_to_chat_id or message.migrate_from_chat_id):
                old, new = message.migrate_from_chat_id or chat.id, message.migrate_to_chat_id or chat.id
                await self._change(old, partial(membership.renumber, new=new))
            elif chat and message:
                route = self._route(message, is_edit=update.edited_message is not None)
                if route and self._is_for_us(message):
                    await self._command(update, chat, message, route)
            elif update.my_chat_member:
                await self._membership_changed(update.my_chat_member)
        except Exception:
            log.exception("an update was not handled")

    def _route(self, message: Message, is_edit: bool) -> routing.Route | None:
        """Return a message's route, or None if it is to be ignored.

        An edit counts only if it may correct a bet or a mistyped command, so that none is run a second time.
        """
        place, text = (message.chat.id, message.message_id), _text_of(message)
        route, before = routing.typed(text), self._typed.pop(place, None)
        self._typed[place] = _Typed(hash(text), route.understood)
        if len(self._typed) > REMEMBERED:
            del self._typed[next(iter(self._typed))]
        if not is_edit:
            return route
        if before and before.digest == hash(text):  # a reaction to a message can arrive as an edit
            return None
        if _may_be_a_bet(message):
            return own_bets.edited(text, was_seen=before is not None)
        return route if before and route.understood and not before.was_understood else None

    async def _membership_changed(self, change: ChatMemberUpdated) -> None:
        chat, old, new = change.chat, change.old_chat_member, change.new_chat_member
        user = change.from_user
        context = CommandContext(self._bot_context, chat.id, user.id, language=supported(user.language_code))
        if not _is_in_chat(new):
            await self._change(chat.id, membership.stop)
        elif chat.type == Chat.CHANNEL:
            join = partial(join_channel, title=chat.title or "", can_post=_can_post(new, chat))
            async with self._in_order.of(chat.id):
                await self._answer(join, context, to=context.user)
        elif chat.type != Chat.PRIVATE and _can_post(new, chat) and not _can_post(old, chat):
            if context.user == ChatID.ANONYMOUS_ADMIN:
                self._admins.note_anonymous_start(chat.id)
            greet = partial(greet_group, username=self._bot.username, was_muted=_is_in_chat(old))
            async with self._in_order.of(chat.id):
                await self._answer(greet, context)

    def _is_for_us(self, message: Message) -> bool:
        """Say whether a message is meant for this bot.

        In a group, only commands are, and not those that name another bot or are unknown and name none.
        """
        name, addressee = _command_of(message)
        if name and addressee:
            return addressee == self._bot.username.lower()
        return message.chat.type == Chat.PRIVATE or name in routing.COMMANDS

    async def _command(self, update: Update, chat: Chat, message: Message, route: routing.Route) -> None:
        context = replace(self._context(update, chat), message=message.message_id)
        pace, (name, _addressee) = self._throttle.admit((chat.id, context.user)), _command_of(message)
        if pace is Pace.DROP:
            return
        async with self._in_order.of(chat.id):
            if pace is Pace.WARN:
                await self._say(context, SLOW_DOWN)
                return
            confirms = name == "confirm" and chat.type != Chat.PRIVATE
            if name == "start" and message.sender_chat and message.sender_chat.id == chat.id:
                self._admins.note_anonymous_start(chat.id)
            try:
                if route.handler.access.needs_admin or confirms:
                    context.is_admin = await self._is_from_admin(message, context.user)
            except TelegramError:
                await self._say(context, UNCHECKED)
                return
            if not update.edited_message and (_is_atg_file(message) or (_is_a_book(message) and context.is_admin)):
                route = await self._with_file(message, context) or route
            if confirms:
                await self._confirm(context, (message.text or "").split()[-1])
            else:
                await self._answer(route.answer, context)

    async def _with_file(self, message: Message, context: CommandContext) -> routing.Route | None:
        """Fetch ATG's file or a spreadsheet of bets, if the chat has a book to put them in."""
        document, known = message.document, await asyncio.to_thread(lambda: context.known)
        if not (document and known):
            return None
        if _is_atg_file(message):
            return handed_in.sent_file(
                await _fetched(document, atg_file_reader.LARGEST_FILE, atg_file_reader.too_large())
            )
        too_large = UserError("A file of bets can have {size} MB at most.", size=LARGEST_FILE // 2**20)
        return own_bets.sent_file(await _fetched(document, LARGEST_FILE, too_large))

    async def _is_from_admin(self, message: Message, user: int) -> bool:
        if message.chat.type in (Chat.PRIVATE, Chat.CHANNEL):  # only its admins can post in a channel
            return True
        if message.sender_chat:  # an anonymous admin speaks as the group itself
            return message.sender_chat.id == message.chat.id
        return await self._admins.includes(message.chat.id, user)

    async def _confirm(self, context: CommandContext, code: str) -> None:
        """Carry out a refused press for which an admin has sent the code."""
        if not context.is_admin:
            await self._say(context, ADMINS_ONLY)
        elif press := self._admins.confirm(context.chat_id, code):
            route, where = routing.pressed(press.data), replace(context, topic=press.topic)
            await self._answer(route.answer, where, pressed_in=press.message)
        else:
            await self._say(context, OLD_CODE)

    async def _press(self, update: Update, query: CallbackQuery) -> None:
        chat = update.effective_chat
        if chat is None or query.message is None:
            await _toast(query, "")
            return
        context = self._context(update, chat)
        if self._throttle.admit((chat.id, context.user)) is not Pace.FINE:
            await _toast(query, await _translated(context, SLOW_DOWN))
            return
        press = Press(query.data or "", query.message.message_id, context.topic)
        async with self._in_order.of(chat.id):
            try:
                refusal = await self._refusal(chat, context, press)
            except TelegramError:
                refusal = await _translated(context, UNCHECKED)
            if refusal:
                self._begin(_toast(query, refusal))
                return
            route = routing.pressed(press.data)
            context.is_admin = context.is_admin or route.handler.access.needs_admin  # or it would have been refused
            await self._answer(route.answer, context, pressed_in=press.message, query=query)

    async def _refusal(self, chat: Chat, context: CommandContext, press: Press) -> str:
        """Return why this user may not press that button, or "" if there is no reason."""
        route, user = routing.pressed(press.data), context.user
        if chat.type == Chat.CHANNEL:  # a reader must not make it post
            return "" if await self._admins.includes(chat.id, user) else await _translated(context, CHANNEL_ADMINS_ONLY)
        if (
            chat.type == Chat.PRIVATE
            or not route.handler.access.needs_admin
            or await self._admins.includes(chat.id, user)
        ):
            return ""
        subscribes = route.handler is routing.BUTTONS["join"]
        if subscribes and await self._admins.may_have_started(chat.id, user):
            return ""
        code = self._admins.hold(chat.id, user, press)
        return await _translated(context, CONFIRM, command=f"/confirm@{self._bot.username} {code}")

    def _context(self, update: Update, chat: Chat) -> CommandContext:
        # All who write as a group or a channel share one user id, which must not stand for any of them.
        written = update.message or update.edited_message
        is_shared = written is not None and written.sender_chat is not None
        user = update.effective_user.id if update.effective_user and not is_shared else chat.id
        message = update.effective_message
        topic = message.message_thread_id if message and message.is_topic_message else None
        language = supported(update.effective_user.language_code if update.effective_user else None)
        name = update.effective_user.first_name if update.effective_user else ""
        return CommandContext(self._bot_context, chat.id, user, topic, chat.type == Chat.PRIVATE, language, name)

    async def _answer(
        self,
        handle: Callable[[CommandContext], Reply],
        context: CommandContext,
        *,
        to: int | None = None,
        pressed_in: int | None = None,
        query: CallbackQuery | None = None,
    ) -> None:
        async with self._locks.of(context.chat_id):
            reply, language = await asyncio.to_thread(_spoken, handle, context)
            if query:
                self._begin(_toast(query, reply.toast))
            elif reply.toast and not reply.paragraphs:
                reply = say(reply.toast)
            chat = to or context.chat_id
            await self._replies.send(AddressedReply(reply, chat, context.user, context.topic, pressed_in, language))
        if reply.new_language or self._menus.is_missing(context.chat_id, language, context.language):
            known = await asyncio.to_thread(lambda: replace(context).known)
            await self._menus.set_for_chat(context.chat_id, known.preferences.language if known else None)

    async def _say(self, context: CommandContext, message: str) -> None:
        reply = say(await _translated(context, message))
        await self._replies.send(AddressedReply(reply, context.chat_id, context.user, context.topic))

    async def _change(self, chat: int, change: Callable[[CommandContext], None]) -> None:
        async with self._in_order.of(chat), self._locks.of(chat):
            await asyncio.to_thread(change, CommandContext(self._bot_context, chat, chat))


def _spoken(handle: Callable[[CommandContext], Reply], context: CommandContext) -> tuple[Reply, str]:
    """Return the reply, and its language."""
    language = context.spoken
    with speaking(language):
        return handle(context), language


async def _translated(context: CommandContext, message: str, **values: object) -> str:
    with speaking(await asyncio.to_thread(lambda: replace(context).spoken)):
        return _(message, **values)


async def _fetched(document: Document, largest: int, too_large: UserError) -> bytes | UserError:
    """Return a file's bytes, or why they cannot be had."""
    if (document.file_size or 0) > largest:
        return too_large
    try:
        return bytes(await (await document.get_file()).download_as_bytearray())
    except TelegramError:
        return UserError("Telegram did not give me the file. Please send it again.")


async def _toast(query: CallbackQuery, text: str) -> None:
    with suppress(TelegramError):  # a press that is too old to be answered still counts
        await query.answer(text[:200] or None, show_alert="/confirm@" in text)  # a code must stay until it is read


def _text_of(message: Message) -> str:
    return (message.text or message.caption or "").strip()


def _may_be_a_bet(message: Message) -> bool:
    """Say whether a message is a /bet, or plain text, which may have answered a question about a bet."""
    return _command_of(message)[0] in ("bet", "") and not _is_a_book(message)


def _is_a_book(message: Message) -> bool:
    """Say whether a message is a file that is no picture, with no other command than a bare /bet."""
    is_file = message.document is not None and not (message.document.mime_type or "").startswith(("image/", "video/"))
    name, _addressee = _command_of(message)
    return is_file and (not name or (name == "bet" and len(_text_of(message).split()) == 1))


def _is_atg_file(message: Message) -> bool:
    """Say whether a message is an XML file, with no other command than /bet or a pool game's."""
    file, (name, _addressee) = message.document, _command_of(message)
    is_xml = file is not None and ((file.file_name or "").lower().endswith(".xml") or file.mime_type in XML)
    return is_xml and (name in ("", "bet") or name.upper() in GAMES)


def _command_of(message: Message) -> tuple[str, str]:
    """Return the name of a message's command, and the bot that it names. Both are empty for plain text."""
    first = next(iter(_text_of(message).lower().split()), "")
    name, _at, addressee = first.partition("@")
    return (name[1:], addressee) if name.startswith("/") else ("", "")


def _is_in_chat(bot: ChatMember) -> bool:
    return bot.status not in (ChatMember.LEFT, ChatMember.BANNED) and getattr(bot, "is_member", True)


def _can_post(bot: ChatMember, chat: Chat) -> bool:
    if chat.type == Chat.CHANNEL:
        return bot.status == ChatMember.ADMINISTRATOR and getattr(bot, "can_post_messages", None) is not False
    return _is_in_chat(bot) and getattr(bot, "can_send_messages", True)
