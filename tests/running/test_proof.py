"""The public record as a stranger checks it."""

import gzip
import hashlib
import json
import subprocess
import sys
import tracemalloc
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tipster.cli.proof  # noqa: F401
from betting.errors import UserError
from betting.events.facts import Score
from betting.records.proof import payouts
from betting.records.proof.entries import FIRST, Selection, TipEntry, seal_of
from betting.records.proof.findings import Doubt, Fault
from betting.records.proof.verifying import verify
from betting.records.record import record_of
from jobs.runtime.clock_check import check_clock
from jobs.upkeep.check import check
from storage.db.sqlite import sqlite3
from storage.tips import chain, journal
from storage.upkeep.restore import restore
from tests.kit.builders import FRIDAY, KICK_OFF
from tests.kit.chains import chained, lines_of
from tests.kit.stage import VALUE
from tipster.cli.app import app

# Version 1 of the format, to the byte. Seals that people have saved depend on it.
TIP = (
    '{"at":"2026-04-17T16:00:00Z","bookmaker":"Bet365","entry":"tip","expected":1.05,"legs":[{"away":"Dunmere",'
    '"chance":0.5,"competition":"E0","day":"2026-04-18","home":"Gr\\u00fcnthal","market":"1x2","odds":2.1,'
    '"selection":"home","start":"2026-04-18T14:00:00Z"}],"previous":"%s","priced_at":"2026-04-17T16:00:00Z",'
    '"stake":11363,"strategy":"football/daily","tip":1,"value":true,"version":1}' % ("0" * 64)
)
SETTLEMENT = (
    '{"at":"2026-04-19T06:00:00Z","closing":2.0,"entry":"settlement","legs":[{"score":[2,0]}],"payout":23862,'
    '"previous":"%s","tip":1,"version":1}'
)


@pytest.fixture
def sunday(world_on):
    return world_on("sunday")


@pytest.fixture
def run(tmp_path):
    """`tipster verify`: what it prints, or the one line with which it fails."""

    def run(lines, *options, name="record.jsonl", saved=str.encode):
        (path := tmp_path / name).write_bytes(saved("".join(f"{line}\n" for line in lines)))
        done = CliRunner().invoke(app, ["verify", str(path), *options])
        assert done.exit_code == 0 or isinstance(done.exception, UserError), done.exception
        return done.stdout if done.exit_code == 0 else f"fails: {done.exception}"

    return run


def test_the_bytes_of_a_tip_and_its_settlement_stay_as_they_are(stage):
    stage.fixture("Grünthal", "Dunmere", odds=VALUE)
    stage.publish()
    stage.result("Grünthal", "Dunmere", 2, 0, closing=(2.0, 4.0, 4.0))
    stage.settle()

    first, twin, settled, _ = lines_of(stage)

    assert (first, settled) == (TIP, SETTLEMENT % hashlib.sha256(twin.encode()).hexdigest())


def test_a_stranger_works_out_the_same_record_from_the_chain_alone(sunday):
    with sunday.database.read() as session:
        ours = record_of(journal.record(session))

    theirs = record_of(list(verify(lines_of(sunday)).bets.values()))

    assert ours.bets and (theirs.bets, theirs.open, theirs.profit) == (ours.bets, ours.open, ours.profit)
    assert (str(theirs.clv), str(theirs.yield_)) == (str(ours.clv), str(ours.yield_))


@pytest.mark.parametrize(("competition", "trials"), [("MLB", [1, 2, 1]), ("NHL", [1, 1, 1])])
def test_a_pair_s_two_starts_on_one_day_are_two_trials_only_in_a_sport_with_doubleheaders(competition, trials):
    def tip(hours):
        start = KICK_OFF + timedelta(hours=hours)
        leg = Selection(competition, "Ashwick", "Dunmere", KICK_OFF.date(), start, "winner", "home", 2.1, 0.5)
        return TipEntry(1, "value", 100, 1.05, KICK_OFF, legs=(leg,), version=1, previous=FIRST, at=KICK_OFF)

    events = {}

    assert [payouts.wager_of(tip(hours), events).legs[0].event for hours in (0, 5, 0)] == trials


def test_a_corrected_result_is_one_more_line_and_the_earlier_ones_stay(stage):
    stage.fixture(odds=VALUE)
    stage.publish()
    for score in ((2, 0), (0, 2)):
        before = lines_of(stage)
        stage.result("Ashwick", "Dunmere", *score)
        stage.settle()

    record = verify(lines_of(stage))

    assert lines_of(stage)[: len(before)] == before
    assert ([bet.payout for bet in record.bets.values()], record.doubts.lines) == ([0, 0], {Doubt.CORRECTED: {5, 6}})


def test_a_changed_line_is_found_at_the_next(sunday):
    lines = lines_of(sunday)
    lines[2] = lines[2].replace('"stake":', '"stake":1')

    with pytest.raises(Fault, match="line 4: it does not follow the line before"):
        verify(lines)


