"""The oracles' votes, and the gate that decides whether one of them is consulted or all five."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from betting.forecasts.forecasts import MatchForecast


class OracleForecast(MatchForecast, frozen=True):
    kind = "oracles"

    votes: tuple[str, ...] = ()  # each oracle's likeliest result; the first is the lone oracle's

    def call(self, *, alone: bool) -> str:
        """Return the lone oracle's vote, or else the result with the most votes. A tie goes to the earliest voter."""
        return self.votes[0] if alone else Counter(self.votes).most_common(1)[0][0]


class SettledCall(NamedTuple):
    """A call whose result is known."""

    made: date
    played: date
    lost: bool


@dataclass(frozen=True, slots=True)
class GateState:
    """A gate's state: whether one oracle or five are consulted, and how their latest calls went."""

    alone: bool = False  # one oracle is consulted
    switched: date | None = None  # on this day's results
    lost: tuple[bool, ...] = ()  # the latest calls since the last switch


@dataclass(frozen=True, slots=True)
class Gate:
    """The rule that switches between five oracles and one when `losses` of the last `calls` have lost.

    If the two are equal, the losses come in a row. Those who take over start with a clean sheet: calls that were made
    before the switch are not held against them.
    """

    losses: int
    calls: int

    def after(self, calls: Iterable[SettledCall], state: GateState | None = None) -> GateState:
        """Return the gate's state after these calls, which must be in the order of play."""
        state = state or GateState()
        alone, switched, lost = state.alone, state.switched, state.lost
        for call in calls:
            if switched and call.made <= switched:
                continue
            lost = (*lost, call.lost)[-self.calls :]
            if sum(lost) >= self.losses:
                alone, switched, lost = not alone, call.played, ()
        return GateState(alone, switched, lost)

    def __str__(self) -> str:
        return f"{self.losses} losses in {'a row' if self.losses == self.calls else self.calls}"
