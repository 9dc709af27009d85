from dataclasses import replace
from datetime import timedelta

import pytest

from betting.events.facts import Score
from betting.events.reports import SourceRank
from betting.sources import TROUBLE
from jobs.collecting.collect import collect, is_backfilling
from storage.identity import names
from storage.status import source_states
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.collecting import Pages, page

MATCH = "Ashwick", "Dunmere", KICK_OFF
PLAYED = "Ashwick", "Dunmere", FRIDAY - timedelta(1)
DOWN = 503, b""


def test_a_page_is_read_again_only_when_it_is_due(office):
    office.served["almanac/next"] = page(MATCH)
    done = office.collect()
    assert (done.summary, done.next_at) == ("1 new fact", FRIDAY + timedelta(hours=1))
    office.collect(minutes=59)
    assert office.asked == []
    assert (office.collect(minutes=1).summary, office.asked) == ("", ["almanac/next"])


def test_a_page_with_a_time_of_its_own_waits_for_it_though_never_read(office):
    office.sources = [Pages(options={"not_before": FRIDAY + timedelta(minutes=7)})]
    assert (office.collect().next_at, office.asked) == (FRIDAY + timedelta(minutes=7), [])


@pytest.mark.parametrize(("conditional", "statuses"), [(True, [200, 304]), (False, [200, 200])])
def test_an_unchanged_page_counts_as_read(office, conditional, statuses):
    given = []

    def answer(asked):
        given.append(304 if asked.headers["If-None-Match"] == "v1" else 200)
        return given[-1], page(MATCH) * (given[-1] == 200), {"ETag": "v1"}

    office.sources, office.served["almanac/next"] = [Pages(options={"conditional": conditional})], answer
    office.collect()
    office.collect(hours=1)
    with office.database.read() as session:
        assert (given, source_states.results_read(session, "football")) == (statuses, {"E0": office.clock()})


@pytest.mark.parametrize(
    ("first", "second", "goals"),
    [
        ("Fri, 17 Apr 2026 09:00:00 GMT", "Thu, 16 Apr 2026 22:00:00 GMT", 2),
        ("Fri, 17 Apr 2026 09:00:00 GMT", "Fri, 17 Apr 2026 10:00:00 GMT", 3),
        ("Fri, 17 Apr 2026 09:00:00 GMT", "yesterday", 3),
        ("Sat, 17 Apr 2027 09:00:00 GMT", "Fri, 17 Apr 2026 10:00:00 GMT", 3),  # the server's clock was wrong
    ],
)
def test_a_copy_from_before_the_one_last_read_changes_nothing(office, first, second, goals):
    office.served["almanac/next"] = 200, page((*PLAYED, (2, 1))), {"Last-Modified": first}
    office.collect()
    office.served["almanac/next"] = 200, page((*PLAYED, (3, 1))), {"Last-Modified": second}
    assert not office.collect(hours=1).trouble
    assert [event.score for event in office.events] == [Score(goals, 1)]


@pytest.mark.parametrize("wrong", [b"<html>Back soon</html>", page((*PLAYED, (0, 0)))[:-9], b"[]", (403, b""), DOWN])
def test_a_wrong_answer_changes_nothing_and_stops_no_other_source(office, wrong):
    office.sources.append(Pages("gazette"))
    office.served["almanac/next"] = page((*PLAYED, (2, 1)))
    office.collect()
    office.served = {"almanac/next": wrong, "gazette/next": page(("Eastmoor", "Larkfield", KICK_OFF))}
    assert office.collect(hours=1).trouble.startswith("https://almanac.invalid/next: ")
    assert [(event.home, event.score) for event in office.events] == [("Ashwick", Score(2, 1)), ("Eastmoor", None)]


def test_a_wrong_answers_validator_is_not_kept(office):
    office.served["almanac/next"] = 200, b"<html>", {"ETag": "v1"}
    office.collect()
    office.served["almanac/next"] = lambda asked: (304, b"") if asked.headers["If-None-Match"] else (200, page(MATCH))
    office.collect(minutes=1)
    assert len(office.events) == 1


def test_a_failing_page_waits_twice_as_long_each_time_up_to_an_hour_and_a_success_ends_that(office):
    office.served["almanac/next"], waits = b"", [0]
    for _ in range(9):
        waits.append((office.collect(seconds=waits[-1]).next_at - office.clock()).seconds)
    assert waits[1:] == [30, 60, 120, 240, 480, 960, 1920, 3600, 3600]
    office.served.clear()
    assert not office.collect(hours=1).trouble
    office.served["almanac/next"] = b""
    assert office.collect(hours=1).next_at == office.clock() + timedelta(seconds=30)


