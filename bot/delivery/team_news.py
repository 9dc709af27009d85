"""A followed team's news, written when it is sent, so that it is never out of date."""

from collections.abc import Sequence

from betting.events.events import Event
from betting.events.facts import Score
from bot.core.language import _
from bot.core.replies import Bold
from bot.delivery.messages import Message
from bot.views.formatting import Formatter
from bot.views.matches import preview
from services.context import BotContext
from services.matches import Match
from storage.chats import team_follows
from storage.chats.outbox import News
from storage.chats.team_follows import FORECAST, subject_of
from storage.db.tables import OutboxRow
from storage.events import facts


def team_parts(context: BotContext, chat: int, rows: Sequence[OutboxRow], formatter: Formatter) -> list[Message]:
    """Nothing for a team that the chat has left meanwhile, a match that has started, or a score that has changed."""
    pending = [team_follows.news_of(row) for row in rows if row.kind == News.TEAM]
    if not pending:
        return []
    parts, now = [], formatter.now
    with context.database.read() as session:
        followed = set(team_follows.followed(session, chat))
        events = facts.by_id(session, [news.event for news in pending], now)
        for news in sorted(pending, key=lambda news: news.subject == FORECAST):
            event = events.get(news.event)
            if not (
                event and context.runs(news.sport) and followed & {(news.sport, event.home), (news.sport, event.away)}
            ):
                continue
            sport, score = context.sport(news.sport), event.get(Score)
            if score and not score.withdrawn and news.subject == subject_of(score):
                parts.append(Message([_result(event, score, news.corrects, formatter)]))
            elif news.subject == FORECAST and sport.match_format and not event.called_off:
                match = Match.read(session, sport, event, now)
                if match.forecast:
                    parts.append(Message(preview(match, formatter)))
    return parts


def _result(event: Event, score: Score, corrects: bool, formatter: Formatter) -> str:
    remarks = [formatter.competition(event.competition), *[_("awarded")] * score.awarded]
    if corrects:
        remarks.append(_("corrected result"))
    return Bold(" · ".join([f"🏁 {event.home} {score.home}-{score.away} {event.away}", *remarks]))
