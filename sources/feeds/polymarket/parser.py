"""One page of a series' events."""

import re

from betting.competitions.competition import Competition
from betting.errors import Unreadable
from betting.events.listings import Listing
from betting.events.reports import ParsedBatch
from betting.prices.markets import MarketCode
from sources.feeds.polymarket.markets import football_books, nba_books
from sources.formats.lenient_json import Node

NAME = "polymarket"
MATCH_SLUG = re.compile(r".+-\d{4}-\d\d-\d\d")  # a match's side bets add to it, and season bets have no date


def read_page(body: bytes, competition: Competition, reading: ParsedBatch) -> tuple[list[Listing], int]:
    """Return the matches that have not begun, and the number of events of any kind. Raises Unreadable."""
    events = Node.parse(body, reading, competition.code).required_items("events")
    matches, faults = [], []
    for event in events:
        slug = event["slug"].text()
        event.where = slug[:60] or competition.code
        series = {each["id"].cell() for each in event["series"].items()}
        if series and competition.ids[NAME] not in series:
            faults.append(("events of another league", event))
        elif slug and (event["parentEventId"] or not MATCH_SLUG.fullmatch(slug)):
            continue
        elif (match := _match(event, competition)) is None:
            faults.append(("matches with no teams or start", event))
        elif not any(event[state].flag() for state in ("live", "ended", "closed")):
            matches.append(match)
    if events and len(faults) == len(events):
        raise Unreadable(f"it holds only {faults[0][0]}")
    for what, event in faults:
        event.skip(what)
    return matches, len(events)


def _match(event: Node, competition: Competition) -> Listing | None:
    """`startDate` is when it was listed, and not when it starts."""
    teams, start = event["title"].text().split(" vs. "), event["startTime"].instant()
    if len(teams) != 2 or teams[0] == teams[1] or start is None:
        return None
    if competition.rules.main_market is MarketCode.RESULT:
        (home, away), books = teams, football_books(event, *teams)
    else:  # the American sports name the visitors first
        (away, home), books = teams, nba_books(event, *reversed(teams))
    return Listing(event["slug"].text(), competition.code, home, away, start, books=books)
