"""One player's system for one round: reading his choices, building from them, and keeping both.

In a group each member has his own, so trying something changes nothing that is the chat's.
"""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from betting.bets.wagers import PoolSystem
from betting.errors import UserError
from betting.forecasts.board import Board
from betting.pools.choices import (
    NO_CHOICES,
    ChoiceProblem,
    Condition,
    Draft,
    Horse,
    Impossible,
    KeyHorses,
    check_on_card,
)
from betting.pools.conditions import Steps, steps
from betting.pools.facts import Card
from betting.pools.following import HeldSystem
from betting.pools.payouts import Pool
from betting.pools.pickers import REDUCING
from betting.pools.systems import check_reserves, must_reduce, pool_of, rows_for, shares_read_at, system
from betting.tips.strategies.pools import Systems
from services.access import Caller, OutOfDate
from services.large_systems import in_turn
from storage.chats import held_systems, system_drafts
from storage.events import forecasts
from storage.money.wagers import digest_of

SPORT = "trotting"
USUAL = Systems()


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a player's choices have given."""

    draft: Draft
    steps: Steps
    system: PoolSystem | None = None
    loosen: Condition | None = None  # if they leave no row
    freed: tuple[Horse, ...] = ()  # locks that were dropped, as the horses are scratched
    saved: HeldSystem | None = None  # the version that has these rows

    @property
    def digest(self) -> str:
        """Return what names the system in a request to play it."""
        return self.saved.digest if self.saved else digest_of(self.system)


def coming_rounds(caller: Caller) -> Board:
    with caller.read() as session:
        return forecasts.board(session, caller.bot.sport(SPORT), caller.now)


class SystemEditor:
    def __init__(self, caller: Caller, rounds: Board, event: int) -> None:
        if event not in rounds.events:
            raise OutOfDate
        self._caller, self.event = caller, rounds.events[event]
        pool, card = pool_of(self.event, rounds.forecast(USUAL.model, event)), self.event.get(Card)
        if pool is None or card is None:
            game = self.event.competition
            raise UserError("The {game} card is in, but it has no forecast yet. Try again in a few minutes.", game=game)
        self.pool: Pool = pool
        self.card = card

    def saved(self, user: int) -> Draft | None:
        with self._caller.read() as session:
            return system_drafts.find(session, self._caller.chat_id, self.event.id, user)

    def resumed(self, *, to_change: bool = False) -> Draft:
        """Return the caller's draft. Unless he is about to change it, a budget alone gives way to the chat's own."""
        saved, preferences = self.saved(self._caller.user), self._caller.preferences
        if saved and (to_change or saved.choices != NO_CHOICES):
            return saved
        return Draft(preferences.budget, USUAL.picker_for(preferences))

    def attempt(self, draft: Draft, *, only_if_quick: bool = False, afresh: bool = False) -> Attempt:
        """Build and keep the draft, unless it names a horse that does not run or cannot be played for its budget.

        A draft whose system has been saved gives those rows until it is changed, or is asked for afresh. With
        `only_if_quick`, a reduced system's rows are only counted.
        """
        draft, freed = self._without_scratched_locks(draft)
        caller, event, pool, choices = self._caller, self.event, self.pool, draft.choices
        rows, loosen = rows_for(pool, draft.budget, choices), None
        fields = [[starter.number for starter in race.starters] for race in self.card.races]
        keys = (horse for each in choices.conditions if isinstance(each, KeyHorses) for horse in each.horses)
        check_on_card([*choices.excluded, *keys, *dict(choices.ranks), *dict(choices.points)], fields)
        check_reserves(pool, choices)
        is_reduced = draft.picker == REDUCING or must_reduce(choices, rows)
        counted = steps(pool, choices, rows)
        basis = digest_of((event.id, event.start, draft, pool.chances, shares_read_at(event)))
        with caller.read() as session:
            last = None if afresh else system_drafts.last_built(session, caller.chat_id, event.id, caller.user, draft)
            saved = held_systems.saved_as(session, caller.chat_id, last)
            built = None if saved else system_drafts.built_from(session, caller.chat_id, basis)
        if not (built or saved) and not (only_if_quick and is_reduced):
            build = partial(system, event, pool, draft.budget, draft.picker, caller.now, choices)
            try:
                built = in_turn(min(rows, counted.frame), build) if is_reduced else build()
            except Impossible as error:
                if error.problem is not ChoiceProblem.LOOSEN:
                    raise
                loosen = error.condition
        with caller.write() as session:
            system_drafts.save(session, caller.chat_id, caller.user, event, draft, built, basis)
        with caller.read() as session:
            saved = saved or held_systems.saved_as(session, caller.chat_id, built)
        return Attempt(draft, counted, saved.system if saved else built, loosen, freed, saved)

    def _without_scratched_locks(self, draft: Draft) -> tuple[Draft, tuple[Horse, ...]]:
        """Free the scratched horses that were locked or reserves before. A new lock on one stays, and is refused."""
        saved = self.saved(self._caller.user)
        earlier = set(saved.choices.locked if saved else ()) & set(draft.choices.locked)
        freed = tuple(horse for horse in sorted(earlier) if horse.number not in self.pool.chances[horse.leg - 1])
        gone = [h for h in (saved.choices.reserves if saved else ()) if h.number not in self.pool.chances[h.leg - 1]]
        reserves = tuple(horse for horse in draft.choices.reserves if horse not in gone)
        return replace(draft, choices=replace(draft.choices.free(*freed), reserves=reserves)), freed
