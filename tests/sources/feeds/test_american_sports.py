"""What ESPN and Kambi say of American football, ice hockey and baseball."""

import json
from datetime import date, timedelta

import pytest

from betting.competitions.competition import COMPETITIONS
from betting.events.reports import ParsedBatch
from betting.sources import PlanContext
from sources.feeds.espn.scoreboard import Scoreboard
from sources.feeds.espn.source import Espn
from sources.feeds.kambi.parser import Parser
from sources.feeds.kambi.sports import FORMATS
from tests.kit.builders import utc
from tests.kit.espn import game, site_odds

DAY, NOW = date(2026, 4, 16), utc("2026-04-16T16:00")
WEEK = [DAY + timedelta(days) for days in range(7)]
TEAMS = ("124999", "Otters"), ("3", "Herons")  # a new franchise has a high id


def scoreboard(code, *games, **league):
    return Scoreboard(COMPETITIONS[code], json.dumps({"leagues": [league], "events": games}).encode())


def listed(code, *games):
    return scoreboard(code, *games).read(DAY, NOW).listings.matches


@pytest.mark.parametrize(
    ("code", "final", "taken"),
    [
        ("NHL", (3, 2), True),
        ("NHL", (2, 2), False),
        ("NFL", (13, 13), True),
        ("NFL", (0, 0), False),
        ("NCAAF", (84, 0), True),
        ("MLB", (0, 1), True),
        ("MLB", (77, 1), False),
    ],
)
def test_a_final_score_is_taken_only_if_a_game_can_end_so(code, final, taken):
    (match,) = listed(code, game("final", final, teams=TEAMS))

    assert match.score == (final if taken else None)


@pytest.mark.parametrize("other", [{"season": 1}, {"kind": "ALLSTAR"}, {"teams": (("-1", "TBD"), ("3", "Herons"))}])
def test_exhibitions_and_undecided_games_are_left_out(other):
    assert listed("NFL", game(**{"teams": TEAMS} | other)) == []


def test_a_coming_game_has_its_winner_spread_and_total():
    (match,) = listed("NHL", game(odds=[site_odds(spread=-1.5, total=6.5)], teams=TEAMS))

    assert [(book.market, book.line) for book in match.books] == [("winner", None), ("handicap", -1.5), ("total", 6.5)]


def test_baseball_s_calendar_lists_the_days_off_within_its_season():
    season = {"calendarStartDate": "2026-02-19T08:00Z", "calendarEndDate": "2026-04-19T07:59Z"}
    page = scoreboard("MLB", calendarIsWhitelist=False, calendar=["2026-04-17T07:00Z"], **season)

    assert page.match_days(WEEK) == [WEEK[0], WEEK[2], WEEK[3]]


def test_no_day_of_the_off_season_is_asked_for():
    parts = [
        {"label": "Off Season", "startDate": "2026-02-16T08:00Z", "endDate": "2026-04-21T06:59Z"},
        {"label": "Regular Season", "entries": [{"startDate": "2026-04-21T07:00Z", "endDate": "2026-04-28T06:59Z"}]},
    ]

    assert scoreboard("NFL", calendar=parts).match_days(WEEK) == WEEK[4:]


def test_college_football_is_asked_for_its_whole_top_division():
    day, _calendar = Espn(["NCAAF"], name="espn").plan(PlanContext(NOW, [], {"calendar NCAAF": str(DAY)}))

    assert day.url.endswith("college-football/scoreboard?dates=20260416&groups=80&limit=300")


def offer(label, *odds, number=0, line=None):
    types = ("OT_ONE", "OT_TWO") if len(odds) == 2 else ("OT_ONE", "OT_CROSS", "OT_TWO")
    outcomes = [
        {"type": kind, "odds": price, "status": "OPEN", "line": line and (line if kind == "OT_ONE" else -line)}
        for kind, price in zip(types, odds, strict=True)
    ]
    return {"criterion": {"id": number, "englishLabel": label}, "outcomes": outcomes}


def at_kambi(code, *offers, english="Amber Falls Otters - Driftwood Herons"):
    names = {"homeName": "AF Otters", "awayName": "DRI Herons", "englishName": english}
    event = {"id": 7, "start": NOW.isoformat(), "state": "NOT_STARTED", **names}
    body = json.dumps({"events": [{"event": event, "betOffers": offers}]}).encode()
    (match,) = Parser(FORMATS[code.lower()], COMPETITIONS[code], "Unibet").league(body, ParsedBatch())
    return match


def test_kambi_s_bets_on_regular_time_and_on_a_pitcher_are_other_bets():
    hockey = at_kambi(
        "NHL",
        offer("Match Odds - Regular Time", 2300, 4000, 2700),
        offer("Puck Line - Regular Time", 3400, 1300, line=-1500),
        offer("Moneyline - Including Overtime and penalty shootout", 1800, 2050, number=1001105828),
        offer("Puck Line - Including Overtime and Penalty Shootout", 3100, 1370, line=-1500),
    )
    baseball = at_kambi(
        "MLB",
        offer("Match Odds (A. Marsh must start)", 1900, 1900),
        offer("Run Line - Including Extra Innings", 2400, 1600, line=-1500),
    )

    assert [book.odds for book in hockey.books] == [(1.8, 2.05), (3.1, 1.37)]
    assert [book.market for book in baseball.books] == ["handicap"]


def test_kambi_s_whole_names_are_taken_unless_they_stand_the_other_way_round():
    assert at_kambi("NFL").home == "Amber Falls Otters"
    assert at_kambi("NFL", english="Driftwood Herons - Amber Falls Otters").home == "AF Otters"
