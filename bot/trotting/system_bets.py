"""The buttons that play a system: ATG's file and "I bet this"."""

from betting.bets.wagers import PoolSystem
from betting.pools.atg_file import UPLOAD_AT, BettingFile, file_count
from betting.pools.games import rules_of
from bot.core.language import _
from bot.core.replies import Attachment, Bold, Button, Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.trotting import system_buttons
from bot.trotting.syndicates import after_recording
from bot.trotting.systems import coupons, rows
from bot.views.numbers import amount
from services import system_bets
from services.access import Access
from services.systems import SPORT

NAMED = NUMBER + ":([0-9a-f]{32})"  # an event and a digest


@button("atgfile", f"{NAMED}:{NUMBER}", sport=SPORT)
def send_file(context: CommandContext, event: str, digest: str, part: str) -> Reply:
    system, file, has_scratching = system_bets.file_for(context, int(event), digest, int(part))
    said = file_caption(system, file, int(part), has_scratching)
    return Reply([said], next_file(system, digest, int(part)), Attachment(file.name, file.content))


@button("ownsystem", NAMED, Access.OWNER, sport=SPORT)
def book(context: CommandContext, event: str, digest: str) -> Reply:
    own = system_bets.record(context, int(event), digest)
    return after_recording(context, own)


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
