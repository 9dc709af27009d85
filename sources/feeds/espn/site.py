"""How ESPN is asked, whatever the sport."""

from collections.abc import Mapping

import httpx

from betting.sources import TROUBLE, Response

HOST = "site.api.espn.com"
CALLED_OFF = "STATUS_POSTPONED", "STATUS_CANCELED"


def address(host: str, sport: str, league: str) -> str:
    return f"https://{host}/apis/site/v2/sports/{sport}/{league}"


def headers_for(contact: str) -> Mapping[str, str]:
    """ESPN takes a program's name only beside a web address. Without one, the HTTP library gives its own."""
    return {} if contact.startswith("http") else {"User-Agent": f"python-httpx/{httpx.__version__}"}


def refusal(answer: Response) -> Mapping[str, str]:
    """It refuses a whole machine and not one page, so the other pages wait too."""
    if answer.status != httpx.codes.FORBIDDEN:
        return {}
    return {TROUBLE: "ESPN refuses this machine (HTTP 403); see TIPSTER_ESPN_HOST in docs/sources.md"}
