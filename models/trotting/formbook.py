"""What stored results and odds say of horses, drivers, trainers and posts."""

from dataclasses import dataclass, field
from datetime import date
from math import log, log1p
from operator import add
from typing import NamedTuple

from betting.pools.facts import Chances, Finish, Race, Starter, normalised


class Subject(NamedTuple):
    half_life: float  # days
    doubt: float  # so many average starts are added to its own


SUBJECTS = {
    "horse": Subject(90, 1),
    "horse at track": Subject(730, 2),
    "horse from post": Subject(730, 2),
    "horse with driver": Subject(730, 2),
    "driver": Subject(365, 8),
    "driver lately": Subject(30, 8),
    "trainer": Subject(365, 8),
    "trainer lately": Subject(30, 8),
    "post at track": Subject(1460, 40),
}
MEASURES = "backing", "finish", "wins", "starts"
LONGSHOT_BIAS = 1.12  # outsiders win less often than their odds say
UNPLACED = -0.7  # on a scale from 1 for first to -1 for last


class Outing(NamedTuple):
    """A horse's latest stored start."""

    day: date
    backing: float
    finish: float  # 0 if its result is not held
    galloped: bool
    driver: str
    prize: int


@dataclass
class Formbook:
    """Fading sums of how horses, drivers, trainers and posts have been backed and have finished.

    Backing is the log of how much likelier than an average runner the win pool made a horse.
    """

    # A day, and as of it the sums of the measures and the number of starts with a result.
    sums: dict[str, tuple[float, ...]] = field(default_factory=dict)
    latest: dict[str, Outing] = field(default_factory=dict)

    def enter(self, race: Race, finish: Finish, day: date) -> None:
        size, market, runs = len(race.runners), market_of(race, finish), {run.number: run for run in finish.runs}
        for runner in race.runners:
            run = runs.get(runner.number)
            backing = log(market[runner.number] * size) if market else 0.0
            placing = 1 - 2 * (run.place - 1) / size if run and run.place else UNPLACED
            placing, won = (placing, (runner.number in finish.winners) - 1 / size) if finish.winners else (0, 0)
            news = backing, placing, won, 1, bool(finish.winners)
            for subject, key in _keys(race, runner).items():
                self.sums[key] = day.toordinal(), *map(add, self._faded(subject, key, day), news)
            galloped = bool(run and run.galloped)
            self.latest[runner.horse] = Outing(day, backing, placing, galloped, runner.driver, race.prize)

    def figures(self, race: Race, runner: Starter, day: date) -> dict[str, float]:
        """Return each subject's measures, such as "driver: wins"."""
        found: dict[str, float] = {}
        for subject, key in _keys(race, runner).items():
            backing, placings, wins, starts, results = self._faded(subject, key, day)
            doubt = SUBJECTS[subject].doubt
            means = backing / (starts + doubt), placings / (results + doubt), wins / (results + doubt)
            found.update(zip(_NAMES[subject], (*means, log1p(starts)), strict=True))
        return found

    def driver_backing(self, driver: str, day: date) -> float:
        backing, _, _, starts, _ = self._faded("driver", f"d {driver}", day)
        return backing / (starts + SUBJECTS["driver"].doubt)

    def _faded(self, subject: str, key: str, day: date) -> list[float]:
        then, *sums = self.sums.get(key, (0, 0, 0, 0, 0, 0))
        kept = 0.5 ** (max(day.toordinal() - then, 0) / SUBJECTS[subject].half_life)
        return [total * kept for total in sums]


_NAMES = {subject: [f"{subject}: {measure}" for measure in MEASURES] for subject in SUBJECTS}


def market_of(race: Race, finish: Finish) -> Chances | None:
    """Return the chances by the win pool's last odds, if every runner has them."""
    odds = {run.number: run.odds for run in finish.runs}
    implied = {runner.number: price**-LONGSHOT_BIAS for runner in race.runners if (price := odds.get(runner.number))}
    return normalised(implied) if len(implied) == len(race.runners) else None


def _keys(race: Race, runner: Starter) -> dict[str, str]:
    horse, draw = runner.horse, f"{race.volte:d}{runner.handicap > 0:d}"
    keys = (
        f"h {horse}",
        f"ht {horse} {race.track}",
        f"hp {horse} {draw}{(runner.post - 1) // 4}",
        f"hd {horse} {runner.driver}",
        f"d {runner.driver}",
        f"dl {runner.driver}",
        f"t {runner.trainer}",
        f"tl {runner.trainer}",
        f"p {race.track} {draw}{runner.post}",
    )
    return dict(zip(SUBJECTS, keys, strict=True))
