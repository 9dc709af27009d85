"""The buttons that play a system: ATG's file and "I bet this"."""

from betting.pools.games import rules_of
from bot.core.replies import Attachment, Bold, Button, Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.trotting import system_buttons
from bot.trotting.syndicates import after_recording
from services import system_bets
from services.access import Access
from services.system_bets import SystemFile
from services.systems import SPORT
from services.wording.language import _
from services.wording.numbers import amount
from services.wording.trotting.systems import called, coupons, how_to_hand_in, rows, size

NAMED = NUMBER + ":([0-9a-f]{32})"  # an event and a digest


@button("atgfile", f"{NAMED}:{NUMBER}", sport=SPORT)
def send_file(context: CommandContext, event: str, digest: str, part: str) -> Reply:
    taken = system_bets.file_for(context, int(event), digest, int(part))
    return Reply([file_caption(taken)], file_buttons(taken), Attachment(taken.file.name, taken.file.content))


@button("ownsystem", NAMED, Access.OWNER, sport=SPORT)
def book(context: CommandContext, event: str, digest: str) -> Reply:
    own = system_bets.record(context, int(event), digest)
    return after_recording(context, own)


def file_caption(taken: SystemFile) -> list[str]:
    system, name, file = taken.saved.system, taken.saved.name, taken.file
    assert name is not None
    cost = file.rows * rules_of(system.game, system.day).row
    said: list[str] = [Bold(f"{called(system, name)} · {system.venue}")]
    said.append(
        f"{size(system) if taken.parts == 1 else rows(file.rows)} · {coupons(file.coupons)} · {amount(cost)} kr"
    )
    if taken.parts > 1:
        said.append(
            _(
                "File {part} of {parts}. Hand in every file, or rows will be missing.",
                part=taken.part,
                parts=taken.parts,
            )
        )
    said += how_to_hand_in(taken.has_scratching)
    if not name.given:
        said.append(
            _("These rows are saved. To name them: {command} name My system", command=f"/{system.game.lower()}")
        )
    return said


def file_buttons(taken: SystemFile) -> list[list[Button]]:
    system, digest, part = taken.saved.system, taken.saved.digest, taken.part + 1
    onwards = system_buttons.file(system, digest, part, _("File {part} of {parts}", part=part, parts=taken.parts))
    return [[*([onwards] if part <= taken.parts else []), system_buttons.bet(system, digest)]]
