"""Where the bot is on Telegram, as it learnt at its last start. The site links to it."""

import msgspec

from storage.db.state import State


class BotAddress(msgspec.Struct, frozen=True):
    username: str
    invite_only: bool


LATEST = State("bot-address", BotAddress)
