"""Two invented divisions, published as football-data.co.uk publishes real ones, and invented cups."""

import csv
import io
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from math import exp, factorial
from random import Random

import numpy as np

from betting.competitions.competition import competition_of, of_sport
from betting.competitions.rules import FOOTBALL, LONDON, instant_at
from betting.forecasts.forecasts import Distribution, MatchForecast
from betting.prices.markets import MarketCode, Pick
from sources.football.football_data.leagues import edition, morning_after
from sources.football.football_data.source import BASE

FIRST_SEASON = 2024
TEAMS = {
    "E0": "Ashwick, Bramley Cross, Calder Vale, Dunmere, Eastmoor, Fenwick & Holt, Greyhaven, Harrowgate Mills, "
    "Ironbridge Athletic, Kestrel Bay, Larkfield, Marlstone, Northwold, Oakhollow, Pendle Heath, Quarrington",
    "D1": "Adlerfeld, Birkenau 04, Drachenberg, Eichwalde, Falkenried, Grünthal, Hirschbach, Kranichsee, "
    "Lindenhof, Mühlgrund, Nebelstadt, Rabenstein, Silberau, Tannenbrück, Ulmenhain, Wolkenburg",
}
OUTSIDERS = "Valdoria, Porto Sereno, Karsk Dynamo, Olympos Thera"  # clubs of no league that is read
NATIONS = "Arvenia, Belmark, Corvania, Drusland, Estovia, Faloria, Grevia, Halvenor"
# Days after Friday, and the time in London.
SLOTS = [(0, time(20)), (1, time(12, 30)), *[(1, time(15))] * 3, (1, time(17, 30)), (2, time(14)), (2, time(16, 30))]
# Each firm's margin, and how far it strays from the market.
FIRMS = {"B365": (0.05, 0.035), "BW": (0.055, 0.035), "PP": (0.05, 0.04), "Avg": (0.05, 0.005), "BFE": (0.01, 0.005)}
SOFT = "B365", "BW", "PP"
SUSPENDED = timedelta(hours=7)

Row = dict[str, object]
Rates = tuple[float, float]  # of goals, home and away


@dataclass(frozen=True)
class Match:
    day: date
    start: datetime
    fixture: Row
    result: Row
    moves_at: datetime  # the bookmakers think again, and cut whatever stood out
    drift: tuple[str, float]  # then one price grows longer: its column, and by what factor
    blank_from: datetime | None  # its prices are suspended for a while
    dropped_at: datetime | None  # its row leaves the list for good
    opening: Rates  # the goals that the market expects at first
    closing: Rates  # and once the news is out
    news_at: datetime

    def believed(self, now: datetime) -> MatchForecast:
        """What the sharp market thinks. A bookmaker that lags quotes what it thought a while ago."""
        return _forecast(self.closing if now >= self.news_at else self.opening)

    def listed(self, now: datetime) -> Row | None:
        """Its row in the list of fixtures, as that reads now."""
        if self.dropped_at and now >= self.dropped_at:
            return None
        if self.blank_from and self.blank_from <= now < self.blank_from + SUSPENDED:
            return {name: self.fixture[name] for name in ("Div", "Date", "Time", "HomeTeam", "AwayTeam")}
        if now < self.moves_at:
            return self.fixture
        row = dict(self.fixture)
        for suffix in ("H", "D", "A", "AHH", "AHA"):
            row |= {firm + suffix: min(self._odds(firm + suffix), self._odds(f"Avg{suffix}")) for firm in SOFT}
        column, factor = self.drift
        return row | {column: round(self._odds(column) * factor, 2)}

    def _odds(self, column: str) -> float:
        return float(str(self.fixture[column]))


