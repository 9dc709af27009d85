"""An invented world that answers in each publisher's own format, for the demo and the tests."""

from collections.abc import Callable, Sequence
from datetime import datetime

import httpx

from betting.sources import Site


def transport(sites: Sequence[Site], clock: Callable[[], datetime]) -> httpx.MockTransport:
    """Stands in for the network."""

    def answer(request: httpx.Request) -> httpx.Response:
        pages = (site.answer(str(request.url), clock()) for site in sites)
        page = next((page for page in pages if page is not None), None)
        return httpx.Response(404) if page is None else httpx.Response(200, content=page)

    return httpx.MockTransport(answer)
