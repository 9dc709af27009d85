"""What is known of the operator's account, from the answers so far. All sports read and write the same memo."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

import msgspec

from betting.sources import NOTE, TROUBLE, Response
from sources.feeds.odds_api.budget import FREE_PLAN, Call, Credits, Endpoint
from sources.feeds.odds_api.calls import Calendar
from sources.formats.spreadsheets import number

SPENT = "the month's credits are spent, so live prices wait for the 1st"
REFUSED = "the key was refused; mend TIPSTER_ODDS_API_KEY and restart"
ASK_AGAIN = timedelta(days=1)  # with a refused key, for nothing: a lapsed one can be renewed


@dataclass(frozen=True)
class Account:
    memo: Mapping[str, str]
    mark: str  # a hash of the key: it tells a new one from the last, and reveals neither

    @property
    def is_new(self) -> bool:
        """Say whether the service has yet to answer a request with this key."""
        return self.memo.get("key") != self.mark

    @property
    def barred_until(self) -> datetime | None:
        refused = not self.is_new and self.memo.get("refused")
        return datetime.fromisoformat(refused) + ASK_AGAIN if refused else None

    def credits(self, now: datetime) -> Credits:
        known = not self.is_new and self.memo.get("credits")
        return msgspec.json.decode(known, type=Credits).as_of(now) if known else Credits(FREE_PLAN, FREE_PLAN, now)

    @cached_property
    def calendars(self) -> dict[str, Calendar]:
        return {name: msgspec.json.decode(body, type=Calendar) for name, body in self._under("calendar").items()}

    @cached_property
    def calls_made(self) -> dict[tuple[str, Endpoint], datetime]:
        return {(name, kind): datetime.fromisoformat(at) for kind in Endpoint for name, at in self._under(kind).items()}

    def after(self, answer: Response) -> dict[str, str]:
        """Return what an answer, good or bad, changes in the memo."""
        if answer.status == 401 and b"OUT_OF_USAGE_CREDITS" not in answer.body:
            return {"key": self.mark, "refused": answer.at.isoformat(), "credits": "", NOTE: "", TROUBLE: REFUSED}
        credits = _in_headers(answer) or self.credits(answer.at)
        left = 0 if answer.status == 401 else credits.left
        return {
            "key": self.mark,
            "refused": "",
            "credits": msgspec.json.encode(Credits(left, credits.monthly, answer.at)).decode(),
            NOTE: f"{left:,} of {credits.monthly:,} credits left",
            TROUBLE: "" if left else SPENT,
        }

    def _under(self, folder: str) -> dict[str, str]:
        parts = ((name.partition("/"), value) for name, value in self.memo.items())
        return {rest: value for (first, _, rest), value in parts if first == folder}


def listed(competition: str, calendar: Calendar) -> dict[str, str]:
    return {f"calendar/{competition}": msgspec.json.encode(calendar).decode()}


def called(call: Call, now: datetime) -> dict[str, str]:
    """Return what a call that has been paid for changes in the memo."""
    return {f"{call.endpoint}/{call.competition}": now.isoformat()}


def _in_headers(answer: Response) -> Credits | None:
    left, used = (number(answer.headers.get(f"x-requests-{name}", "")) for name in ("remaining", "used"))
    return None if left is None or used is None else Credits(max(0, int(left)), max(0, int(left + used)), answer.at)
