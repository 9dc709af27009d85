"""The screens on which a system is built: the system itself, a leg's race card, and the conditions."""

from datetime import timedelta

from betting.pools.cards import race_card
from betting.pools.pickers import REDUCING
from bot.core.replies import Button, Paragraph, Reply
from bot.trotting import conditions, race_cards, system_buttons, systems
from bot.trotting.system_editor import SPORT, Attempt, SystemEditor
from storage.chats.system_drafts import Draft
from storage.events import past_rounds

RECENT = timedelta(weeks=6)  # of the rounds in which a horse's form is looked for


def system_screen(editor: SystemEditor, draft: Draft) -> Reply:
    attempt = editor.attempt(draft)
    if attempt.built is None:
        return _conditions(editor, attempt, "")
    system, choices = attempt.built.system, attempt.draft.choices
    said = [systems.preview(system, editor.context.formatter), *_freed(attempt)]
    said += filter(None, [conditions.choice_lines(choices)])
    picker = REDUCING if choices.conditions else draft.picker
    buttons = [
        *system_buttons.legs(editor.address, len(system.legs)),
        system_buttons.aims(editor.address, picker),
        system_buttons.choices(editor.address, choices),
        system_buttons.playing(system, attempt.built.digest),
    ]
    return Reply(said, buttons)


def card_screen(editor: SystemEditor, draft: Draft, leg: int, mode: str) -> Reply:
    """Tapping a horse does what the mode says. A large system is not worked out again for each tap."""
    attempt, context, event = editor.attempt(draft, only_if_quick=True), editor.context, editor.event
    with context.bot.database.read() as session:
        earlier = past_rounds.since(session, SPORT, event.day - RECENT, context.now)
    choices, system = attempt.draft.choices, attempt.built.system if attempt.built else None
    entries = race_card(event, editor.pool, leg, choices, earlier)
    picks = system.legs[leg - 1].picks if system else ()
    keys = [horse.number for horse in choices.keys.horses if horse.leg == leg]
    said = race_cards.card(event.competition, leg, editor.card.races[leg - 1], entries, picks, keys)
    said += [*_freed(attempt), [*_standing(attempt), race_cards.instruction(mode)]]
    buttons = [
        *race_cards.buttons(editor.address, leg, mode, entries, keys),
        *system_buttons.legs(editor.address, len(editor.card.races), leg, mode),
        [system_buttons.back(editor.address)],
    ]
    return Reply(said, buttons)


def conditions_screen(editor: SystemEditor, draft: Draft, subject: str) -> Reply:
    return _conditions(editor, editor.attempt(draft), subject)


def _conditions(editor: SystemEditor, attempt: Attempt, subject: str) -> Reply:
    choices, game = attempt.draft.choices, editor.event.competition
    said = [conditions.listed(game, choices), *_freed(attempt), _standing(attempt)]
    if attempt.built and conditions.has_every_row(attempt.built.system, attempt.draft):
        said[-1] = [*said[-1], conditions.every_row()]
    said.append(conditions.explanation(game, subject, choices))
    buttons: list[list[Button]] = conditions.buttons(editor.address, subject, choices, len(editor.card.races))
    return Reply(said, [*buttons, [system_buttons.back(editor.address)]])


def _standing(attempt: Attempt) -> list[str]:
    if attempt.loosen:
        return [conditions.to_loosen(attempt.loosen)]
    return systems.summary(attempt.built.system) if attempt.built else []


def _freed(attempt: Attempt) -> list[Paragraph]:
    return [list(map(conditions.lock_dropped, attempt.freed))] if attempt.freed else []
