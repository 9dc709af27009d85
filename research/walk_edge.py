"""The learnt edge in a backtest. It is refitted each day, from the closes that were known by then."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime

from betting.edge.fits import Fit, LearntEdge
from betting.edge.learning import Closed, Evidence
from betting.edge.samples import SETTLES, Sample, closing_values, samples_of
from betting.edge.segments import Segment
from betting.events.events import EventHistory
from betting.forecasts.board import Board
from betting.prices.quotes import Closing
from betting.sport import Sport
from betting.tips.strategies.fixed_odds import FixedOdds


class WalkEdge:
    def __init__(self, sport: Sport, first_day: date) -> None:
        """Start from the shipped fits that have not seen the backtest's events: other sports', and earlier days'."""
        priors = [fit for fit in sport.priors() if fit.segment.sport != sport.name or fit.until < first_day]
        self._priors, self._evidence = priors, Evidence(priors)
        self._open: dict[int, dict[str, Sample]] = {}  # by event, and then by slot
        self._fits: dict[Segment, Fit] = {}
        self._fitted_on = date.min
        self.edge = LearntEdge(priors=priors)
        self.closed: list[Closed] = []

    def note(self, board: Board, changed: Iterable[int], strategy: FixedOdds) -> None:
        for sample in samples_of(board, changed, strategy.markets, strategy.form):
            self._open.setdefault(sample.event, {}).setdefault(sample.slot, sample)

    def learn_until(self, now: datetime, histories: Mapping[int, EventHistory]) -> None:
        if now.date() == self._fitted_on:
            return
        self._fitted_on, closed = now.date(), []
        for number, samples in list(self._open.items()):
            start = next(reversed(samples.values())).start
            event = histories[number].as_of(now) if start < now else None
            if event is None or event.start > now:
                continue
            pairs = zip(samples.values(), closing_values(samples.values(), event), strict=True)
            values = [(sample, clv) for sample, clv in pairs if clv is not None]
            if values or event.get(Closing) or now - start > SETTLES:
                closed += values
                del self._open[number]
        if closed:
            self.closed += closed
            self._fits |= {segment: self._evidence.fit(segment, now) for segment in self._evidence.add(closed)}
            self.edge = LearntEdge(self._fits.values(), self._priors)
