"""What to ask ATG for, and when."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial

from betting.errors import Unreadable
from betting.events.reports import ParsedBatch
from betting.pools.facts import SINGLE_RACE
from betting.pools.games import GAMES, RUNS_FOR, SWEDEN
from betting.sources import ParseResult, PlanContext, Request, Response, every, never
from sources.atg import parser
from sources.formats.lenient_json import Node

HOST, PATH = "www.atg.se", "/services/racinginfo/v1/api"
BASE = f"https://{HOST}{PATH}"
DAYS_AHEAD = 8
BARREN = 45  # days in a row that have yielded no race, beyond which the backfill does not look
SINGLE_DAYS = 365  # for which the races outside the pools are read too
AMENDED_WITHIN = timedelta(days=10)
HOUR = timedelta(hours=1)
FOLLOWING = timedelta(minutes=1)  # between readings of a running round in which a chat holds a system
POLLING = (  # from this long after a round's start, it is read this often until it has a result
    (-48 * HOUR, HOUR),
    (-5 * HOUR, HOUR / 12),
    (0 * HOUR, HOUR),
    (1.5 * HOUR, HOUR / 6),
    (8 * HOUR, 3 * HOUR),
)


@dataclass(frozen=True)
class Atg:
    races: int = 10_000  # of history: the thesis trains on 8,000, and holds out 2,000 more
    name: str = "atg"
    host: str = HOST

    def plan(self, context: PlanContext) -> Iterator[Request]:
        base, today = f"https://{self.host}{PATH}", context.now.astimezone(SWEDEN).date()
        ended = {event.key for event in context.events if event.ended}
        for event in sorted(context.events, key=lambda event: abs(event.start - context.now)):
            if event.competition in GAMES:
                yield _round(base, event.key, event.start, event.ended, listed=False, held=event.id in context.held)
        for ahead in range(DAYS_AHEAD):
            yield _calendar(base, today + timedelta(ahead), ended, backfill=False)
        day, oldest, races, barren = today, today, 0, 0
        while races < self.races and barren < BARREN:
            day -= timedelta(1)
            yield _calendar(base, day, ended, backfill=True)
            found = int(context.memo.get(str(day), 0))
            races, barren = races + found, 0 if found else barren + 1
            oldest = day if found else oldest
        # Single races come last, and only for days that the rounds have reached, so that no first system waits.
        last_over = (context.now.astimezone(SWEDEN) - parser.NEXT_MORNING).date()
        for back in range(min((last_over - oldest).days + 1, SINGLE_DAYS)):
            day = last_over - timedelta(back)
            parse = partial(_single_races, base, day)
            yield Request(f"{base}/calendar/day/{day}#races", parse, never, backfill=True, may_be_missing=True)


def _calendar(base: str, day: date, ended: Collection[str], backfill: bool) -> Request:
    again = every(3 * HOUR, until=datetime.combine(day + timedelta(1), time(), SWEDEN))
    parse = partial(_listed, base, day, ended, backfill)
    return Request(f"{base}/calendar/day/{day}", parse, again, backfill=backfill, may_be_missing=True)


def _listed(base: str, day: date, ended: Collection[str], backfill: bool, answer: Response) -> ParseResult:
    calendar, rounds, races = _calendar_in(answer, day), [], set[str]()
    for entry in _rounds_in(calendar):
        try:
            parser.game_and_day(key := entry["id"].text())
        except Unreadable as what:
            entry.skip(str(what))
            continue
        start = entry["startTime"].instant(SWEDEN) or datetime.combine(day, time(12), SWEDEN)
        rounds.append(_round(base, key, start, key in ended, listed=True, backfill=backfill))
        races.update(race.text() for race in entry["races"].items())
    return ParseResult(calendar.reading, rounds, {str(day): str(len(races))} if races else {})


def _single_races(base: str, day: date, answer: Response) -> ParseResult:
    """Ask for the day's Swedish trotting races that were no leg of a round."""
    calendar, requests = _calendar_in(answer, day), []
    played = (entry for entry in _rounds_in(calendar) if entry["status"].word() != "cancelled")
    legs = {race.text() for entry in played for race in entry["races"].items()}
    for track in calendar["tracks"].items():
        if (track["countryCode"].text(), track["sport"].word()) != ("SE", "trot"):
            continue
        for race in track["races"].items():
            try:
                parser.game_and_day(key := f"{SINGLE_RACE}_{race['id'].text()}")
            except Unreadable as what:
                race.skip(str(what))
                continue
            if race["id"].text() not in legs and race["status"].word() != "cancelled":
                url = f"{base}/games/{key}"
                requests.append(Request(url, partial(_game, key), never, backfill=True, may_be_missing=True))
    return ParseResult(calendar.reading, requests)


def _calendar_in(answer: Response, day: date) -> Node:
    calendar = Node.parse(answer.body, ParsedBatch(), str(day))
    if calendar["date"].text() != str(day):
        raise Unreadable(f"it is not the calendar of {day}")
    return calendar


def _rounds_in(calendar: Node) -> list[Node]:
    return [entry for game in GAMES for entry in calendar["games"][game].items() if entry["id"]]


def _round(
    base: str, key: str, start: datetime, ended: bool, listed: bool, backfill: bool = False, held: bool = False
) -> Request:
    """Return the request for a round's page.

    A round that a calendar has only `listed` may have no page yet. One in which a system is `held` is followed while it
    runs.
    """
    again, game = partial(_next_look, start, ended, held), parser.game_and_day(key)[0]
    return Request(f"{base}/games/{key}", partial(_game, key), again, backfill, listed, results_of=(game,))


def _game(key: str, answer: Response) -> ParseResult:
    game = Node.parse(answer.body, ParsedBatch(), key)
    if game["id"].text() != key:
        raise Unreadable(f"it is not the round {key}")
    parser.add_round(game, live=True, read_at=answer.at)
    return ParseResult(game.reading)


def _next_look(start: datetime, ended: bool, held: bool, read_at: datetime) -> datetime | None:
    """Return when to read a round again, or None for never.

    A result is read once more the next day, and a last time when any amendment should have come.
    """
    since = read_at - start
    if ended:
        return next((start + wait for wait in (20 * HOUR, AMENDED_WITHIN) if since < wait), None)
    if since > AMENDED_WITHIN * 2:
        return None
    if held and timedelta() <= since < RUNS_FOR:
        return read_at + FOLLOWING
    pause = next((pause for phase, pause in reversed(POLLING) if since >= phase), 6 * HOUR)
    return min([read_at + pause, *(start + phase for phase, _ in POLLING if since < phase)])
