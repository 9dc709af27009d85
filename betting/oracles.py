"""The oracles' votes, and the gate that decides whether one of them is consulted or all five."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from betting.forecasts import MatchForecast


class OracleForecast(MatchForecast, frozen=True):
    kind = "oracles"

    votes: tuple[str, ...] = ()  # each oracle's likeliest result; the first is the lone oracle's

    def call(self, *, alone: bool) -> str:
        """A tie goes to the earliest voter."""
        return self.votes[0] if alone else Counter(self.votes).most_common(1)[0][0]


@dataclass(frozen=True, slots=True)
class Consulting:
    """A gate's state."""

    alone: bool = False  # one oracle is consulted
    switched: bool = False  # ever
    lost: tuple[bool, ...] = ()  # the latest calls since the last switch


@dataclass(frozen=True, slots=True)
class Gate:
    """Switches between five oracles and one when `losses` of the last `calls` have lost; in a row, if they are equal.

    Those who take over start with a clean sheet.
    """

    losses: int
    calls: int

    def after(self, results: Iterable[bool], state: Consulting | None = None) -> Consulting:
        """`results` says of each call in turn whether it lost."""
        state = state or Consulting()
        alone, switched, lost = state.alone, state.switched, state.lost
        for result in results:
            lost = (*lost, result)[-self.calls :]
            if sum(lost) >= self.losses:
                alone, switched, lost = not alone, True, ()
        return Consulting(alone, switched, lost)

    def __str__(self) -> str:
        return f"{self.losses} losses in {'a row' if self.losses == self.calls else self.calls}"
