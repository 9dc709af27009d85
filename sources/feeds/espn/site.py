"""How ESPN is asked, whatever the sport."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

import httpx

from betting.competitions.competition import Competition
from betting.competitions.rules import EASTERN, instant_at
from betting.sources import TROUBLE, Response

SOCCER, OTHER_SPORTS = "espn-soccer", "espn"
HOST = "site.api.espn.com"


def address(host: str, competition: Competition) -> str:
    return f"https://{host}/apis/site/v2/sports/{competition.ids[source_name(competition)]}"


def source_name(competition: Competition) -> str:
    """Return the name of the ESPN source that covers a competition.

    Football's scoreboards have a name of their own, so that an operator can turn them off alone.
    """
    return SOCCER if SOCCER in competition.ids else OTHER_SPORTS


def espn_day(instant: datetime) -> date:
    """Return the scoreboard's day for an instant. It is New York's day, whatever the competition."""
    return instant.astimezone(EASTERN).date()


def period_of(day: date) -> tuple[datetime, datetime]:
    return instant_at(day, time(), EASTERN), instant_at(day + timedelta(1), time(), EASTERN)


def headers_for(contact: str) -> Mapping[str, str]:
    """Return the headers to send to ESPN.

    ESPN takes a program's name only beside a web address. Without one, the HTTP library gives its own.
    """
    return {} if contact.startswith("http") else {"User-Agent": f"python-httpx/{httpx.__version__}"}


def refusal(answer: Response) -> Mapping[str, str]:
    """Return the memo for an answer in which ESPN refuses us.

    It refuses a whole machine and not one page, so the other pages wait too.
    """
    if answer.status != httpx.codes.FORBIDDEN:
        return {}
    return {TROUBLE: "ESPN refuses this machine (HTTP 403); see TIPSTER_ESPN_HOST in docs/sources.md"}
