"""Hagstrand (2023), on V75 and machine learning: its experiments, and then the questions that it left open."""

import logging
from collections.abc import Sequence

from betting.events.events import EventHistory
from betting.pools.facts import SINGLE_RACE
from betting.sport import Sport
from research.context import ResearchContext
from research.studies.v75 import extensions, races, systems
from research.studies.v75.material import NORMALISED, Material, forecasters, material_of

log = logging.getLogger(__name__)

ENOUGH = 1500  # rounds, for the thesis's 10,000 races
TRIALS = 4  # of each keras-tuner search, among its eight designs


def run(context: ResearchContext) -> None:
    material = _gathered(context, context.sports["trotting"])
    training, test = material.training, material.test
    context.console.print(
        f"Hagstrand (2023) trains on 8,000 races and tests on 2,000. Here the first {len(training):,} of those held "
        f"({training[0].past.day} to {training[-1].past.day}) train, and the last {len(test):,} "
        f"({test[0].past.day} to {test[-1].past.day}) test. Shares and odds are the closing ones, which flatters "
        "all that use them: the networks, blend, the value picker and the odds baseline. "
        "The scaled net is the thesis's network on normalised inputs, and the raw net the same without."
    )
    networks, forecasts = forecasters(material, TRIALS, context.track("Training"))
    races.report(context, test, networks, forecasts)
    systems.report(context, material, forecasts)
    extensions.features(context, material)
    extensions.sizes(context, material, networks[NORMALISED])


def _gathered(context: ResearchContext, sport: Sport) -> Material:
    """Return the study's material, after fetching more rounds if too few are held.

    The backfill looks a few weeks further back each time, so it is run for as long as it finds more.
    """
    histories, before = context.histories(sport), -1
    while before < len(histories) and _rounds(histories) < ENOUGH:
        held = _rounds(histories)
        log.info("%d rounds are held; asking ATG for more, which can be interrupted and taken up again", held)
        for source in sport.sources():
            context.fetch(sport, source)
        histories, before = context.histories(sport), len(histories)
    return material_of(histories)


def _rounds(histories: Sequence[EventHistory]) -> int:
    return sum(history.competition != SINGLE_RACE for history in histories)
