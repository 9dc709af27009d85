"""Signing a browser in to the app, and links that download a file without a sign-in."""

from datetime import timedelta

from betting.errors import UserError
from services.access import Caller
from services.context import BotContext
from storage.chats import app_tokens

LINK, BROWSER = "link", "browser"  # purposes; a download's is the path of its file
LINK_LASTS, BROWSER_LASTS = timedelta(minutes=10), timedelta(days=30)


def link(caller: Caller) -> str:
    """Return an address that signs one browser in. Its secret is in the fragment, which no server or preview sees."""
    if not caller.is_private:
        raise UserError("A link that signs in is only sent in a private chat with me.")
    return f"{caller.bot.app_url}/#signin={_issue(caller, LINK)}"


def redeem(bot: BotContext, token: str) -> str | None:
    """Use up a link's token, and return one for the browser to keep."""
    if _chat_of(bot, token, LINK) is None:  # so that a stranger cannot make the database write
        return None
    with bot.database.write() as session:
        if not (found := app_tokens.find(session, token, now := bot.clock())):
            return None
        app_tokens.revoke(session, token)
        return app_tokens.issue(session, found[0], BROWSER, now, now + BROWSER_LASTS)


def chat_of_browser(bot: BotContext, token: str) -> int | None:
    return _chat_of(bot, token, BROWSER)


def sign_out(bot: BotContext, token: str) -> None:
    with bot.database.write() as session:
        app_tokens.revoke(session, token)


def download_token(caller: Caller, path: str) -> str:
    return _issue(caller, path)


def download_of(bot: BotContext, token: str) -> tuple[int, str] | None:
    """Return the chat and the path that a download's token stands for."""
    with bot.database.read() as session:
        found = app_tokens.find(session, token, bot.clock())
    return found if found and found[1] not in (LINK, BROWSER) else None


def _issue(caller: Caller, purpose: str) -> str:
    with caller.write() as session:
        return app_tokens.issue(session, caller.chat_id, purpose, caller.now, caller.now + LINK_LASTS)


def _chat_of(bot: BotContext, token: str, purpose: str) -> int | None:
    with bot.database.read() as session:
        found = app_tokens.find(session, token, bot.clock())
    return found[0] if found and found[1] == purpose else None
