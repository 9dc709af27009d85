"""When a day's scoreboard is worth reading again."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta

from betting.competitions.competition import Competition, competition_of
from betting.events.events import VALUE_HORIZON, Event
from betting.sources import Again, next_read
from sources.feeds.espn.site import period_of, source_name

SLOWEST = timedelta(hours=6)
PACE = {timedelta(hours=3): timedelta(minutes=15), timedelta(days=1): timedelta(hours=2), VALUE_HORIZON: SLOWEST}
FOR_A_LIVE_SCORE = timedelta(minutes=5)
FOR_A_RESULT = timedelta(minutes=2)
OVERDUE = timedelta(hours=1)  # after the expected end, which leaves room for extra time and penalties
GIVE_UP = timedelta(days=3)  # the source of record has the result by then, if there is one
NO_MATCH_YET = timedelta(days=1)  # between reads of a cup's day that may have none
LATE_GAMES = timedelta(hours=3)  # after midnight in New York


def awaits_result(event: Event, staked: Collection[int], now: datetime) -> bool:
    """Say whether a match's result is still worth asking for.

    An abandoned match is watched too, as it may be resumed or may have been reported so by mistake.
    """
    if not (event.id in staked or event.ended) or event.called_off:
        return False
    if event.ended:
        return now < event.start + GIVE_UP and bool(event.score and event.score.abandoned)
    competition = competition_of(event.competition)
    return now < event.start + GIVE_UP or competition.results == source_name(competition)


def next_look(competition: Competition, day: date, events: Sequence[Event], staked: Collection[int]) -> Again:
    """Return the rule for when to read a day's scoreboard again.

    Any day is read a few times a day, and once more when it is over. Its matches can quicken that.
    """
    origin, over = source_name(competition), period_of(day)[1] + LATE_GAMES

    def wanted(read_at: datetime) -> Iterator[datetime]:
        if read_at < over:
            yield read_at + (SLOWEST if events or competition.has_models else NO_MATCH_YET)
        for event in events:
            is_watched = read_at < event.start and (event.id in staked or event.has_prices_from(origin))
            if is_watched and (at := next_read(PACE, [event.start], read_at)) < event.start:
                yield at
            if not (event.ended or event.called_off) and read_at < event.start + competition.rules.lasts + OVERDUE:
                yield max(event.start, read_at) + FOR_A_LIVE_SCORE
            if awaits_result(event, staked, read_at):
                yield _for_result(event.start + competition.rules.lasts, read_at)

    return lambda read_at: min(wanted(read_at), default=None)


def _for_result(end: datetime, read_at: datetime) -> datetime:
    """Return when to look for a result again. The longer that a match is overdue, the longer the wait."""
    late = read_at - end
    return max(end, read_at + (FOR_A_RESULT if late < OVERDUE else min(late / 2, SLOWEST)))
