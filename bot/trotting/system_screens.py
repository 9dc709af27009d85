"""The screens on which a system is built: the system itself, a leg's race card, and the conditions."""

from collections.abc import Sequence

from betting.pools.choices import NO_CHOICES, Draft
from betting.pools.pickers import REDUCING
from betting.pools.systems import must_reduce, rows_for
from betting.words import N_
from bot.core.replies import Button, Paragraph, Reply
from bot.core.routing import CommandContext
from bot.trotting import conditions, race_cards, saved_systems, system_buttons, systems
from bot.trotting.system_words import AIMS
from bot.views.keyboards import rows, tick
from services.race_cards import race_card
from services.systems import Attempt, SystemEditor
from services.wording.language import _


class Screens:
    def __init__(self, context: CommandContext, editor: SystemEditor) -> None:
        self._context, self._formatter, self._editor = context, context.formatter, editor
        self._address = f"system:{editor.event.id}:{context.user}"  # what the player's buttons' data begins with
        self._back = Button(_("‹ System"), f"{self._address}:")

    def system(self, draft: Draft, *, afresh: bool = False) -> Reply:
        attempt, address = self._editor.attempt(draft, afresh=afresh), self._address
        system, choices = attempt.system, attempt.draft.choices
        if system is None:
            return self._conditions(attempt, "")
        saved = attempt.saved and saved_systems.in_full(self._context, attempt.saved, self._editor.event)
        said = [saved or systems.preview(system, self._formatter), *_freed(attempt)]
        said += filter(None, [conditions.account(choices, attempt.steps, system)])
        picker = REDUCING if must_reduce(choices, rows_for(self._editor.pool, draft.budget, choices)) else draft.picker
        aims = [Button(tick(_(aim), how == picker), f"{address}:aim:{how}") for how, aim in AIMS.items()]
        more = [Button(_("Conditions"), f"{address}:conditions:")]
        if choices != NO_CHOICES:
            more.append(Button(_("Clear my choices"), f"{address}:clear"))
        return Reply(said, [*self._legs(), aims, more, system_buttons.playing(system, attempt.digest)])

    def card(self, draft: Draft, leg: int, mode: str) -> Reply:
        """Show a leg, in which tapping a horse does what the mode says. A large system is not built for each tap."""
        editor = self._editor
        attempt = editor.attempt(draft, only_if_quick=True)
        card = race_card(self._context, editor.event.id, leg, attempt.draft.choices)
        picks = attempt.system.legs[leg - 1].picks if attempt.system else ()
        keys = [horse.number for horse in attempt.draft.choices.keys.horses if horse.leg == leg]
        said = race_cards.card(card, picks, keys)
        said += [*_freed(attempt), [*_standing(attempt), _(race_cards.INSTRUCTIONS[mode])]]
        horses = race_cards.buttons(self._address, leg, mode, card.entries, keys)
        return Reply(said, [*horses, *self._legs(leg, mode), [self._back]])

    def conditions(self, draft: Draft, subject: str) -> Reply:
        return self._conditions(self._editor.attempt(draft), subject)

    def _conditions(self, attempt: Attempt, subject: str) -> Reply:
        editor, choices, standing = self._editor, attempt.draft.choices, _standing(attempt)
        game, affordable = editor.event.competition, editor.pool.rules.rows_for(attempt.draft.budget)
        if choices.conditions and attempt.system and attempt.system.rows < affordable:
            standing.append(_("We found no more rows that meet them, so part of the budget is left."))
        said = [conditions.listed(game, choices), *_freed(attempt), standing]
        buttons = conditions.buttons(self._address, subject, choices, len(editor.card.races))
        return Reply([*said, conditions.explanation(game, subject, choices)], [*buttons, [self._back]])

    def _legs(self, shown: int = 0, mode: str = "lock") -> list[Sequence[Button]]:
        labels = {n: tick(_("Leg {leg}", leg=n), n == shown) for n in range(1, len(self._editor.card.races) + 1)}
        return rows([Button(label, f"{self._address}:leg:{leg}:{mode}") for leg, label in labels.items()], 4)


def _standing(attempt: Attempt) -> list[str]:
    if attempt.loosen:
        return [conditions.to_loosen(attempt.loosen)]
    return systems.summary(attempt.system) if attempt.system else []


def _freed(attempt: Attempt) -> list[Paragraph]:
    gone = N_("⚠️ Number {number} in leg {leg} is scratched, so its lock is gone.")
    return [[_(gone, number=horse.number, leg=horse.leg) for horse in attempt.freed]] if attempt.freed else []
