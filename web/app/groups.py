"""The groups that a user may reach from the app. Telegram is asked each time, so leaving one counts at once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import httpx

from betting.errors import UserError
from services import group_systems
from web.app.routing import AppCaller, Telegram

PATIENCE = 5  # seconds
AT_ONCE = 5  # questions to Telegram


@dataclass(frozen=True, slots=True)
class Group:
    caller: AppCaller  # the same user, in that group
    title: str
    may_write: bool


def group_of(caller: AppCaller, chat: int) -> Group:
    """Return a subscribed group of which the caller is a member, and refuse any other in the same words."""
    if group := _group(caller, chat):
        return group
    raise UserError("That is not a group of yours that subscribes to this bot.")


def groups_of(caller: AppCaller) -> list[Group]:
    with ThreadPoolExecutor(AT_ONCE) as asking:
        return list(filter(None, asking.map(partial(_group, caller), group_systems.likely_groups(caller))))


def _group(caller: AppCaller, chat: int) -> Group | None:
    there = replace(caller, chat_id=chat, is_admin=False)
    if there.is_private or not there.is_subscribed:
        return None
    member = _ask(caller.telegram, "getChatMember", chat_id=chat, user_id=caller.user)
    there.is_admin = member.get("status") in ("creator", "administrator")
    if not (there.is_admin or member.get("status") == "member" or member.get("is_member")):
        return None
    about = _ask(caller.telegram, "getChat", chat_id=chat)
    if not about or (about.get("type") == "channel" and not there.is_admin):  # only its admins speak in a channel
        return None
    all_may_write = about.get("permissions", {}).get("can_send_messages", True)
    return Group(there, about.get("title", ""), there.is_admin or member.get("can_send_messages", all_may_write))


def _ask(telegram: Telegram, method: str, **fields: int) -> dict[str, Any]:
    """Return Telegram's answer, which is empty if it will not speak of that chat or user."""
    try:
        if telegram.token and telegram.url:
            response = _client().post(f"{telegram.url}/bot{telegram.token}/{method}", data=fields)
            return {} if response.status_code in (400, 403) else dict(response.raise_for_status().json()["result"])
    except (httpx.HTTPError, ValueError, KeyError, TypeError):
        pass  # it is not logged, as its text has the token
    raise UserError("Telegram cannot be asked about your groups just now. Try again in a while.")


@cache
def _client() -> httpx.Client:
    return httpx.Client(timeout=PATIENCE)
