"""The rules by which each kind of match is played, recognised and settled, and the calendars of its seasons."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from fractions import Fraction
from functools import lru_cache
from zoneinfo import ZoneInfo

from betting.prices.lines import Scatter
from betting.prices.markets import MarketCode, Pick

LONDON, EASTERN, MELBOURNE = map(ZoneInfo, ("Europe/London", "America/New_York", "Australia/Melbourne"))
SAME_GAME = timedelta(hours=2, minutes=30)  # the two games of a doubleheader start further apart


@dataclass(frozen=True, kw_only=True)
class MatchRules:
    main_market: MarketCode = MarketCode.WINNER  # who wins
    scatter: Scatter | None = None  # of its scores; football's goals are counted one by one instead
    lasts: timedelta = timedelta(hours=3)  # from the start until a result can be expected
    results_known: time = time(6)  # the next morning, where a source gives no time
    season_opens: tuple[int, int] = 1, 1  # the month and the day
    season_dash: str = "/"  # between the two years of a season's name
    slack: int = 0  # the days by which two sources can date one match differently
    either_way: bool = False  # sources disagree on who is at home
    replays: bool = False  # a postponed match is the same match, whenever in the season it is played
    doubleheaders: bool = False  # a pair can meet twice in a day
    extra_time: bool = False  # a final score can include it, but bets do not
    can_tie: bool = True
    tie_refunds: bool = False  # a bet on the winner of a tied game comes back, and is no dead heat

    @property
    def score_decimals(self) -> int:
        """Return how many decimals an expected score needs: one for goals or runs, and none for points."""
        return 0 if self.scatter and self.scatter.total > 10 else 1

    def is_same_game(self, days: int, between_starts: timedelta, slack: int | None = None) -> bool:
        """Say whether two meetings of a pair, dated so far apart, are one."""
        is_near = days <= (self.slack if slack is None else slack)
        return is_near and not (self.doubleheaders and between_starts > SAME_GAME)

    def can_end(self, home: int, away: int) -> bool:
        """Say whether a game can end with this score.

        Where ties are so rare that they are refunded, 0-0 is a game that was not played.
        """
        return home != away or (self.can_tie and not (self.tie_refunds and home == 0))

    def returns(self, pick: Pick, odds: Fraction, home: int, away: int) -> Fraction:
        """Return what a stake of 1 pays at this score."""
        is_refunded = self.tie_refunds and pick.market == MarketCode.WINNER and home == away
        return Fraction(1) if is_refunded else pick.returns(odds, home, away)

    def season_of(self, day: date) -> int:
        """Return the year in which the day's season began."""
        return day.year - ((day.month, day.day) < self.season_opens)

    def season_name(self, year: int) -> str:
        return str(year) if self.season_opens == (1, 1) else f"{year}{self.season_dash}{(year + 1) % 100:02}"


FOOTBALL = MatchRules(
    main_market=MarketCode.RESULT,
    lasts=timedelta(minutes=110),
    season_opens=(7, 1),
    slack=3,
    replays=True,
    extra_time=True,
)
BASKETBALL = MatchRules(
    scatter=Scatter(margin=13.0, total=18.0, narrow=(0.0, 0.7, 0.95)),  # overtime leaves no draws, and few close games
    lasts=timedelta(minutes=135),
    results_known=time(2),
    season_dash="-",
    season_opens=(10, 13),  # the latest end was on 11 October (2020), and the earliest start on the 16th
    can_tie=False,
)
AUSTRALIAN_FOOTBALL = MatchRules(scatter=Scatter(margin=36, total=28), slack=1, either_way=True)
AMERICAN_FOOTBALL = MatchRules(
    scatter=Scatter(margin=13.5, total=13.5),
    results_known=time(2),
    season_opens=(7, 1),
    slack=3,
    either_way=True,  # at neutral grounds
    tie_refunds=True,
)
ICE_HOCKEY = MatchRules(  # overtime counts, and the winner of a shoot-out gets one goal more
    scatter=Scatter(margin=2.5, total=2.3),
    lasts=timedelta(minutes=145),
    results_known=time(2),
    season_opens=(9, 1),
    can_tie=False,
    season_dash="-",
)
BASEBALL = MatchRules(
    scatter=Scatter(margin=4.5, total=4.5),
    lasts=timedelta(minutes=150),
    results_known=time(3),
    doubleheaders=True,
    tie_refunds=True,
)
RULES = {
    "football": FOOTBALL,
    "basketball": BASKETBALL,
    "australian-football": AUSTRALIAN_FOOTBALL,
    "american-football": AMERICAN_FOOTBALL,
    "college-football": replace(AMERICAN_FOOTBALL, scatter=Scatter(margin=15.5, total=16), results_known=time(4)),
    "ice-hockey": ICE_HOCKEY,
    "baseball": BASEBALL,
    "pool": MatchRules(),
}


@lru_cache(maxsize=2**12)
def instant_at(day: date, clock: time, zone: tzinfo) -> datetime:
    """Return a local day and time in UTC."""
    return datetime.combine(day, clock, zone).astimezone(UTC)
