"""Two invented divisions, published as football-data.co.uk publishes real ones, and invented cups."""

import csv
import io
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from math import exp, factorial
from random import Random
from typing import Any
from zlib import crc32

import numpy as np

from betting.competitions.competition import competition_of, of_sport
from betting.competitions.rules import FOOTBALL, LONDON, instant_at
from betting.forecasts.forecasts import Distribution, MatchForecast
from betting.prices.markets import MarketCode, Pick, market_of
from sources.football.football_data.leagues import edition, morning_after
from sources.football.football_data.source import BASE
from sources.simulated.priced import Lines, PricedMatch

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
LASTS = timedelta(minutes=113)

Row = dict[str, Any]
Rates = tuple[float, float]  # of goals, home and away


@dataclass(frozen=True)
class Match(PricedMatch):
    day: date
    fixture: Row
    result: Row
    moves_at: datetime  # the bookmakers think again, and cut whatever stood out
    drift: tuple[str, float]  # then one price grows longer: its column, and by what factor
    blank_from: datetime | None  # its prices are suspended for a while
    dropped_at: datetime | None  # its row leaves the list for good
    opening: Rates  # the goals that the market expects at first
    closing: Rates  # and once the news is out
    news_at: datetime

    def lines(self, now: datetime) -> Lines:
        return {MarketCode.RESULT: None, MarketCode.HANDICAP: _handicap(self.opening), MarketCode.TOTAL: 2.5}

    def chances(self, market: MarketCode, line: float | None, now: datetime) -> dict[str, float]:
        return _chances(self.closing if now >= self.news_at else self.opening, market, line)

    def listed(self, now: datetime) -> Row | None:
        """Return the match's row in the list of fixtures, as that reads now."""
        if self.dropped_at and now >= self.dropped_at:
            return None
        if self.blank_from and self.blank_from <= now < self.blank_from + SUSPENDED:
            return {name: self.fixture[name] for name in ("Div", "Date", "Time", "HomeTeam", "AwayTeam")}
        if now < self.moves_at:
            return self.fixture
        row = dict(self.fixture)
        for suffix in ("H", "D", "A", "AHH", "AHA"):
            row |= {firm + suffix: min(row[firm + suffix], row[f"Avg{suffix}"]) for firm in SOFT}
        column, factor = self.drift
        return row | {column: round(self.fixture[column] * factor, 2)}


def answer(url: str, now: datetime) -> bytes | None:
    if url == f"{BASE}/fixtures.csv":
        return _fixtures(now)
    asked = re.fullmatch(rf"{BASE}/mmz4281/(\d\d)\d\d/(\w+)\.csv", url)
    if not asked or asked[2] not in TEAMS or 2000 + int(asked[1]) < FIRST_SEASON:
        return None
    matches = season(asked[2], 2000 + int(asked[1]))
    played = [m.fixture | m.result for m in matches if morning_after(m.day) <= now]
    return _csv(list(played[0]), played) if played else None


def _fixtures(now: datetime) -> bytes:
    matches = [match for league in TEAMS for match in season(league, FOOTBALL.season_of(now.date()))]
    latest = max((edition(match.day) for match in matches if edition(match.day) <= now), default=None)
    rows = (match.listed(now) for match in matches if edition(match.day) == latest)
    return _csv(list(matches[0].fixture), [row for row in rows if row])


@cache
def season(league: str, year: int) -> list[Match]:
    """Invent a double round-robin, on thirty weekends from October."""
    teams = TEAMS[league].split(", ")
    lasting, dice = Random(f"1{league}"), Random(f"1{league}{year}")
    lines, moves = Random(f"1{league}{year}handicaps"), Random(f"1{league}{year}moves")
    news = Random(f"1{league}{year}news")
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
            matches.append(_match(day, clock, fixture, result, rates, moves, news))
    return matches


def matches_of(code: str, year: int) -> list[Match]:
    """Return a competition's season, for the other publishers' sites. A league that is not invented has none."""
    if year < FIRST_SEASON or (competition_of(code).has_models and code not in TEAMS):
        return []
    return season(code, year) if code in TEAMS else cup_season(code, year)