def one_more(entries, **more):
    """The first tip again, once its match has been played."""
    return entries[0] | {"tip": sum(entry["entry"] == "tip" for entry in entries) + 1, **more}


def settlement(entries):
    return next(entry for entry in entries if entry["entry"] == "settlement")


@pytest.mark.parametrize(
    ("forge", "fault"),
    [
        (lambda entries: entries.pop(1), "line 2: tip 2 is due, but this is tip 3"),
        (lambda entries: entries[1].update(at=f"{KICK_OFF.replace(day=25):%FT%TZ}"), "line 2: .* not before its start"),
        (lambda entries: settlement(entries).update(payout=99_999_00), "is paid 99,999.00, but its result gives"),
        (lambda entries: settlement(entries).update(legs=[{}]), "a leg has no score"),
        (lambda entries: entries.append(settlement(entries)), "settled twice"),
        (lambda entries: entries.append(one_more(entries)), "is backdated: an earlier line is from after its start"),
        (lambda entries: entries.append(one_more(entries, before_chain=True)), "marked as from before the chain"),
        (lambda entries: settlement(entries).update(legs=[{"void": "x"}]), "'x' is no reason for a void"),
        (lambda entries: entries[0].update(version=2), "line 1: it is of version 2, which needs a newer Tipster"),
        (lambda entries: entries[0].update(stake="much"), "line 1: it is no entry of a record"),
        (lambda entries: entries[0]["legs"][0].update(market="corners"), "line 1: .*corners"),
    ],
)
def test_a_chain_that_is_made_again_still_has_to_follow_the_rules(sunday, forge, fault):
    entries = list(map(json.loads, lines_of(sunday)))
    forge(entries)

    with pytest.raises(Fault, match=fault):
        verify(chained(entries))


def test_what_an_honest_record_could_hold_too_is_no_fault_but_is_told_with_its_line(sunday, run):
    entries = list(map(json.loads, lines_of(sunday)))
    entries.append(settlement(entries) | {"entry": "correction", "closing": 1.01, "at": "2027-01-01T00:00:00Z"})

    said = run(chained(entries))

    assert f"Closing prices that were replaced later: 1, first in line {len(entries)}." in said
    assert "still open three weeks" in said and "still open three weeks" not in run(lines_of(sunday))


@pytest.mark.parametrize(("hours", "stands"), [(-20, True), (-3, True), (30, True), (-23, False), (60, False)])
def test_a_match_that_moves_leaves_a_sound_record(stage, hours, stands):
    start = KICK_OFF + timedelta(hours=hours)
    stage.fixture(odds=VALUE)
    stage.publish()
    stage.clock.now = start + timedelta(hours=2)
    stage.report("Ashwick", "Dunmere", start, (Score(2, 0), stage.clock.now))
    stage.settle()

    record = verify(lines_of(stage))

    assert [bet.outcome.void for bet in record.bets.values()] == [not stands] * 2
    assert (Doubt.EARLY in record.doubts.lines) == (stands and hours < 0)


def test_a_result_that_is_settled_by_a_clock_far_behind_says_so_and_is_no_fault(stage):
    stage.fixture(odds=VALUE)
    stage.publish()
    stage.result("Ashwick", "Dunmere", 2, 0)
    check_clock(stage.job_context)
    stage.clock.now = FRIDAY - timedelta(days=30)
    check_clock(stage.job_context, accept=True)
    stage.settle()

    assert verify(lines_of(stage)).doubts.lines == {Doubt.EARLY: {3, 4}}


def test_a_record_that_ends_at_any_line_is_sound_and_is_not_called_a_forgery(sunday, run):
    lines = lines_of(sunday)

    said = run(lines[:3], "--seal", seal_of(lines[-1]))

    assert said.startswith("fails: The file is sound") and "either older than the seal or has been rewritten" in said
    assert "/proof" in said and all(verify(lines[:end]).seals for end in range(1, len(lines)))


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("record.jsonl", b"", "is empty, so there is nothing to check"),
        ("record.jsonl", b"\xef\xbb\xbf\r\n", "is empty, so there is nothing to check"),
        ("record.jsonl", b"\x00\xff\x80", "line 1: it is no entry of a record"),
        ("record.jsonl", f"{TIP}\n\n{TIP}".encode(), "line 2: it is empty"),
        ("record.jsonl.gz", TIP.encode(), "record.jsonl.gz cannot be read"),
        ("record.jsonl.gz", gzip.compress(TIP.encode())[:-20], "record.jsonl.gz cannot be read"),
        ("record.jsonl.gz", gzip.compress(b"a" * 2**20) * 1024, "line 1: it is over 16 MB long"),
        ("record.jsonl.gz", gzip.compress(b"\n" * 2**20) * 1024, "line 1: it is empty"),
    ],
    ids=[
        "empty",
        "blank",
        "binary",
        "a blank line",
        "not packed",
        "cut short",
        "a line of 1 GB",
        "1 GB of blanks",
    ],
)
def test_a_file_that_is_no_record_is_refused_in_little_memory(run, name, content, said):
    run([TIP])  # so that what it imports is not counted
    tracemalloc.start()
    try:
        refusal, (_, peak) = run([], name=name, saved=lambda _: content), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert refusal.startswith("fails: ") and said in refusal and peak < 50 * 2**20


