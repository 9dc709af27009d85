"""One player's system for one round: reading his choices, building from them, and keeping both.

In a group each member has his own, so trying something changes nothing that is the chat's.
"""

from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from betting.errors import UserError
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.pools.choices import NO_CHOICES, ChoiceProblem, Condition, Horse, Impossible, check_on_card, frame
from betting.pools.facts import Card
from betting.pools.payouts import Pool
from betting.pools.systems import pool_of, shares_read_at, system
from betting.pools.turns import LARGE
from betting.tips.strategies.pools import Systems
from bot.core.routing import CommandContext
from storage.chats import system_drafts
from storage.chats.system_drafts import Built, Draft
from storage.money import wagers

SPORT = "trotting"
USUAL = Systems()


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a player's choices have given."""

    draft: Draft
    built: Built | None = None
    loosen: Condition | None = None  # if they leave no row
    freed: tuple[Horse, ...] = ()  # locks that were dropped, as the horses are scratched


class SystemEditor:
    def __init__(self, context: CommandContext, event: Event, forecast: Forecast | None) -> None:
        pool, card = pool_of(event, forecast), event.get(Card)
        if pool is None or card is None:
            raise UserError(
                "The {game} card is in, but it has no forecast yet. Try again in a few minutes.", game=event.competition
            )
        self.context, self.event, self.card = context, event, card
        self.pool: Pool = pool
        self.address = f"system:{event.id}:{context.user}"  # what its buttons' data begins with

    def saved(self, user: int) -> Draft | None:
        with self.context.bot.database.read() as session:
            return system_drafts.find(session, self.context.chat_id, self.event.id, user)

    def resumed(self) -> Draft:
        """A budget or a picker that was only looked at gives way to the chat's own."""
        saved, preferences = self.saved(self.context.user), self.context.preferences
        if saved and saved.choices != NO_CHOICES:
            return saved
        return Draft(preferences.budget, USUAL.picker_for(preferences))

    def attempt(self, draft: Draft, *, only_if_quick: bool = False) -> Attempt:
        """Keeps the draft, unless it names a horse that does not run or cannot be played for its budget."""
        draft, freed = self._without_scratched_locks(draft)
        is_put_off = self.pool.rules.rows_for(draft.budget) > LARGE and only_if_quick
        built, loosen = None, None
        try:
            self._check(draft)
            built = self._built(draft, is_put_off)
        except Impossible as error:
            if error.problem is not ChoiceProblem.LOOSEN:
                raise
            loosen = error.condition
        context = self.context
        with context.bot.database.write() as session:
            system_drafts.save(session, context.chat_id, self.event, context.user, draft, built, context.now)
        return Attempt(draft, built, loosen, freed)

    def _without_scratched_locks(self, draft: Draft) -> tuple[Draft, tuple[Horse, ...]]:
        """Only those that were locked before. A new lock on a scratched horse is refused."""
        saved = self.saved(self.context.user)
        earlier = set(saved.choices.locked if saved else ()) & set(draft.choices.locked)
        freed = tuple(horse for horse in sorted(earlier) if horse.number not in self.pool.chances[horse.leg - 1])
        return replace(draft, choices=draft.choices.free(*freed)), freed

    def _check(self, draft: Draft) -> None:
        choices, fields = draft.choices, [[starter.number for starter in race.starters] for race in self.card.races]
        check_on_card([*choices.excluded, *choices.keys.horses], fields)
        frame(self.pool.chances, choices)

    def _built(self, draft: Draft, is_put_off: bool) -> Built | None:
        event, context = self.event, self.context
        inputs = event.id, event.start, draft, self.pool.chances, shares_read_at(event)
        basis = wagers.digest_of(msgspec.json.encode(inputs))
        with context.bot.database.read() as session:
            earlier = system_drafts.built_from(session, context.chat_id, basis)
        if earlier or is_put_off:
            return earlier
        return Built.of(system(event, self.pool, draft.budget, draft.picker, context.now, draft.choices), basis)
