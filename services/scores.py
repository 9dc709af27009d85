"""The scores of matches that are being played or are over, and the teams' form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from sqlmodel import Session

from betting.competitions.competition import competition_of
from betting.events.events import Event, Team
from services.access import Caller
from storage.events import facts, live_scores

FORM_MATCHES = 5
SEASON = timedelta(days=365)  # older matches are no part of a team's form
OVERRUN = timedelta(hours=1)  # beyond a match's usual length, for extra time and delays


class Progress(Enum):
    UNDER_WAY = auto()
    AWAITING_RESULT = auto()  # it should be over by now
    ENDED = auto()
    AWARDED = auto()
    ABANDONED = auto()


@dataclass(frozen=True, slots=True)
class Scoreline:
    """How a match that has begun stands."""

    event: Event
    progress: Progress
    score: tuple[int, int] | None = None  # the home side's first
    seen_at: datetime | None = None  # of a score that is not final

    @property
    def is_awaited(self) -> bool:
        """Say whether the match's result has yet to come."""
        return self.progress in (Progress.UNDER_WAY, Progress.AWAITING_RESULT)

    @property
    def leaves_out_extra_time(self) -> bool:
        """Say whether the score may leave out extra time.

        A cup tie's result is stored as bets are settled, on 90 minutes.
        """
        competition = competition_of(self.event.competition)
        return self.progress is Progress.ENDED and competition.rules.extra_time and not competition.has_models

    def score_of(self, team: Team) -> tuple[int, int]:
        """Return the score of a match that has one, with this team's first."""
        assert self.score
        return self.score if team == self.event.teams[0] else self.score[::-1]


@dataclass(frozen=True, slots=True)
class Form:
    team: Team
    scores: Sequence[tuple[int, int]]  # of its last matches, the latest first, each with its own score first


def of_events(session: Session, events: Iterable[Event], now: datetime) -> list[Scoreline]:
    """Return how each of these matches stands, leaving out those that have not begun."""
    live, found = live_scores.current(session, now), []
    for event in events:
        if (score := event.score) and not score.withdrawn:
            progress = Progress.ABANDONED if score.abandoned else Progress.AWARDED if score.awarded else Progress.ENDED
            found.append(Scoreline(event, progress, (score.home, score.away)))
        elif event.start <= now and not event.called_off:
            so_far = live.get(event.id)
            usual_end = event.start + competition_of(event.competition).rules.lasts
            is_on = now < max(usual_end, so_far.seen_at if so_far else usual_end) + OVERRUN
            if so_far and is_on:
                found.append(Scoreline(event, Progress.UNDER_WAY, (so_far.home, so_far.away), so_far.seen_at))
            else:
                found.append(Scoreline(event, Progress.UNDER_WAY if is_on else Progress.AWAITING_RESULT))
    return found


def by_event(caller: Caller, events: Iterable[Event]) -> dict[int, Scoreline]:
    with caller.read() as session:
        return {each.event.id: each for each in of_events(session, events, caller.now)}


def of_team(caller: Caller, team: Team) -> list[Scoreline]:
    """Return the last five matches that a team has begun, in any competition, the latest first."""
    with caller.read() as session:
        return _latest_first(session, team, caller.now)[:FORM_MATCHES]


def form_of(session: Session, team: Team, now: datetime) -> Form:
    played = [each for each in _latest_first(session, team, now) if each.progress is Progress.ENDED]
    return Form(team, [each.score_of(team) for each in played[:FORM_MATCHES]])


def _latest_first(session: Session, team: Team, now: datetime) -> list[Scoreline]:
    return of_events(session, reversed(facts.outlines_of(session, [team], (now - SEASON).date(), now)), now)
