"""The study's races, split by time, and every forecaster's chances for the later ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import exp
from random import Random

from joblib import Parallel, delayed

from betting.errors import UserError
from betting.events.events import Event, EventHistory, FactVersion
from betting.pools.facts import Career, Chances, ClosingShares, RoundResult, Shares, Starter, normalised
from models.trotting import form, gap
from models.trotting.effects import names_of
from models.trotting.formbook import market_of
from models.trotting.learner import Past, by_number, unseen_races
from research.walk import as_ended

TESTED = 0.2
FEWEST = 100  # races
RAW, NORMALISED, ODDS = "raw net", "scaled net", "odds"
NETWORKS = RAW, NORMALISED

Forecasts = Mapping[str, Mapping[str, Chances]]  # by forecaster, then by race id


@dataclass(frozen=True, slots=True)
class Case:
    past: Past
    ours: form.Example
    theirs: gap.Example


@dataclass(frozen=True, slots=True)
class Material:
    training: Sequence[Case]
    test: Sequence[Case]
    rounds: Sequence[Event]  # each with its closing shares on offer


def material_of(histories: Sequence[EventHistory]) -> Material:
    events = as_ended(histories)
    rounds = sorted(
        (_at_the_close(event) for event in events if event.get(RoundResult)), key=lambda e: (e.start, e.key)
    )
    reader, seen, cases = form.Form(), set[str](), list[Case]()
    for event in rounds:
        run = list(unseen_races(event, seen))
        pairs = zip((past for past in run if past.is_instructive), reader.study(run), strict=True)
        cases += (Case(past, example, gap.example_of(past)) for past, example in pairs)
    if len(cases) < FEWEST:
        raise UserError(
            f"The study needs {FEWEST} races, and {len(cases)} are held. Add some with `tipster import atg`."
        )
    first_tested = cases[round(len(cases) * (1 - TESTED))].past.day
    cut = sum(case.past.day < first_tested for case in cases)
    return Material(cases[:cut], cases[cut:], rounds)


def forecasters(
    material: Material, trials: int, track: Callable[[Sequence[str]], Iterable[str]]
) -> tuple[dict[str, gap.Network], Forecasts]:
    """Train the forecasters, and return the networks and every forecaster's chances in the test races.

    The baselines only rank, so their chances mean nothing beyond their order.
    """
    searches = fitting([(material.training, gap.Design(name == NORMALISED)) for name in NETWORKS], trials)
    blend, random = form.Blend(), Random(0)
    blend.train([case.ours for case in material.training])
    networks = dict(zip(track(NETWORKS), searches, strict=True))

    def chances(case: Case) -> dict[str, Chances]:
        race, features, shares = case.past.race, case.ours.features, case.ours.shares
        by_runner = {
            "random": [random.random() for _ in race.runners],
            "post": [exp(-runner.post - runner.number / 100) for runner in race.runners],
            "win rate": [0.01 + _win_rate(runner) for runner in race.runners],
            **{name: network.chances(case.theirs.inputs, case.theirs.slots) for name, network in networks.items()},
            "form": blend.on_form(features, names_of(race)),
            "blend": blend.blended(features, names_of(race), shares),
        }
        found = {name: normalised(by_number(race, weights)) for name, weights in by_runner.items()}
        return found | {ODDS: market_of(race, case.past.finish) or shares or found["random"]}

    by_race = {case.past.race.id: chances(case) for case in material.test}
    names = next(iter(by_race.values()))
    return networks, {name: {race: found[name] for race, found in by_race.items()} for name in names}


def fitting(orders: Sequence[tuple[Sequence[Case], gap.Design]], trials: int = 0) -> Iterator[gap.Network]:
    """Train the thesis's networks in other processes while the study goes on, as they take most of its time."""
    fits = (delayed(gap.fit)([case.theirs for case in cases], design, trials) for cases, design in orders)
    networks: Iterator[gap.Network] = Parallel(n_jobs=len(NETWORKS), return_as="generator")(fits)
    return networks


def _at_the_close(event: Event) -> Event:
    closing = event.get(ClosingShares)
    if closing is None:
        return event
    return replace(event, known={**event.known, Shares: [FactVersion.of(closing.shares, event.start)]})


def _win_rate(runner: Starter) -> float:
    life = (runner.career or Career()).life
    return life.wins / max(life.starts, 1)
