"""The lists of leagues and of a league's events. They are cached for minutes, so their prices are not used."""

import re
from datetime import datetime

from msgspec import Struct

from betting.competitions.competition import Competition
from betting.errors import Unreadable
from betting.events.listings import Listing
from betting.events.reports import ParsedBatch
from betting.prices.markets import MarketCode
from betting.prices.quotes import MarketOdds
from sources.feeds.polymarket.markets import Market, result_market, two_way_markets
from sources.formats.lenient_json import Node

NAME = "polymarket"
MATCH_SLUG = re.compile(r".+-\d{4}-\d\d-\d\d")  # a match's side bets add to it, and season bets have no date
SERIES_ID = re.compile(r"[0-9]{1,12}")


class Match(Struct, frozen=True, array_like=True):
    slug: str
    competition: str
    home: str
    away: str
    start: datetime
    markets: tuple[Market, ...]  # those that are open

    def listing(self, books: tuple[MarketOdds, ...]) -> Listing:
        return Listing(self.slug, self.competition, self.home, self.away, self.start, books=books)


def read_series(body: bytes) -> dict[str, str]:
    """Return each league's current series, by the league's id. Raises Unreadable."""
    rows = ((league["sport"].word(), league["series"].cell()) for league in Node.parse(body).required_items("leagues"))
    found = {league: series for league, series in rows if SERIES_ID.fullmatch(series)}
    if not found:
        raise Unreadable("it names no league's series")
    return found


def read_page(body: bytes, competition: Competition, series: str, reading: ParsedBatch) -> tuple[list[Match], str]:
    """Return the matches that have not begun, and the cursor of the next page, if any. Raises Unreadable."""
    page = Node.parse(body, reading, competition.code)
    events, matches, faults = page["events"].required_items("events"), [], []
    for event in events:
        slug = event["slug"].text()
        event.where = slug[:60] or competition.code
        its_series = {each["id"].cell() for each in event["series"].items()}
        if its_series and series not in its_series:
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
    return matches, page["next_cursor"].text() if events else ""


def _match(event: Node, competition: Competition) -> Match | None:
    """Return an event as a match, or None if it has no two teams or no start.

    Its `startDate` is when it was listed, and not when it starts.
    """
    teams, start = event["title"].text().split(" vs. "), event["startTime"].instant()
    if len(teams) != 2 or teams[0] == teams[1] or start is None:
        return None
    if competition.rules.main_market is MarketCode.RESULT:
        (home, away), markets = teams, result_market(event, *teams)
    else:  # the American sports name the visitors first
        (away, home), markets = teams, two_way_markets(event, *reversed(teams))
    return Match(event["slug"].text(), competition.code, home, away, start, markets)
