"""`help`: the chance that the home side beats the line, from a subset of windows chosen on the two seasons before."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from betting.competitions.afl import SCATTER
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.prices.lines import NORMAL
from models.afl.rounds import Round, extend, line_and_price, tables
from models.afl.search import Found, search
from models.afl.windows import MEMORY, WINDOWS, Stretch, Subsets
from models.lines import forecast_of

SUREST = 0.95  # a straight line knows no bounds


def choose(rounds: Sequence[Round], season: int) -> tuple[Stretch, Found] | None:
    """Search the two seasons before this one for the best subset, or return None if they have too few lines."""
    stretch = Stretch.of(rounds, range(season - 2, season))
    return (stretch, search(stretch, np.random.default_rng(season))) if stretch else None


@dataclass
class Help:
    rounds: list[Round] = field(default_factory=list)
    subsets: dict[int, Subsets | None] = field(default_factory=dict)  # by season; a cache

    def update(self, results: Sequence[Event], now: datetime) -> None:
        extend(self.rounds, results)
        earliest = min((event.day.year for event in results), default=now.year)
        self.subsets = {season: subset for season, subset in self.subsets.items() if season <= earliest}

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        forecasts: dict[int, Forecast] = {}
        for event in events:
            if (quoted := line_and_price(event)) and (subset := self._subset(event.day.year)) is not None:
                intercept, slope = self._before(event).next_line(subset)
                chance = min(max((1 + intercept + slope / quoted.price) / 2, 1 - SUREST), SUREST)
                forecasts[event.id] = forecast_of(SCATTER.margin * NORMAL.inv_cdf(chance) - quoted.line, None, SCATTER)
        return forecasts

    def _subset(self, season: int) -> Subsets | None:
        if season not in self.subsets:
            chosen = choose(self.rounds, season)
            self.subsets[season] = chosen[1].subset if chosen else None
        return self.subsets[season]

    def _before(self, event: Event) -> Stretch:
        """Return the rounds that an event's forecast learns from.

        As in the search, only whole rounds count, so Thursday's result does not change Sunday's forecast.
        """
        whole = self.rounds[:-1] if self.rounds[-1].takes(event) else self.rounds
        lined = [each for each in whole if each.covers][-MEMORY - WINDOWS[-1] :]
        return Stretch(*tables(lined), len(lined))
