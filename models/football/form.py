"""`form`: attack and defence ratings that fade with time, learnt from closing prices and from the play.

They are held as strength (attack plus defence) and pace (attack minus defence), as those two move independently:
strength says who wins, and pace how many goals there are. All figures were tuned on seasons before 2019/20.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import count
from math import isnan, log
from statistics import fmean

import numpy as np
from msgspec.structs import asdict

from betting.competitions.competition import pyramid
from betting.events.events import Event
from betting.forecasts.forecasts import Forecast, GoalsForecast
from models.football.evidence import Conversion, market_rates, played
from models.football.ratings import Quality, Ratings
from models.football.scores import Floats, forecast_of, score_matrices

STRENGTH = Quality(
    sign=-1, usual=0.28, league_drift=0.0005, drift=0.002, summer_drift=0.083, passing=0.059, spread=0.35,
    market_doubt=0.048, play_doubt=0.45, reaction=0.019,
    newcomer_doubt=0.15, newcomer=(-0.32, -0.12), carried=0.65, promoted=-0.8, relegated=0.53,
)  # fmt: skip
PACE = Quality(
    sign=1, usual=0.22, league_drift=0.0026, drift=0.001, summer_drift=0, passing=0, spread=0.05,
    market_doubt=0.012, play_doubt=0.33, reaction=0.0054,
    newcomer_doubt=0.03, newcomer=(-0.035, 0), carried=0.36, promoted=-0.045, relegated=0,
)  # fmt: skip
USUAL_GOALS = 1.3  # of one side
PLAY_SHOWS = 0.67  # the strength that a goal's lead in the play stands for
GONE = 300  # days without a match, after which a team or a league starts afresh
FOUNDING = 60  # days in which a new league's teams are no newcomers
MEMORY = timedelta(days=5 * 365)  # the ratings fade: older matches move no chance by more than 0.0002
LOWER_STEP = 0.5  # the gap between two lower divisions, against that below the top one


def tier_of(league: str) -> int:
    """Return 0 for a top division, 1 for the one below it, and so on."""
    return pyramid(league).index(league)


@dataclass
class League:
    founded: date
    day: date
    qualities: tuple[Ratings, Ratings] = field(default_factory=lambda: (Ratings(STRENGTH), Ratings(PACE)))
    seats: dict[str, int] = field(default_factory=dict)
    last_match: dict[str, date] = field(default_factory=dict)
    conversion: Conversion = field(default_factory=Conversion)

    def has(self, team: str, day: date) -> bool:
        return team in self.seats and (day - self.last_match[team]).days < GONE

    def average(self, quality: int, day: date) -> float:
        lasting = [self.qualities[quality].lasting(seat) for team, seat in self.seats.items() if self.has(team, day)]
        return fmean(lasting or [0])

    def enter(self, team: str, day: date, ratings: Sequence[tuple[float, float]]) -> None:
        """Add a team with these ratings.

        It gets a seat that is free or has long been empty, so that the filters stay small.
        """
        self.seats = {member: seat for member, seat in self.seats.items() if self.has(member, day)}
        self.seats[team] = next(seat for seat in count() if seat not in self.seats.values())
        for held, (rating, doubt) in zip(self.qualities, ratings, strict=True):
            held.enter(self.seats[team], rating, doubt)

    def learn(self, match: Event, market: Sequence[float]) -> None:
        """Update the ratings with a finished match.

        `market` has each side's goals by the last prices, and whether those had a total; NaN with no prices.
        """
        (strength, pace), seats = self.qualities, (self.seats[match.home], self.seats[match.away])
        (home, away), (home_rate, away_rate, has_total) = self.conversion.worth(match), market
        if isnan(home_rate):
            strength.observe(*seats, PLAY_SHOWS * (home - away), STRENGTH.play_doubt)
        else:
            surprise = home - away - (home_rate - away_rate)
            strength.observe(*seats, log(home_rate / away_rate), STRENGTH.market_doubt, surprise)
        if has_total:
            surprise = home + away - (home_rate + away_rate)
            pace.observe(*seats, log(home_rate * away_rate) / 2, PACE.market_doubt, surprise)
        else:
            gap = strength.state[0] + strength.rating(seats[0], 0) - strength.rating(seats[1], 0)
            seen = log(USUAL_GOALS) + (home + away) / (2 * USUAL_GOALS) - 1  # the log, made straight to be unbiased
            pace.observe(*seats, seen - gap**2 / 8, PACE.play_doubt)  # uneven matches have more goals anyway


@dataclass
class Form:
    leagues: dict[str, League] = field(default_factory=dict)

    def update(self, results: Sequence[Event], now: datetime) -> None:
        matches = played([event for event in results if event.start > now - MEMORY])
        for match, market in zip(matches, market_rates(matches).tolist(), strict=True):
            self._prepare(match).learn(match, market)

    def forecast(self, events: Sequence[Event], now: datetime) -> dict[int, Forecast]:
        rates = self.rates(events)
        forecasts: dict[int, Forecast] = {}
        for event, own, matrix in zip(events, rates.tolist(), score_matrices(rates), strict=True):
            forecasts[event.id] = GoalsForecast(
                **asdict(forecast_of(matrix)), rates=tuple(own), informed=self.knows(event)
            )
        return forecasts

    def learns_from(self, competitions: Collection[str]) -> Collection[str]:
        return {code for league in competitions for code in pyramid(league)}

    def knows(self, match: Event) -> bool:
        """Say whether the model has followed the match's league for long enough to tell its teams apart."""
        league = self._league(match)
        return (league.day - league.founded).days >= FOUNDING

    def rates(self, events: Sequence[Event]) -> Floats:
        """Return the expected goals, by match and side."""
        gap, pace = (np.array([self._expected(event, quality) for event in events]) for quality in (0, 1))
        return np.asarray(np.exp(np.column_stack([pace + gap / 2, pace - gap / 2])).clip(0.1, 6))

    def _expected(self, match: Event, quality: int) -> float:
        league = self._league(match)
        held, days = league.qualities[quality], (match.day - league.day).days
        home, away = (
            held.rating(league.seats[team], days)
            if league.has(team, match.day)
            else self._prior(team, match, quality)[0]
            for team in (match.home, match.away)
        )
        return float(held.state[0]) + home + held.quality.sign * away

    def _league(self, match: Event) -> League:
        league = self.leagues.get(match.competition)
        return league if league and (match.day - league.day).days < GONE else League(match.day, match.day)

    def _prepare(self, match: Event) -> League:
        league = self.leagues[match.competition] = self._league(match)
        if (days := (match.day - league.day).days) > 0:
            league.day = match.day
            for held in league.qualities:
                held.age(days)
        for team in (match.home, match.away):
            if not league.has(team, match.day):
                priors = [self._prior(team, match, quality) for quality in (0, 1)]
                if former := self._former(team, match):
                    del self.leagues[former].seats[team]
                league.enter(team, match.day, priors)
            league.last_match[team] = match.day
        return league

    def _former(self, team: str, match: Event) -> str | None:
        codes = (code for code in pyramid(match.competition) if code in self.leagues and code != match.competition)
        return next((code for code in codes if self.leagues[code].has(team, match.day)), None)

    def _prior(self, team: str, match: Event, quality: int) -> tuple[float, float]:
        """Return the rating with which a team joins a league, and its doubt.

        Some of it comes from its former division.
        """
        league, former = self._league(match), self._former(team, match)
        habits, tier = league.qualities[quality].quality, tier_of(match.competition)
        if (match.day - league.founded).days < FOUNDING:
            return 0.0, habits.spread
        offset = habits.newcomer[tier > 0]
        if former:
            left, former_tier = self.leagues[former], tier_of(former)
            lead = left.qualities[quality].lasting(left.seats[team]) - left.average(quality, match.day)
            step = habits.promoted if tier < former_tier else habits.relegated
            offset = habits.carried * lead + step * (LOWER_STEP if tier and former_tier else 1)
        return league.average(quality, match.day) + offset, habits.newcomer_doubt
