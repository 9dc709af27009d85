"""What the trotting models share: each race is learnt once, with a retraining each week and fine-tuning between."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.pools.facts import (
    SINGLE_RACE,
    Card,
    Chances,
    ClosingShares,
    Finish,
    LastOdds,
    Race,
    RoundForecast,
    RoundResult,
    Shares,
)
from betting.pools.games import GAMES
from models.trotting.features import Array

Example = TypeVar("Example")

RETRAIN = timedelta(days=7)
KEPT = 10_000  # races to train on
RECENT = 256  # races to fine-tune on
FEWEST = 5


class Past(NamedTuple):
    """A race that has been run. If only its last odds are known, its finish has no winners."""

    race: Race
    finish: Finish
    day: date
    shares: Chances | None  # at the close

    @property
    def won(self) -> Array:
        """Return each runner's share of the win. A dead heat is shared."""
        won = np.array([runner.number in self.finish.winners for runner in self.race.runners], np.float32)
        return won / np.float32(won.sum())

    @property
    def is_instructive(self) -> bool:
        """Say whether models should learn from the race.

        Gallop is another sport, and the oldest cards have no statistics that can be trusted.
        """
        return self.race.sport != "gallop" and any(runner.career for runner in self.race.runners)


def unseen_races(event: Event, seen: set[str]) -> Iterator[Past]:
    """Yield the event's finished races that are not in `seen`, and add them to it. A race can be in several rounds."""
    card, result, closing = event.get(Card), event.get(RoundResult), event.get(ClosingShares)
    odds = None if result else event.get(LastOdds)
    finishes = result.legs if result else [odds.finish] if odds else []
    for leg, (race, finish) in enumerate(zip(card.races if card else (), finishes, strict=False)):
        if race.id not in seen and (odds or any(runner.number in finish.winners for runner in race.runners)):
            seen.add(race.id)
            yield Past(race, finish, event.day, closing.shares.among(leg, race) if closing else None)


class Learner(ABC, Generic[Example]):
    def __init__(self) -> None:
        self.examples: deque[Example] = deque(maxlen=KEPT)
        self.trained_on: date | None = None
        self._seen: set[str] = set()

    def update(self, results: Sequence[Event], now: datetime) -> None:
        # A day's rounds come first, since a leg that is also held as a single race has no shares there.
        results = sorted(results, key=lambda event: (event.day, event.competition == SINGLE_RACE))
        fresh = [example for event in results for example in self.study(list(unseen_races(event, self._seen)))]
        self.examples.extend(fresh)
        if not fresh or len(self.examples) < FEWEST:
            return
        if self.trained_on is None or now.date() - self.trained_on >= RETRAIN:
            self.train(list(self.examples))
            self.trained_on = now.date()
        else:
            self.tune(list(self.examples)[-RECENT:])

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        forecasts: dict[int, Forecast] = {}
        for event in events:
            card, shares = event.get(Card), event.get(Shares)
            if event.competition in GAMES and card and all(race.runners for race in card.races):
                forecasts[event.id] = RoundForecast(
                    tuple(
                        by_number(race, self.chances(race, event.day, shares.among(leg, race) if shares else None))
                        for leg, race in enumerate(card.races)
                    )
                )
        return forecasts

    @abstractmethod
    def study(self, races: Sequence[Past]) -> list[Example]:
        """Return examples from one round, as its races looked before any of them was run."""

    @abstractmethod
    def train(self, examples: Sequence[Example]) -> None: ...

    @abstractmethod
    def tune(self, examples: Sequence[Example]) -> None: ...

    @abstractmethod
    def chances(self, race: Race, day: date, shares: Chances | None) -> Sequence[float]:
        """Return the runners' chances of winning, in the order of `race.runners`."""


def by_number(race: Race, chances: Sequence[float]) -> Chances:
    return {runner.number: chance for runner, chance in zip(race.runners, chances, strict=True)}
