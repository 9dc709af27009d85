"""Running the Mini App's server: as a child process of `tipster run`, or within the demo."""

import errno
import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from betting.errors import UserError
from jobs.runtime.children import APP
from jobs.runtime.context import JobContext
from services.context import BotContext
from storage.db.driver import FAILURES
from storage.status import job_state
from tipster.settings import Settings, host_and_port
from tipster.wiring import bot_context_of
from web.app.routing import Telegram
from web.app.server import create_app, server_of

log = logging.getLogger(__name__)

FIRST_SIGN_OF_LIFE = 3.0  # seconds; not at once, so that a server that dies as it starts goes on backing off
SIGN_OF_LIFE = 60.0  # seconds between later entries in the table of jobs


def serve(settings: Settings, context: JobContext) -> None:
    """Serve until the process is ended. If this returns, the server has failed."""
    try:
        listener = listen(*host_and_port(settings.app_listen))
    except UserError as error:
        _note_failure(context, str(error))
        return
    token = settings.telegram_token.get_secret_value() if settings.telegram_token else ""
    with serving(bot_context_of(settings, context), Telegram(token, settings.telegram_url), listener) as server:
        log.info("The app is at %s, and listens on %s", settings.app_url, settings.app_listen)
        server.join(FIRST_SIGN_OF_LIFE)
        while server.is_alive():
            with suppress(*FAILURES), context.database.write(durable=False) as session:  # as with a full disk
                job_state.job_succeeded(session, job_state.job(session, APP, ""), context.clock())
            server.join(SIGN_OF_LIFE)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = "another program has it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise UserError(f"it cannot listen on port {port} of {host}: {cause}. Change TIPSTER_APP_LISTEN.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms for its head
    return listener


@contextmanager
def serving(bot_context: BotContext, telegram: Telegram, listener: socket.socket) -> Iterator[threading.Thread]:
    """Serve in a thread while the block lasts. In the main thread, uvicorn would take over the signals."""
    server = server_of(create_app(bot_context, telegram))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join()


def _note_failure(context: JobContext, error: str) -> None:
    """Store the server's failure for the status report.

    The server is tried again and again, but its failure is logged only once for each start of the bot.
    """
    with context.database.write() as session:
        before = job_state.job(session, APP, "")
        job_state.job_failed(session, before, error, context.clock())
    if before.requests or before.error != error:
        log.error("%s: %s", APP, error)
