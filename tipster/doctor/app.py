"""Trying the Mini App's address, as a user's browser would."""

from urllib.parse import urlsplit

import httpx

from jobs.runtime import locks
from tipster.doctor.findings import Finding, Verdict
from tipster.settings import Settings
from web.app.guards import POLICY

NAME = "Mini App"
PATIENCE = 10  # seconds
NO_ADDRESS = "not served. To serve it, set TIPSTER_APP_URL to the address at which users reach it."
BAD_CERTIFICATE = "has a certificate that browsers refuse"
ONLY_HTTPS = "Telegram opens only https addresses, so it is reached by /app's link alone."


def examine_app(settings: Settings) -> Finding:
    if not (url := settings.app_url):
        return Finding(NAME, Verdict.NOTHING, NO_ADDRESS)
    if not (fault := _fault_of(url)):
        return Finding(NAME, Verdict.WORKS, f"{url} answers." + f" {ONLY_HTTPS}" * url.startswith("http:"))
    if fault == BAD_CERTIFICATE:
        return Finding(
            NAME, Verdict.FAILS, f"{url} {fault}. Telegram needs one from a public authority, as Caddy gets."
        )
    if not locks.is_running(settings.home):
        return Finding(NAME, Verdict.NOTHING, f"{url} {fault}. Tipster is not running, so try again once it is.")
    mend = (
        f"See that it leads to {settings.app_listen} (TIPSTER_APP_LISTEN), and what `tipster status` says of the app."
    )
    return Finding(NAME, Verdict.FAILS, f"{url} {fault}. {mend}")


def _fault_of(url: str) -> str:
    """Return what is wrong with the first page, if anything. The app is known by its content security policy."""
    is_local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")  # which no proxy can reach
    try:
        with httpx.stream("GET", url, timeout=PATIENCE, trust_env=not is_local) as answer:
            status, policies = answer.status_code, answer.headers.get_list("content-security-policy")
    except httpx.HTTPError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return BAD_CERTIFICATE
        return f"does not answer ({str(error) or type(error).__name__})"
    if status != httpx.codes.OK:
        return f"answers with status {status}"
    return "" if POLICY in policies else "answers, but not with Tipster's app"