@dataclass(frozen=True)
class FootballSite:
    seed: int = 1

    def answer(self, url: str, now: datetime) -> bytes | None:
        if url == f"{BASE}/fixtures.csv":
            return self._fixtures(now)
        asked = re.fullmatch(rf"{BASE}/mmz4281/(\d\d)\d\d/(\w+)\.csv", url)
        if not asked or asked[2] not in TEAMS or 2000 + int(asked[1]) < FIRST_SEASON:
            return None
        matches = season(self.seed, asked[2], 2000 + int(asked[1]))
        played = [m.fixture | m.result for m in matches if morning_after(m.day) <= now]
        return _csv(list(played[0]), played) if played else None

    def _fixtures(self, now: datetime) -> bytes:
        matches = [match for league in TEAMS for match in season(self.seed, league, FOOTBALL.season_of(now.date()))]
        latest = max((edition(match.day) for match in matches if edition(match.day) <= now), default=None)
        rows = (match.listed(now) for match in matches if edition(match.day) == latest)
        return _csv(list(matches[0].fixture), [row for row in rows if row])


@cache
def season(seed: int, league: str, year: int) -> list[Match]:
    """A double round-robin, on thirty weekends from October."""
    teams = TEAMS[league].split(", ")
    lasting, dice = Random(f"{seed}{league}"), Random(f"{seed}{league}{year}")
    lines, moves = Random(f"{seed}{league}{year}handicaps"), Random(f"{seed}{league}{year}moves")
    news = Random(f"{seed}{league}{year}news")
    strength = {team: [lasting.gauss(0, 0.2) + dice.gauss(0, 0.07) for _ in "ad"] for team in teams}
    first_friday = date(year, 10, 15) + timedelta((4 - date(year, 10, 15).weekday()) % 7)
    dice.shuffle(teams)
    matches = []
    for week in range(30):
        teams.insert(1, teams.pop())
        pairs = [(teams[n], teams[-1 - n])[:: 1 if week % 2 else -1] for n in range(8)]
        for (home, away), (days, clock) in zip(dice.sample(pairs, 8), SLOTS, strict=True):
            day = first_friday + timedelta(7 * week + days)
            rates = exp(0.4 + strength[home][0] - strength[away][1]), exp(0.15 + strength[away][0] - strength[home][1])
            names: Row = {"Div": league, "Date": f"{day:%d/%m/%Y}", "Time": f"{clock:%H:%M}"}
            fixture = names | {"HomeTeam": home, "AwayTeam": away} | _prices(dice, rates, "", doubt=0.04)
            result = _play(dice, rates) | _prices(dice, rates, "C", doubt=0.015)
            fixture |= _handicaps(lines, rates, "", doubt=0.04)
            result |= _handicaps(lines, rates, "C", doubt=0.015)
            start = instant_at(day, clock, LONDON)
            matches.append(Match(day, start, fixture, result, *_moves(moves, edition(day)), *_news(news, rates, start)))
    return matches


def matches_on(seed: int, code: str, first: date, last: date) -> list[Match]:
    """Return a competition's matches, for the other publishers' sites. A league that is not invented has none."""
    invent = season if code in TEAMS else None if competition_of(code).has_models else cup_season
    years = range(max(FOOTBALL.season_of(first), FIRST_SEASON), FOOTBALL.season_of(last) + 1)
    return [
        match for year in years for match in (invent(seed, code, year) if invent else ()) if first <= match.day <= last
    ]


@cache
def cup_season(seed: int, code: str, year: int) -> list[Match]:
    """Invent midweek ties for any competition with no model. Each has its own weeks, so that no team plays twice."""
    competition, dice = competition_of(code), Random(f"{seed}{code}{year}")
    rivals = [
        each.code for each in of_sport("football") if each.namespace == competition.namespace and not each.has_models
    ]
    teams = (NATIONS if competition.namespace == "nations" else ", ".join([*TEAMS.values(), OUTSIDERS])).split(", ")
    first_tuesday = date(year, 10, 19) + timedelta((1 - date(year, 10, 19).weekday()) % 7)
    matches = []
    for week in range(rivals.index(code), 29, len(rivals)):
        drawn, day = dice.sample(teams, 6), first_tuesday + timedelta(weeks=week)
        for home, away in zip(drawn[::2], drawn[1::2], strict=True):
            rates, start = (exp(dice.gauss(0.4, 0.25)), exp(dice.gauss(0.15, 0.25))), instant_at(day, time(20), LONDON)
            fixture: Row = {"HomeTeam": home, "AwayTeam": away}
            matches.append(
                Match(day, start, fixture, _play(dice, rates), *_moves(dice, start), *_news(dice, rates, start))
            )
    return matches


