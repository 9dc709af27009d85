"""Turning a chat's news into messages: book, render, and once they are sent, mark as told.

A bankroll holds the bets that its chat was told of before they started, and no others. A bet is booked before
it is sent and is void at its start unless it has been marked, which covers outages, blocks and kills alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlmodel import Session

from betting.money import Money
from betting.wagers import Wager
from bot.booking import Booking, in_play
from bot.context import BotContext
from bot.open_tips import Offering
from bot.replies import pack
from bot.views import bets as bet_views
from bot.views.formatting import Voice
from bot.views.tips import Shown, sections
from storage import bets, chats, ledger, outbox, tips, wagers
from storage.chats import Chat
from storage.outbox import News
from storage.tips import Published


@dataclass
class Letter:
    """One message, and what its arrival proves."""

    lines: Sequence[str] = ()
    told: list[int] = field(default_factory=list)  # bets
    reported: dict[int, Money] = field(default_factory=dict)  # payouts, by bet
    send_by: datetime | None = None  # the earliest start among its tips


@dataclass
class Parcel:
    chat: int
    news: list[int]  # the outbox rows that it answers
    topic: int | None = None
    silent: bool = False
    letters: list[Letter] = field(default_factory=list)
    strategies: Sequence[str] = ()  # those whose tips it has covered
    newest_tip: int = 0


class Delivery:
    def __init__(self, context: BotContext) -> None:
        self._context, self._offering = context, Offering(context)

    def prepare(self, chat_id: int) -> Parcel:
        now, offered = self._context.clock(), []
        with self._context.database.read() as session:  # tailoring can be slow, so it comes before the write
            news, chat = outbox.pending(session, chat_id), chats.find(session, chat_id)
            kinds, parcel = {row.kind for row in news}, Parcel(chat_id, [row.id for row in news])
            parts = [Letter(row.text.splitlines()) for row in news if row.kind == News.NOTICE]
            if chat and chat.subscribed and News.TIPS in kinds:
                parcel.strategies, parcel.newest_tip = list(chat.follows), tips.newest(session)
                every = self._offering.open_to(session, chat.follows, chat.preferences, now)
                offered = [(tip, wager) for tip, wager in every if tip.id > chat.follows[tip.strategy]]
        if chat:
            parcel.topic, parcel.silent = chat.topic, chat.preferences.is_quiet(now)
        if chat and chat.subscribed:
            voice = Voice(chat.preferences, now, self._context.competitions)
            parts = [*self._tips(chat, offered, voice), *parts, *self._standing(chat, kinds, voice)]
        parcel.letters = _merged(parts)
        return parcel

    def confirm(self, parcel: Parcel, letter: Letter | None, arrived: datetime | None = None) -> None:
        """After each letter that has arrived; or with none, for a parcel that had nothing to say."""
        with self._context.database.write() as session:
            if letter:
                bets.mark_told(session, letter.told, arrived or self._context.clock())
                bets.mark_reported(session, letter.reported)
            if letter is None or letter is parcel.letters[-1]:
                chats.mark_told(session, parcel.chat, parcel.strategies, parcel.newest_tip)
                outbox.clear(session, parcel.news)

    def _tips(self, chat: Chat, offered: Sequence[tuple[Published, Wager]], voice: Voice) -> list[Letter]:
        if not offered:
            return []
        with self._context.database.write() as session:
            shown = _book(session, chat, offered, voice.now)
        return [
            Letter(lines, told=[tip.bet] if tip.bet else [], send_by=tip.wager.start)
            for lines, tip in sections(shown, voice)
        ]

    def _standing(self, chat: Chat, kinds: set[str], voice: Voice) -> list[Letter]:
        """Results and the digest, which end with the bankroll."""
        if not kinds & {News.RESULTS, News.DIGEST}:
            return []
        with self._context.database.read() as session:
            settled, unsettled = bets.unreported(session, chat.id), bets.unsettled(session, chat.id)
            bankroll = bet_views.bankroll_line(
                ledger.balance(session, chat.bankroll), in_play(unsettled, chat.bankroll)
            )
            superseded = chats.is_digest_due(session, chat.id, voice.now) or _next_digest_is_near(voice)
        parts = []
        if settled:
            reported = {held.bet.id: held.paid for held in settled}
            parts.append(Letter(bet_views.results(settled, chat.bankroll, voice), reported=reported))
        wanted = News.DIGEST in kinds and not superseded
        if wanted and (digest := bet_views.digest([held.bet for held in unsettled if held.told], voice)):
            parts.append(Letter(digest))
        if parts:
            parts[-1].lines = [*parts[-1].lines, bankroll]
        return parts


def _next_digest_is_near(voice: Voice) -> bool:
    """Then one that downtime or an outage has held up overnight gives way to it."""
    due = voice.preferences.next_digest(voice.now)
    return due is not None and voice.is_today(due) and due - voice.now < timedelta(hours=12)


def _book(session: Session, chat: Chat, offered: Sequence[tuple[Published, Wager]], now: datetime) -> list[Shown]:
    unsettled = bets.unsettled(session, chat.id)
    booking, earlier = Booking(session, chat, unsettled, now), {held.tip: held for held in unsettled}
    void = wagers.decided(session, [tip.wager_id for tip, _ in offered])  # since they were offered
    shown, booked = [], []
    for tip, wager in offered:
        if tip.wager_id in void:
            continue
        if held := earlier.get(tip.id):  # from an attempt that failed, or was cut off
            if not held.told:
                shown.append(Shown(tip, held.bet.wager, held.bet.stake, bet=held.bet.id))
        elif objection := booking.objection(wager):
            shown.append(Shown(tip, wager, None, objection))
        else:
            number = tip.wager_id if wager is tip.tip.wager else wagers.intern(session, tip.sport, wager)
            row = booking.add(wager, number, tip.strategy, tip.id)
            booked.append((Shown(tip, wager, row.stake), row))
    booking.commit()
    return shown + [replace(tip, bet=row.id) for tip, row in booked]


def _merged(parts: Sequence[Letter]) -> list[Letter]:
    letters = []
    for message in pack([part.lines for part in parts]):
        ended = [parts[place] for place in message.ends]
        told = [bet for part in ended for bet in part.told]
        reported = {bet: payout for part in ended for bet, payout in part.reported.items()}
        send_by = min((part.send_by for part in ended if part.send_by), default=None)
        letters.append(Letter(message.lines, told, reported, send_by))
    return letters
