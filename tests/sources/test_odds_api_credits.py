"""A month of calls by several sports with one key, which share nothing but the memo."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlencode

import pytest

from betting.sources import Answer, PlanContext
from sources.odds_api.budget import Credits
from sources.odds_api.queries import QUERIES
from sources.odds_api.source import OddsApi
from tests.kit.builders import event, utc
from tests.kit.odds_api import KEY, Game, OddsService
from tests.kit.servers import Asked
from tipster.simulation import Clock

APRIL, MAY = utc("2026-04-01T00:00"), utc("2026-05-01T00:00")
LEAGUES = ["E0", "E1", "D1", "I1"]
HOUR = timedelta(hours=1)
# Hours after Wednesday's midnight at which games start, each week.
STARTS = {
    "football": [67, 83.5, 86, 86, 86, 86, 88.5, 109, 109, 111.5],
    "nba": [24 * night + hour for night in range(7) for hour in (0, 0, 0, 0.5, 1, 2, 2)],
    "afl": [33, 57, 75, 78, 81, 81, 99, 101, 103],
}


class Month:
    """Follows the plans as `collect` does, without storing anything."""

    def __init__(self, monthly=500, sports=QUERIES, start=APRIL, leagues=LEAGUES):
        codes = {sport: leagues if sport == "football" else list(QUERIES[sport].keys) for sport in sports}
        self.sources = [OddsApi(sport, codes[sport], KEY) for sport in sports]
        games = [
            Game(QUERIES[sport].keys[code], f"{code} {n}", "Visitors", APRIL + (168 * week + hours) * HOUR, odds={})
            for sport in sports
            for code in codes[sport]
            for week in range(6)
            for n, hours in enumerate(STARTS[sport])
        ]
        self.clock, self.memo, self.read_at, self.bets = Clock(start), {}, {}, []
        self.service = OddsService(self.clock, games, monthly)

    def run(self, until):
        due = dict.fromkeys(range(len(self.sources)), self.clock())
        while due[first := min(due, key=due.get)] < until:
            self.clock.now = max(self.clock(), due[first])
            due[first] = self.round(self.sources[first])
        return self.service

    def round(self, source):
        now, dues = self.clock(), []
        for request in source.plan(PlanContext(now, self.bets, dict(self.memo), [1])):
            read_at = self.read_at.get(request.url)
            dues.append(max(request.again(read_at) if read_at else now, request.not_before or now))
            if dues[-1] <= now:
                path = f"{request.url[7:]}{'&' if '?' in request.url else '?'}{urlencode(request.secrets)}"
                status, body, *headers = self.service.answer(Asked(path, {}, b""))
                answer = Answer(body, {name: str(value) for name, value in dict(*headers).items()}, status, now)
                if status != 200:
                    self.memo |= request.memo_on_failure(answer)
                    break
                self.memo |= request.parse(answer).memo
                self.read_at[request.url] = now
        return min(dues)


def test_the_free_plan_lasts_the_month_is_used_and_serves_every_sport_near_its_starts():
    service = Month().run(MAY)
    weeks, sports = Counter(), Counter()
    for call in service.paid:
        weeks[(call.at - APRIL).days // 7] += call.cost
        sports[call.sport_key.split("_")[0]] += call.cost
    assert 470 <= service.used <= 500
    assert all(0.5 < weeks[week] / (500 * 7 / 30) < 1.5 for week in range(4))
    assert len(sports) == 3 and min(sports.values()) >= 50
    for game in (game for game in service.games if game.start < MAY and game.sport_key == "soccer_epl"):
        looks = [call.at for call in service.paid if call.sport_key == game.sport_key and call.at < game.start]
        assert game.start - max(looks) <= 12 * HOUR or game.start.weekday() == 4  # Friday has one match


def test_a_larger_plan_buys_a_closing_price_for_every_match():
    service = Month(20_000, ["football"], leagues=["E0"]).run(APRIL + 168 * HOUR)
    for game in service.games[:10]:
        assert any(timedelta() < game.start - call.at <= HOUR / 3 for call in service.paid)


@pytest.mark.parametrize(("has_bet", "calls"), [(True, [("odds", -15), ("scores", 140)]), (False, [])])
def test_on_few_credits_only_a_match_with_a_bet_gets_a_closing_price_and_a_score(has_bet, calls):
    month, start = Month(100, ["football"]), APRIL + 88.5 * HOUR
    month.bets = [event(start=start)] * has_bet
    paid = month.run(start + 3 * HOUR).paid
    assert [(call.endpoint, (call.at - start) / HOUR * 60) for call in paid if call.at > start - HOUR / 2] == calls


def test_a_bet_that_never_gets_a_score_costs_three_calls():
    month = Month(20_000, ["football"], leagues=["E0"])
    month.bets = [event(start=APRIL + 67 * HOUR)]
    assert sum(call.endpoint == "scores" for call in month.run(APRIL + 200 * HOUR).paid) == 3


def test_a_sport_out_of_season_costs_nothing_and_is_listed_once_a_day():
    calls = Month(sports=["afl"], start=utc("2026-12-01T00:00")).run(utc("2026-12-08T00:00")).calls
    assert [call.endpoint for call in calls] == ["events"] * 7


def test_credits_that_someone_else_has_spent_end_all_paid_calls_until_the_first():
    month = Month(sports=["nba", "afl"], start=MAY - 100 * HOUR)
    service = month.run(MAY - 70 * HOUR)
    service.monthly, asked = service.used, len(service.calls)
    month.run(MAY - HOUR)
    assert sum(call.endpoint != "events" for call in service.calls[asked:]) <= 1
    assert "spent" in month.memo["trouble"]
    month.run(MAY + 48 * HOUR)
    assert service.used > 0 and month.memo["trouble"] == ""


def test_a_wrong_key_is_tried_once_a_day_by_all_sports_together_and_a_new_one_at_once():
    month = Month()
    month.service.key = "another"
    assert len(month.run(APRIL + 71 * HOUR).calls) == 3
    assert "TIPSTER_ODDS_API_KEY" in month.memo["trouble"]
    month.sources = [replace(source, key="another") for source in month.sources]
    assert month.run(month.clock() + HOUR).paid and month.memo["trouble"] == ""


def test_credits_spent_ahead_of_the_month_are_saved_up_again_but_some_are_always_allowed():
    now = APRIL.replace(day=10)
    on_time, ahead, far_ahead, none = (Credits(left, 500, now).allowance(now) for left in (350, 300, 100, 3))
    assert on_time > 1.5 * ahead > far_ahead > 1 > none
