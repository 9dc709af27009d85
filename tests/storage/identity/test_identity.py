"""One club and one match stay one, whatever their source makes of them."""

from datetime import date, timedelta

import pytest

from betting.bets.outcomes import Void
from betting.errors import UserError
from betting.events.facts import Schedule, Score
from betting.events.reports import Coverage, EventReport, ParsedBatch, SourceRank
from betting.prices.quotes import Prices
from jobs.upkeep.check import check
from sources.football.football_data.parser import FIXTURES, parse
from storage.events import facts
from storage.identity import aliases, names
from storage.ingest.recorder import Recorder
from storage.status import source_states
from tests.kit.builders import FRIDAY, KICK_OFF, books, no_aliases
from tests.kit.stage import VALUE

DAY = timedelta(days=1)
EARLIER = "E0,04/04/2026,15:00,Ashwick,Calder,1,0", "E0,04/04/2026,15:00,Elder,Dunmere,2,2"
PLAYED = "E0,18/04/2026,15:00,Ashwick,Dunmere,2,0"


def season(stage, *rows, days=2, live=True):
    stage.clock.now = max(stage.clock.now, KICK_OFF + days * DAY)
    reading = parse("\n".join(["Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG", *rows, ""]).encode())
    reading.whole_seasons = live
    added = Recorder(stage.database, "football", no_aliases, live=live).record(reading, stage.clock.now).added
    stage.settle()
    return added


def bet_on(stage, home="Ashwick", away="Dunmere"):
    stage.subscribe()
    stage.fixture(home, away, odds=VALUE, rank=SourceRank.LISTING, origin=FIXTURES)
    stage.publish()
    stage.deliver()


def matches(stage):
    with stage.database.read() as session:
        events = facts.events(session, "football", stage.clock.now, since=KICK_OFF.date() - 9 * DAY)
    return [(event.home, event.away, event.day.day) for event in events]


def paid(stage):
    return [float(bet.outcome.returns) if bet.outcome else None for bet in stage.bets()]


def test_a_club_that_the_fixtures_respell_is_one_club_and_its_winning_bet_is_paid(stage):
    season(stage, *EARLIER, days=-2)
    bet_on(stage, home="Ash. Wick")

    season(stage, *EARLIER, PLAYED)

    assert (matches(stage), paid(stage), check(stage.job_context)) == ([("Ashwick", "Dunmere", 18)], [2.1], [])
    with stage.database.read() as session:
        assert names.Names(session, "football", {}).team("Ash. Wick", FIXTURES) == "Ashwick"


def test_a_corrected_opponent_is_no_respelling_if_the_two_have_played_apart(stage):
    season(stage, *EARLIER, "E0,28/03/2026,15:00,Calder,Dunmere,1,1", days=-2)
    bet_on(stage, away="Calder")

    season(stage, *EARLIER, "E0,28/03/2026,15:00,Calder,Dunmere,1,1", PLAYED)

    assert (len(matches(stage)), paid(stage), check(stage.job_context)) == (2, [None], [])


@pytest.mark.parametrize(
    ("teams", "day"), [(("Ash. Wick", "Dun. Mere"), 18), (("Ash. Wick", "Dunmere"), 19)], ids=["both", "a day later"]
)
def test_a_bet_on_respelt_clubs_that_may_be_others_waits_until_the_operator_merges_them(stage, teams, day):
    bet_on(stage, *teams)
    season(stage, PLAYED.replace("18/04", f"{day}/04"), "E0,25/04/2026,15:00,Calder,Ashwick,0,0", days=16)
    with stage.database.write() as session:
        source_states.mark_results_read(session, "football", "E0", stage.clock.now)
    assert 'tipster merge "Ash. Wick" "Ashwick"' in stage.settle().trouble and paid(stage) == [None]

    assert "Ash. Wick is now Ashwick." in stage.text("/merge ash. wick = Ashwick", chat=1)
    if "Dun. Mere" in teams:
        assert "are now one: 1" in stage.text("/merge Dun. Mere = Dunmere", chat=1)

    assert (stage.settle().trouble, paid(stage), check(stage.job_context)) == ("", [2.1], [])


def test_a_promoted_club_that_follows_another_as_the_visitors_is_not_taken_for_it(stage):
    season(stage, *EARLIER, PLAYED)
    tuesday = KICK_OFF + 3 * DAY
    stage.subscribe()
    stage.fixture("Ashwick", "Newcomer", tuesday, VALUE, rank=SourceRank.LISTING, origin=FIXTURES, slack=3)
    stage.publish()
    stage.deliver()

    season(stage, *EARLIER, PLAYED)
    assert (matches(stage), paid(stage)) == ([("Ashwick", "Dunmere", 18), ("Ashwick", "Newcomer", 21)], [None])

    season(stage, *EARLIER, PLAYED, "E0,21/04/2026,15:00,Ashwick,Newcomer,0,1", days=5)
    assert (paid(stage), check(stage.job_context)) == ([0], [])