def _news(dice: Random, rates: Rates, start: datetime) -> tuple[Rates, Rates, datetime]:
    """One match in four is misjudged at first, until news comes in its last day."""
    shift = exp(dice.choice([-0.12, 0.12, *[0.0] * 6]))
    return (rates[0] * shift, rates[1] / shift), rates, start - timedelta(minutes=dice.randrange(40, 24 * 60))


def _forecast(rates: Rates) -> MatchForecast:
    home, away = map(_poisson, rates)
    margins, draw = np.convolve(home, away[::-1]).tolist(), len(away) - 1
    chances = sum(margins[draw + 1 :]), margins[draw], sum(margins[:draw])
    return MatchForecast(
        *chances, Distribution(-draw, tuple(margins)), Distribution(0, tuple(np.convolve(home, away).tolist()))
    )


def _moves(dice: Random, listed: datetime) -> tuple[datetime, tuple[str, float], datetime | None, datetime | None]:
    def later(chance: float = 1.0) -> datetime | None:
        at = listed + timedelta(hours=dice.uniform(2, 15))
        return at if dice.random() < chance else None

    drift = dice.choice(SOFT) + dice.choice("HDA"), dice.choice([1.0, 1.0, 1.0, 1.1])
    return later() or listed, drift, later(1 / 8), later(1 / 16)


def _poisson(rate: float) -> list[float]:
    return [exp(-rate) * rate**goals / factorial(goals) for goals in range(12)]


def _play(dice: Random, rates: Rates) -> Row:
    row: Row = {}
    for side, rate in zip("HA", rates, strict=True):
        (goals,) = dice.choices(range(12), _poisson(rate))
        on_target = goals + dice.choices(range(12), _poisson(2 * rate))[0]
        row |= {f"FT{side}G": goals, f"HT{side}G": sum(dice.random() < 0.45 for _ in range(goals))}
        row |= {f"{side}S": on_target + dice.randint(3, 11), f"{side}ST": on_target}
        row[f"{side}xG"] = round((0.7 * rate + 0.3 * goals) * exp(dice.gauss(0, 0.25)), 2)
    return row


def _prices(dice: Random, rates: Rates, closing: str, doubt: float) -> Row:
    home, away = (_poisson(rate * exp(dice.gauss(0, doubt))) for rate in rates)
    scores = [(h, a, home[h] * away[a]) for h in range(12) for a in range(12)]
    wins, draws = sum(p for h, a, p in scores if h > a), sum(p for h, a, p in scores if h == a)
    over = sum(p for h, a, p in scores if h + a > 2)
    return _quotes(dice, closing, {"H": wins, "D": draws, "A": 1 - wins - draws}, {">2.5": over, "<2.5": 1 - over})


def _handicaps(dice: Random, rates: Rates, closing: str, doubt: float) -> Row:
    """At the quarter line nearest to the expected margin."""
    home, away = (rate * exp(dice.gauss(0, doubt)) for rate in rates)
    line = round(4 * (away - home)) / 4
    prospect = _forecast((home, away)).prospect(Pick(MarketCode.HANDICAP, "home", line))
    assert prospect
    return {f"AH{closing}h": line} | _quotes(dice, closing, {"AHH": prospect.chance, "AHA": 1 - prospect.chance})


def _quotes(dice: Random, closing: str, *markets: dict[str, float]) -> Row:
    row: Row = {}
    for firm, (margin, stray) in FIRMS.items():
        for market in markets:
            doubt = stray / 3 if "AHH" in market else stray  # firms agree closely on a handicap
            believed = {suffix: chance * exp(dice.gauss(0, doubt)) for suffix, chance in market.items()}
            for suffix, chance in believed.items():
                row[f"{firm}{closing}{suffix}"] = max(1.01, round((sum(believed.values()) / chance) ** (1 - margin), 2))
    return row


def _csv(header: list[str], rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, header)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")
