"""What each strategy is, and when each sport's tips come."""

from collections.abc import Sequence

from betting.sport import Sport
from betting.words import N_
from bot.core.language import _
from bot.views.formatting import competition
from services.readiness import Delay, Delays

TITLES = {"football": N_("Football"), "trotting": N_("Trotting")}
ABOUT = {
    "daily": N_("Every value tip, and then the best prices, up to three bets a day. Those extra bets lose a little."),
    "value": N_("Only odds that are higher than we think is fair. They are few, and soon gone."),
    "oracle-slip": N_("Five programs vote on who wins. Their five best-priced calls a day, and a treble. For fun."),
    "v75": N_("A system for Saturday's V75 or V85, for your budget. A pool pays back 65%, so expect to lose."),
    "form": N_("Rates each team by its past matches, without looking at this match's odds."),
    "dixon-coles": N_("The textbook goals model, which rates attack and defence by past scores."),
    "xg-forest": N_("Judges teams by the chances that they create and allow."),
    "coalescence": N_("A vote among decision trees that have learnt from box scores, some more random than others."),
    "random-forest": N_("A vote among decision trees that have learnt from box scores, each from a random sample."),
    "knn": N_("Finds the past games that are most like this one, and expects the same again."),
    "help": N_("Looks for patterns in how teams have done against the handicap line. It has shown no skill."),
}
RHYTHMS = {
    "football": N_("Football tips come at 08:30 UK time on each match day, and value tips as they are found."),
    "trotting": N_("A system comes on Saturdays, three hours before the first leg. /v75 shows a provisional one."),
    "nba": N_("NBA tips come on the day of the games, from October to June, at about 17:00 UK time."),
    "afl": N_("AFL tips come from March to September, at 09:00 in Melbourne on match days, and value tips at once."),
}
IN_EDITIONS = N_("Football tips come with the prices: on Fridays at about 17:00 UK time, and Tuesdays at about 13:00.")
DELAYS = {
    Delay.LOADING: N_("{sport} is still loading its history. Ask again in a while."),
    Delay.SOURCE_DOWN: N_("{sport} is still loading, and a source cannot be read just now. I keep trying."),
    Delay.TRAINING: N_("{sport} is still training its models. Ask again in a few minutes."),
    Delay.TRAINING_FAILED: N_("{sport} has no forecasts, since its models could not be trained. I keep trying."),
}


def sport_title(sport: Sport) -> str:
    return _(TITLES[sport.name]) if sport.name in TITLES else _row_title(sport)


def _row_title(sport: Sport) -> str:
    """A sport that is named after its competition has that one's translations."""
    return next((competition(code) for code, name in sport.competitions.items() if name == sport.title), sport.title)


def about_line(strategy: str) -> str:
    """By its full name."""
    name = strategy.partition("/")[2]
    return _(ABOUT[name]) if name in ABOUT else _("Bets where the model {model} disagrees with the odds.", model=name)


def rhythm_lines(sports: Sequence[Sport]) -> list[str]:
    """Say when tips are to be expected, for an empty answer."""
    lines = [
        _(IN_EDITIONS if each.priced_in_editions else RHYTHMS[each.name]) for each in sports if each.name in RHYTHMS
    ]
    if others := [sport_title(each) for each in sports if each.name not in RHYTHMS]:
        lines.append(_("{sports}: value tips come as they are found.", sports=", ".join(others)))
    return lines


def delay_lines(delays: Delays) -> list[str]:
    return [_(DELAYS[delay], sport=sport_title(sport)) for sport, delay in delays]
