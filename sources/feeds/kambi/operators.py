"""The bookmakers whose sites Kambi serves, and how each is asked. One that refuses us is left alone for a while."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from betting.prices.bookmakers import bookmaker, known
from betting.sources import TROUBLE, Response

BASE = "https://eu-offering-api.kambicdn.com/offering/v2018"
NAMES = {firm.kambi: firm.name for firm in known().values() if firm.kambi}
LANGUAGES = {"SE": "sv_SE", "NL": "nl_NL"}
REST = 6  # hours
REFUSALS = {
    400: "Kambi does not know the bookmaker code {code}; check TIPSTER_KAMBI",
    403: "Kambi refuses to give this machine the prices of {code}",
    429: "Kambi has asked for fewer requests, or does not know the bookmaker code {code}",
}


@dataclass(frozen=True, slots=True)
class Operator:
    code: str

    @property
    def bookmaker(self) -> str:
        return NAMES.get(self.code, f"Kambi ({self.code})")

    def url(self, page: str) -> str:
        """Return the address as the bookmaker's own site asks for it."""
        country = bookmaker(self.bookmaker).country or "GB"
        return f"{BASE}/{self.code}/{page}.json?lang={LANGUAGES.get(country, 'en_GB')}&market={country}"

    def refusal(self, answer: Response) -> dict[str, str]:
        """Return the memo of a refusal. It names the code, so that a corrected one is tried at once."""
        if answer.status not in REFUSALS:
            return {}
        why = f"{REFUSALS[answer.status].format(code=self.code)} (HTTP {answer.status})"
        rest = {f"refused/{self.code}": (answer.at + timedelta(hours=REST)).isoformat()}
        return rest | {TROUBLE: f"{why}. After that, the bot leaves it alone for {REST} hours"}

    def resting_until(self, memo: Mapping[str, str]) -> datetime | None:
        until = memo.get(f"refused/{self.code}")
        return datetime.fromisoformat(until) if until else None
