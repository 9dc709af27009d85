"""Coming and going: subscribing, stopping, and being erased."""

import hmac

from betting.errors import UserError
from services.access import Caller, OutOfDate
from services.preferences import ask_for_slim_tips
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.money import ledger
from storage.upkeep import backups, opt_outs

DAYS_IN_BACKUPS = backups.LONGEST.days  # after which an erased chat is gone from them too
CONFIRM_WITHIN = 600  # seconds


def is_invited(caller: Caller, code: str) -> bool:
    invite = caller.bot.invite
    return not invite or caller.known is not None or hmac.compare_digest(code.encode(), invite.encode())


def pass_of(caller: Caller) -> str:
    """Return what proves that this chat has given the invitation's code, without showing the code."""
    invite = caller.bot.invite
    return hmac.new(invite.encode(), str(caller.chat_id).encode(), "sha256").hexdigest()[:24] if invite else ""


def join(caller: Caller, shown_pass: str) -> None:
    """Subscribe a chat that shows its pass, or that has been a subscriber before."""
    if not caller.known and not hmac.compare_digest(shown_pass.encode(), pass_of(caller).encode()):
        raise UserError("This Tipster is by invitation. Send /start and the code.")
    subscribe(caller)


def subscribe(caller: Caller) -> None:
    defaults = [name for name, strategy in caller.bot.strategies.items() if strategy.default]
    preferences, is_back = caller.preferences, caller.known is not None
    with caller.write() as session:
        chats.subscribe(session, caller.chat_id, caller.topic, preferences, defaults, caller.now)
        outbox.post(session, [caller.chat_id], News.TIPS, caller.now)
        if is_back:  # its messages were not kept true while it was away
            outbox.post(session, [caller.chat_id], News.BETTER, caller.now)
            outbox.post(session, [caller.chat_id], News.EDITS, caller.now + outbox.LAST)
            ask_for_slim_tips(session, caller.chat_id)


def move_to_topic(caller: Caller) -> None:
    """Have a group's tips sent to the topic that the caller is in."""
    with caller.write() as session:
        chats.set_topic(session, caller.chat_id, caller.topic)


def renumber(caller: Caller, new: int) -> None:
    with caller.write() as session:
        chats.renumber(session, caller.chat_id, new)


def stop(caller: Caller) -> None:
    with caller.write() as session:
        chats.unsubscribe(session, caller.chat_id)


def has_data(caller: Caller) -> bool:
    """Say whether the database or any backup holds a bankroll of this chat."""
    with caller.read() as session:
        return caller.known is not None or bool(opt_outs.bankrolls_in_backups(session, caller.chat_id))


def forget(caller: Caller, asked_at: int) -> None:
    """Erase the chat, if it was asked lately and since its bankroll began. `asked_at` is a Unix time."""
    known, now = caller.known, int(caller.now.timestamp())
    with caller.write() as session:
        opened = int(ledger.opened_at(session, known.bankroll).timestamp()) if known else 0
        if not max(opened, now - CONFIRM_WITHIN) <= asked_at <= now:
            raise OutOfDate
        chats.forget(session, caller.chat_id)
