"""What every request passes first: limits on its size and rate, and a check that it comes from our own page."""

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 32 * 1024  # bytes
LONGEST_HEAD = 16 * 1024  # bytes in the address and the headers
OUR_PAGE = "x-tipster"  # another site cannot send this header, as we allow no cross-origin request
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors https://web.telegram.org"
)
HEADERS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


class Rates:
    """Strangers are counted apart from subscribers, so that they cannot use up a subscriber's allowance."""

    SUBSCRIBER = RateLimitItemPerSecond(100, 10)  # for each chat, in ten seconds
    STRANGER = RateLimitItemPerSecond(300, 10)  # for each address; opening the app takes seven requests
    LIST_OF_GROUPS = 20  # requests that it counts as, since Telegram is asked about each group

    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def admit_chat(self, chat: int, request: Request) -> None:
        cost = self.LIST_OF_GROUPS if request.url.path.endswith("/groups") else 1
        if not self._limiter.hit(self.SUBSCRIBER, "chat", str(chat), cost=cost):
            raise HTTPException(429, headers={"retry-after": "10"})

    def admit_stranger(self, request: Request) -> None:
        if not self._limiter.hit(self.STRANGER, "address", request.client.host if request.client else ""):
            raise HTTPException(429, headers={"retry-after": "10"})


async def body_of(request: Request) -> str:
    """Return the body of a request from our own page, and refuse any other before it is read."""
    if request.headers.get("sec-fetch-site") in ("same-site", "cross-site"):  # a neighbour's page gets our cookie sent
        raise HTTPException(403)
    if request.method != "POST":
        return ""
    if OUR_PAGE not in request.headers:
        raise HTTPException(403)
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_BODY:
            raise HTTPException(413)
    return body.decode(errors="replace")


class SafeHeaders:
    """It adds the policy to every answer, errors included."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(Headers(HEADERS))
            await send(message)

        await self._app(scope, receive, send_with_headers)
