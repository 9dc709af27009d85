"""What each strategy is, and when each sport's tips come."""

from collections.abc import Iterable, Sequence

from betting.records.strategy_wording import describe, sport_name
from betting.sport import Sport
from betting.words import N_
from services.readiness import Delay, Delays
from services.wording.language import _, spoken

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
    return sport_name(sport.name, _, spoken())


def strategy_name(strategy: str) -> str:
    """Return the plain name for a full code, such as "football/daily"."""
    return describe(strategy, _, spoken()).name


def strategy_names(strategies: Iterable[str]) -> str:
    return ", ".join(map(strategy_name, strategies))


def about_line(strategy: str) -> str:
    return describe(strategy, _, spoken()).about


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