def test_a_tip_that_follows_an_entry_of_a_clock_that_was_ahead_says_so_and_is_no_fault(stage):
    with stage.database.write() as session:
        chain.enter_gap(session, KICK_OFF, KICK_OFF.replace(day=28), ())
    stage.fixture(odds=VALUE)
    stage.publish()

    assert verify(lines_of(stage)).doubts.lines == {Doubt.CLOCK_SET_BACK: {2, 3}}


def test_a_seal_pins_what_came_before_it_and_catches_a_forgery_that_follows_the_rules(sunday, run):
    lines = lines_of(sunday)
    entries = list(map(json.loads, lines))
    entries[0]["strategy"] = "somebody/else"

    assert f"line 3, so nothing up to there has changed. It proves nothing of the {len(lines) - 3}" in run(
        lines, "--seal", seal_of(lines[2]).upper()
    )
    assert "No seal was given" in run(chained(entries))
    assert run(chained(entries), "--seal", seal_of(lines[2])).startswith("fails: The file is sound, but no line has")
    assert run(lines, "--seal", "abc").startswith("fails: A seal is 32 digits")


@pytest.mark.parametrize(
    "how",
    [
        {"saved": lambda text: (text + "\n").replace("\n", "\r\n").encode("utf-8-sig")},
        {"saved": lambda text: text.encode("utf-16")},
        {"saved": lambda text: gzip.compress(text.encode()), "name": "record.jsonl.gz"},
    ],
    ids=["by Notepad", "by PowerShell", "packed"],
)
def test_a_record_as_people_save_it_gives_the_same(sunday, run, how):
    lines = lines_of(sunday)

    assert run(lines, **how) == run(lines) and "football/daily: " in run(lines) and "replay" in run(lines)


@pytest.mark.parametrize(
    ("is_gone", "said"),
    [
        (False, "fails: This seal is from the stretch"),
        (True, "The seal could also be from the stretch"),
    ],
    ids=["the old database can be read", "it has gone"],
)
def test_after_a_restore_a_seal_from_the_lost_stretch_is_neither_sound_nor_a_forgery(world_on, run, is_gone, said):
    friday, world = world_on("friday"), world_on("sunday")
    kept, lost = seal_of(lines_of(friday)[-1]), seal_of(lines_of(world)[-1])
    world.database.close()
    if is_gone:
        world.database.path.unlink()

    restore(world.database.path, friday.database.path, world.clock.now)

    lines = lines_of(world)
    assert said in run(lines, "--seal", lost) and "A restore lost what came" in run(lines, "--seal", kept)
    assert ("could also be" in run(lines, "--seal", "f" * 32)) == is_gone and check(world.job_context) == []


def test_without_the_open_tips_the_chain_ends_before_the_first_of_them(stage):
    stage.fixture(odds=VALUE)
    stage.publish()
    stage.result("Ashwick", "Dunmere", 2, 0)
    stage.publish()
    stage.fixture("Calder", start=KICK_OFF.replace(day=20), odds=VALUE)
    stage.publish()
    stage.settle()

    with stage.database.read() as session:
        assert list(chain.lines(session, open_tips=False)) == lines_of(stage)[:2]


def test_the_audit_finds_a_chain_that_was_changed_behind_its_guards(sunday):
    with closing(sqlite3.connect(sunday.database.path)) as connection:
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            connection.execute("DELETE FROM chain")
        connection.executescript("DROP TRIGGER chain_refuses_delete; DELETE FROM chain WHERE id > 2")

    assert "faults in the chain" in [finding.fault for finding in check(sunday.job_context)]


def test_the_manual_s_ten_lines_check_the_chain_and_a_seal(sunday, tmp_path):
    script = (Path(__file__).parents[2] / "docs/proof.md").read_text("utf-8").split("```")[1].removeprefix("python\n")
    lines = lines_of(sunday)

    def said(kept):
        (path := tmp_path / "record.jsonl").write_text("".join(f"{line}\n" for line in kept))
        done = subprocess.run([sys.executable, "-c", script, path, seal_of(lines[4])], capture_output=True, text=True)
        return (done.stdout + done.stderr).strip()

    assert len(script.splitlines()) == 10 and said(lines).endswith("the seal is in it.")
    assert (said(lines[:3])[-10:], said(lines[1:])) == ("NOT in it.", "The chain breaks at line 1.")