@pytest.mark.parametrize(("answer", "pages_tried"), [(DOWN, 3), ((429, b""), 1), (b"<html>", 5)])
def test_a_source_that_is_down_or_asks_for_less_is_left_alone(office, answer, pages_tried):
    office.sources = [Pages(upcoming=list("abcde"))]
    office.served = {f"almanac/{name}": answer for name in "abcde"}
    office.collect()
    assert len(set(office.asked)) == pages_tried
    office.collect(seconds=29)
    assert office.asked == []


def test_a_refusal_that_the_source_can_explain_halts_it_and_is_remembered(office):
    memo_on_failure = {"memo_on_failure": lambda answer: {TROUBLE: f"it said {answer.body.decode()}"}}
    office.sources, office.served["almanac/a"] = [Pages(upcoming=["a", "b"], options=memo_on_failure)], (401, b"no")
    assert office.collect().trouble.endswith("it said no")
    assert (office.asked, office.sources[0].context.memo) == (["almanac/a"], {TROUBLE: "it said no"})


def test_a_page_that_may_be_missing_is_no_failure_and_is_looked_for_later(office):
    office.sources, office.served["almanac/next"] = [Pages(options={"may_be_missing": True})], (404, b"")
    assert not office.collect().trouble
    office.collect(hours=5)
    assert office.asked == []
    office.collect(hours=1)
    assert office.asked == ["almanac/next"]


def test_all_that_is_upcoming_comes_before_any_history(office):
    office.sources = [Pages(history=["2025"]), Pages("gazette")]
    office.collect()
    assert office.asked == ["almanac/next", "gazette/next", "almanac/2025"]


def test_a_backfill_that_runs_out_of_time_stays_due_and_resumes_where_it_stopped(office):
    office.sources = [Pages(history=["2025"])]
    office.collect()
    office.sources = [Pages(history=["2025", "2024", "2023"])]
    done = collect(office.job_context, office.sport, seconds=-1)
    with office.database.read() as session:
        assert is_backfilling(session, office.sport)
    assert (done.next_at, done.summary) == (FRIDAY, "history: 1 of 3 pages read so far")
    office.collect()
    with office.database.read() as session:
        assert not is_backfilling(session, office.sport)
    assert office.asked == ["almanac/2024", "almanac/2023"]


def test_a_page_counts_as_read_only_when_those_that_it_points_to_are(office):
    office.served = {"almanac/next": page(follow=["one", "two"]), "almanac/two": b"<html>"}
    assert office.collect().next_at == FRIDAY + timedelta(seconds=30)
    office.served["almanac/two"] = page(MATCH)
    done = office.collect(seconds=30)
    assert office.asked == ["almanac/next", "almanac/two"]
    assert (len(office.events), done.next_at) == (1, office.clock() + timedelta(hours=1))


def test_a_source_plans_with_what_those_before_it_have_said_and_with_its_own_memo(office):
    class Witness(Pages):
        def plan(self, context):
            seen.append((len(context.events), dict(context.memo)))
            return super().plan(context)

    seen = []
    office.sources.append(Witness("gazette"))
    office.served = {"almanac/next": page(MATCH, other="x"), "gazette/next": page(token="t")}
    office.collect()
    assert seen == [(1, {}), (1, {"token": "t"})]


def test_what_an_unknown_name_set_aside_is_taken_up_when_the_team_appears(office):
    office.sources.append(Pages("gazette", rank=SourceRank.SECONDARY))
    office.served["gazette/next"] = page((*PLAYED, (2, 1)))
    office.collect()
    with office.database.read() as session:
        assert (office.events, len(names.unknown(session))) == ([], 2)
    office.served = {"almanac/next": page(PLAYED)}
    office.collect(hours=1)
    with office.database.read() as session:
        assert ([event.score for event in office.events], names.unknown(session)) == ([Score(2, 1)], [])


def test_reading_a_studys_own_sources_leaves_the_sports_health_alone(office):
    office.collect()
    office.served["gazette/next"] = DOWN
    assert collect(office.job_context, office.sport, [Pages("gazette")]).trouble
    assert [(part.name, part.problem) for part in office.health.sources] == [("almanac", "")]


def test_a_replay_with_no_mirror_reads_nothing(office):
    assert "TIPSTER_MIRROR" in collect(replace(office.job_context, client=None), office.sport).summary
    assert office.asked == []
