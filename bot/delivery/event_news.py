"""News of a followed team or of a round that is being run. It is written when it is sent, so it is never old."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from sqlmodel import Session

from betting.events.events import Event
from betting.events.facts import Score
from betting.pools.following import so_far
from bot.core.replies import Bold, pack
from bot.delivery.messages import Message
from bot.trotting import system_buttons
from bot.trotting.round_alerts import alive, scratched
from bot.views.matches import preview
from services.context import BotContext
from services.matches import Match
from services.wording.formatting import Formatter, competition
from services.wording.language import _
from services.wording.trotting import systems
from services.wording.trotting.legs import round_so_far
from storage.chats import held_systems, team_follows
from storage.chats.outbox import News, Pending
from storage.chats.team_follows import FORECAST, subject_of
from storage.events import facts
from storage.money import wagers


def team_parts(
    session: Session, context: BotContext, chat: int, rows: Sequence[Pending], formatter: Formatter
) -> Iterator[Message]:
    """Write nothing of a team that the chat has left meanwhile, a match that has started, or a changed score."""
    if not (pending := [team_follows.news_of(row) for row in rows if row.kind == News.TEAM]):
        return
    followed = set(team_follows.followed(session, chat))
    events = facts.by_id(session, [news.event for news in pending], formatter.now)
    for news in sorted(pending, key=lambda news: news.subject == FORECAST):
        event = events.get(news.event)
        if not (event and context.runs(news.sport) and followed.intersection(event.teams)):
            continue
        if (score := event.score) and not score.withdrawn and news.subject == subject_of(score):
            yield Message([_result(event, score, news.corrects)])
        elif news.subject == FORECAST and not event.called_off:
            match = Match.read(session, context.sport(news.sport), event, formatter.now)
            if match.forecast:
                yield Message(preview(match, formatter))


def round_messages(session: Session, chat: int, rows: Sequence[Pending], now: datetime) -> Iterator[Message]:
    """Keep the one message that follows each round true. None is begun for a round that is over."""
    for number in sorted({int(row.body) for row in rows if row.kind == News.LEGS}):
        event = facts.by_id(session, [number], now).get(number)
        held, sent = held_systems.of_chat(session, chat, number), held_systems.round_message(session, chat, number)
        if not (event and held) or (event.ended and sent.message is None):
            continue
        lines = pack(round_so_far(so_far(event, held)))[0].lines  # /v75 has any systems that one message cannot hold
        shown = wagers.digest_of("\n".join(lines).encode())
        if shown != sent.shown:
            yield Message(lines, round=replace(sent, shown=shown))


def round_alerts(session: Session, chat: int, rows: Sequence[Pending], now: datetime) -> Iterator[Message]:
    """Tell each piece of news once, however many of the chat's systems it concerns."""
    for kind, body in dict.fromkeys((row.kind, row.body) for row in rows if row.kind in (News.SCRATCHED, News.ALIVE)):
        number, *horse = map(int, body.split(":"))
        if event := facts.by_id(session, [number], now).get(number):
            held = held_systems.of_chat(session, chat, number)
            if lines := alive(event, held) if kind == News.ALIVE else scratched(event, held, *horse):
                yield Message(lines)


def posted_systems(session: Session, chat: int, rows: Sequence[Pending], formatter: Formatter) -> Iterator[Message]:
    for number, digest in (row.body.split(":") for row in rows if row.kind == News.SYSTEM):
        event = facts.by_id(session, [int(number)], formatter.now).get(int(number))
        if event and (wager := held_systems.with_digest(session, chat, event.id, digest)):
            held = held_systems.one(session, chat, event.id, wager)
            lines = [*systems.coupon(held.system, formatter, event), systems.status(held)]
            buttons = system_buttons.of_held(held, is_one_of_several=False, is_private=False)
            yield Message([_("A member has posted this system from the app."), "", *lines], buttons=[buttons])


def _result(event: Event, score: Score, corrects: bool) -> str:
    remarks = [competition(event.competition), *[_("abandoned") if score.abandoned else _("awarded")] * score.awarded]
    if corrects:
        remarks.append(_("corrected result"))
    return Bold(" · ".join([f"🏁 {event.home} {score.home}-{score.away} {event.away}", *remarks]))
