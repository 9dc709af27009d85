"""What models say, in a form that can be stored and priced without them."""

from math import floor
from typing import ClassVar

from msgspec import Struct

from betting.prices.markets import Measure, OwnMarketCode, Pick, market_of
from betting.registry import Registry


class Forecast(Struct, frozen=True, omit_defaults=True):
    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        KINDS.add(cls.kind, cls)


KINDS: Registry[type[Forecast]] = Registry()


class Distribution(Struct, frozen=True, array_like=True):
    """The chances of consecutive whole numbers."""

    lowest: int
    chances: tuple[float, ...]

    @property
    def mean(self) -> float:
        return sum(figure * chance for figure, chance in enumerate(self.chances, self.lowest))


class WinPushChance(Struct, frozen=True, array_like=True, gc=False):
    """The shares of a stake that are expected to win, and to come back as a push."""

    win: float
    push: float = 0.0

    @property
    def chance(self) -> float:
        """Return the chance of winning, with pushes left out. One over this is the fair price."""
        return self.win / (1 - self.push)

    def edge(self, odds: float) -> float:
        """Return the expected profit on a stake of 1."""
        return self.win * odds + self.push - 1

    def lowest_odds(self, edge: float) -> float:
        """Return the lowest price, to two decimals, with more than this edge."""
        return (floor(round(100 * (1 + edge - self.push) / self.win, 6)) + 1) / 100


class MatchForecast(Forecast, frozen=True):
    """A forecast of a match. A model that knows only who wins leaves the distributions out, and so prices no line."""

    kind = "match"

    home: float
    draw: float
    away: float
    margins: Distribution | None = None  # home minus away
    totals: Distribution | None = None
    both_score: float | None = None  # in football

    def prospect(self, pick: Pick) -> WinPushChance | None:
        if pick.market == OwnMarketCode.BOTH_SCORE and self.both_score is not None:
            return WinPushChance(self.both_score if pick.selection == "yes" else 1 - self.both_score)
        market = market_of(pick.market)
        if market.measure not in (Measure.MARGIN, Measure.TOTAL):
            return None
        if not market.has_line:
            results = (1, self.home), (0, self.draw), (-1, self.away)
            return WinPushChance(sum([chance * pick.split(margin)[0] for margin, chance in results]))
        figures = self.totals if market.measure is Measure.TOTAL else self.margins
        if figures is None:
            return None
        hurdle = market.hurdle(pick.line) - figures.lowest
        first, last = (min(max(place, 0), len(figures.chances)) for place in (floor(hurdle), floor(hurdle) + 2))
        # Only the figures next to the line can push or half win. Beyond them, one side wins outright.
        win, push = sum(figures.chances[last:] if pick.place == 0 else figures.chances[:first]), 0.0
        for figure, chance in enumerate(figures.chances[first:last], figures.lowest + first):
            won, pushed = pick.split(figure)
            win += chance * won
            push += chance * pushed
        return WinPushChance(win, push)


class GoalsForecast(MatchForecast, frozen=True):
    """The forecast of football's `form`, which can be joined with new quotes without the model."""

    kind = "goals"

    rates: tuple[float, ...] = ()  # expected goals, the home side's first
    informed: bool = False  # the model has followed the league for long enough to tell its teams apart
