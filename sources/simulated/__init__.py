"""An invented world that answers in each publisher's own format, for the demo and the tests."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Protocol

import httpx

from sources.simulated import afl, espn, football, kambi, polymarket, trotting


class Site(Protocol):
    """A publisher in the simulated world."""

    def answer(self, url: str, now: datetime) -> bytes | None:
        """Return the page as it reads at that instant, or None if it is missing or someone else's."""


SITES: Sequence[Site] = football, polymarket, kambi, espn, trotting, afl


def transport(sites: Sequence[Site], clock: Callable[[], datetime]) -> httpx.MockTransport:
    """Stand in for the network."""

    def answer(request: httpx.Request) -> httpx.Response:
        pages = (site.answer(str(request.url), clock()) for site in sites)
        page = next((page for page in pages if page is not None), None)
        return httpx.Response(404) if page is None else httpx.Response(200, content=page)

    return httpx.MockTransport(answer)
