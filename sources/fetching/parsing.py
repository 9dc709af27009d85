"""Running a request's parser."""

import logging
from dataclasses import replace
from datetime import datetime

from betting.errors import Unreadable
from betting.sources import ParseResult, Request, Response

log = logging.getLogger(__name__)


def parse_answer(request: Request, answer: Response, now: datetime) -> ParseResult:
    """Raises only Unreadable, since a fault of ours in one parser must not stop the other sources."""
    try:
        return request.parse(replace(answer, at=now))
    except Unreadable:
        raise
    except Exception as error:
        log.exception("%s could not be parsed", request.url)
        raise Unreadable(f"its parser failed ({type(error).__name__})") from error
