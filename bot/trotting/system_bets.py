"""Playing a system: ATG's file, booking it as the chat's own bet, and the members' shares in it.

A button names its system by digest, so it gives the very one that its message shows, or none.
"""

import re

from sqlmodel import Session

from betting.bets.wagers import PoolSystem
from betting.errors import UserError
from betting.pools.atg_file import betting_file, file_count
from betting.pools.reserves import scratchings
from betting.pools.turns import in_turn
from bot.core.replies import Attachment, Reply
from bot.core.routing import CommandContext, button, out_of_date
from bot.trotting import shares, system_files
from bot.trotting.system_editor import SPORT
from bot.views import own_bets as own_bet_views
from services.access import Access
from storage.chats import held_systems, system_drafts, system_shares
from storage.chats.held_systems import HeldSystem
from storage.events import facts
from storage.money import own_bets
from storage.money.own_bets import OwnBet

NAMED = r"([0-9]{1,12}):([0-9a-f]{32})"  # an event and a digest
LONGEST_NAME = 24
MOST_MEMBERS = 60  # so that their list fits in one message


@button("atgfile", sport=SPORT)
def send_file(context: CommandContext, argument: str) -> Reply:
    """One file for each press, as the largest system's would take seconds and 20 MB together."""
    if not (asked := re.fullmatch(NAMED + r":([0-9]{1,2})", argument)):
        return out_of_date(context)
    with context.bot.database.read() as session:
        system, part = _named(session, context, int(asked[1]), asked[2]).system, int(asked[3])
        event = facts.by_id(session, [system.event], context.now).get(system.event)
    if event is None or not 1 <= part <= file_count(system):
        return out_of_date(context)
    if event.start <= context.now:
        raise UserError("That round has closed, so ATG takes no file for it.")
    file = in_turn(system.rows, lambda: betting_file(system, part, context.now))
    said = system_files.caption(system, file, part, has_scratching=any(scratchings(system, event)))
    return Reply([said], system_files.buttons(system, asked[2], part), Attachment(file.name, file.content))


@button("ownsystem", access=Access.OWNER, sport=SPORT)
def book(context: CommandContext, argument: str) -> Reply:
    if not (asked := re.fullmatch(NAMED, argument)):
        return out_of_date(context)
    with context.bot.database.read() as session:
        held = _named(session, context, int(asked[1]), asked[2])
    with context.bot.database.write() as session:
        own = own_bets.find(session, context.chat_id, held.own_bet) if held.own_bet else None
        own = own or own_bets.add(session, context.chat_id, SPORT, held.system, held.system.cost, context.now)
        own = own_bets.settle_now(session, context.bot.sport(SPORT), own, context.now)
    return _recorded(context, own)


@button("shares", sport=SPORT)
def take_shares(context: CommandContext, argument: str) -> Reply:
    """Any member may take his own. With no count, it only shows them."""
    asked = re.fullmatch(r"([0-9]{1,12})(?::([0-9]{1,2}))?", argument)
    with context.bot.database.read() as session:
        own = own_bets.find(session, context.chat_id, int(asked[1])) if asked else None
    if not (asked and own and isinstance(own.bet.wager, PoolSystem)) or context.is_private:
        return out_of_date(context)
    if asked[2] is None:
        return _recorded(context, own)
    if int(asked[2]) not in shares.COUNTS:
        return out_of_date(context)
    if not _is_open(context, own):
        raise UserError("The round has closed, so the shares stand as they are.")
    with context.bot.database.write() as session:
        others = [each for each in system_shares.of_bet(session, own.bet.id) if each.user != context.user]
        if len(others) >= MOST_MEMBERS:
            raise UserError("A system can be shared by {most} members at most.", most=MOST_MEMBERS)
        name = " ".join(context.user_name.split())[:LONGEST_NAME]
        system_shares.take(session, own.bet.id, context.user, name, int(asked[2]))
    return _recorded(context, own, edit=True)


def _recorded(context: CommandContext, own: OwnBet, edit: bool = False) -> Reply:
    reply = own_bet_views.recorded(own, context.formatter)
    if context.is_private:
        return reply
    with context.bot.database.read() as session:
        holdings = system_shares.of_bet(session, own.bet.id)
    if _is_open(context, own):
        said = [*reply.paragraphs, *filter(None, [shares.listed(own.bet, holdings)]), [shares.invitation()]]
        return Reply(said, [shares.buttons(own.bet.id), *reply.buttons], edit=edit)
    return Reply([*reply.paragraphs, *filter(None, [shares.listed(own.bet, holdings)])], reply.buttons)


def _is_open(context: CommandContext, own: OwnBet) -> bool:
    """By the round's present start, as it may have moved."""
    (number,) = own.bet.wager.events
    with context.bot.database.read() as session:
        event = facts.by_id(session, [number], context.now).get(number)
    return event is not None and context.now < event.start and own.bet.outcome is None


def _named(session: Session, context: CommandContext, event: int, digest: str) -> HeldSystem:
    for held in held_systems.of_chat(session, context.chat_id, event):
        if held.digest == digest:
            return held
    built = system_drafts.with_digest(session, context.chat_id, digest)
    if built is None or built.system.event != event:
        raise UserError("That system has been replaced by a newer one. Use the buttons under the latest.")
    return HeldSystem(built.system, digest, None)
