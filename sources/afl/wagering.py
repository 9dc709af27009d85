"""Upcoming lines and head-to-head prices from the wagering feed of afl.com.au, which asks for a token first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from betting.competitions.afl import AFL
from betting.errors import Unreadable
from betting.events.listings import Listing
from betting.events.reports import Coverage, Listings, ParsedBatch
from betting.prices.quotes import Feed, MarketOdds
from betting.sources import Again, ParseResult, PlanContext, Request, Response, every
from sources.afl.rows import GameRow, books, json_rows, row_of
from sources.formats.lenient_json import Node
from sources.formats.plausible import are_teams

NAME = "afl.com.au"
TOKEN = "https://api.afl.com.au/cfs/afl/WMCTok"
FEED = "https://api.afl.com.au/cfs/afl/wagering?application=Web"
FIRM = "afl.com.au's bookmaker"  # the feed does not say whose prices they are
GAME_WEEK = timedelta(weeks=1)
USUAL, IDLE = timedelta(hours=2), timedelta(days=1)
LAST_LOOK = timedelta(minutes=15)  # before a start, for the line that `form` learns from
TERMS = Feed(shelf_life=timedelta(hours=5), is_live=True)  # one reading may be missed


@dataclass(frozen=True)
class Wagering:
    name: str = NAME

    def plan(self, context: PlanContext) -> Iterator[Request]:
        if context.events:  # its prices can only be added to games that Squiggle has listed
            parse, confirm_after = partial(_token, context.now), context.confirm_after(NAME, context.events)
            yield Request(TOKEN, parse, _next_look(context), method="POST", confirm_after=confirm_after)


def parse(data: bytes, now: datetime) -> ParsedBatch:
    reading = ParsedBatch(covers=Coverage(NAME, [AFL]))
    rows = json_rows(Node.parse(data)["competition"]["books"], "book", reading)
    listings = (_listing(row, now) for row in rows if row["matchid"])  # futures have no match
    reading.listings = Listings(NAME, TERMS, now, list(filter(None, listings)))
    return reading


def _token(now: datetime, answer: Response) -> ParseResult:
    token = Node.parse(answer.body)["token"].value
    if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token):
        raise Unreadable("it holds no token that can be sent")
    headers = {"x-media-mis-token": token}

    def read(feed: Response) -> ParseResult:
        return ParseResult(parse(feed.body, feed.at or now))

    return ParseResult(follow=[Request(FEED, read, every(timedelta(0)), headers=headers, conditional=False)])


def _listing(row: GameRow, now: datetime) -> Listing | None:
    offered = Node(row.raw("propositions"))
    sides = json_rows(offered, "side", row.reading) if offered.is_list else []
    ordered = {side["sortorder"]: side for side in sides}
    cells = {f"{name} {order}": side.raw(name) for order, side in ordered.items() for name in side.columns}
    both, start = row_of(cells, row.where, row.reading), Node(row["closetime"]).instant()
    if start is None or not are_teams(both["name 1"], both["name 2"]):
        row.skip("books with no two teams or no time", row["name"])
        return None
    if start <= now or not (found := _books(both)):
        return None
    return Listing(row["matchid"], AFL, both["name 1"], both["name 2"], start, books=found)


def _books(row: GameRow) -> tuple[MarketOdds, ...]:
    """Return a game's odds if both sides are priced. In the feed, `line` is the price and `handicap` the points."""
    if {row["bettingstatus 1"], row["bettingstatus 2"]} != {"PRICED"}:
        return ()
    line = row.line("handicap 1", "handicap 2")
    return tuple(books(FIRM, row.odds("h2h 1", "h2h 2"), line, row.odds("line 1", "line 2")))


def _next_look(context: PlanContext) -> Again:
    starts = [event.start for event in context.events]

    def again(read_at: datetime) -> datetime:
        near = [start for start in starts if read_at < start <= read_at + GAME_WEEK]
        last_looks = (start - LAST_LOOK for start in near if read_at < start - LAST_LOOK)
        return min([read_at + (USUAL if near else IDLE), *last_looks])

    return again
