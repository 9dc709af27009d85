"""The buttons that play a system: ATG's file, "I bet this", and the members' shares."""

from betting.bets.wagers import PoolSystem
from betting.pools.atg_file import UPLOAD_AT, BettingFile, file_count
from betting.pools.games import rules_of
from bot.core.language import _
from bot.core.replies import Attachment, Bold, Button, Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.trotting import system_buttons
from bot.trotting.systems import coupons, rows
from bot.views.numbers import amount
from bot.views.own_bets import recorded, share_lines
from services import system_bets
from services.access import Access
from services.systems import SPORT

NAMED = NUMBER + ":([0-9a-f]{32})"  # an event and a digest
SHARES = "1", "2", "3", "4", "5", "10", "0"


@button("atgfile", f"{NAMED}:{NUMBER}", sport=SPORT)
def send_file(context: CommandContext, event: str, digest: str, part: str) -> Reply:
    system, file, has_scratching = system_bets.file_for(context, int(event), digest, int(part))
    said = file_caption(system, file, int(part), has_scratching)
    return Reply([said], next_file(system, digest, int(part)), Attachment(file.name, file.content))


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


def file_caption(system: PoolSystem, file: BettingFile, part: int, has_scratching: bool) -> list[str]:
    cost, parts = file.rows * rules_of(system.game, system.day).row, file_count(system)
    said = [Bold(f"{system.game} · {system.venue}"), f"{rows(file.rows)} · {coupons(file.coupons)} · {amount(cost)} kr"]
    if parts > 1:
        said.append(_("File {part} of {parts}. The system is whole only with all of them.", part=part, parts=parts))
    said += [
        _("Upload it at {address}, under Filinlämning, and keep its name.", address=UPLOAD_AT),
        _("It follows ATG's schema, but no upload has been tried. Check the sum that ATG shows before you confirm."),
    ]
    if has_scratching:
        said.append(_("⚠️ A horse in it has been scratched, and ATG may refuse it. A new system leaves that horse out."))
    return said


def next_file(system: PoolSystem, digest: str, part: int) -> list[list[Button]]:
    if part == file_count(system):
        return []
    label = _("File {part} of {parts}", part=part + 1, parts=file_count(system))
    return [[system_buttons.file(system, digest, part + 1, label)]]
