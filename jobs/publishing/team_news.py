"""Calling for a followed team's forecast before each of its matches, and for its result afterwards."""

from datetime import datetime, timedelta

from betting.events.events import Event, Team
from betting.forecasts.board import BLEND
from betting.sport import Sport
from jobs.runtime.context import JobContext
from storage.chats import outbox, team_follows
from storage.chats.team_follows import FORECAST, TeamNews, subject_of
from storage.events import facts, forecasts

AHEAD = timedelta(hours=6)  # the forecast job runs at least every hour, so a forecast comes five to six hours ahead
LATEST = timedelta(days=7)  # after which a result is no news
UNDER_WAY = timedelta(hours=3)  # whoever follows a team during its match gets the result


def post_team_news(context: JobContext, sport: Sport) -> None:
    now = context.clock()
    with context.database.read() as session:
        matches = team_follows.followed_matches(
            session, sport.name, ((now - LATEST).date(), (now + AHEAD).date() + timedelta(1))
        )
        if not matches:
            return
        events = facts.by_id(session, matches, now).values()
        board = forecasts.board(session, sport, now, AHEAD)
        forecast = {event for event in board.events if board.forecast(BLEND, event, with_lines=False)}
        due = [
            (event, TeamNews(sport.name, event.id, subject))
            for event in events
            if (subject := _subject(event, forecast, now))
        ]
        due = [(event, news) for event, news in due if team_follows.untold(session, news, *_audience(event))]
    for event, news in due:
        with context.database.write() as session:  # asked again, since two jobs call this
            team_follows.post(
                session, news, team_follows.untold(session, news, *_audience(event)), now + outbox.UNHURRIED, now
            )


def _subject(event: Event, forecast: set[int], now: datetime) -> str:
    """Return what there is to tell of a match: its score, its forecast, or "" for nothing."""
    if score := event.score:
        return "" if score.withdrawn or now - event.start > LATEST else subject_of(score)
    return FORECAST if event.id in forecast and not event.called_off else ""


def _audience(event: Event) -> tuple[tuple[Team, Team], datetime]:
    return event.teams, event.start + UNDER_WAY
