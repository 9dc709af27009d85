"""The one HTTP client: time-outs, retries, pacing, the size cap, conditional requests and the mirror."""

import io
import socket
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit
from weakref import WeakSet

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, stop_before_delay, wait_exponential

from betting.errors import Unreadable
from betting.sources import Request, Response
from sources.fetching.deadline import Deadline
from sources.fetching.pacing import Pacer


@dataclass(frozen=True, slots=True)
class Limits:
    megabytes: int = 32  # of an answer, once decoded
    silence: float = 20  # seconds without a byte
    longest: float = 120  # seconds for a whole fetch with its retries, however the answer trickles
    attempts: int = 3  # at a source that is down
    pause: float = 1.0  # seconds between requests to one host


RELEASE = version("tipster")
USUAL = Limits()
PACKINGS = "gzip", "x-gzip", "deflate"
BAD_PROXY = (
    "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used; "
    "write it like http://HOST:PORT or socks5://HOST:PORT, or unset it"
)
_certificates = cache(httpx.create_ssl_context)  # slow to load


class Missing(Unreadable):
    """The page is not there. A redirect counts, as football-data sends one to another league's file."""


class Refused(Unreadable):
    """The request was not accepted, and the answer may say why."""

    def __init__(self, why: str, answer: Response) -> None:
        super().__init__(why)
        self.answer = answer


class Unreachable(Unreadable):
    """The source is down or overloaded, so its other pages should wait too."""


class Throttled(Refused, Unreachable):
    """The source has asked for fewer requests, so this one is not repeated now."""


def is_missing(request: Request, fault: Unreadable) -> bool:
    """Say whether the fault only means that a page which need not be there is not."""
    if isinstance(fault, Refused) and fault.answer.status == request.missing_status:
        return request.may_be_missing
    return isinstance(fault, Missing) and request.may_be_missing


class Client:
    def __init__(
        self,
        mirror: str = "",
        contact: str = "",
        transport: httpx.BaseTransport | None = None,
        limits: Limits = USUAL,
        turns: Path | None = None,
    ) -> None:
        """Set up the client.

        The clients that are given the same folder of `turns` keep the pause between them, in any process.
        """
        self._mirror, self._limits = mirror.rstrip("/"), limits
        self._pause = 0.0 if mirror or transport else limits.pause
        self._pacer = Pacer(self._pause, turns)
        agent = f"tipster/{RELEASE} ({f'+{contact}' if contact else 'a private play-money bot'})"
        headers = {"User-Agent": agent, "Accept-Encoding": "gzip, deflate"}
        self._connections = WeakSet[socket.socket]()
        self._http: httpx.Client | None
        try:
            self._http = httpx.Client(headers=headers, transport=transport, verify=_certificates())
        except (ValueError, ImportError, httpx.InvalidURL):  # each fetch then says why, which status shows
            self._http = None

    def close(self) -> None:
        self._pacer.close()
        if self._http:
            self._http.close()

    def fetch(self, request: Request, etag: str = "", modified: str = "") -> Response | None:
        """Return the page, or None if it is unchanged since the answer with these validators.

        Raise Unreadable if it cannot be fetched.
        """
        usual = {"If-None-Match": etag, "If-Modified-Since": modified}
        usual["Cache-Control"] = "no-cache" if request.confirm_after else ""
        usual["Content-Type"] = "application/json" if request.json else ""
        headers = {**request.headers, **{name: value for name, value in usual.items() if value}}
        retrying = Retrying(
            retry=retry_if_exception(lambda error: type(error) is Unreachable),
            stop=stop_after_attempt(self._limits.attempts) | stop_before_delay(self._limits.longest),
            wait=wait_exponential(multiplier=2 * self._pause),
            reraise=True,
        )
        with Deadline(self._limits.longest, self._connections) as deadline:
            return retrying(self._ask, request, headers, deadline)

    def _ask(self, request: Request, headers: Mapping[str, str], deadline: Deadline) -> Response | None:
        if self._http is None:
            raise Unreadable(BAD_PROXY)
        limits = self._limits
        self._pacer.wait_for_turn(urlsplit(request.url).hostname or "")
        url = httpx.URL(request.url.replace("https://", f"{self._mirror}/", 1) if self._mirror else request.url)
        url = url.copy_with(fragment=None)
        url = url.copy_merge_params(dict(request.secrets)) if request.secrets else url
        silence, trace = min(limits.silence, deadline.left), {"trace": deadline.watch}
        try:
            with self._http.stream(
                request.method, url, content=request.json, headers=headers, timeout=silence, extensions=trace
            ) as response:
                return _read(response, limits, deadline)
        except httpx.RequestError as error:
            _check(deadline, limits)
            # The error's own text and its cause may hold the URL, and with it a key.
            raise Unreachable(f"no answer ({type(error).__name__})") from None


def _check(deadline: Deadline, limits: Limits) -> None:
    if not deadline.left:
        raise Unreachable(f"the answer took over {limits.longest:g} s") from None


def _read(response: httpx.Response, limits: Limits, deadline: Deadline) -> Response | None:
    status = response.status_code
    why = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status == httpx.codes.NOT_MODIFIED:
        return None
    if status == httpx.codes.NOT_FOUND or 300 <= status < 400:
        raise Missing(why)
    if status == httpx.codes.TOO_MANY_REQUESTS:
        raise Throttled(why, Response(b"", dict(response.headers), status))
    if status >= 500:
        raise Unreachable(why)
    answer = Response(_body(response, limits, deadline), dict(response.headers), status)
    if status != httpx.codes.OK:
        raise Refused(why, answer)
    return answer


def _body(response: httpx.Response, limits: Limits, deadline: Deadline) -> bytes:
    """Return an answer's body, unpacked within the limits.

    It is read as it was sent, since httpx would unpack it with no limit.
    """
    assert isinstance(response.stream, httpx.SyncByteStream)
    packings = [word for word in response.headers.get_list("content-encoding", True) if word.lower() in PACKINGS]
    if len(packings) > 1:
        raise Unreadable("the answer is compressed more than once")
    sent = io.BytesIO()
    for chunk in response.stream:
        sent.write(chunk)
        _check_size(sent.tell(), limits)
        _check(deadline, limits)
    _check(deadline, limits)  # an answer of no stated length seems to end when its connection is shut
    return _unpacked(sent.getvalue(), limits) if packings and sent.tell() else sent.getvalue()


def _unpacked(sent: bytes, limits: Limits) -> bytes:
    for header in (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS):  # gzip's or zlib's, or none
        with suppress(zlib.error):
            unpacking = zlib.decompressobj(header)
            body = unpacking.decompress(sent, limits.megabytes * 2**20 + 1)
            _check_size(len(body), limits)
            if unpacking.eof:
                return body
    raise Unreachable("the answer cannot be unpacked")


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.megabytes * 2**20:
        raise Unreadable(f"the answer is over {limits.megabytes} MB")
