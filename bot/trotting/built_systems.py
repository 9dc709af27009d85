"""The message that shows a system which a player has asked for."""

from betting.pools.choices import NO_CHOICES, Draft
from betting.pools.pickers import REDUCING
from betting.pools.systems import must_reduce, rows_for
from bot.core.replies import Button, Reply
from bot.core.routing import CommandContext
from bot.trotting import saved_systems, system_buttons
from bot.views.keyboards import tick
from services.parsing.system_words import AIMS
from services.systems import SystemEditor
from services.wording.language import _
from services.wording.trotting import conditions, systems


def system_reply(context: CommandContext, editor: SystemEditor, draft: Draft, *, afresh: bool = False) -> Reply:
    attempt, event = editor.attempt(draft, afresh=afresh), editor.event
    system, choices, freed = attempt.system, attempt.draft.choices, conditions.freed(attempt.freed)
    address = f"system:{event.id}:{context.user}"
    clear = [Button(_("Clear my choices"), f"{address}:clear")] if choices != NO_CHOICES else []
    how = _(
        "To change it: {command} 500 lock 1:7 exclude 3:2 A 2-4, or free A", command=f"/{event.competition.lower()}"
    )
    if system is None:
        assert attempt.loosen is not None
        said = [conditions.listed(event.competition, choices), freed, [conditions.to_loosen(attempt.loosen), how]]
        return Reply(list(filter(None, said)), [clear, system_buttons.in_app(event.id)])
    saved = attempt.saved and saved_systems.in_full(context, attempt.saved, event)
    said = [saved or systems.preview(system, context.formatter), freed]
    said += [conditions.account(choices, attempt.steps, system), [] if clear else [how]]
    picker = REDUCING if must_reduce(choices, rows_for(editor.pool, draft.budget, choices)) else draft.picker
    aims = [Button(tick(_(aim), each == picker), f"{address}:aim:{each}") for each, aim in AIMS.items()]
    buttons = [aims, clear, system_buttons.playing(system, attempt.digest), system_buttons.in_app(event.id)]
    return Reply(list(filter(None, said)), list(filter(None, buttons)))
