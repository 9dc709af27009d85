"""`oracle`: five populations for each league, with different memories, that evolve on from every round's results."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from math import sqrt
from zlib import crc32

import numpy as np
from numpy.random import Generator

from betting.competitions.competition import pyramid
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast
from betting.forecasts.oracles import OracleForecast
from betting.prices.markets import MarketCode, market_of
from models.football.form import tier_of
from models.football.oracles.evolution import UNLIMITED, Breeding, Scaling, evolve, founders
from models.football.oracles.genome import AWAY, HOME, Floats, Ints, PairResults, Population
from models.football.scores import result_of

USUAL_THRESHOLDS = -0.2, -0.95  # the log odds of a home win, and of an away win, between equals
FEWEST_DRAWS = 0.02
ABSENCE = 300  # days without a match, after which a team has left its league
FOUNDING = 100  # days from a league's first result, in which nobody is a newcomer
BREEDING = Breeding(
    size=30,
    scaling=Scaling.LINEAR | Scaling.POWER,
    strengths=(0.015, 0.007),
    limits=UNLIMITED,
    linkage=0.95,
    centroid=True,
)
SEED = 1
# Half-lives in days. The first is the lone oracle's: not the middle one, which the majority all but always follows.
MEMORIES = 240, 120, 365, 600, 1000
FEWEST_EPOCHS, MOST_EPOCHS = 4, 150  # of an update; each new result adds one

# A strength is the sum of two genes, in log odds. The pulls are in units of the ranked probability score.
HOME_AND_AWAY = 6.0  # the pull between a team's home and away genes
TO_THE_MIDDLE = 0.2  # the pull on a strength, with a year's memory
TO_THE_USUAL = 2.0  # the pull on a threshold
PROMOTED_TO_THE_TOP = -0.5  # strengths on arrival
PROMOTED = -0.2
RELEGATED = 0.3
NEWCOMER_PULL = 6.0  # so many times harder is a newcomer held to its strength on arrival
SETTLING_IN = 400  # the half-life of being a newcomer


def chances(leads: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """Return the chances of a home win and an away win by an ordered logit, which softens the report's thresholds."""
    odds, home, away = np.exp(leads), np.exp(-thresholds[..., :1]), np.exp(thresholds[..., 1:])
    return odds / (odds + home), away / (odds + away)


@dataclass(frozen=True)
class ProperFitness:
    """A fitness that is minus the pulls and the ranked probability score. Only honest chances minimise that score."""

    tally: PairResults
    anchors: Floats  # the strength that each team is pulled to
    pulls: Floats  # and how hard

    def __call__(self, population: Population) -> Floats:
        tally, genes = self.tally, population.genes
        home, away = chances(population.leads(tally.home, tally.away), population.thresholds)
        squares = (home * home + away * away) @ tally.results.sum(axis=0)
        loss = squares / 2 - home @ tally.results[HOME] - away @ tally.results[AWAY]  # but for a constant
        at_home, on_the_road = population.sides()
        loss += ((at_home + on_the_road) / 2 - self.anchors) ** 2 @ self.pulls
        loss += HOME_AND_AWAY * ((genes[..., :2] - genes[..., 2:]) ** 2).sum(axis=(1, 2))
        loss += TO_THE_USUAL * ((population.thresholds - USUAL_THRESHOLDS) ** 2).sum(axis=1)
        return np.asarray(-loss)


@dataclass
class Oracle:
    """A population, for which its fittest individual speaks."""

    memory: int
    population: Population
    places: dict[int, int] = field(default_factory=dict)  # in the genome, by spell

    @property
    def span(self) -> int:
        """Return how many days the oracle looks back."""
        return min(4 * self.memory, 5 * 365)

    def learn(self, matches: Ints, spells: Floats, epochs: int, rng: Generator) -> None:
        today = matches[:, 0].max()
        days, home, away, results = matches[matches[:, 0] > today - self.span].T
        members, places = np.unique([home, away], return_inverse=True)
        since, on_arrival = spells[members].T
        newness = 0.5 ** ((today - since) / SETTLING_IN)
        pulls = TO_THE_MIDDLE * sqrt(self.memory / 365) * (1 + NEWCOMER_PULL * newness)
        home, away = places.reshape(2, -1)
        tally = PairResults.of(home, away, results, 0.5 ** ((today - days) / self.memory))
        fitness = ProperFitness(tally, on_arrival * newness, pulls)
        self._admit(members.tolist(), on_arrival * newness)
        self.population = evolve(self.population, fitness, BREEDING, epochs, rng).population

    def genes(self, spell: int) -> Floats:
        return np.asarray(self.population.genes[0, self.places[spell]])

    def _admit(self, members: list[int], strengths: Floats) -> None:
        """Give newcomers genes that add up to these strengths, and drop the genes of forgotten teams."""
        genes = np.tile(strengths[:, None] / 2, (len(self.population), 1, 4))
        kept = [place for place, spell in enumerate(members) if spell in self.places]
        genes[:, kept] = self.population.genes[:, [self.places[members[place]] for place in kept]]
        self.population = Population(genes, self.population.thresholds, self.population.strengths)
        self.places = {spell: place for place, spell in enumerate(members)}


