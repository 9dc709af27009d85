"""When Kambi says no, nothing more is asked in any sport for hours, and the operator is told why."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from betting.sources import TROUBLE, Response

REST = timedelta(hours=6)
REASONS = {
    400: "Kambi does not know the bookmaker code {code}; check TIPSTER_KAMBI",
    403: "Kambi refuses to give this machine the prices of {code}",
    429: "Kambi has asked for fewer requests, or does not know the bookmaker code {code}",
}


def remember(code: str, answer: Response) -> dict[str, str]:
    """For `Request.memo_on_failure`."""
    if answer.status not in REASONS or answer.at is None:
        return {}
    until = answer.at + REST
    why = f"{REASONS[answer.status].format(code=code)} (HTTP {answer.status})"
    rest = f"After that, the bot leaves it alone for {REST // timedelta(hours=1)} hours"
    return {TROUBLE: f"{why}. {rest}", _entry(code): until.isoformat()}


def resting_until(code: str, memo: Mapping[str, str]) -> datetime | None:
    until = memo.get(_entry(code))
    return datetime.fromisoformat(until) if until else None


def _entry(code: str) -> str:
    """By code, so that a corrected one is tried at once."""
    return f"refused/{code}"
