"""The chat in a terminal, where a button is pressed by typing its number."""

import asyncio
import os
import sys
import threading
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from babel import default_locale
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from bot import commands  # noqa: F401 - importing them registers them
from bot.core import routing
from bot.core.replies import Bold, Button, Reply, pack
from bot.core.routing import CommandContext
from bot.delivery.messages import Batch, Buttons
from bot.delivery.outbox_worker import ChatLocks, OutboxWorker
from services.context import BotContext
from services.membership import subscribe
from services.wording.language import ENGLISH, _, speaking, supported

CHAT = 0  # no Telegram chat has this id
WIDTH = 84


class Terminal:
    def __init__(self, bot_context: BotContext, folder: Path, console: Console | None = None) -> None:
        """Set up the chat, which saves its charts and files in the folder."""
        self._bot_context, self._folder, self._console = bot_context, folder, console or Console()
        self._buttons: list[Button] = []
        self._locks, self._language = ChatLocks(), ENGLISH
        self.drawn_at = 0.0  # by the monotonic clock
        self.worker = OutboxWorker(bot_context, self, self._locks, only=CHAT)

    async def hear(self, line: str) -> None:
        numbers = {str(number): button for number, button in enumerate(self._buttons, 1)}
        chosen = numbers.get(line.strip())
        route = routing.pressed(chosen.data) if chosen else routing.typed(line.strip().removeprefix("="))
        async with self._locks.of(CHAT):
            reply = await asyncio.to_thread(route.answer, self._context())
            with speaking(self._context().spoken):
                self._show(reply)

    def number_of(self, label: str) -> str:
        """Return what to type for the latest button that has this in its label."""
        return str(max(number for number, button in enumerate(self._buttons, 1) if label in button.label))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Run the chat while the block lasts.

        Whoever runs the bot is its first subscriber, and starts in the terminal's language.
        """
        self._language = supported(default_locale())
        context = self._context()
        if context.known is None:
            subscribe(context)
        with speaking(context.preferences.language):
            coming = _("Tips come by themselves.") if context.is_subscribed else _("Send /start to get tips again.")
            self._draw([_("No Telegram token is set, so this is the chat. Try /help; Ctrl-C ends it."), coming])
        parts = [asyncio.create_task(self.worker.run()), asyncio.create_task(self.converse())]
        try:
            yield
        finally:
            for part in parts:
                part.cancel()
            await asyncio.gather(*parts, return_exceptions=True)

    async def converse(self) -> None:
        """Answer standard input until it ends."""
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        threading.Thread(target=_listen, args=(asyncio.get_running_loop(), lines), daemon=True).start()
        while (line := await lines.get()) is not None:
            if line.strip():
                await self.hear(line)

    async def push(self, batch: Batch, lines: Sequence[str], buttons: Buttons) -> int:
        self._draw([*lines, *self._numbered(buttons)])
        return 1  # a terminal has no use for ids

    async def edit(self, batch: Batch, message: int, lines: Sequence[str], buttons: Buttons) -> None:
        """Draw an edited message again, as what has scrolled by cannot be changed."""
        self._draw([*lines, *self._numbered(buttons)], edited=True)

    def _context(self) -> CommandContext:
        return CommandContext(self._bot_context, CHAT, CHAT, language=self._language)

    def _show(self, reply: Reply) -> None:
        after = [reply.toast] if reply.toast else []
        if any(key.data for row in reply.buttons for key in row) or reply.edit:
            self._buttons = []
        after += self._numbered(reply.buttons)
        if reply.buttons and reply.expects:
            after.append(_("A button's number presses it. To answer with that number, type = before it."))
        if reply.attachment:
            path = self._folder / reply.attachment.name
            try:
                path.touch(mode=0o600)
                path.write_bytes(reply.attachment.content)
                after.append(_("Saved as {path}", path=path))
            except OSError as error:
                after.append(_("It could not be saved as {path}: {cause}.", path=path, cause=error.strerror))
        for message in pack([*reply.paragraphs, *([after] if after else [])]):
            self._draw(message.lines)

    def _numbered(self, buttons: Buttons) -> list[str]:
        """Return the buttons as numbered lines.

        The numbers go on from the last, so that a push never changes what one on the screen means.
        """
        lines = []
        for row in buttons:
            keys = [key for key in row if key.data]
            lines.append("  ".join(f"[{n}] {key.label}" for n, key in enumerate(keys, len(self._buttons) + 1)))
            lines += [f"{key.label} {key.url}" for key in row if key.url]
            self._buttons += keys
        return list(filter(None, lines))

    def _draw(self, lines: Sequence[str], edited: bool = False) -> None:
        links = [line for line in lines if line.startswith(("http://", "https://"))]
        framed = (line for line in lines if line not in links)
        text = Text("\n").join(Text(_harmless(line), "bold" if isinstance(line, Bold) else "") for line in framed)
        text.rstrip()
        context = self._context()
        with speaking(context.preferences.language):
            stamp = [_("edited")] * edited + [context.formatter.moment(context.now)]
            stamp += [_("simulated")] * self._bot_context.simulated
        width = min(WIDTH, self._console.width)
        self._console.print(Panel(text, title=" · ".join(stamp), title_align="right", width=width, border_style="dim"))
        for link in links:  # the frame would break a long one, which could then be neither clicked nor copied
            self._console.print(Text(_harmless(link)), soft_wrap=True)
        self.drawn_at = time.monotonic()


def _harmless(line: str) -> str:
    """Return a line without control characters, as a name from a source must not steer the terminal."""
    return "".join(character for character in line if not ("\0" <= character < " " or "\x7f" <= character < "\xa0"))


def _listen(loop: asyncio.AbstractEventLoop, lines: "asyncio.Queue[str | None]") -> None:
    # Unbuffered: a thread that waits inside sys.stdin holds a lock that the interpreter needs in order to exit.
    with suppress(OSError, RuntimeError), os.fdopen(os.dup(sys.stdin.fileno()), "rb", buffering=0) as typed:
        for line in typed:
            loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace"))
        loop.call_soon_threadsafe(lines.put_nowait, None)
