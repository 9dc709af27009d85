"""The buttons with which a player builds his system. Each names the state that it leads to, so it can come twice."""

from dataclasses import replace

from msgspec import structs

from betting.errors import UserError
from betting.pools.choices import LEAST_CHANCE, NO_CHOICES, Choices, Horse, LeastDividend, RankCount
from betting.pools.pickers import REDUCING
from bot.core.replies import Reply
from bot.core.routing import NUMBER, CommandContext, button
from bot.trotting.conditions import DIVIDEND, DIVIDENDS, KEYS, SUBJECTS, condition_on
from bot.trotting.race_cards import MODES
from bot.trotting.system_screens import AIMS, Screens
from services.access import OutOfDate
from services.systems import SPORT, Draft, SystemEditor, coming_rounds

RANKS = {str(rank): rank for rank in LEAST_CHANCE}


@button("system", f"{NUMBER}:(-?[0-9]{{1,16}})?:(.*)", sport=SPORT)
def press(context: CommandContext, event: str, player: str, action: str) -> Reply:
    """Any message but the player's own screen stays as it is, and whoever pressed gets a new one."""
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
    """The other end of the range gives way. A rank that may be in no leg or in all is no condition."""
    old = condition_on(choices, subject)
    assert not isinstance(old, LeastDividend)
    most = legs if old.most is None else old.most
    least, most = (count, max(most, count)) if end == "least" else (min(old.least, count), count)
    new = structs.replace(old, least=least, most=None if most >= legs else most)
    if isinstance(new, RankCount):
        return choices.drop(old) if new == RankCount(new.rank) else choices.require(new)
    return choices.with_keys(new)
