"""The chat in a terminal, where a button is pressed by typing its number."""

import asyncio
import os
import sys
import threading
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from bot import routing
from bot.commands.membership import subscribe
from bot.context import BotContext
from bot.messages import Batch
from bot.outbox_worker import ChatLocks, OutboxWorker
from bot.replies import Bold, Button, Reply, pack
from bot.routing import CommandContext

CHAT = 0  # no Telegram chat has this id
WIDTH = 84


class Terminal:
    def __init__(self, bot_context: BotContext, folder: Path, console: Console | None = None) -> None:
        """Charts and files are saved in the folder."""
        self._bot_context, self._folder, self._console = bot_context, folder, console or Console()
        self._buttons: list[Button] = []
        self._locks = ChatLocks()
        self.drawn_at = 0.0  # by the monotonic clock
        self.worker = OutboxWorker(bot_context, self, self._locks, only=CHAT)

    async def hear(self, line: str) -> None:
        numbers = {str(number): button for number, button in enumerate(self._buttons, 1)}
        chosen = numbers.get(line.strip())
        route = routing.pressed(chosen.data) if chosen else routing.typed(line)
        async with self._locks.of(CHAT):
            self._show(await asyncio.to_thread(route.answer, CommandContext(self._bot_context, CHAT, CHAT)))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Whoever runs the bot is its first subscriber."""
        context = CommandContext(self._bot_context, CHAT, CHAT)
        if context.known is None:
            subscribe(context)
        stopped = context.known is not None and not context.known.subscribed
        coming = "Send /start to get tips again" if stopped else "Tips come by themselves"
        self._draw([f"No Telegram token is set, so this is the chat. {coming}. Try /help; Ctrl-C ends it."])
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

    async def push(self, batch: Batch, lines: Sequence[str]) -> int:
        self._draw(lines)
        return 1  # a terminal has no use for ids

    async def edit(self, batch: Batch, message: int, lines: Sequence[str]) -> None:
        """What has scrolled by cannot be changed, so it is drawn again."""
        self._draw(lines, remark="edited · ")

    def _show(self, reply: Reply) -> None:
        after = [reply.toast] if reply.toast else []
        if reply.buttons or reply.edit:
            self._buttons = []
        for row in reply.buttons:
            after.append("  ".join(f"[{n}] {key.label}" for n, key in enumerate(row, len(self._buttons) + 1)))
            self._buttons += row
        if reply.attachment:
            path = self._folder / reply.attachment.name
            try:
                path.touch(mode=0o600)
                path.write_bytes(reply.attachment.content)
                after.append(f"Saved as {path}")
            except OSError as error:
                after.append(f"It could not be saved as {path}: {error.strerror}.")
        for message in pack([*reply.paragraphs, *([after] if after else [])]):
            self._draw(message.lines)

    def _draw(self, lines: Sequence[str], remark: str = "") -> None:
        text = Text("\n").join(Text(_harmless(line), "bold" if isinstance(line, Bold) else "") for line in lines)
        stamp = (
            CommandContext(self._bot_context, CHAT, CHAT).formatter.moment(self._bot_context.clock())
            + " · simulated" * self._bot_context.simulated
        )
        width = min(WIDTH, self._console.width)
        self._console.print(Panel(text, title=remark + stamp, title_align="right", width=width, border_style="dim"))
        self.drawn_at = time.monotonic()


def _harmless(line: str) -> str:
    """A name from a source must not steer the terminal."""
    return "".join(character for character in line if not ("\0" <= character < " " or "\x7f" <= character < "\xa0"))


def _listen(loop: asyncio.AbstractEventLoop, lines: "asyncio.Queue[str | None]") -> None:
    # Unbuffered: a thread that waits inside sys.stdin holds a lock that the interpreter needs in order to exit.
    with suppress(OSError, RuntimeError), os.fdopen(os.dup(sys.stdin.fileno()), "rb", buffering=0) as typed:
        for line in typed:
            loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace"))
        loop.call_soon_threadsafe(lines.put_nowait, None)