@dataclass
class League:
    """One league's oracles, teams and results.

    A team has new genes for each spell in the league, as one that comes back is seldom the one that left.
    """

    founded: date
    oracles: list[Oracle]
    spells: list[tuple[int, float]] = field(default_factory=list)  # each one's first day, and strength on arrival
    teams: dict[str, tuple[int, date]] = field(default_factory=dict)  # each one's spell, and its last match
    matches: Ints = field(default_factory=lambda: np.empty((0, 4), np.int64))  # day, the two spells, result

    def spell(self, team: str, day: date) -> int | None:
        spell, last = self.teams.get(team, (None, date.min))
        return spell if (day - last).days < ABSENCE else None


@dataclass
class Oracles:
    leagues: dict[str, League] = field(default_factory=dict)

    def update(self, results: Sequence[Event], now: datetime) -> None:
        fresh = defaultdict(list)
        for match in sorted(results, key=lambda match: (match.day, match.home, match.away)):
            if (score := match.score) and not score.awarded:
                spells = self._enter(match.home, match), self._enter(match.away, match)
                fresh[match.competition].append((match.day.toordinal(), *spells, result_of(score)))
        for code, rows in fresh.items():
            league = self.leagues[code]
            matches = np.concatenate([league.matches, rows])
            today = int(matches[:, 0].max())
            league.matches = matches[matches[:, 0] > today - max(oracle.span for oracle in league.oracles)]
            rng = np.random.default_rng([SEED, crc32(code.encode()), today])  # the league's own
            for oracle in league.oracles:
                oracle.learn(league.matches, np.array(league.spells), min(FEWEST_EPOCHS + len(rows), MOST_EPOCHS), rng)

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        return {event.id: self._consult(event) for event in events if event.competition in self.leagues}

    def learns_from(self, competitions: Collection[str]) -> Collection[str]:
        return {*competitions, *(code for league in competitions for code in _above(league))}

    def _consult(self, match: Event) -> OracleForecast:
        oracles = self.leagues[match.competition].oracles
        leads = (self._genes(match.home, match)[:, :2] - self._genes(match.away, match)[:, 2:]).sum(axis=1)
        home, away = chances(leads[:, None], np.array([oracle.population.thresholds[0] for oracle in oracles]))
        views = np.hstack([home, np.maximum(1 - home - away, FEWEST_DRAWS), away])
        votes = tuple(market_of(MarketCode.RESULT).selections[likeliest] for likeliest in views.argmax(axis=1))
        home_win, draw, away_win = (views.sum(axis=0) / views.sum()).tolist()
        return OracleForecast(home_win, draw, away_win, votes=votes)

    def _genes(self, team: str, match: Event) -> Floats:
        """Return a team's genes, by oracle and gene."""
        league = self.leagues[match.competition]
        spell, newcomer = league.spell(team, match.day), np.full(4, self._on_arrival(team, match) / 2)
        return np.array([o.genes(spell) if spell in o.places else newcomer for o in league.oracles])

    def _enter(self, team: str, match: Event) -> int:
        """Note that the team has played this match, and return its spell."""
        if match.competition not in self.leagues:
            blank = founders(np.empty((BREEDING.size, 0, 4)), USUAL_THRESHOLDS, BREEDING)
            self.leagues[match.competition] = League(match.day, [Oracle(m, blank) for m in MEMORIES])
        league = self.leagues[match.competition]
        spell = league.spell(team, match.day)
        if spell is None:
            spell = len(league.spells)
            founder = (match.day - league.founded).days < FOUNDING
            league.spells.append((0, 0.0) if founder else (match.day.toordinal(), self._on_arrival(team, match)))
        league.teams[team] = spell, match.day
        return spell

    def _on_arrival(self, team: str, match: Event) -> float:
        if not (above := _above(match.competition)):
            return PROMOTED_TO_THE_TOP
        came_down = any(self.leagues[code].spell(team, match.day) is not None for code in above if code in self.leagues)
        return RELEGATED if came_down else PROMOTED


def _above(league: str) -> list[str]:
    return pyramid(league)[: tier_of(league)]
