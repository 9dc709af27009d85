"""The teams that chats follow, and which of their matches each chat has had news of."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

import msgspec
from sqlalchemy import insert, tuple_
from sqlmodel import Session, col, delete, or_, select

from betting.competitions.competition import namespaces
from betting.events.events import Team
from betting.events.facts import Score
from storage.chats import outbox
from storage.chats.outbox import News
from storage.db.tables import ChatRow, EventRow, TeamFollowRow, TeamNewsRow

FORECAST = "forecast"
MARKS_KEPT = timedelta(days=14)  # longer than a result is news; a match that is put off longer gets a new forecast


class TeamNews(msgspec.Struct, frozen=True):
    """The body of an outbox row about a followed team. The match itself is looked up when it is sent."""

    sport: str
    event: int
    subject: str  # FORECAST, or the score
    corrects: bool = False  # the chat has had another score


def subject_of(score: Score) -> str:
    return f"{score.home}-{score.away}"


def followed(session: Session, chat: int) -> list[tuple[str, str]]:
    """Return the teams that the chat follows, each with its namespace."""
    own = select(TeamFollowRow.sport, TeamFollowRow.team).where(TeamFollowRow.chat_id == chat)
    return sorted((sport, team) for sport, team in session.exec(own))


def set_follow(session: Session, chat: int, sport: str, team: str, follows: bool, now: datetime) -> None:
    row = session.get(TeamFollowRow, (chat, sport, team))
    if follows and row is None:
        session.add(TeamFollowRow(chat_id=chat, sport=sport, team=team, since=now))
    elif row and not follows:
        session.delete(row)


def followed_matches(session: Session, sport: str, days: tuple[date, date]) -> Sequence[int]:
    teams = select(TeamFollowRow.team).where(col(TeamFollowRow.sport).in_(namespaces(sport)))
    near = EventRow.sport == sport, EventRow.last_day >= days[0], EventRow.first_day <= days[1]
    plays = or_(col(EventRow.home).in_(teams), col(EventRow.away).in_(teams))
    return session.exec(select(EventRow.id).where(*near, plays)).all()


def untold(session: Session, news: TeamNews, teams: Collection[Team], followed_by: datetime) -> Sequence[int]:
    """Return the subscribed chats that lack this news, and have followed one of the teams since `followed_by`."""
    told = select(TeamNewsRow.chat_id).where(TeamNewsRow.event_id == news.event, TeamNewsRow.subject == news.subject)
    follows = tuple_(col(TeamFollowRow.sport), col(TeamFollowRow.team)).in_(teams), TeamFollowRow.since <= followed_by
    query = select(TeamFollowRow.chat_id).join(ChatRow).where(*follows, col(ChatRow.subscribed))
    return session.exec(query.where(col(TeamFollowRow.chat_id).not_in(told)).distinct()).all()


def post(session: Session, news: TeamNews, chats: Collection[int], deadline: datetime, now: datetime) -> None:
    """Put news of a team in these chats' outboxes, and mark them as told.

    The mark and the outbox row are one write, so a kill can neither lose the news nor repeat it.
    """
    scores = TeamNewsRow.event_id == news.event, TeamNewsRow.subject != FORECAST
    had_score = set() if news.subject == FORECAST else set(session.exec(select(TeamNewsRow.chat_id).where(*scores)))
    for corrects in (False, True):
        body = msgspec.json.encode(msgspec.structs.replace(news, corrects=corrects)).decode()
        outbox.post(session, [chat for chat in chats if (chat in had_score) == corrects], News.TEAM, deadline, body)
    if marks := [{"chat_id": chat, "event_id": news.event, "subject": news.subject, "at": now} for chat in chats]:
        session.connection().execute(insert(TeamNewsRow), marks)
        session.exec(delete(TeamNewsRow).where(col(TeamNewsRow.at) < now - MARKS_KEPT))


def news_of(row: outbox.Pending) -> TeamNews:
    return msgspec.json.decode(row.body, type=TeamNews)
