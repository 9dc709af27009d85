"""Status tells the truth: about each source, and about each sport."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import httpx
import pytest

from betting.preferences import Preferences
from bot.views.notices import notice_lines
from bot.views.status import status
from jobs.collecting.collect import collect, read_feed
from jobs.runtime.context import JobContext
from jobs.upkeep.operator_alerts import alert_operators
from services.wording.formatting import Formatter
from services.wording.language import speaking
from sources.atg.source import Atg
from sources.fetching.http import Client
from storage.chats import outbox
from storage.status import health, job_state, readiness, source_states
from storage.status.source_states import SourceState
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.collecting import OPERATOR, Office, Pages, page
from tests.kit.sports import live
from tipster.simulation import Clock

MATCH = page(("Ashwick", "Dunmere", KICK_OFF))
PLAYED = page(("Ashwick", "Dunmere", FRIDAY - timedelta(300), (1, 0)))
GONE = 404, b""
OPTIONAL = {"may_be_missing": True}


@pytest.fixture
def office(database, every_sport):
    """Its sport needs no history, so that only the sources decide the verdict."""
    with Office(database, replace(every_sport["football"], minimum_history=0)).open() as opened:
        yield opened


def shown(context):
    now = context.clock()
    with context.database.read() as session:
        report = health.read(session, [sport.name for sport in context.sports], now)
        outlooks = [(sport, readiness.outlook(session, sport, now)) for sport in context.sports]
    paragraphs = status(report, outlooks, [], [], Formatter(Preferences(), now), "")
    return [line for paragraph in paragraphs for line in paragraph]


def told(context):
    """At once, and after any change has settled."""
    alert_operators(context)
    context.clock.now += timedelta(minutes=10)
    alert_operators(context)
    with context.database.read() as session:
        return [line for row in outbox.pending(session, OPERATOR) for line in notice_lines(outbox.notice_of(row))]


def answering(database, sports, answer):
    client = partial(Client, transport=httpx.MockTransport(answer))
    shared = {"database": database, "clock": Clock(FRIDAY), "sports": sports, "admins": [OPERATOR]}
    return JobContext(home=database.path.parent, client=client, **shared)


@pytest.mark.parametrize("code", [404, 302])
def test_with_every_page_gone_no_source_is_well_and_no_history_is_read(database, code):
    sports = list(live(leagues=("E0",), kambi="ubse").values())
    context = answering(database, sports, lambda request: httpx.Response(code))
    for sport in sports:
        collect(context, sport)
        for feed in sport.feeds():
            read_feed(context, sport, feed)

    lines = shown(context)
    marks = {line.split()[1]: line.split()[0] for line in lines[lines.index("Sources") + 1 :] if " · " in line}
    assert [name for name, mark in marks.items() if mark != "⚠️"] == ["polymarket", "kambi", "afl.com.au"]
    assert "💤 kambi · idle, as none of its matches is known to be coming" in lines
    assert "⏳ Trotting · loading · tips begin at 20 results; 0 so far" in lines
    said = told(context)
    assert any(line.startswith(f"⚠️ atg: none of its pages is there: HTTP {code}") for line in said)
    assert not any("✅" in line for line in said)


def test_atg_is_ill_once_it_redirects_everything_though_it_used_to_answer(database, every_sport):
    def answer(request):
        day = request.url.path.split("/")[-1]
        return httpx.Response(302) if context.clock() > FRIDAY else httpx.Response(200, json={"date": day})

    sport = replace(every_sport["trotting"], sources=lambda: [Atg(races=0)])
    context = answering(database, [sport], answer)
    collect(context, sport)
    assert not any("⚠️" in line for line in shown(context))
    context.clock.now += timedelta(hours=3)
    collect(context, sport)
    assert shown(context)[0] == "⚠️ 1 problem"


def test_a_new_season_s_page_may_be_missing_from_a_source_that_has_answered(office):
    office.sources = [Pages(history=["2025"], options=OPTIONAL)]
    office.served = {"almanac/2025": PLAYED, "almanac/next": GONE}
    office.collect()
    assert shown(office.job_context)[0] == "✅ All is well"


def test_history_that_seemed_missing_is_read_when_its_source_is_back(office):
    office.sources = [Pages(history=["2025"], options=OPTIONAL)]
    office.served = {"almanac/2025": GONE, "almanac/next": GONE}
    office.collect()
    office.served = {"almanac/2025": PLAYED}
    assert office.collect(hours=6).next_at == office.clock()
    office.collect()
    assert told(office.job_context) == ["✅ All history is read: football."]


def test_history_of_which_no_page_is_there_is_not_called_read(office):
    office.sources = [Pages(history=["2025"]), Pages("gazette", history=["2025"], options=OPTIONAL)]
    office.served = {"almanac/2025": PLAYED, "gazette/next": MATCH, "gazette/2025": GONE}
    office.collect()
    assert "✅ gazette · none of its history is there · read just now" in shown(office.job_context)
    assert told(office.job_context) == []


def test_a_source_with_only_empty_answers_is_not_well_and_after_a_day_it_is_ill(office):
    office.sources = [Pages(history=["2025"])]
    office.collect()
    lines = shown(office.job_context)
    assert lines[0] == "⏳ Not everything is working yet"
    assert "⏳ almanac · it answers, but has given nothing yet · read just now" in lines
    office.collect(days=1)
    assert told(office.job_context) == ["⚠️ almanac: every answer since 2026-04-17 has been empty"]
    office.served["almanac/next"] = PLAYED
    office.collect(hours=1)
    del office.served["almanac/next"]
    office.collect(days=2)
    assert shown(office.job_context)[0] == "✅ All is well"


def test_an_empty_feed_is_idle_until_a_match_is_coming(office):
    office.sources = [Pages(), Pages("gazette")]
    office.served["almanac/next"] = PLAYED
    office.collect()
    office.collect(days=2)
    lines = shown(office.job_context)
    assert lines[0] == "✅ All is well" and any(line.startswith("💤 gazette · idle") for line in lines)
    office.served["almanac/next"] = page(("Eastmoor", "Larkfield", office.clock() + timedelta(3)))
    office.collect(hours=1)
    assert any(line.startswith("⏳ gazette · it answers, but") for line in shown(office.job_context))


def test_a_feed_that_has_not_been_read_is_listed_and_keeps_all_from_being_well(office):
    sport = replace(office.sport, feeds=lambda: [Pages("ticker")])
    office.served["almanac/next"] = PLAYED
    collect(office.job_context, sport)
    lines = shown(office.job_context)
    assert lines[0] == "⏳ Not everything is working yet" and "⏳ ticker · not read yet" in lines


def test_a_sport_shows_its_stage_and_when_its_next_tips_are_due(stage):
    def line():
        return next(line for line in stage.text("/status", chat=1).splitlines() if "Football" in line)

    assert line() == "⏳ Football · loading · some of its sources are not read yet"
    with stage.database.write() as session:
        source_states.save_sources(session, "football", {"almanac": SourceState(read_at=stage.clock.now)})
    assert line() == "✅ Football · ready · no tips due, as nothing is listed for the next 10 days"
    stage.fixture(start=KICK_OFF + timedelta(5))
    assert line() == "⏳ Football · training · tips follow once that is done"
    stage.publish()
    assert line() == "✅ Football · ready · next tips due Sun 15:00"
    stage.clock.now += timedelta(days=3)
    assert line() == "✅ Football · ready · next tips when new prices come; next start Thu 15:00"


def test_our_own_words_are_translated_and_a_source_s_stay_as_they_are(office):
    office.served["almanac/next"] = GONE
    office.collect()
    with office.database.write() as session:
        job_state.job_failed(session, job_state.job(session, "train", "football"), "no {memory}", office.clock())
    with speaking("sv"):
        lines, said = shown(office.job_context), told(office.job_context)
    assert lines[0] == "⚠️ 2 problem"
    assert said == ["⚠️ almanac: HTTP 404 Not Found at /next", "⚠️ football train: misslyckades: no {memory}"]
