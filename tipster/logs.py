"""Logs: one line an event, on standard error, with no secret in them."""

import logging
from collections.abc import Sequence
from urllib.parse import quote


class OneLine(logging.Formatter):
    """A formatter that writes each event on one line, without secrets.

    It works on the finished line, since a token also turns up in tracebacks and in other libraries' messages.
    """

    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")
        self._secrets = [form for secret in secrets for form in (secret, quote(secret, safe=""))]

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return " | ".join(line.strip() for line in text.splitlines() if line.strip(" ^~"))


def configure(secrets: Sequence[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns of every tick that finds the last one running
    for ours in ("tipster", "research", "bot", "web", "jobs", "services"):
        logging.getLogger(ours).setLevel(logging.INFO)
