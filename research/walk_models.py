"""The models in a backtest: they learn each result once it is known, and hold forecasts of the coming events."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Protocol, runtime_checkable

from betting.competitions.competition import competition_of
from betting.events.events import Event, EventHistory
from betting.events.facts import Role
from betting.forecasts.forecasts import Forecast
from betting.sport import Model


@runtime_checkable
class Regional(Protocol):
    """A model that need not learn every competition to forecast a few."""

    def learns_from(self, competitions: Collection[str]) -> Collection[str]:
        """Return all the competitions whose results can change the model's forecasts of these."""


class WalkModels:
    def __init__(self, models: Mapping[str, Model], histories: Sequence[EventHistory], tested: Collection[str]) -> None:
        """Queue the results that the models need in order to forecast the `tested` competitions."""
        self._models = models
        self._unlearnt = _results_in_order(_relevant(list(filter(_has_models, histories)), models.values(), tested))
        self.forecasts: dict[str, dict[int, Forecast]] = {name: {} for name in models}  # then by event

    def learn_until(self, now: datetime) -> int:
        """Teach the models the results that are known by now, and return how many were new."""
        results = []
        while self._unlearnt and self._unlearnt[0][0] <= now:
            _, history = self._unlearnt.popleft()
            if event := history.as_of(now):
                results.append(event)
        if results:
            results.sort(key=lambda event: (event.start, event.home, event.key))
            for model in self._models.values():
                model.update(results, now)
        return len(results)

    def forecast(self, asked: Sequence[Event], coming: Collection[int], now: datetime) -> None:
        """Forecast the `asked` events afresh. The others keep their forecasts for as long as they are `coming`."""
        asked = list(filter(_has_models, asked))
        for name, model in self._models.items():
            kept = {number: forecast for number, forecast in self.forecasts[name].items() if number in coming}
            self.forecasts[name] = kept | (model.forecast(asked, now) if asked else {})


def _has_models(event: Event | EventHistory) -> bool:
    return competition_of(event.competition).has_models


def _relevant(
    histories: Sequence[EventHistory], models: Iterable[Model], tested: Collection[str]
) -> Sequence[EventHistory]:
    """Return the histories whose results can change a forecast of the tested competitions."""
    needed: set[str] = set()
    for model in models:
        if not isinstance(model, Regional):
            return histories
        needed.update(model.learns_from(tested))
    return [history for history in histories if history.competition in needed]


def _results_in_order(histories: Iterable[EventHistory]) -> deque[tuple[datetime, EventHistory]]:
    """Return each history that has a result, paired with the instant at which that became known, the earliest first."""
    results = [(instant, history) for history in histories if (instant := _confirmed_at(history))]
    return deque(sorted(results, key=lambda result: result[0]))


def _confirmed_at(history: EventHistory) -> datetime | None:
    """Return when the result was confirmed, or None. As in training, a live feed's score teaches nothing."""
    for known in history.facts:
        if known.kind.role is not Role.RESULT:
            continue
        if known.official or ((event := history.as_of(known.at)) and event.confirmed):
            return known.at
    return None
