"""`xg-forest`: a random forest on both teams' short- and long-term xG, with Platt scaling."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier

from betting.events.events import Event
from betting.events.facts import ExpectedGoals
from betting.forecasts.forecasts import Forecast, MatchForecast
from models.football.evidence import played
from models.football.scores import Floats, result_of

FOLDS = 4
SHORT, LONG = 6, 38  # matches
REMEMBERED = 400  # days; a team that returns to a league starts afresh
UNPROVEN, UNPROVEN_MATCHES = (1.15, 1.5), 2  # xG for and against that pad a team's own, so that a new one has some
WARM_UP = 30  # matches with xG that a league needs before its features mean anything
DRY = 50  # matches in a row without xG, after which a league has none
FEWEST, MOST = 100, 3000  # examples; the latest are kept
REFIT_AT = 0.5  # new examples, as a share of those in the last fit


class Forest(RandomForestClassifier):  # type: ignore[misc]
    def predict_proba(self, features: Floats) -> Floats:
        """Return the trees' mean chances, without scikit-learn's checks and dispatch, which take 90% of the time."""
        rows = np.ascontiguousarray(features, dtype=np.float32)
        return np.asarray(sum(tree.tree_.predict(rows) for tree in self.estimators_) / len(self.estimators_))


@dataclass(frozen=True, slots=True)
class Outing:
    day: date
    at_home: bool
    xg: tuple[float, float]  # for and against


@dataclass
class XgForest:
    trees: int = 1000  # in all: each fold's forest has its share, and they vote together
    leaf: float = 0.02  # the least share of the examples in a leaf; 0 grows the trees in full
    outings: dict[tuple[str, str], deque[Outing]] = field(default_factory=dict)  # by league and team
    with_xg: Counter[str] = field(default_factory=Counter)  # each league's matches, since it last had no xG
    dry: Counter[str] = field(default_factory=Counter)
    examples: deque[tuple[list[float], int]] = field(default_factory=lambda: deque(maxlen=MOST))
    due_in: float = FEWEST  # examples until the next fit
    fitted: CalibratedClassifierCV | None = None

    def update(self, results: Sequence[Event], now: datetime) -> None:
        for match in played(results):
            self._note(match)
        counts = Counter(result for _, result in self.examples) if self.due_in <= 0 else {}
        if len(counts) == 3 and min(counts.values()) >= FOLDS:
            self._fit()

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        covered = [event for event in events if self.with_xg[event.competition] >= WARM_UP]
        if self.fitted is None or not covered:
            return {}
        chances = self.fitted.predict_proba(np.array([self.features(event) for event in covered]))
        return {event.id: MatchForecast(*row) for event, row in zip(covered, chances.tolist(), strict=True)}

    def features(self, match: Event) -> list[float]:
        """Return each team's xG for, against and ratio: short- and long-term, in all its matches and at this venue."""
        features: list[float] = []
        for team, at_home in ((match.home, True), (match.away, False)):
            held = self.outings.get((match.competition, team), ())
            recent = [outing for outing in held if (match.day - outing.day).days < REMEMBERED]
            for outings in (recent, [outing for outing in recent if outing.at_home == at_home]):
                for term in (SHORT, LONG):
                    figures = [UNPROVEN] * UNPROVEN_MATCHES + [outing.xg for outing in outings[-term:]]
                    made, allowed = (sum(side) / len(figures) for side in zip(*figures, strict=True))
                    features += made, allowed, made / (made + allowed)
        return features

    def _note(self, match: Event) -> None:
        league, score, xg = match.competition, match.score, match.get(ExpectedGoals)
        if xg is None or score is None:
            self.dry[league] += 1
            if self.dry[league] >= DRY:
                self.with_xg[league] = 0
            return
        if self.with_xg[league] >= WARM_UP:
            self.examples.append((self.features(match), result_of(score)))
            self.due_in -= 1
        self.with_xg[league] += 1
        self.dry[league] = 0
        for team, at_home, own in ((match.home, True, (xg.home, xg.away)), (match.away, False, (xg.away, xg.home))):
            self.outings.setdefault((league, team), deque(maxlen=LONG)).append(Outing(match.day, at_home, own))

    def _fit(self) -> None:
        forest = Forest(
            self.trees // FOLDS,
            min_samples_split=3,
            min_samples_leaf=self.leaf or 1,
            class_weight="balanced",
            random_state=123,
        )
        features, results = map(np.array, zip(*self.examples, strict=True))
        self.fitted = CalibratedClassifierCV(forest, method="sigmoid", cv=FOLDS).fit(features, results)
        self.due_in = REFIT_AT * len(self.examples)
