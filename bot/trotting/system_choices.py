"""The buttons with which a player builds his system. Each names the state that it leads to, so it can come twice."""

import re
from dataclasses import replace

from msgspec import structs

from betting.errors import UserError
from betting.pools.choices import LEAST_CHANCE, NO_CHOICES, Choices, Horse, LeastDividend, RankCount
from betting.pools.pickers import REDUCING
from bot.core.replies import Reply
from bot.core.routing import CommandContext, button, out_of_date
from bot.trotting.conditions import DIVIDEND, DIVIDENDS, KEYS, SUBJECTS, condition_on
from bot.trotting.race_cards import MODES
from bot.trotting.system_buttons import AIMS
from bot.trotting.system_editor import SPORT, USUAL, SystemEditor
from bot.trotting.system_screens import card_screen, conditions_screen, system_screen
from storage.chats.system_drafts import Draft
from storage.events import forecasts

RANKS = {str(rank): rank for rank in LEAST_CHANCE}


@button("system", sport=SPORT)
def press(context: CommandContext, argument: str) -> Reply:
    """Its data is "event:player:action". Any message but the player's own screen stays, and he gets a new one."""
    asked = re.fullmatch(r"([0-9]{1,12}):(-?[0-9]{1,16})?:(.*)", argument)
    with context.bot.database.read() as session:
        board = forecasts.board(session, context.bot.sport(SPORT), context.now)
    if not asked or (event := board.events.get(int(asked[1]))) is None:
        return out_of_date(context)
    editor = SystemEditor(context, event, board.forecasts[USUAL.model].get(event.id))
    player, draft = int(asked[2]) if asked[2] else None, editor.resumed()
    is_own = player == context.user
    if player is not None and (is_own or draft.choices == NO_CHOICES):  # a member with none goes on from another's
        draft = editor.saved(player) or draft
    reply = _act(editor, draft, asked[3].split(":"))
    return replace(reply, edit=is_own) if reply else out_of_date(context)


def _act(editor: SystemEditor, draft: Draft, action: list[str]) -> Reply | None:
    legs = [str(leg) for leg in range(1, len(editor.card.races) + 1)]

    def changed(choices: Choices) -> Draft:
        return structs.replace(draft, choices=choices)

    match action:
        case [""]:
            return system_screen(editor, draft)
        case ["clear"]:
            return system_screen(editor, changed(NO_CHOICES))
        case ["aim", picker] if picker in AIMS:
            if draft.choices.conditions and picker != REDUCING:
                raise UserError("A system with conditions is always reduced. Remove them to get one coupon.")
            return system_screen(editor, structs.replace(draft, picker=picker))
        case ["leg", leg, mode] if leg in legs and mode in MODES:
            return card_screen(editor, draft, int(leg), mode)
        case ["leg", leg, mode, number, state] if leg in legs and number in map(str, editor.pool.chances[int(leg) - 1]):
            choices = _marked(draft.choices, Horse(int(leg), int(number)), mode, state)
            return card_screen(editor, changed(choices), int(leg), mode) if choices else None
        case ["conditions", subject] if subject in ("", *SUBJECTS):
            return conditions_screen(editor, draft, subject)
        case ["drop", subject] if subject in SUBJECTS:
            return conditions_screen(editor, changed(draft.choices.drop(condition_on(draft.choices, subject))), "")
        case ["least", subject, kronor] if subject == DIVIDEND and kronor in map(str, DIVIDENDS):
            return conditions_screen(editor, changed(draft.choices.require(LeastDividend(int(kronor) * 100))), subject)
        case ["least" | "most" as end, subject, count] if subject in (*RANKS, KEYS) and count in ("0", *legs):
            choices = _counted(draft.choices, subject, end, int(count), len(legs))
            return conditions_screen(editor, changed(choices), subject)
    return None


def _marked(choices: Choices, horse: Horse, mode: str, state: str) -> Choices | None:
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
    return None


def _counted(choices: Choices, subject: str, end: str, count: int, legs: int) -> Choices:
    """The other end of the range gives way. A rank that may be in no leg or in all is no condition."""
    old = condition_on(choices, subject)
    assert not isinstance(old, LeastDividend)
    most = legs if old.most is None else old.most
    least, most = (count, max(most, count)) if end == "least" else (min(old.least, count), count)
    new = structs.replace(old, least=least, most=None if most >= legs else most)
    if isinstance(new, RankCount):
        return choices.drop(old) if new == RankCount(new.rank) else choices.require(new)
    return choices.with_keys(new)
