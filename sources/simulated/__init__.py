"""An invented world that answers in each publisher's own format, for the demo and the tests."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Protocol

import httpx

from sources.simulated import afl, espn, football, kambi, polymarket, trotting


class Site(Protocol):
    """A publisher in the simulated world."""

    def answer(self, url: str, now: datetime) -> bytes | None:
        """Return the page as it reads at that instant, or None if it is missing or someone else's.

        A request's body, if it has one, follows the address after a space.
        """


SITES: Sequence[Site] = football, polymarket, kambi, espn, trotting, afl


def page_at(sites: Sequence[Site], url: str, body: bytes, now: datetime) -> bytes | None:
    asked = f"{url} {body.decode()}" if body else url
    return next((page for site in sites if (page := site.answer(asked, now)) is not None), None)


def transport(sites: Sequence[Site], clock: Callable[[], datetime]) -> httpx.MockTransport:
    """Return a transport that stands in for the network, and answers from these sites."""

    def answer(request: httpx.Request) -> httpx.Response:
        page = page_at(sites, str(request.url), request.content, clock())
        return httpx.Response(404) if page is None else httpx.Response(200, content=page)

    return httpx.MockTransport(answer)
