"""A walk's figures: losses beside the market's, calibration, and the same for each season and league."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from math import isnan
from statistics import fmean

import numpy as np

from betting.bets.wagers import Bet, PoolSystem
from betting.records.calibration import Band, calibration
from betting.records.record import Estimate, mean_of
from betting.sport import Sport
from research.judges import Judge, Scored, matches, trotting
from research.real_prices import has_assumed_price
from research.walk import Walk


def judge_of(sport: Sport) -> Judge:
    return matches.judge(sport.name, sport.rules) if sport.rules else trotting.JUDGE


@dataclass(frozen=True, slots=True)
class Loss:
    count: int
    ours: float
    market: float | None = None
    ratio: Estimate | None = None


@dataclass(frozen=True)
class Scorecard:
    judge: Judge
    scores: Sequence[tuple[date, str, Scored]]  # each with its day and competition
    bets: Sequence[Bet]  # at real prices
    assumed: Sequence[Bet] = ()  # at real lines, but assumed prices: they win or lose, and tell nothing of money

    @classmethod
    def of(cls, walked: Walk, judge: Judge) -> "Scorecard":
        scores = [(c.ended.day, c.ended.competition, scored) for c in walked.calls for scored in judge.score(c)]
        real = [bet for bet in walked.bets if not has_assumed_price(bet)]
        return cls(judge, scores, real, list(filter(has_assumed_price, walked.bets)))

    @property
    def has_record(self) -> bool:
        return bool(self.bets) or not self.assumed

    @property
    def measures(self) -> list[str]:
        """Return the names of the measures, the main one first."""
        fullest = sorted((scored.losses for *_, scored in self.scores), key=len, reverse=True)
        return list(dict.fromkeys(measure for losses in fullest for measure in losses))

    def loss(self, measure: str) -> Loss | None:
        """Return a measure's loss over the events that the market priced, or over all if it priced none."""
        pairs = [scored.losses[measure] for *_, scored in self.scores if measure in scored.losses]
        priced = [pair for pair in pairs if not isnan(pair[1])]
        power = 0.5 if measure in self.judge.rooted else 1
        if not priced:
            return Loss(len(pairs), fmean(ours for ours, _ in pairs) ** power) if pairs else None
        (ours, market), ratio = np.array(priced).T, None
        if ours.any() and market.any():
            relative = ours / ours.mean() - market / market.mean()  # paired, as both face the same results
            mean = float(ours.sum() / market.sum()) ** power
            margin = mean_of(relative).margin
            ratio = Estimate(mean, None if margin is None else power * mean * margin, len(priced))
        return Loss(len(priced), fmean(ours) ** power, fmean(market) ** power, ratio)

    def calibrations(self) -> tuple[dict[str, Band], dict[str, Band]]:
        """Return our calibration and the market's."""
        return (
            calibration(claim for *_, scored in self.scores for claim in scored.claims),
            calibration(claim for *_, scored in self.scores for claim in scored.market_claims),
        )

    def split(self, part: Callable[[date, str], str]) -> dict[str, "Scorecard"]:
        """Split the scorecard by the name that `part` gives a day and a competition.

        A multiple whose legs get different names goes under "mixed".
        """
        scores, bets = defaultdict(list), defaultdict(list)
        for day, competition, scored in self.scores:
            scores[part(day, competition)].append((day, competition, scored))
        for bet in self.bets:
            if isinstance(bet.wager, PoolSystem):
                parts = {part(bet.wager.day, bet.wager.game)}
            else:
                parts = {part(leg.day, leg.competition) for leg in bet.wager.legs}
            bets[parts.pop() if len(parts) == 1 else "mixed"].append(bet)
        return {name: Scorecard(self.judge, scores[name], bets[name]) for name in sorted({*scores, *bets})}
