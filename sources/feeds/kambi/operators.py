"""The bookmakers behind Kambi's codes."""

from dataclasses import dataclass

from betting.prices.bookmakers import bookmaker, known

BASE = "https://eu-offering-api.kambicdn.com/offering/v2018"
NAMES = {firm.kambi: firm.name for firm in known().values() if firm.kambi}
LANGUAGES = {"SE": "sv_SE", "NL": "nl_NL"}


@dataclass(frozen=True, slots=True)
class Operator:
    code: str

    @property
    def bookmaker(self) -> str:
        return NAMES.get(self.code, f"Kambi ({self.code})")

    def url(self, page: str) -> str:
        """Asked as the bookmaker's own site asks."""
        country = bookmaker(self.bookmaker).country or "GB"
        return f"{BASE}/{self.code}/{page}.json?lang={LANGUAGES.get(country, 'en_GB')}&market={country}"