def test_a_bet_on_a_pairing_that_its_list_replaces_is_void_and_not_paid_for_the_new_one(stage):
    season(stage, *EARLIER, days=-2)
    bet_on(stage, away="Newcomer")
    stage.clock.now += timedelta(hours=1)
    stage.fixture("Ashwick", "Dunmere", odds=None, rank=SourceRank.LISTING, origin=FIXTURES)

    season(stage, *EARLIER, PLAYED)

    assert (paid(stage), stage.bets()[0].outcome.legs[0].void) == ([1], Void.CANCELLED)
    assert check(stage.job_context) == []


def test_bets_on_both_twins_are_settled_on_the_one_result(stage):
    bet_on(stage, "Ash. Wick", "Dun. Mere")
    bet_on(stage)
    with stage.database.write() as session:
        for names_ in (("Ash. Wick", "Ashwick"), ("Dun. Mere", "Dunmere")):
            aliases.merge(session, [stage.sport], *names_, FRIDAY)
    stage.publish()

    season(stage, PLAYED)

    assert (matches(stage), paid(stage), check(stage.job_context)) == ([("Ashwick", "Dunmere", 18)], [2.1, 2.1], [])


def test_a_match_that_was_stored_twice_counts_once_in_recent_form(stage):
    stage.result("Ashwick", "Calder", 0, 0, start=FRIDAY - timedelta(20))
    for days in (13, 6):
        for home, away in (("Ashwick", "Dunmere"), ("Ash. Wick", "Dun. Mere")):
            stage.result(home, away, 1, 0, start=FRIDAY - timedelta(days))
    with stage.database.write() as session:
        for names_ in (("Ash. Wick", "Ashwick"), ("Dun. Mere", "Dunmere")):
            aliases.merge(session, [stage.sport], *names_, FRIDAY)

        form = [each for each in facts.of_team(session, ("football", "Ashwick"), date.min, FRIDAY) if each.ended][::-1][
            :3
        ]

    assert [event.away for event in form] == ["Dunmere", "Dunmere", "Calder"]


def test_two_clubs_that_have_played_apart_cannot_be_merged(stage):
    season(stage, *EARLIER)

    with stage.database.write() as session, pytest.raises(UserError, match=r"two clubs.*2026-04-04"):
        aliases.merge(session, [stage.sport], "Ashwick", "Dunmere", FRIDAY)


@pytest.mark.parametrize("live", [True, False], ids=["read", "imported"])
def test_a_result_that_is_misdated_and_then_corrected_is_one_match(stage, live):
    season(stage, *EARLIER, PLAYED.replace("18/04", "11/04"), live=live)

    for days in (2.5, 3)[not live :]:  # the first live answer that lacks the result may be a stale one
        season(stage, *EARLIER, PLAYED, days=days, live=live)

    assert matches(stage) == [("Ashwick", "Dunmere", 18)]
    assert season(stage, *EARLIER, PLAYED, days=4, live=live) == 0


def test_a_bet_is_paid_once_its_misdated_result_has_been_corrected(stage):
    bet_on(stage)
    season(stage, *EARLIER, PLAYED.replace("18/04", "11/04"))

    season(stage, *EARLIER, PLAYED, days=3)
    season(stage, *EARLIER, PLAYED, days=4)

    assert (matches(stage), paid(stage)) == ([("Ashwick", "Dunmere", 18)], [2.1])


@pytest.mark.parametrize("rest", [[], [PLAYED.replace("2,0", ",")]], ids=["its row goes", "its score goes"])
def test_a_result_that_its_source_takes_back_is_void_until_it_returns(stage, rest):
    bet_on(stage)
    season(stage, *EARLIER, PLAYED)

    season(stage, *EARLIER, *rest, days=2.5)
    season(stage, *EARLIER, *rest, days=3)
    assert (paid(stage), stage.balance()) == ([1], 10_000_00) and "result withdrawn" in stage.deliver()[-1]

    season(stage, *EARLIER, PLAYED, days=4)
    assert (paid(stage), check(stage.job_context)) == ([2.1], [])


def test_one_stale_season_file_changes_nothing(stage):
    def lines():
        with stage.database.read() as session:
            return session.connection().exec_driver_sql("SELECT count(*) FROM chain").scalar()

    bet_on(stage)
    season(stage, *EARLIER, PLAYED.replace("2,0", "0,1"))
    stage.deliver()
    before = lines(), stage.balance()

    for days, rows in enumerate([EARLIER, (*EARLIER, PLAYED.replace("2,0", "0,1"))] * 2, 3):
        assert season(stage, *rows, days=days) == 0
        assert (paid(stage), stage.deliver(), (lines(), stage.balance())) == ([0], [], before)


