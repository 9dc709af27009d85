"""What was found out about Telegram or one source."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum
from urllib.parse import quote

from betting.sources import Response


class Verdict(Enum):
    WORKS = "✅"
    NOTHING = "💤"  # no fault, but nothing to show for it
    FAILS = "❌"


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Verdict
    text: str  # what was found, or the cause and the mend
    answers: Mapping[str, Response] = field(default_factory=dict)  # by address
    secrets: Collection[str] = field(default=(), repr=False)  # any of these may be echoed in an answer

    @property
    def line(self) -> str:
        """Return the finding as one printable line with no secrets.

        A source's text can hold anything, and must not steer the terminal.
        """
        text = self.without_secrets(f"{self.verdict.value} {self.name}: {self.text}".encode(errors="replace")).decode()
        return "".join(letter if letter.isprintable() else " " for letter in text)

    def without_secrets(self, data: bytes) -> bytes:
        for secret in filter(None, self.secrets):
            for form in (secret, quote(secret, safe="")):
                data = data.replace(form.encode(), b"[secret]")
        return data
