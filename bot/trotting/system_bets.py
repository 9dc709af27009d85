"""The buttons that play a system: ATG's file, "I bet this", and the members' shares."""

from bot.core.language import _
from bot.core.replies import Attachment, Button, Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.trotting import system_files
from bot.views.own_bets import recorded, share_lines
from services import system_bets
from services.access import Access
from services.systems import SPORT

NAMED = NUMBER + ":([0-9a-f]{32})"  # an event and a digest
SHARES = "1", "2", "3", "4", "5", "10", "0"


@button("atgfile", f"{NAMED}:{NUMBER}", sport=SPORT)
def send_file(context: CommandContext, event: str, digest: str, part: str) -> Reply:
    system, file, has_scratching = system_bets.file_for(context, int(event), digest, int(part))
    said = system_files.caption(system, file, int(part), has_scratching)
    return Reply([said], system_files.buttons(system, digest, int(part)), Attachment(file.name, file.content))


@button("ownsystem", NAMED, Access.OWNER, sport=SPORT)
def book(context: CommandContext, event: str, digest: str) -> Reply:
    own = system_bets.record(context, int(event), digest)
    return recorded(own, context.formatter) if context.is_private else take_shares(context, str(own.bet.id), "")


@button("shares", f"{NUMBER}(?::({'|'.join(SHARES)}))?", sport=SPORT)
def take_shares(context: CommandContext, number: str, count: str) -> Reply:
    """With no count, only show the shares."""
    if count:
        system_bets.take_shares(context, int(number), int(count))
    own, holdings, is_open = system_bets.shares_in(context, int(number))
    reply = recorded(own, context.formatter)
    said = [*reply.paragraphs, *filter(None, [share_lines(own.bet, holdings)])]
    if not is_open:
        return Reply(said, reply.buttons)
    invitation = _(
        "Tap how many shares you take, or 0 to leave. Cost and payout are split by the shares that are taken when the "
        "round closes. Your first name is kept with yours. No money passes through this bot."
    )
    keys = [Button(each, f"shares:{own.bet.id}:{each}") for each in SHARES]
    return Reply([*said, [invitation]], [keys, *reply.buttons], edit=bool(count))
