"""The one HTTP client: time-outs, retries, pacing, the size cap, conditional requests and the mirror."""

import time
from collections.abc import Mapping
from importlib.metadata import version
from urllib.parse import urlsplit

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from betting.errors import Unreadable
from betting.sources import Answer, Request

LARGEST = 32 * 2**20  # bytes, once decoded
LONGEST = 120  # seconds for a whole answer, however it trickles
PAUSE = 1.0  # seconds between requests to one host


class Missing(Unreadable):
    """The page is not there. A redirect counts, as football-data sends one to another league's file."""


class Unreachable(Unreadable):
    """The source is down or overloaded, so its other pages should wait too."""


class Throttled(Unreachable):
    """The source has asked for fewer requests, so this one is not repeated now."""


class Client:
    def __init__(self, mirror: str = "", contact: str = "", transport: httpx.BaseTransport | None = None) -> None:
        self._mirror = mirror.rstrip("/")
        self._pause = 0.0 if mirror or transport else PAUSE
        self._asked_at: dict[str, float] = {}
        agent = f"tipster/{version('tipster')} ({f'+{contact}' if contact else 'a private play-money bot'})"
        self._http = httpx.Client(headers={"User-Agent": agent}, timeout=20, transport=transport)

    def close(self) -> None:
        self._http.close()

    def fetch(self, request: Request, etag: str = "", modified: str = "") -> Answer | None:
        """None if the page is unchanged since the answer that had these validators. Raises Unreadable."""
        validators = {"If-None-Match": etag, "If-Modified-Since": modified}
        headers = {**request.headers, **{name: value for name, value in validators.items() if value}}
        retrying = Retrying(
            retry=retry_if_exception(lambda error: type(error) is Unreachable),
            stop=stop_after_attempt(3),
            wait=wait_exponential(multiplier=2 * self._pause),
            reraise=True,
        )
        return retrying(self._ask, request, headers)

    def _ask(self, request: Request, headers: Mapping[str, str]) -> Answer | None:
        host = urlsplit(request.url).netloc
        time.sleep(max(0.0, self._asked_at.get(host, 0.0) + self._pause - time.monotonic()))
        url = httpx.URL(request.url.replace("https://", f"{self._mirror}/", 1) if self._mirror else request.url)
        url = url.copy_merge_params(dict(request.secrets)) if request.secrets else url
        try:
            with self._http.stream(request.method, url, headers=headers) as response:
                return _read(response)
        except httpx.RequestError as error:
            # The error's own text and its cause may hold the URL, and with it a key.
            raise Unreachable(f"no answer ({type(error).__name__})") from None
        finally:
            self._asked_at[host] = time.monotonic()


def _read(response: httpx.Response) -> Answer | None:
    status = response.status_code
    if status == httpx.codes.NOT_MODIFIED:
        return None
    if status != httpx.codes.OK:
        gone = status == httpx.codes.NOT_FOUND or 300 <= status < 400
        fault = Missing if gone else Throttled if status == 429 else Unreachable if status >= 500 else Unreadable
        raise fault(f"HTTP {status} {httpx.codes.get_reason_phrase(status)}")
    body, deadline = bytearray(), time.monotonic() + LONGEST
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > LARGEST:
            raise Unreadable(f"the answer is over {LARGEST // 2**20} MB")
        if time.monotonic() > deadline:
            raise Unreachable(f"the answer took over {LONGEST} s")
    return Answer(bytes(body), dict(response.headers))
