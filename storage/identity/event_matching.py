"""The one matcher: it says which stored event a report is about, whichever source or file the report came from."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import chain
from typing import Any, cast

from msgspec.structs import replace
from sqlmodel import Session

from betting.competitions.competition import competition_of
from betting.events.events import END_OF_TIME, Event, EventHistory, FactVersion
from betting.events.facts import Role, Schedule
from betting.events.listings import LISTED_WITHIN, Listing, Status
from betting.events.reports import EventReport, SourceRank, source_of
from storage.db.driver import JSON_LIST, execute, execute_many
from storage.events import facts

LONGEST_MOVE = timedelta(days=14)  # of a match that has not been called off
SAME_START = timedelta(hours=1)
COLUMNS = "id, competition, home, away, first_day, last_day, ended, key, feed_keys"
NEAR = f"""SELECT {COLUMNS} FROM event WHERE sport = ? AND last_day >= ? AND first_day <= ? AND merged_into IS NULL
    AND (last_day >= ? OR NOT ended) AND home IN {JSON_LIST}
    UNION SELECT {COLUMNS} FROM event WHERE sport = ? AND key IN {JSON_LIST}"""
SAVE = f"""INSERT INTO event (sport, {COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?,?) ON CONFLICT (id) DO UPDATE SET
    first_day = excluded.first_day, last_day = excluded.last_day, ended = excluded.ended, key = excluded.key,
    feed_keys = excluded.feed_keys"""
OF_RECORD = ""  # in place of a source's name, for the id that the source of record has


@dataclass
class Match:
    """An event's row, held without the ORM, which would double the time of an import."""

    id: int
    competition: str
    home: str
    away: str
    first_day: date
    last_day: date
    ended: bool = False
    keys: dict[str, str] = field(default_factory=dict)  # by source

    @classmethod
    def of(cls, row: tuple[Any, ...]) -> "Match":
        number, competition, home, away, first, last, ended, key, feed_keys = row
        keys = json.loads(feed_keys) | ({OF_RECORD: key} if key else {})
        return cls(
            number, competition, home, away, date.fromisoformat(first), date.fromisoformat(last), bool(ended), keys
        )

    @property
    def row(self) -> tuple[Any, ...]:
        others = json.dumps({source: key for source, key in self.keys.items() if source != OF_RECORD})
        days = self.first_day.isoformat(), self.last_day.isoformat()
        return self.id, self.competition, self.home, self.away, *days, self.ended, self.keys.get(OF_RECORD, ""), others


class EventMatcher:
    """The matcher for one batch of reports, within one write.

    It finds their events by key, or else by competition, sides and start.
    """

    def __init__(
        self,
        session: Session,
        sport: str,
        reports: Sequence[EventReport],
        claimed: dict[int, date],
        now: datetime,
        *,
        live: bool,
    ) -> None:
        """Load the stored events that these reports may be about.

        `claimed` lasts for a whole answer or file. It holds the day on which a report has put each event.
        """
        self._session, self._sport, self._claimed, self._now, self._live = session, sport, claimed, now, live
        (self._last_id,) = execute(session, "SELECT coalesce(max(id), 0) FROM event").fetchone()
        first, last = min(report.day for report in reports), max(report.day for report in reports)
        days = (day.isoformat() for day in (first - timedelta(366), last + LONGEST_MOVE, first - LONGEST_MOVE))
        homes = json.dumps(list({home for report in reports for home in (report.home, report.away)}))
        keys = json.dumps([report.key for report in reports if report.key])
        self._stored = {row[0]: row for row in execute(session, NEAR, sport, *days, homes, sport, keys)}
        self._by_pair: dict[tuple[str, str], list[Match]] = defaultdict(list)
        for match in map(Match.of, self._stored.values()):
            self._by_pair[match.home, match.away].append(match)
        # A file's rows seldom need more than the days, and there can be thousands.
        self._needs_starts = bool(reports[0].listing) or competition_of(reports[0].competition).rules.doubleheaders
        wanted = [row[0] for row in self._stored.values() if self._needs_starts or not row[6]]
        self.events = facts.by_id(session, wanted, END_OF_TIME)
        self._placed: dict[int, Match] = {}
        self.has_twins = False  # the answer lists some match twice

    @property
    def held(self) -> Set[int]:
        """Return the ids of the loaded events that were stored before this batch."""
        return self._stored.keys()

    def place(self, reports: Sequence[EventReport]) -> Iterator[tuple[EventReport, Match | None]]:
        """Yield each report, the right way round, with its event: a new one if it may create that, or else None.

        Of two listings of one match, only the one that agrees with the stored start, or else the fuller, is yielded.
        """
        for report in sorted(reports, key=self._doubt) if reports[0].listing else reports:
            if report.listing and self._is_twin(report):
                self.has_twins = True
            elif match := self._find(report) or self._create(report):
                self._enter(report, match)
                yield report.turned() if report.away and report.home == match.away else report, match
            else:
                yield report, None

    def save(self) -> bool:
        """Store the events that are new or have changed, and return whether there are any."""
        rows = [row for match in self._placed.values() if (row := match.row) != self._stored.get(match.id)]
        execute_many(self._session, SAVE, [(self._sport, *row) for row in rows])
        return bool(rows)

    def _find(self, report: EventReport) -> Match | None:
        source, pair = _key_source(report), list(self._of_pair(report))
        turned = self._by_pair[report.away, report.home] if report.listing else []  # as at a neutral ground
        keyed = [
            match
            for match in pair + turned
            if report.key and match.keys.get(source) == report.key
            if not match.ended or self._is_near(report, match) or not report.listing
        ]
        # A feed's key can be made of the teams and the day, and so be the same for both games.
        is_key_weak = report.rank is SourceRank.SECONDARY and competition_of(report.competition).rules.doubleheaders
        if keyed and not is_key_weak:
            return keyed[0]
        free = sorted(
            (match for match in pair if self._is_free(report, match)), key=lambda match: self._gap(report, match)
        )
        near = (match for match in free if self._is_near(report, match))
        moved = (match for match in free if self._has_moved(report, match))
        return next(chain(near, moved, (match for match in free if match in keyed)), None)

    def _of_pair(self, report: EventReport) -> Iterator[Match]:
        """Yield the stored matches between the report's teams, in a competition that fits.

        Files differ on the league of a play-off, and some name none. But a cup tie is never a league match.
        """
        in_league = competition_of(report.competition).has_models and bool(report.away)
        for pair in _pairs(report):
            for match in self._by_pair[pair]:
                if match.competition == report.competition or (
                    in_league and competition_of(match.competition).has_models
                ):
                    yield match

    def _is_free(self, report: EventReport, match: Match) -> bool:
        """Say whether a stored match can still be this report's.

        An archive's ids tell its events apart, and so do the days of two rows in one file.
        """
        if report.listing:
            return match.id not in self._claimed
        has_other_key = report.key and _key_source(report) in match.keys
        return not has_other_key and self._claimed.get(match.id, report.day) == report.day

    def _is_near(self, report: EventReport, match: Match) -> bool:
        rules = competition_of(report.competition).rules
        if (
            rules.doubleheaders
            and report.rank is SourceRank.RECORD
            and match.keys.get(OF_RECORD, report.key) != report.key
        ):
            return False  # until the first game has ended, the second can be listed just after it
        return rules.is_same_game(*self._gap(report, match), report.slack)

    def _gap(self, report: EventReport, match: Match) -> tuple[int, timedelta]:
        """Return how far apart a report and a match are in days, and in time as far as that is known."""
        event = self.events.get(match.id)
        days = (abs((report.day - day).days) for day in (match.first_day, match.last_day))
        return min(days), abs(event.start - report.start) if event and report.start else timedelta(0)

    def _has_moved(self, report: EventReport, match: Match) -> bool:
        """Say whether the report gives a new date to a match of this season that has not been played."""
        rules, event = competition_of(report.competition).rules, self.events.get(match.id)
        if match.ended or not (rules.replays and report.schedule) or match.competition != report.competition:
            return False
        if rules.season_of(match.last_day) != rules.season_of(report.day):
            return False
        if event and event.called_off:
            return True
        if self._live and event and event.start > self._now:
            return not report.has(Role.RESULT) and abs(event.day - report.day) <= LONGEST_MOVE
        return match.last_day < report.day and self._has_later_results(match)  # until then, it may have been played

    def _has_later_results(self, match: Match) -> bool:
        query = "SELECT 1 FROM event WHERE sport = ? AND last_day > ? AND competition = ? AND ended"
        if execute(self._session, query, self._sport, match.last_day.isoformat(), match.competition).fetchone():
            return True
        same = (other for other in self._placed.values() if other.competition == match.competition)
        return any(other.ended and other.last_day > match.last_day for other in same)

    def _doubt(self, report: EventReport) -> tuple[bool, timedelta, int]:
        """Return a sort key by which, of two listings of one match, the one that is to stand comes first."""
        assert report.listing
        said = [each for match in self._of_pair(report) for each in self.events[match.id].versions(Schedule)]
        others = [each for each in said if each.origin != report.origin]  # its own earlier word may be the stale one
        gap = min((abs(each.fact.start - report.listing.start) for each in others or said), default=timedelta.max)
        if not competition_of(report.competition).rules.doubleheaders:  # there, the other listing is the other game
            gap = timedelta(0) if gap <= SAME_START else timedelta.max
        return report.listing.status is Status.CALLED_OFF, gap, -len(report.listing.books or ())

    def _is_twin(self, report: EventReport) -> bool:
        rules = competition_of(report.competition).rules
        pair = list(self._of_pair(report))
        if rules.doubleheaders:  # it can only be the nearer game
            near = (match for match in pair if self._is_near(report, match))
            pair = sorted(near, key=lambda match: (self._gap(report, match), match.id in self._claimed))[:1]
        placed = [match for match in pair if match.id in self._claimed]
        is_coming = rules.replays and not report.has(Role.RESULT)
        return any(self._is_near(report, match) or (is_coming and not match.ended) for match in placed)

    def _create(self, report: EventReport) -> Match | None:
        if (schedule := report.schedule) is None:
            return None
        if report.listing and not self._may_create(report, report.listing):
            return None
        self._last_id += 1
        match = Match(self._last_id, report.competition, report.home, report.away, report.day, report.day)
        self._by_pair[report.home, report.away].append(match)
        if self._needs_starts:
            known = FactVersion.of(replace(schedule, start=report.start or schedule.start), self._now)
            history = EventHistory(match.id, match.competition, match.home, match.away, [known])
            self.events[match.id] = cast(Event, history.as_of(self._now))
        return match

    def _may_create(self, report: EventReport, listing: Listing) -> bool:
        """Say whether a listing may create a new event.

        A feed adds only what is soon to come, unless it is the source of record.

        A match that is called off ahead is worth storing, as another source may yet list it.
        """
        if listing.status is Status.CALLED_OFF:
            return self._now < listing.start and not any(self._of_pair(report))
        is_soon = listing.status is Status.WAITING and self._now < listing.start <= self._now + LISTED_WITHIN
        return is_soon or report.rank is SourceRank.RECORD

    def _enter(self, report: EventReport, match: Match) -> None:
        if report.schedule:
            match.first_day, match.last_day = min(match.first_day, report.day), max(match.last_day, report.day)
        if report.key:
            match.keys[_key_source(report)] = report.key
        match.ended = match.ended or report.has(Role.RESULT)
        self._claimed[match.id], self._placed[match.id] = report.day, match


def _key_source(report: EventReport) -> str:
    return source_of(report.origin) if report.rank is SourceRank.SECONDARY else OF_RECORD


def _pairs(report: EventReport) -> list[tuple[str, str]]:
    teams = report.home, report.away
    return [teams, teams[::-1]] if competition_of(report.competition).rules.either_way else [teams]
