"""Turning a chat's news into messages: book, render, and once they are sent, mark as told.

A bankroll holds the bets that its chat was told of before they started, and no others. A bet is booked before
it is sent and is void at its start unless it has been marked, which covers outages, blocks and kills alike.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.core.language import ENGLISH, _, speaking
from bot.delivery import new_tips, pick_lists
from bot.delivery.edits import edits
from bot.delivery.messages import Batch, Message, merged
from bot.delivery.round_news import round_messages
from bot.delivery.team_news import team_parts
from bot.views import bets as bet_views
from bot.views import own_bets as own_bet_views
from bot.views.digest import digest
from bot.views.formatting import Formatter
from bot.views.notices import notice_lines
from services.booking import in_play
from services.context import BotContext
from services.open_tips import OpenTips, are_unchanged
from storage.chats import chats, deliveries, held_systems, outbox, system_shares
from storage.chats.chats import Chat
from storage.chats.deliveries import PickList
from storage.chats.outbox import News
from storage.db.tables import OutboxRow
from storage.money import bets, ledger, own_bets
from storage.tips import chain


class Composer:
    def __init__(self, context: BotContext) -> None:
        self._context, self._open_tips = context, OpenTips(context)

    def prepare(self, chat_id: int, unfinished: Batch | None = None) -> Batch:
        """The rest of a batch that had to wait goes on if nothing has changed, so that no part of it is sent twice."""
        now = self._context.clock()
        with self._context.database.read() as session:
            pending, chat = outbox.pending(session, chat_id), chats.find(session, chat_id)
            written_from = chat, [row.id for row in pending]
            if unfinished and unfinished.written_from == written_from:
                unsent = [tip for message in unfinished.messages for tip in message.tips]
                if are_unchanged(session, unsent, now):
                    return replace(unfinished, silent=chat is not None and chat.preferences.is_quiet(now))
        with speaking(chat.preferences.language if chat else ENGLISH):
            return replace(self._compose(chat_id, chat, pending, now), written_from=written_from)

    def _compose(self, chat_id: int, chat: Chat | None, pending: Sequence[OutboxRow], now: datetime) -> Batch:
        # Edits keep their own place in the queue, behind every chat's new tips.
        urgent = [row for row in pending if row.kind != News.EDITS]
        news = urgent if any(not outbox.is_parked(row, now) for row in urgent) else pending
        kinds, batch = {row.kind for row in news}, Batch(chat_id, [row.id for row in news])
        parts = [Message(notice_lines(outbox.notice_of(row))) for row in news if row.kind == News.NOTICE]
        if chat:
            batch.topic, batch.silent = chat.topic, chat.preferences.is_quiet(now)
        if not (chat and chat.subscribed):
            batch.messages = merged(parts)
            return batch
        formatter = Formatter(chat.preferences, now, self._context.competitions)
        booked = self._book(chat, now) if News.TIPS in kinds else new_tips.NewTips()
        shown = booked.shown
        if booked.undecided or booked.awaits_refund:
            _park(batch, news, News.TIPS, booked.undecided)
        parts = [*parts, *self._results_and_digest(chat, kinds, formatter)]
        parts += team_parts(self._context, chat.id, news, formatter)
        if (News.SEAL in kinds or any(part.is_digest for part in parts)) and (seal := self._seal()):
            parts.append(Message([seal]))
            batch.has_seal = True
            batch.silent |= kinds == {News.SEAL}
        picks = self._picks(chat, booked.fillers, formatter)
        batch.messages = [
            *new_tips.value_messages(shown, formatter),
            *picks,
            *new_tips.system_messages(shown, formatter),
        ]
        batch.messages += [*round_messages(self._context, chat.id, news), *merged(parts)]
        if News.EDITS in kinds:
            with self._context.database.read() as session:
                tips = self._open_tips.for_chat(session, self._context.strategies, chat.preferences, now)
                delivered = deliveries.of_open_tips(session, chat.id)
                batch.messages += edits(session, chat, tips, delivered, formatter)
            editable = {delivery.tip for delivery in delivered.values() if delivery.message}
            if undecided := editable & {tip.stored.id for tip in tips if tip.undecided}:
                _park(batch, news, News.EDITS, undecided)
        return batch

    def confirm(self, batch: Batch, message: Message | None, sent_as: int | None, arrived: datetime) -> bool:
        """After each message that has arrived; or with none, for a batch that had nothing to say.

        False if a price in the messages that follow has changed meanwhile, so that they have to be written again.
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
                if any(each.picks for each in told) and not batch.has_seal:  # [Details] edits the picks, so not there
                    outbox.post(session, [batch.chat], News.SEAL, now + outbox.LAST)
                if message.edits:
                    deliveries.mark_edited(session, batch.chat, message.edits)
                if message.round:
                    held_systems.save_round_message(session, batch.chat, replace(message.round, message=sent_as))
                is_editable = message.edits or any(each.wager for each in told)
                if is_editable and not are_unchanged(session, message.tips, now):  # while it was on its way
                    outbox.post(session, [batch.chat], News.EDITS, now + outbox.LAST)
            if rest:
                return are_unchanged(session, [tip for each in rest for tip in each.tips], now)
            outbox.clear(session, batch.news)
            # A decision that has come meanwhile found nothing to wake, so then the rows stay ready.
            if not batch.awaited or batch.awaited <= self._open_tips.undecided(session, now):
                outbox.park(session, batch.parked, now)
            return True

    def _book(self, chat: Chat, now: datetime) -> new_tips.NewTips:
        with self._context.database.read() as session:  # building a system can be slow, so it is done before the write
            if not self._open_tips.for_chat(session, chat.follows, chat.preferences, now):
                return new_tips.NewTips()
        with self._context.database.write() as session:
            tips = self._open_tips.for_chat(session, chat.follows, chat.preferences, now)
            return new_tips.book(session, chat, tips, deliveries.of_open_tips(session, chat.id), now)

    def _seal(self) -> str:
        with self._context.database.read() as session:
            seal = chain.newest_seal(session)
        return _("🔏 Seal {seal} · /proof", seal=seal) if seal else ""

    def _picks(self, chat: Chat, fillers: Sequence[new_tips.NewTip], formatter: Formatter) -> list[Message]:
        if not fillers:
            return []
        consulted, has_switched = pick_lists.consulted_for(fillers), False
        if consulted and consulted.switched:
            with self._context.database.read() as session:
                before = deliveries.last_consulted(session, chat.id)
            has_switched = before is not None and before.alone != consulted.alone
        ending = PickList(consulted=consulted, has_switched=has_switched)
        return pick_lists.messages(fillers, ending, formatter)

    def _results_and_digest(self, chat: Chat, kinds: Collection[str], formatter: Formatter) -> list[Message]:
        """They end with the bankroll, and the chat's own bets follow."""
        if News.RESULTS not in kinds and News.DIGEST not in kinds:
            return []
        with self._context.database.read() as session:
            settled, unsettled = bets.unreported(session, chat.id), bets.unsettled(session, chat.id)
            balance, own = ledger.balance(session, chat.bankroll), own_bets.unreported(session, chat.id)
            shared = [own_bet_views.share_lines(one.bet, system_shares.of_bet(session, one.bet.id)) for one in own]
            superseded = chats.is_digest_due(session, chat.id, formatter.now) or _next_digest_is_near(formatter)
            wanted = News.DIGEST in kinds and not superseded
            starts = self._open_tips.starts(session) if wanted else {}
        parts = []
        if settled:
            reported = {held.bet.id: held.paid for held in settled}
            parts.append(Message(bet_views.results(settled, chat.bankroll, formatter), reported=reported))
        told = [held.bet.rescheduled(starts) for held in unsettled if wanted and held.told]
        digested = digest(told, formatter)
        parts += [Message(lines, is_digest=True) for lines in digested]
        if parts:
            parts[-1].lines = [*parts[-1].lines, bet_views.bankroll_line(balance, in_play(unsettled, chat.bankroll))]
        if own:
            profits = {one.bet.id: one.bet.profit for one in own}
            parts.append(
                Message(
                    [*own_bet_views.results(own, formatter), *(line for lines in shared for line in lines)],
                    own_reported=profits,
                )
            )
        return parts


def _park(batch: Batch, news: Sequence[OutboxRow], kind: News, awaited: Collection[int]) -> None:
    """One row of that kind stays in the outbox."""
    row = min((row for row in news if row.kind == kind), key=lambda row: row.deadline)
    batch.news.remove(row.id)
    batch.parked.append(row.id)
    batch.awaited.update(awaited)


def _next_digest_is_near(formatter: Formatter) -> bool:
    """Then one that downtime or an outage has held up overnight gives way to it."""
    due = formatter.preferences.next_digest(formatter.now)
    return due is not None and formatter.is_today(due) and due - formatter.now < timedelta(hours=12)
