"""What a scoreboard says, in any sport: the days on which there are matches, and the matches of one day or month."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from betting.competitions.competition import Competition
from betting.competitions.rules import EASTERN, instant_at
from betting.errors import Unreadable
from betting.events.listings import Listing, Status
from betting.events.reports import Coverage, Listings, ParsedBatch
from sources.feeds.espn.odds import SIDES, site_books, site_links
from sources.feeds.espn.site import espn_day, period_of, source_name
from sources.feeds.espn.sports import FORMATS
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import count

STATUSES = {
    "STATUS_POSTPONED": Status.CALLED_OFF,
    "STATUS_CANCELED": Status.CALLED_OFF,
    "STATUS_ABANDONED": Status.ABANDONED,
    "STATUS_FORFEIT": Status.ABANDONED,
}
OUT_OF_SEASON = "Preseason", "Off Season"
LONGEST_NAME = 80


class Scoreboard:
    """One scoreboard that ESPN has sent. Creating it raises Unreadable unless it is the competition's own."""

    def __init__(self, competition: Competition, body: bytes) -> None:
        page, self._origin = Node.parse(body), source_name(competition)
        self._competition, self._format = competition, FORMATS[competition.sport]
        self._league, self._events = page["leagues"].first(), page["events"]
        slug = competition.ids[self._origin].rpartition("/")[2]
        if not self._events.is_list or self._league["slug"].cell() not in (slug, ""):
            raise Unreadable(f"it is not the scoreboard of {slug}")

    def match_days(self, among: Sequence[date]) -> list[date]:
        """Return those of these days that may have matches.

        A league's calendar lists its days, and baseball's its days off. A cup's lists its stages, and American
        football's its weeks, but the page itself shows the next match day.
        """
        calendar = self._league["calendar"]
        if not calendar.is_list:
            return list(among)
        days = [entry.instant() for entry in calendar.items()]
        listed = {instant.date() for instant in days if instant}
        if self._league["calendarIsWhitelist"].flag() is False:
            season = self._league["calendarStartDate"].instant(), self._league["calendarEndDate"].instant()
            return [day for day in among if day not in listed and _holds(*season, day)]
        if all(days):
            return [day for day in among if day in listed]
        parts = [entry for entry in calendar.items() if entry["label"].text() not in OUT_OF_SEASON]
        stages = [stage for entry in parts for stage in entry["entries"].items() or [entry]]
        periods = [(stage["startDate"].instant(), stage["endDate"].instant()) for stage in stages]
        shown = [espn_day(start) for event in self._events.items() if (start := event["date"].instant())]
        later = [day for day in among if day >= min(shown, default=day)]
        return [day for day in later if day in shown or any(_holds(*period, day) for period in periods)]

    def read(self, day: date | None, now: datetime) -> ParsedBatch:
        """Return the scoreboard's matches.

        A day's page is the whole truth about that day. A month's, with no `day`, is read too seldom for prices.
        """
        batch, matches = ParsedBatch(), []
        counted = [(event, stage) for event in self._events.items() if (stage := self._format.stage(event)) is not None]
        for event, stage in counted:
            match = self._listing(event, stage, batch, with_prices=day is not None)
            if match is None:
                batch.skip("matches with no date or teams", f"event {event['id'].cell()[:20]}")
            elif day and abs(espn_day(match.start) - day).days > 1:
                batch.skip("matches of another day", f"{match.home} v {match.away}")
            else:
                matches.append(match)
        if counted and not matches:
            raise Unreadable(f"no match of {day or 'the month'} could be read: {batch.remarks()[0]}")
        batch.listings = Listings(self._origin, self._format.feed, now, matches)
        if day and (not matches or any(espn_day(match.start) == day for match in matches)):
            batch.covers = Coverage(self._origin, [self._competition.code], period_of(day), has_every_fixture=True)
        return batch

    def _listing(self, event: Node, stage: str, batch: ParsedBatch, with_prices: bool) -> Listing | None:
        sport, contest, said = self._format, event["competitions"].first(), event["status"]["type"]
        teams, start = contest["competitors"].by("homeAway"), event["date"].instant()
        home, away = (teams[side]["team"][sport.name_field].text()[:LONGEST_NAME] for side in SIDES)
        if not (home and away and home != away and start):
            return None
        # A postponed match's state is "post" too, with a score of 0-0.
        name, where = said["name"].cell(), f"{home} v {away}"
        status, score = STATUSES.get(name, Status.WAITING if said["state"].cell() == "pre" else Status.BEGUN), None
        so_far = _score_so_far(teams) if said["state"].cell() == "in" and not sport.has_ended(said) else None
        if status is Status.ABANDONED:
            score = _score_so_far(teams) or (0, 0)
        elif status is Status.BEGUN and sport.has_ended(said) and (score := self._final(contest, name)) is None:
            batch.skip("results with no score to settle on", where)
        books = (
            site_books(contest["odds"], batch, where, sport.markets) if with_prices and status is Status.WAITING else ()
        )
        believed = tuple([book for book in books if sport.bookmaker in ("", book.bookmaker)]) if with_prices else None
        is_timed = contest["timeValid"].flag() is not False
        if sport.usual_start and not is_timed:  # a time that is yet to be set is written as midnight
            start, is_timed = instant_at(espn_day(start), sport.usual_start, EASTERN), True
        ground = contest["venue"]["fullName"].text(), stage, contest["neutralSite"].flag() is True
        names = event["id"].cell(), self._competition.code, home, away
        links = site_links(contest["odds"]) if believed else ()
        return Listing(*names, start, status, score, believed, is_timed, *ground, links, so_far)

    def _final(self, contest: Node, status: str) -> tuple[int, int] | None:
        score = self._format.score(contest, status)
        return score if score and self._competition.rules.can_end(*score) else None


def _score_so_far(teams: Node) -> tuple[int, int] | None:
    home, away = (count(teams[side]["score"].cell()) for side in SIDES)
    return None if home is None or away is None else (home, away)


def _holds(first: datetime | None, last: datetime | None, day: date) -> bool:
    return first is None or last is None or first.date() - timedelta(1) <= day <= last.date()
