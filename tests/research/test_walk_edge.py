"""A backtest refits the edge as it walks, from a prior that has not seen its events."""

import io
from dataclasses import replace
from datetime import date, timedelta
from random import Random
from types import SimpleNamespace

import msgspec
import pytest
from rich.console import Console

from betting.edge.fits import PLAIN, SHIPPED, Fit
from betting.edge.segments import Segment, SharpSource
from betting.errors import UserError
from betting.events.facts import Schedule, Score
from betting.prices.quotes import Closing, Prices
from research.studies import edge as study
from research.walk import walk
from research.walk_edge import WalkEdge
from tests.kit.builders import KICK_OFF, books, history_of
from tipster import sports
from tipster.settings import Settings

DAY, ALWAYS = timedelta(days=1), (date.min, date.max)
NFL = Segment("nfl", "NFL", SharpSource.BOOKMAKER)


def season(is_ahead, games=300):
    """Ten games a day. The close is where the bookmaker stood if it is ahead, and otherwise where Pinnacle did."""
    dice, histories = Random(2), []
    for number in range(games):
        start, sharp = KICK_OFF + number // 10 * DAY, dice.uniform(0.4, 0.6)
        soft = sharp - dice.uniform(0.03, 0.045)
        close = (soft if is_ahead else sharp) + dice.gauss(0, 0.02)
        prices = books("winner", Bet365=two_way(soft, 1.04), Pinnacle=two_way(sharp, 1.02))
        said = [(Schedule(start.date(), start), start - DAY), (Prices(prices), start - DAY / 2)]
        said += [(Closing(books("winner", Pinnacle=two_way(close, 1.02))), start), (Score(20, 10), start + DAY / 2)]
        histories.append(
            history_of([(*each, "script") for each in said], number + 1, "NFL", f"H{number}", f"A{number}")
        )
    return histories


def two_way(chance, margin):
    return round(1 / (chance * margin), 2), round(1 / ((1 - chance) * margin), 2)


@pytest.fixture
def nfl():
    return replace(sports.every(Settings.model_construct())["nfl"], priors=list)


def bets_of(sport, histories, period=ALWAYS):
    return walk(sport, histories, period, "blend", sport.value).bets


def test_it_stops_tipping_a_bookmaker_that_is_ahead_and_goes_on_with_one_that_lags(nfl):
    late = KICK_OFF + 15 * DAY
    ahead, lagging = ([bet.wager.start >= late for bet in bets_of(nfl, season(each))] for each in (True, False))

    assert ahead and not any(ahead) and sum(lagging) > 130


def test_no_bet_depends_on_a_later_close(nfl):
    whole, cut = season(True), KICK_OFF + 4 * DAY
    other = whole[:40] + season(False)[40:]

    early = [[bet.wager for bet in bets_of(nfl, each) if bet.wager.start <= cut] for each in (whole, other)]

    assert len(early[0]) > 10 and early[0] == early[1]


def test_a_fit_of_the_same_sport_starts_only_the_backtests_that_come_after_it(nfl):
    own = Fit(NFL, (0.0, 0.5, *PLAIN[2:]), until=date(2025, 11, 3))
    other = Fit(Segment("mlb", "MLB", SharpSource.BOOKMAKER), (0.0, 0.8, *PLAIN[2:]), until=date(2026, 8, 1))
    sport = replace(nfl, priors=lambda: [own, other])

    starts = [WalkEdge(sport, date(2025, 11, day)).edge.fit(NFL).coefficients for day in (3, 4)]

    assert starts == [other.coefficients, own.coefficients]


def studied(sport, histories, folder):
    console = Console(file=io.StringIO(), width=150)
    parts = {"histories": lambda sport: histories, "track": lambda title: iter, "pictures": folder}
    study.run(SimpleNamespace(sports={"nfl": sport}, console=console, **parts))
    return {line.split()[2]: line.split()[3:] for line in console.file.getvalue().splitlines() if line[:3] == "NFL"}


def test_the_study_sets_the_rules_side_by_side_and_writes_the_coefficients(nfl, tmp_path):
    rows = studied(nfl, season(True), tmp_path)

    (fit,) = msgspec.json.decode((tmp_path / SHIPPED).read_bytes(), type=list[Fit])
    assert fit.segment == NFL and fit.closes > 290 and fit.coefficients[1] < 0.5
    assert int(rows["plain"][0]) > 3 * int(rows["learnt"][0]) and float(rows["plain"][-1]) < float(rows["learnt"][-1])


def test_the_study_says_what_to_import_and_writes_nothing_if_there_is_nothing_to_learn_from(nfl, tmp_path):
    with pytest.raises(UserError, match="import odds-history"):
        studied(nfl, [], tmp_path)

    assert not (tmp_path / SHIPPED).exists()
