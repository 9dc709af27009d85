"""One page of a series' events."""

import re
from dataclasses import dataclass

from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from sources.feeds.coming_matches import Listed
from sources.feeds.polymarket.series import SportFormat
from sources.formats.lenient_json import Node

MATCH_SLUG = re.compile(r".+-\d{4}-\d\d-\d\d")  # a match's side bets add to it, and season bets have no date


@dataclass(frozen=True, slots=True)
class Page:
    matches: list[Listed]  # those that are neither in play nor over, by Polymarket's word
    length: int  # in events of any kind


def read_page(body: bytes, sport: SportFormat, competition: str, reading: ParsedBatch) -> Page:
    """What is left out is counted in `reading`. Raises Unreadable."""
    events = Node.parse(body, reading, competition).required_items("events")
    matches, faults = [], []
    for event in events:
        slug = event["slug"].text()
        event.where = slug[:60] or competition
        series = {each["id"].cell() for each in event["series"].items()}
        if series and str(sport.series[competition]) not in series:
            faults.append(("events of another league", event))
        elif slug and (event["parentEventId"] or not MATCH_SLUG.fullmatch(slug)):
            continue
        elif (match := _match(event, sport)) is None:
            faults.append(("matches with no teams or start", event))
        elif not any(event[state].flag() for state in ("live", "ended", "closed")):
            matches.append(match)
    if events and len(faults) == len(events):
        raise Unreadable(f"it holds only {faults[0][0]}")
    for what, event in faults:
        event.skip(what)
    return Page(matches, len(events))


def _match(event: Node, sport: SportFormat) -> Listed | None:
    """`startDate` is when it was listed, and not when it starts."""
    teams, start = event["title"].text().split(" vs. "), event["startTime"].instant()
    if len(teams) != 2 or teams[0] == teams[1] or start is None:
        return None
    home, away = teams if sport.home_first else reversed(teams)
    return Listed(home, away, start, sport.books(event, home, away))
