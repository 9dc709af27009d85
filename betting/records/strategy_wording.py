"""Each strategy's plain name and what it does, for the chat and the site. Strategies are given by their full codes."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from betting.competitions.competition import of_sport
from betting.tips.slim import SLIM
from betting.words import N_

Translate = Callable[[str], str]


class Description(NamedTuple):
    name: str
    about: str


SPORTS = {"football": N_("Football"), "trotting": N_("Trotting")}  # any other is named after its competition
OURS = {
    "value": Description(
        N_("{sport} value tips"), N_("Only odds that are higher than we think is fair. They are few, and soon gone.")
    ),
    "daily": Description(
        N_("{sport} daily picks"),
        N_("Every value tip, and then the best prices, up to three bets a day. Those extra bets lose a little."),
    ),
    "oracle-slip": Description(
        N_("The oracles' slip"),
        N_("Five programs vote on who wins. Their five best-priced calls a day, and a treble. For fun."),
    ),
    "v75": Description(
        N_("Trotting systems"),
        N_("A system for Saturday's V75 or V85, for your budget. A pool pays back 65%, so expect to lose."),
    ),
    SLIM: Description(
        N_("{sport} slim value"), N_("Value tips with too small an edge for the public record, for those who ask.")
    ),
}
EXPERIMENTS = {
    "form": Description(
        N_("{sport} team ratings"), N_("Rates each team by its past matches, without looking at this match's odds.")
    ),
    "dixon-coles": Description(
        N_("{sport} goals model"), N_("The textbook goals model, which rates attack and defence by past scores.")
    ),
    "xg-forest": Description(
        N_("{sport} chances model"), N_("Judges teams by the chances that they create and allow.")
    ),
    "coalescence": Description(
        N_("{sport} mixed forest"),
        N_("A vote among decision trees that have learnt from box scores, some more random than others."),
    ),
    "random-forest": Description(
        N_("{sport} random forest"),
        N_("A vote among decision trees that have learnt from box scores, each from a random sample."),
    ),
    "knn": Description(
        N_("{sport} similar games"), N_("Finds the past games that are most like this one, and expects the same again.")
    ),
    "help": Description(
        N_("{sport} handicap patterns"),
        N_("Looks for patterns in how teams have done against the handicap line. It has shown no skill."),
    ),
}
ANY_MODEL = Description(N_("{sport} model {model}"), N_("Bets where the model {model} disagrees with the odds."))
ABOUT_EXPERIMENTS = N_("Each day, an experiment takes the three bets where one model disagrees most with the odds.")
OVERLAP = N_("A sport's value tips are also among its daily picks, so those two records are not separate evidence.")
WEIGHTING = N_(
    "CLV counts each tip once, as it judges the prices. “Closing prices expected” is money, so large stakes count "
    "for more in it, and its sign can differ."
)


def is_experiment(strategy: str) -> bool:
    return strategy.partition("/")[2] not in OURS


def overlaps(strategy: str, others: Collection[str]) -> bool:
    """Say whether a strategy shares its value tips with one of the others."""
    sport = strategy.partition("/")[0]
    pair = f"{sport}/value", f"{sport}/daily"
    return strategy in pair and all(each in others for each in pair)


def sport_name(sport: str, word: Translate = str, language: str = "") -> str:
    """Return a sport's name. `word` translates into `language`, if that is not English."""
    if sport in SPORTS:
        return word(SPORTS[sport])
    rows = of_sport(sport)
    return rows[0].translations.get(language, rows[0].name) if rows else sport


def describe(strategy: str, word: Translate = str, language: str = "") -> Description:
    sport, _, name = strategy.partition("/")
    words = OURS.get(name) or EXPERIMENTS.get(name) or ANY_MODEL
    return Description(*(word(each).format(sport=sport_name(sport, word, language), model=name) for each in words))
