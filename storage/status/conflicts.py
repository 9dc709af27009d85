"""The last time that Telegram said that something else takes this bot's updates."""

from datetime import datetime

import msgspec

from betting.problems import Problem
from storage.db.state import State


class Conflict(msgspec.Struct, frozen=True):
    at: datetime
    webhook: bool  # otherwise, another program polls with the same token

    @property
    def problem(self) -> Problem:
        if self.webhook:
            return Problem(
                "a webhook takes this bot's commands (HTTP 409). Stop the program that set it, and restart this bot"
            )
        return Problem(
            "a second copy of this bot uses the same token, and takes some of its commands (HTTP 409). "
            "Stop that copy, or get a new token from @BotFather"
        )


LATEST = State("telegram-conflict", Conflict)
