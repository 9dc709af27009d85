"""Turning a chat's news into messages: book, render, and once they are sent, mark as told.

A bankroll holds the bets that its chat was told of before they started, and no others. A bet is booked before
it is sent and is void at its start unless it has been marked, which covers outages, blocks and kills alike.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlmodel import Session

from bot.delivery.event_news import posted_systems, round_alerts, round_messages, team_parts
from bot.delivery.messages import Batch, Message, merged
from bot.delivery.tip_messages import alert_messages, edit_messages, seal_lines, tip_messages
from bot.views import bets as bet_views
from bot.views import own_bets as own_bet_views
from bot.views.digest import digest
from bot.views.notices import notice_lines
from services import booking
from services.bankroll import told_open_bets
from services.booking import NewTips
from services.context import BotContext
from services.open_tips import OpenTips, are_unchanged
from services.told_tips import ToldTips, Update
from services.wording.formatting import Formatter
from services.wording.language import ENGLISH, speaking
from services.wording.trotting.share_lists import share_lines
from storage.chats import chats, deliveries, held_systems, outbox, system_shares
from storage.chats.chats import Chat
from storage.chats.outbox import News, Pending
from storage.money import bets, ledger, own_bets


class Composer:
    def __init__(self, context: BotContext) -> None:
        self._context, self._open_tips = context, OpenTips(context)

    def prepare(self, chat_id: int, unfinished: Batch | None = None) -> Batch:
        """Book and write the chat's news. The rest of a batch that had to wait goes on if nothing has changed.

        Raise SystemNotBuilt, with nothing booked, if the chat's system must be built first.
        """
        with self._context.database.write() as session:
            now, booked = self._context.clock(), NewTips()
            pending, chat = outbox.pending(session, chat_id), chats.find(session, chat_id)
            written_from, silent = (chat, [row.id for row in pending]), bool(chat and chat.preferences.is_quiet(now))
            if unfinished and unfinished.written_from == written_from:
                unsent = [tip for message in unfinished.messages for tip in message.tips]
                if are_unchanged(session, unsent, now):
                    return replace(unfinished, silent=silent)
            # Edits keep their own place in the queue, behind every chat's new tips.
            urgent = [row for row in pending if row.kind != News.EDITS]
            news = urgent if any(not outbox.is_parked(row, now) for row in urgent) else pending
            if chat and chat.subscribed and any(row.kind == News.TIPS for row in news):
                booked = booking.book(session, chat, self._open_tips, now)
            alerts: list[Update] = []
            undecided: set[int] = set()
            if chat and chat.subscribed and any(row.kind == News.BETTER for row in news):
                told = ToldTips(session, chat, self._open_tips, now)
                alerts, undecided = told.alerts(), told.undecided
        batch = Batch(chat_id, [row.id for row in news], written_from, chat.topic if chat else None, silent)
        if booked.undecided or booked.awaits_refund:
            _park(batch, news, News.TIPS, booked.undecided)
        if undecided:
            _park(batch, news, News.BETTER, undecided)
        with speaking(chat.preferences.language if chat else ENGLISH), self._context.database.read() as session:
            if chat and chat.subscribed:
                formatter = Formatter(chat.preferences, now)
                batch.messages = [
                    *alert_messages(session, alerts, formatter),
                    *tip_messages(session, booked, formatter),
                ]
                self._compose(session, batch, chat, news, formatter)
            else:
                batch.messages = merged(_notices(news))
        return batch

    def confirm(self, batch: Batch, message: Message | None, sent_as: int | None, arrived: datetime) -> bool:
        """Mark a message that has arrived as told. With no message, close a batch that had nothing to say.

        Return False if a price in the messages that follow has changed meanwhile, as they must be written again.
        """
        place = next((n for n, each in enumerate(batch.messages, 1) if each is message), 0)
        rest = batch.messages[place:]
        with self._context.database.write() as session:
            now = self._context.clock()
            if message:
                bets.mark_told(session, message.told, arrived)
                bets.mark_reported(session, message.reported)
                own_bets.mark_reported(session, message.own_reported)
                told = [replace(each, message=sent_as) if each.wager else each for each in message.delivered]
                deliveries.add(session, batch.chat, told, arrived)
                if message.edits:
                    deliveries.mark_edited(session, batch.chat, message.edits)
                if message.round:
                    held_systems.save_round_message(session, batch.chat, replace(message.round, message=sent_as))
                is_editable = message.edits or any(each.wager for each in told)
                has_changed = is_editable and not are_unchanged(session, message.tips, now)  # on its way
                if has_changed and message.send_by:
                    outbox.post(session, [batch.chat], News.BETTER, message.send_by)
                if has_changed or any(each.said.replaced for each in told):
                    outbox.post(session, [batch.chat], News.EDITS, now + outbox.LAST)
            if rest:
                return are_unchanged(session, [tip for each in rest for tip in each.tips], now)
            outbox.clear(session, batch.news)
            # A decision that has come meanwhile found nothing to wake, so then the rows stay ready.
            if not batch.awaited or batch.awaited <= self._open_tips.undecided(session, now):
                outbox.park(session, batch.parked, now)
            return True

    def _compose(
        self, session: Session, batch: Batch, chat: Chat, news: Sequence[Pending], formatter: Formatter
    ) -> None:
        """Add to the batch all that follows the new tips."""
        kinds, now = {row.kind for row in news}, formatter.now
        parts = [*_notices(news), *round_alerts(session, chat.id, news, now)]
        parts += self._results_and_digest(session, chat, kinds, formatter)
        parts += team_parts(session, self._context, chat.id, news, formatter)
        if any(part.is_digest for part in parts):
            parts[-1].lines = [*parts[-1].lines, *seal_lines(session)]
        batch.messages += [*round_messages(session, chat.id, news, now), *merged(parts)]
        batch.messages += posted_systems(session, chat.id, news, formatter)
        batch.messages += _reminders(session, chat.id, news, formatter)
        if News.EDITS in kinds:
            told = ToldTips(session, chat, self._open_tips, now)
            pushed = {each.tip for message in batch.messages for each in message.delivered}
            updates = (each for each in told.edits() if each.stored.id not in pushed)
            batch.messages += edit_messages(session, updates, formatter)
            if told.undecided:
                _park(batch, news, News.EDITS, told.undecided)

    def _results_and_digest(
        self, session: Session, chat: Chat, kinds: Collection[str], formatter: Formatter
    ) -> list[Message]:
        """Write own bets' results, which are real money, and then the play money's results and the digest."""
        if News.RESULTS not in kinds and News.DIGEST not in kinds:
            return []
        parts, now = [], formatter.now
        if settled := bets.unreported(session, chat.id):
            reported = {held.bet.id: held.paid for held in settled}
            parts.append(Message(bet_views.results(settled, chat.bankroll, formatter), reported=reported))
        if News.DIGEST in kinds and not (chats.is_digest_due(session, chat.id, now) or _next_digest_is_near(formatter)):
            today, buttons = digest(told_open_bets(session, chat.id, self._open_tips, now), formatter)
            if today:
                parts.append(Message(today, buttons=buttons, is_digest=True))
        if parts:
            money = ledger.balance(session, chat.bankroll), ledger.in_play(session, chat.bankroll)
            parts[-1].lines = [*parts[-1].lines, bet_views.bankroll_line(*money)]
        return [*_own_results(session, chat.id, formatter), *parts]


def _own_results(session: Session, chat: int, formatter: Formatter) -> list[Message]:
    if not (settled := own_bets.unreported(session, chat)):
        return []
    lines = [*own_bet_views.results(settled, formatter)]
    for own in settled:
        if (syndicate := system_shares.syndicate(session, own.bet)).members:
            lines += share_lines(syndicate)
    return [Message(lines, own_reported={own.bet.id: own.bet.profit for own in settled})]


def _reminders(session: Session, chat: int, news: Sequence[Pending], formatter: Formatter) -> list[Message]:
    named = (own_bets.find(session, chat, int(row.body)) for row in news if row.kind == News.REMINDER)
    return [
        Message(own_bet_views.reminder(own, formatter), buttons=[own_bet_views.ending_buttons(own)])
        for own in named
        if own and not own.bet.outcome
    ]


def _notices(news: Sequence[Pending]) -> list[Message]:
    return [Message(notice_lines(outbox.notice_of(row))) for row in news if row.kind == News.NOTICE]


def _park(batch: Batch, news: Sequence[Pending], kind: News, awaited: Collection[int]) -> None:
    """Leave one row of that kind in the outbox, until these tips are decided."""
    row = min((row for row in news if row.kind == kind), key=lambda row: row.deadline)
    batch.news.remove(row.id)
    batch.parked.append(row.id)
    batch.awaited.update(awaited)


def _next_digest_is_near(formatter: Formatter) -> bool:
    """Say whether a digest that an outage has held up overnight should give way to the next."""
    due = formatter.preferences.next_digest(formatter.now)
    return due is not None and formatter.is_today(due) and due - formatter.now < timedelta(hours=12)
