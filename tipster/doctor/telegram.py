"""Asking Telegram who the bot is. That takes no update from a running bot, and sends no message."""

from contextlib import closing
from urllib.parse import quote

from betting.errors import Unreadable
from betting.sources import ParseResult, Request, Response, never
from sources.fetching.http import Client, Limits, Missing, Refused, Throttled, Unreachable
from sources.formats.lenient_json import Node
from tipster.doctor.findings import Finding, Verdict
from tipster.settings import Settings

NAME = "Telegram"
NO_TOKEN = (
    "not asked, so the chat is this terminal. For Telegram, set TIPSTER_TELEGRAM_TOKEN to a token from @BotFather."
)
NO_ADMINS = "Nobody is told of faults: send it /id, and put that number in TIPSTER_ADMINS."


def examine_telegram(settings: Settings) -> Finding:
    if settings.telegram_token is None:
        return Finding(NAME, Verdict.NOTHING, NO_TOKEN)
    token = settings.telegram_token.get_secret_value()
    request = Request(f"{settings.telegram_url}/bot{quote(token, safe=':')}/getMe", lambda _: ParseResult(), never)
    answer = None
    try:
        with closing(Client(limits=Limits(attempts=1))) as client:
            answer = client.fetch(request) or Response(b"")
        verdict, text = Verdict.WORKS, f"the bot is @{_username(answer)}."
        if not settings.admins:
            text += f" {NO_ADMINS}"
    except Unreadable as fault:
        answer = fault.answer if isinstance(fault, Refused) else answer
        verdict, text = Verdict.FAILS, f"{fault}. {_mend(fault)}"
    return Finding(NAME, verdict, text, {"getMe": answer} if answer else {}, [token, *settings.secrets])


def _username(answer: Response) -> str:
    if username := Node.parse(answer.body)["result"]["username"].text():
        return username
    raise Unreadable("the answer names no bot")


def _mend(fault: Unreadable) -> str:
    if isinstance(fault, Throttled):
        return "Try again in a minute."
    if isinstance(fault, Missing):  # Telegram's answer to what does not look like a token
        return "Copy TIPSTER_TELEGRAM_TOKEN again from @BotFather, and check TIPSTER_TELEGRAM_URL if it is set."
    if isinstance(fault, Refused) and fault.answer.status == 401:
        return "Copy TIPSTER_TELEGRAM_TOKEN again from @BotFather."
    if isinstance(fault, Unreachable):
        return "Check this machine's network, and TIPSTER_TELEGRAM_URL if it is set."
    return "Check TIPSTER_TELEGRAM_URL and any proxy."