def test_an_imported_part_of_a_season_or_an_old_copy_takes_no_result_back(stage):
    bet_on(stage)
    more = [f"E0,11/04/2026,15:00,Home {n},Away {n},1,0" for n in range(3)]
    season(stage, *EARLIER, *more, PLAYED)

    season(stage, *EARLIER, *more, days=3, live=False)
    season(stage, *EARLIER, days=4)

    assert paid(stage) == [2.1]


def test_a_match_that_the_list_of_fixtures_moves_by_a_week_stays_one_match(stage):
    for day in (18, 25):
        reading = parse(f"Div,Date,Time,HomeTeam,AwayTeam\nE0,{day}/04/2026,15:00,Ashwick,Dunmere\n".encode())
        reading.covers = Coverage(FIXTURES, ["E0"])
        stage.clock.now += timedelta(hours=1)
        Recorder(stage.database, "football", no_aliases, live=True).record(reading, stage.clock.now)

    assert matches(stage) == [("Ashwick", "Dunmere", 25)]


def test_a_new_opponent_under_one_id_is_another_game_and_bets_on_the_old_one_are_void(stage):
    def game(away, *said):
        stage.clock.now += timedelta(hours=1)
        dated = [(fact, stage.clock.now) for fact in (Schedule(KICK_OFF.date(), KICK_OFF), *said)]
        report = EventReport("scores", SourceRank.LISTING, "E0", "Ashwick", away, KICK_OFF.date(), dated, key="401")
        Recorder(stage.database, "football", lambda _: {"": {"CAL": "Calder"}}, live=True).record(
            ParsedBatch([report]), stage.clock.now
        )

    stage.subscribe()
    game("Dunmere", Prices(books(**VALUE)))
    stage.publish()
    stage.deliver()

    game("Calder")
    stage.clock.now = KICK_OFF + DAY
    game("Calder", Score(1, 3))
    stage.settle()
    assert stage.bets()[0].outcome.legs[0].void is Void.CANCELLED

    with stage.database.read() as session:
        events = facts.events(session, "football", stage.clock.now, since=KICK_OFF.date())
    assert {event.away: (event.score, bool(event.feeds)) for event in events} == {
        "Dunmere": (None, True),
        "Calder": (Score(1, 3), False),
    }
    assert check(stage.job_context) == []


def test_a_result_that_is_dated_in_the_future_is_not_stored_and_takes_no_other_back(stage):
    bet_on(stage)
    season(stage, *EARLIER, PLAYED)

    assert season(stage, *EARLIER, PLAYED.replace("18/04", "28/04"), days=3) == 0
    assert (matches(stage), paid(stage)) == ([("Ashwick", "Dunmere", 18)], [2.1])


def test_a_score_that_is_held_as_played_is_not_made_an_award_by_a_guess(stage):
    bet_on(stage)
    stage.result("Ashwick", "Dunmere", 3, 0)

    stage.report("Ashwick", "Dunmere", KICK_OFF, (Score(3, 0, awarded=True), stage.clock.now), origin="another")
    stage.settle()

    assert paid(stage) == [2.1]


def test_a_new_opponent_is_no_new_spelling_if_the_old_one_plays_elsewhere_that_day(stage):
    season(stage, *EARLIER, days=-2)
    bet_on(stage)

    season(stage, *EARLIER, PLAYED.replace("Dunmere", "Newcomer"), PLAYED.replace("Ashwick", "Calder"))

    assert paid(stage) == [None] and ("Ashwick", "Newcomer", 18) in matches(stage)


def test_a_match_from_last_season_s_july_is_not_taken_for_this_season_s(stage):
    season(stage, "E0,02/07/2026,15:00,Ashwick,Dunmere,1,0", days=80)

    season(stage, "E0,15/08/2026,15:00,Elder,Calder,1,1", "E0,22/11/2026,15:00,Ashwick,Dunmere,0,3", days=230)

    assert len(matches(stage)) == 3


def test_an_imported_part_with_a_pair_s_second_meeting_leaves_the_first(stage):
    season(stage, PLAYED, live=False)

    season(stage, PLAYED.replace("18/04", "16/05"), days=40, live=False)

    assert len(matches(stage)) == 2


def test_the_audit_finds_a_team_that_plays_at_home_and_away_at_once(stage):
    season(stage, PLAYED, "E0,18/04/2026,15:00,Calder,Ashwick,1,1")

    assert [finding.first for finding in check(stage.job_context)] == [
        "Ashwick on 2026-04-18, against Calder and Dunmere"
    ]
