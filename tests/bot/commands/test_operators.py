from dataclasses import replace
from datetime import timedelta

import pytest

from betting.events.reports import SourceRank
from betting.preferences import Preferences
from bot.views.status import status
from jobs.runtime import tasks
from services.context import BotContext
from services.wording.formatting import Formatter
from storage.chats import outbox
from storage.chats.outbox import News
from storage.identity import names
from storage.status import health, job_state, source_states
from storage.status.job_state import SHARED_JOBS, SPORTS_JOBS
from storage.status.readiness import Outlook, Stage
from storage.status.source_states import SourceState
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.cli import tipster
from tests.kit.collecting import OPERATOR, Office, Pages, page

GROUP = -5


@pytest.fixture
def office(database, every_sport):
    with Office(database, every_sport["football"]).open() as opened:
        opened.served["almanac/next"] = page(("Ashwick", "Dunmere", KICK_OFF), note="412 of 500 credits left")
        opened.collect()
        yield opened


@pytest.fixture
def api(office):
    bot_context = BotContext(database=office.database, clock=office.clock, sports=[office.sport], admins=[OPERATOR])
    with bot_running(bot_context) as running:
        yield running


def due(office):
    with office.database.read() as session:
        return [f"{row.sport} {row.name}".strip() for row in job_state.jobs(session) if row.requests]


def test_only_operators_are_served_wherever_they_ask(office, api):
    api.admins[GROUP] = [7]
    for words in ("/status", "/run collect", "/alias Ash = Ashwick"):
        assert api.ask(7, words).text == api.ask(GROUP, words, user=7).text == "That is for this bot's operators only."
    assert due(office) == [] and not {"status", "run", "alias"} & set(eventually(lambda: api.menu))
    assert api.ask(GROUP, "/status", user=OPERATOR).text.startswith("⏳ Not everything is working yet")


def test_status_shows_sources_jobs_outbox_names_credits_history_and_subscribers(office, api):
    api.subscribe(7)
    office.sources.append(Pages("gazette", history=["2025", "2024"]))
    office.served["gazette/2025"] = page(("Ashwick", "Dunmere", KICK_OFF))
    office.served["gazette/2024"] = b"<html>"
    office.collect(minutes=5)
    with office.database.write() as session:
        names.note_unknown(session, "football", "Ash & Wick", "gazette")
        job_state.job_failed(session, job_state.job(session, "train", "football"), "no memory", office.clock())
        job_state.job_failed(session, job_state.job(session, "train", "nba"), "no longer run", office.clock())
        outbox.post(session, [8], News.NOTICE, FRIDAY, "stuck")
        for _ in range(10):
            outbox.defer(session, 8, office.clock())
    lines = api.ask(OPERATOR, "/status").text.splitlines()
    assert lines[:2] == ["⚠️ 3 problems", "1 subscriber"]
    assert lines[2].startswith("⚠️ outbox · messages to 1 chat keep failing · ")
    assert {
        "✅ almanac · read 5 min ago · 412 of 500 credits left",
        "⚠️ gazette · it is not JSON at /2024 · last good just now",
        "⏳ Football · loading · tips begin at 100 results; 0 so far",
        "⏳ football 1 of 2 pages",
        "✅ football collect · ran just now · 1 new fact",
        "⚠️ football train · failed: no memory",
        "Ash & Wick · football, from gazette",
    } <= set(lines)


def test_run_makes_a_job_due_and_names_the_choices_when_it_cannot(office, api):
    for wrong in ("/run", "/run everything", "/run train nba", "/run train settle"):
        assert "one of: collect, train" in api.ask(OPERATOR, wrong).text
    assert due(office) == []
    assert api.ask(OPERATOR, "/run Football TRAIN").text.startswith("Starting train for football.")
    api.ask(OPERATOR, "/run digest")
    assert due(office) == ["digest", "football train"]


def test_run_collect_tries_a_failing_source_at_once(office, api):
    office.served["almanac/next"] = 429, b""
    office.collect(hours=1)
    api.ask(OPERATOR, "/run collect")
    assert due(office) == ["football collect"]
    office.collect()
    assert office.asked == ["almanac/next"]


def test_run_knows_every_job(office):
    known = {(name, "football") for name in (*SPORTS_JOBS, "forecast")} | {(name, "") for name in SHARED_JOBS}
    assert {(task.name, task.sport) for task in tasks.scheduled(office.job_context)} <= known


def test_an_alias_needs_a_known_team_and_a_later_one_replaces_it(office, api):
    for words, answer in {
        "/alias": "No name is unknown",
        "/alias Ash Ashwick": "Write it like this",
        "/alias = Ashwick": "An alias has 1 to 80",
        "/alias Ash = ashwik": "No team is called 'ashwik'. Did you mean Ashwick?",
        "/alias dunmere = Ashwick": "is a football team of its own. If it is the same club as Ashwick, use merge.",
        "/alias Ash = Dunmere": "Ash now means Dunmere",
        "/alias ASH = football/ashwick": "ASH now means Ashwick",
    }.items():
        assert answer in api.ask(OPERATOR, words).text
    with office.database.read() as session:
        assert names.Names(session, "football", {}).team("Ash") == "Ashwick"


def test_alias_lists_a_learnt_name_and_once_that_is_undone_it_is_not_learnt_again(office, api):
    office.sources.append(Pages("gazette", rank=SourceRank.SECONDARY))
    office.served["gazette/next"] = page(("Ashwick", "Dunm", KICK_OFF))
    office.collect()
    assert "Dunm = Dunmere · learnt from gazette on 2026-04-17" in api.ask(OPERATOR, "/alias").text

    assert api.ask(OPERATOR, "/alias undo dunm").text.startswith("dunm no longer means Dunmere.")
    office.collect(hours=1)
    listed = api.ask(OPERATOR, "/alias").text
    assert "Dunm · football, from gazette" in listed and "Dunmere" not in listed
    assert "No alias that was added or learnt is called 'Dunm'" in api.ask(OPERATOR, "/alias ångra Dunm").text


def test_the_command_line_shows_the_same_and_exits_with_1_when_something_is_wrong(office):
    def run(*words, later=timedelta()):
        return tipster(office.job_context.home, "--now", (FRIDAY + later).isoformat(), *words)

    with office.database.write() as session:
        names.note_unknown(session, "football", "Ash", "gazette")
    well, added, stale = run("status"), run("alias", "Ash", "Ashwick"), run("status", later=timedelta(hours=3))
    assert (well.returncode, added.returncode, stale.returncode) == (0, 0, 1)
    assert "is not running" in well.stderr
    assert "412 of 500 credits left" in well.stdout and "Ash · football" in well.stdout
    assert "football collect · overdue by" in stale.stdout and "Ash · football" not in stale.stdout


def test_a_sport_is_not_ready_while_one_of_its_sources_is_not_read_yet(office):
    sport = replace(office.sport, strategies=[], competitions={})

    def lines(**states):
        with office.database.write() as session:
            source_states.save_sources(session, "football", states)
            report = health.read(session, ["football"], office.clock())
        outlook = Outlook(Stage.READY, 0, None, None)
        said = status(report, [(sport, outlook)], [], [], Formatter(Preferences(), office.clock()), "/alias")
        return "\n".join(line for paragraph in said for line in paragraph)

    read = SourceState(read_at=office.clock())
    assert "Football · loading" in lines(almanac=read, gazette=SourceState())
    assert "Football · ready" in lines(almanac=read, gazette=read)
