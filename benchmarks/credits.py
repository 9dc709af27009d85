"""A simulated month of The Odds API on three plans: 18 leagues, the NBA and the AFL, with a sharp feed for half."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from statistics import mean, median

from benchmarks import Figure
from betting.competitions.competition import with_id
from sources.feeds.odds_api.queries import NAME
from sources.football.football_data.leagues import MAIN, codes_of
from tests.kit.odds_api_month import APRIL, HOUR, MAY, Month

KEYS = {each.code: key for key, each in with_id(NAME).items()}
LEAGUES = [league for league in codes_of(MAIN) if league in KEYS]
SHARP = [*LEAGUES[::2], "NBA"]
MINUTE = timedelta(minutes=1)
NEAR = {20_000: 10, 100_000: 4}  # the most minutes between polls in a match's last hour, by plan


def measure() -> Iterator[Figure]:
    for monthly in (500, *NEAR):
        yield from _figures(monthly)


def _figures(monthly: int) -> Iterator[Figure]:
    month, plan = Month(monthly, leagues=LEAGUES, sharp=SHARP), f"{monthly:,} credits"
    month.add_news(moves_a_match=2)
    large = [(at, match.game.sport_key) for at, match, size in month.news if abs(size) >= 0.04 and APRIL < at < MAY]
    service, polls = month.run(MAY), defaultdict(list)
    prices = [call for call in service.paid if call.endpoint == "odds"]
    for call in prices:
        polls[call.sport_key].append(call.at)
    days = month.spent(lambda call: (call.at - APRIL).days)
    weeks = [100 * sum(days[day] for day in range(first, first + 7)) / monthly for first in range(0, 28, 7)]
    yield Figure(f"{plan}: used", 100 * days.total() / monthly, "%", at_least=85)
    yield Figure(f"{plan}: left at the end", monthly - days.total(), "credits", at_least=1)
    yield Figure(f"{plan}: left for the last day", monthly - days.total() + days[29], "credits", at_least=monthly / 100)
    yield Figure(f"{plan}: used in the leanest week", min(weeks), "%", at_least=12)
    yield Figure(f"{plan}: used in the busiest week", max(weeks), "%", at_most=35)
    yield Figure(f"{plan}: requests a day, free ones too", len(service.calls) / 30, "requests")
    waits = (polls[key][bisect_left(polls[key], at) :][:1] for at, key in large)
    answered = mean(bool(next_) and next_[0] - at <= 5 * MINUTE for next_, (at, _) in zip(waits, large, strict=True))
    yield Figure(f"{plan}: moves of 4 points that bring a call within 5 minutes", 100 * answered, "%")
    if monthly in NEAR:
        starts = {(game.sport_key, game.start) for game in service.games if game.start < MAY}
        hours = (polls[key][bisect_left(polls[key], at - HOUR) : bisect_left(polls[key], at)] for key, at in starts)
        gap = median((later - sooner) / MINUTE for hour in hours for sooner, later in pairwise(hour))
        yield Figure(f"{plan}: between polls in a match's last hour", gap, "minutes", at_most=NEAR[monthly])
    else:
        fewest = min(len(polls[KEYS[league]]) for league in LEAGUES if league not in SHARP)
        yield Figure(f"{plan}: fewest calls for a league with no sharp feed", fewest, "calls", at_least=8)
