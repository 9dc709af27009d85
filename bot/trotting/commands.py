"""/v75 and the other games, and the buttons that build a system.

Each button names the state that it leads to, so that it can be pressed twice.
"""

from dataclasses import replace
from functools import partial

from msgspec import structs

from betting.errors import UserError
from betting.pools.choices import LEAST_CHANCE, NO_CHOICES, Choices, Draft, Horse, KeyHorses, LeastDividend, RankCount
from betting.pools.games import GAMES
from betting.pools.pickers import REDUCING
from betting.pools.systems import next_round
from betting.words import N_
from bot.core.replies import Button, Reply
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.trotting import handed_in, legs, saved_systems, system_buttons, systems
from bot.trotting.conditions import DIVIDEND, DIVIDENDS, KEYS, SUBJECTS, condition_on
from bot.trotting.leg_cards import card_reply, leg_in
from bot.trotting.race_cards import MODES
from bot.trotting.system_screens import Screens
from bot.trotting.system_words import AIMS, changed_by
from services import rounds
from services.access import OutOfDate
from services.systems import SPORT, SystemEditor, coming_rounds
from services.wording.language import _

SUMMARY = N_("a system: /v75 300, or a card: /v75 leg 3; also /v85, /v86, /gs75, /v64, /v65")
RANKS = {str(rank): rank for rank in LEAST_CHANCE}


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
    return Screens(context, editor).system(draft, afresh=bool(words))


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
    return replace(_act(Screens(context, editor), editor, draft, action.split(":")), edit=is_own)


def _act(screens: Screens, editor: SystemEditor, draft: Draft, action: list[str]) -> Reply:
    legs = [str(leg) for leg in range(1, len(editor.card.races) + 1)]

    def changed(choices: Choices) -> Draft:
        return structs.replace(draft, choices=choices)

    match action:
        case [""]:
            return screens.system(draft)
        case ["clear"]:
            return screens.system(changed(NO_CHOICES))
        case ["aim", picker] if picker in AIMS:
            if draft.choices.conditions and picker != REDUCING:
                raise UserError("A system with conditions is always reduced. Remove them to get one coupon.")
            return screens.system(structs.replace(draft, picker=picker))
        case ["leg", leg, mode] if leg in legs and mode in MODES:
            return screens.card(draft, int(leg), mode)
        case ["leg", leg, mode, number, state] if leg in legs and number in map(str, editor.pool.chances[int(leg) - 1]):
            choices = _marked(draft.choices, Horse(int(leg), int(number)), mode, state)
            return screens.card(changed(choices), int(leg), mode)
        case ["conditions", subject] if subject in ("", *SUBJECTS):
            return screens.conditions(draft, subject)
        case ["drop", subject] if subject in SUBJECTS:
            return screens.conditions(changed(draft.choices.drop(condition_on(draft.choices, subject))), "")
        case ["least", subject, kronor] if subject == DIVIDEND and kronor in map(str, DIVIDENDS):
            return screens.conditions(changed(draft.choices.require(LeastDividend(int(kronor) * 100))), subject)
        case ["least" | "most" as end, subject, count] if subject in (*RANKS, KEYS) and count in ("0", *legs):
            choices = _counted(draft.choices, subject, end, int(count), len(legs))
            return screens.conditions(changed(choices), subject)
    raise OutOfDate


def _marked(choices: Choices, horse: Horse, mode: str, state: str) -> Choices:
    match mode, state:
        case "lock", "on":
            return choices.lock(horse)
        case "exclude", "on":
            return choices.exclude(horse)
        case "lock" | "exclude", "off":
            return choices.free(horse)
        case "key", "on" | "off":
            horses = {*choices.keys.horses, horse} if state == "on" else set(choices.keys.horses) - {horse}
            return choices.with_keys(structs.replace(choices.keys, horses=tuple(sorted(horses))))
        case "rank", _ if state in RANKS:
            return choices.rank(horse, RANKS[state])
    raise OutOfDate


def _counted(choices: Choices, subject: str, end: str, count: int, legs: int) -> Choices:
    """Set one end of a range, to which the other gives way. A rank that may be in any number of legs is dropped."""
    old = condition_on(choices, subject)
    assert isinstance(old, RankCount | KeyHorses)
    most = legs if old.most is None else old.most
    least, most = (count, max(most, count)) if end == "least" else (min(old.least, count), count)
    new = structs.replace(old, least=least, most=None if most >= legs else most)
    if isinstance(new, RankCount):
        return choices.drop(old) if new == RankCount(new.rank) else choices.require(new)
    return choices.with_keys(new)