@cache
def cup_season(code: str, year: int) -> list[Match]:
    """Invent midweek ties for any competition with no model. Each has its own weeks, so that no team plays twice."""
    competition, dice = competition_of(code), Random(f"1{code}{year}")
    rivals = [
        each.code for each in of_sport("football") if each.namespace == competition.namespace and not each.has_models
    ]
    teams = (NATIONS if competition.namespace == "nations" else ", ".join([*TEAMS.values(), OUTSIDERS])).split(", ")
    first_tuesday = date(year, 10, 19) + timedelta((1 - date(year, 10, 19).weekday()) % 7)
    matches = []
    for week in range(rivals.index(code), 29, len(rivals)):
        drawn, day = dice.sample(teams, 6), first_tuesday + timedelta(weeks=week)
        for home, away in zip(drawn[::2], drawn[1::2], strict=True):
            rates = exp(dice.gauss(0.4, 0.25)), exp(dice.gauss(0.15, 0.25))
            fixture = {"HomeTeam": home, "AwayTeam": away}
            matches.append(_match(day, time(20), fixture, _play(dice, rates), rates, dice, dice))
    return matches


def _match(day: date, clock: time, fixture: Row, result: Row, rates: Rates, moves: Random, news: Random) -> Match:
    """Invent what happens to a match's prices. One in four is misjudged at first, until news comes in its last day."""

    def later(chance: float) -> datetime | None:
        at = edition(day) + timedelta(hours=moves.uniform(2, 15))
        return at if moves.random() < chance else None

    teams, start = (fixture["HomeTeam"], fixture["AwayTeam"]), instant_at(day, clock, LONDON)
    drift = moves.choice(SOFT) + moves.choice("HDA"), moves.choice([1.0, 1.0, 1.0, 1.1])
    changes = later(1) or start, drift, later(1 / 8), later(1 / 16)
    shift = exp(news.choice([-0.12, 0.12, *[0.0] * 6]))
    beliefs = (rates[0] * shift, rates[1] / shift), rates, start - timedelta(minutes=news.randrange(40, 24 * 60))
    number, score = crc32(f"{teams}{day}".encode()), (result["FTHG"], result["FTAG"])
    return Match(number, start, start + LASTS, teams, score, day, fixture, result, *changes, *beliefs)


def _chances(rates: Rates, market: MarketCode, line: float | None) -> dict[str, float]:
    prospects = {side: _forecast(rates).prospect(Pick(market, side, line)) for side in market_of(market).selections}
    return {side: prospect.chance for side, prospect in prospects.items() if prospect}


@lru_cache(maxsize=256)
def _forecast(rates: Rates) -> MatchForecast:
    home, away = map(_poisson, rates)
    margins, draw = np.convolve(home, away[::-1]).tolist(), len(away) - 1
    chances = sum(margins[draw + 1 :]), margins[draw], sum(margins[:draw])
    totals = Distribution(0, tuple(np.convolve(home, away).tolist()))
    return MatchForecast(*chances, Distribution(-draw, tuple(margins)), totals)


def _handicap(rates: Rates) -> float:
    """Return the quarter line that is nearest to the expected margin."""
    return round(4 * (rates[1] - rates[0])) / 4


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
    home, away = (rate * exp(dice.gauss(0, doubt)) for rate in rates)
    believed, over = _forecast((home, away)), _chances((home, away), MarketCode.TOTAL, 2.5)["over"]
    results = {"H": believed.home, "D": believed.draw, "A": 1 - believed.home - believed.draw}
    return _quotes(dice, closing, results, {">2.5": over, "<2.5": 1 - over})


def _handicaps(dice: Random, rates: Rates, closing: str, doubt: float) -> Row:
    home, away = (rate * exp(dice.gauss(0, doubt)) for rate in rates)
    line = _handicap((home, away))
    covers = _chances((home, away), MarketCode.HANDICAP, line)["home"]
    return {f"AH{closing}h": line} | _quotes(dice, closing, {"AHH": covers, "AHA": 1 - covers})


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
