"""Which features matter, and how much the size of the training set does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from math import log
from statistics import fmean

import numpy as np

from betting.records.record import mean_of
from models.trotting import gap
from models.trotting.features import NAMES
from models.trotting.form import NETWORK
from models.trotting.scorer import Recipe, Scorer
from research.context import ResearchContext
from research.studies.v75.material import NORMALISED, Case, Material, fitting
from research.tables import show

LOGIT = replace(NETWORK, hidden=0)
EVERY = range(len(NAMES))
PARTS = 1 / 8, 1 / 4, 1 / 2, 1  # of the training set, counted from its end


def form_chances(
    training: Sequence[Case], test: Sequence[Case], recipe: Recipe = NETWORK, columns: Sequence[int] = EVERY
) -> list[list[float]]:
    scorer = Scorer.fit([case.ours.lesson(columns) for case in training], recipe)
    return [scorer.chances(case.ours.features[:, columns]) for case in test]


def log_losses(test: Sequence[Case], chances: Sequence[Sequence[float]]) -> list[float]:
    return [-log(case.past.won @ np.array(race)) for case, race in zip(test, chances, strict=True)]


def features(context: ResearchContext, material: Material) -> None:
    training, test, groups = material.training, material.test, [name.split(":")[0] for name in NAMES]
    whole, costs = log_losses(test, form_chances(training, test)), {}
    for group in context.track("Leaving out features")(list(dict.fromkeys(groups))):
        kept = [column for column in EVERY if groups[column] != group]
        costs[group] = np.subtract(log_losses(test, form_chances(training, test, columns=kept)), whole).tolist()
    caption = f"With all {len(NAMES)} features the log loss is {fmean(whole):.4f}. ± is a 95% interval."
    costliest_first = sorted(costs, key=lambda group: -fmean(costs[group]))
    rows = ([group, str(groups.count(group)), f"{mean_of(costs[group]):+.4f}"] for group in costliest_first)
    title = "What form's network loses when it is trained without a group"
    show(context.console, title, ["", "Features", "Log loss"], rows, caption)


def sizes(context: ResearchContext, material: Material, whole: gap.Network) -> None:
    test, rows = material.test, []
    sets = [material.training[-round(part * len(material.training)) :] for part in PARTS]
    networks = chain(fitting([(training, whole.design) for training in sets[:-1]]), [whole])
    for training, network in zip(context.track("Training on less")(sets), networks, strict=True):
        theirs = [network.chances(case.theirs.inputs, case.theirs.slots) for case in test]
        rivals = theirs, form_chances(training, test, LOGIT), form_chances(training, test)
        rows.append([f"{len(training):,}", *(_scores(test, chances) for chances in rivals)])
    title, columns = "Winners and log loss, by training size", ["Races", NORMALISED, "linear", "form's net"]
    show(context.console, title, columns, rows, "The linear model is a conditional logit on form's features.")


def _scores(test: Sequence[Case], chances: Sequence[Sequence[float]]) -> str:
    winners = fmean(case.past.won[np.argmax(race)] > 0 for case, race in zip(test, chances, strict=True))
    return f"{winners:.1%} · {fmean(log_losses(test, chances)):.4f}"
