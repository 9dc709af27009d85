"""Checking the launch data that Telegram signs for a Mini App."""

import hmac
import json
from datetime import datetime
from typing import NamedTuple
from urllib.parse import parse_qsl

LASTS = 24 * 3600  # seconds
CLOCKS_DIFFER = 300  # seconds by which Telegram's may be ahead of ours


class User(NamedTuple):
    id: int
    first_name: str = ""


def signed_user(init_data: str, token: str, now: datetime) -> User | None:
    """Return the user, if this bot's token has signed the data within a day."""
    fields = dict(parse_qsl(init_data, keep_blank_values=True))
    given = fields.pop("hash", "")
    signed = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
    expected = hmac.new(hmac.digest(b"WebAppData", token.encode(), "sha256"), signed.encode(), "sha256").hexdigest()
    if not (token and hmac.compare_digest(given.encode(), expected.encode()) and "user" in fields):
        return None
    if not -CLOCKS_DIFFER <= now.timestamp() - int(fields["auth_date"]) <= LASTS:
        return None
    user = json.loads(fields["user"])
    return User(user["id"], user.get("first_name", ""))
