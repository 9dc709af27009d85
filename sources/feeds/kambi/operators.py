"""The bookmakers behind Kambi's codes."""

from dataclasses import dataclass

from betting.prices.bookmakers import bookmaker

BASE = "https://eu-offering-api.kambicdn.com/offering/v2018"
# As The Odds API spells them, so that a bookmaker that both feeds quote counts once.
NAMES = {
    "atg": "ATG (SE)", "betmgmse": "BetMGM (SE)", "expektse": "Nya Expekt (SE)", "leose": "LeoVegas (SE)",
    "paf": "Paf", "svenskaspel": "Svenska Spel", "ubnl": "Unibet (NL)", "ubse": "Unibet (SE)", "ubuk": "Unibet",
}  # fmt: skip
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
