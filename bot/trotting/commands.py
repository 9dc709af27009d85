"""/v75 and the other games, and the buttons that build a system.

Each button names the state that it leads to, so that it can be pressed twice.
"""

from dataclasses import replace
from functools import partial

from msgspec import structs

from betting.errors import UserError
from betting.pools.choices import NO_CHOICES, Draft
from betting.pools.games import GAMES
from betting.pools.pickers import REDUCING
from betting.pools.systems import next_round
from betting.words import N_
from bot.core.replies import Button, Reply
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.trotting import handed_in, saved_systems, system_buttons
from bot.trotting.built_systems import system_reply
from bot.trotting.leg_cards import card_reply, leg_in
from services import rounds
from services.access import OutOfDate
from services.parsing.system_words import AIMS, changed_by
from services.systems import SPORT, SystemEditor, coming_rounds
from services.wording.language import _
from services.wording.trotting import legs, systems

SUMMARY = N_("a system: /v75 300, or a card: /v75 leg 3; also /v85, /v86, /gs75, /v64, /v65")


def ask(game: str, context: CommandContext, words: str) -> Reply:
    """Answer a pool game's command. Words that ask for nothing else build a system for the next round that is open."""
    if reply := handed_in.answer(context, game, words) or saved_systems.answer(context, game, words):
        return reply
    coming = coming_rounds(context)
    event, running = next_round(game, coming.events.values()), rounds.current(context, game)
    carded = running if running and not running.ended else event or running
    if (leg := leg_in(words)) is not None and carded:
        return card_reply(context, carded.id, leg)
    if running and not (words and event):
        so_far = rounds.leg_by_leg(context, running.id)
        said = [*legs.round_so_far(so_far, with_coupons=True), *legs.freshness(so_far, context.formatter)]
        return Reply(said, [[Button(_("Next round"), f"system:{event.id}::")]] if event else [])
    if event is None:
        raise UserError("No {game} round is listed just now. ATG puts out a card some five days ahead.", game=game)
    if not words and (held := rounds.held(context, event)):
        said = [[*systems.coupon(each.system, context.formatter, event), systems.status(each)] for each in held]
        buttons = [system_buttons.of_held(each, len(held) > 1, context.is_private) for each in held]
        return Reply(said, [*buttons, system_buttons.building(held[-1].system), system_buttons.in_app(event.id)])
    editor = SystemEditor(context, coming, event.id)
    draft = changed_by(editor.resumed(to_change=bool(words)), words, editor.pool.rules.legs)
    return system_reply(context, editor, draft, afresh=bool(words))


for _game in GAMES:
    command(
        _game.lower(),
        SUMMARY if _game == "V75" else "",
        sport=SPORT,
        keeps_lines=True,
        rank=12,
        needs_owner=saved_systems.renames,
    )(partial(ask, _game))


@button("system", f"{NUMBER}:(-?[0-9]{{1,16}})?:(.*)", sport=SPORT)
def press(context: CommandContext, event: str, player: str, action: str) -> Reply:
    """Edit the player's own screen. Any other message stays as it is, and whoever pressed gets a new one."""
    editor = SystemEditor(context, coming_rounds(context), int(event))
    draft, is_own = editor.resumed(), player == str(context.user)
    if player and (is_own or draft.choices == NO_CHOICES):  # a member with none goes on from another's
        draft = editor.saved(int(player)) or draft
    return replace(system_reply(context, editor, _changed(draft, action)), edit=is_own)


def _changed(draft: Draft, action: str) -> Draft:
    match action.split(":"):
        case [""]:
            return draft
        case ["clear"]:
            return structs.replace(draft, choices=NO_CHOICES)
        case ["aim", picker] if picker in AIMS:
            if draft.choices.conditions and picker != REDUCING:
                raise UserError("A system with conditions is always reduced. Remove them to get one coupon.")
            return structs.replace(draft, picker=picker)
    raise OutOfDate
