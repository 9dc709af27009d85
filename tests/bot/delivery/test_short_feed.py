"""Value tips stand alone with their buttons, and all else is a line each, with the rest behind [Details]."""

import asyncio
import gzip
import io
from datetime import timedelta

import pytest
from rich.console import Console

from betting.records.proof.verifying import verify
from bot.adapters.terminal import CHAT, Terminal
from bot.core.replies import Heading, pack
from jobs.publishing.digest import digest
from services.records import PACKED_FROM
from storage.db.tables import ChainRow
from storage.tips import chain
from tests.kit.builders import KICK_OFF, utc
from tests.kit.slip import with_slip
from tests.kit.stage import NO_EDGE, VALUE

DAY, HOUR = timedelta(days=1), timedelta(hours=1)
CUT = VALUE | {"Bet365": (1.9, 3.6, 3.6), "Coral": (1.9, 3.6, 3.6)}


def text(reply):
    (message,) = pack(reply.paragraphs)
    return "\n".join(message.lines)


def keys(reply):
    return {key.label: key.data for row in reply.buttons for key in row}


@pytest.fixture
def weekend(stage):
    with_slip(stage)
    stage.subscribe()
    stage.fixture("Calder", "Eastmoor", start=KICK_OFF + DAY)
    stage.fixture("Fenwick", "Garside", start=KICK_OFF - HOUR)
    stage.fixture(odds=VALUE, start=KICK_OFF + 2 * HOUR)
    stage.publish()
    return stage


def test_value_comes_first_and_each_other_pick_is_one_line_however_many_strategies_make_it(weekend):
    value, picks = weekend.deliver()

    assert value.startswith("⭐ Ashwick")
    assert [key.label for key in weekend.buttons[0]] == ["I bet this", "Why?", "All prices"]
    assert picks.partition("\n🔏")[0] == (
        "Saturday's picks · no edge, 10.00 each\n14:00 Fenwick v Garside: Fenwick 1.96, Bet365\n\n"
        "Sunday's picks · no edge, 10.00 each\n15:00 Calder v Eastmoor: Calder 1.96, Bet365"
    )
    assert len(weekend.bets()) == 3


def test_a_call_that_opposes_a_held_tip_is_not_pushed_then_or_later(stage):
    with_slip(stage, side="away")
    stage.subscribe()
    stage.fixture()
    stage.publish()

    assert stage.deliver()[0].splitlines()[1:-1] == ["15:00 Ashwick v Dunmere: Ashwick 1.96, Bet365"]
    stage.press("follow:on:football/daily")
    assert stage.deliver() == [] and "Dunmere 3.70" not in stage.text("/tips")
    assert stage.text("/slip") == "1 of the oracles' bets is left out, as it opposes a tip that you hold."


def test_details_open_a_message_of_their_own_with_what_was_told_even_after_the_matches(weekend):
    weekend.deliver()
    (details,) = weekend.buttons[1]
    weekend.result("Calder", "Eastmoor", 1, 0, start=KICK_OFF + DAY)
    weekend.publish()

    saturday = weekend.press(details.data)
    sunday = weekend.press(keys(saturday)["Sun"])

    assert text(saturday) == (
        "Saturday's picks\n\n14:00 Fenwick v Garside · Premier League\nFenwick at 1.96, Bet365 (seen Fri 17:00)\n"
        "Our chance 50.0% · expected -2.0%\nNo edge: fair odds 2.00 · stake 10.00\n"
        "From Football daily picks"
    )
    assert "Calder at 1.96" in text(sunday) and sunday.edit and not saturday.edit


@pytest.mark.parametrize("data", ["picks:2", "picks:x:1", f"picks:{'9' * 30}:1", "tips:all:1", "why:", "why:99"])
def test_a_button_with_bad_data_is_out_of_date(weekend, data):
    assert "out of date" in weekend.press(data).toast


def test_one_chat_cannot_open_another_s_details(weekend):
    weekend.deliver()
    weekend.subscribe(8)

    assert "out of date" in weekend.press(weekend.buttons[1][0].data, 8).toast


def test_the_seal_ends_the_picks_and_the_digest(weekend):
    value, picks = weekend.deliver()
    with weekend.database.read() as session:
        line = f"🔏 Seal {chain.newest_seal(session)} · /proof"
    weekend.clock.now = utc("2026-04-18T08:00")
    digest(weekend.job_context)

    (morning,) = weekend.deliver()

    assert picks.endswith(f"Bet365\n{line}") and "🔏" not in value
    assert morning.startswith("Today") and morning.endswith(line)


def test_proof_sends_a_record_that_ends_at_the_seal_that_it_names(weekend):
    reply = weekend.ask("/proof")

    record = verify(reply.attachment.content.decode().splitlines())

    (said,) = reply.paragraphs
    assert len(said) == 3 and record.bets and record.seals[said[-1][-32:]] == len(record.seals)
    assert "a seal that you saved earlier" in said[-1] and f"--seal {said[-1][-32:]}" not in said[-1]


def test_a_long_record_is_sent_packed(weekend):
    with weekend.database.write() as session:
        session.add(ChainRow(id=PACKED_FROM, journal_id=None, line="the last line"))

    file = weekend.ask("/proof").attachment

    assert file.name == "record.jsonl.gz" and gzip.decompress(file.content).endswith(b"\nthe last line\n")


def test_the_buttons_survive_edits_and_i_bet_this_goes_with_the_value(weekend):
    def after(odds):
        weekend.clock.now += timedelta(minutes=3)
        weekend.fixture(odds=odds, start=KICK_OFF + 2 * HOUR)
        weekend.publish()
        weekend.deliver()
        return weekend.buttons[-1]

    weekend.deliver()
    _bet, why, _prices = weekend.buttons[0]

    assert after(CUT) == [why]
    bet, still_why, _prices = after(CUT | {"bwin": (2.12, 3.6, 3.6)})
    assert still_why == why and "2.12, bwin" in text(weekend.press(bet.data))


def test_why_gives_the_sharp_price_s_course_the_bookmakers_and_both_teams_form(stage):
    for days, teams, score in ((20, ("Ashwick", "Calder"), (2, 0)), (13, ("Fenwick", "Ashwick"), (3, 1))):
        stage.result(*teams, *score, start=KICK_OFF - days * DAY)
    stage.subscribe()
    stage.fixture(odds=NO_EDGE | {"Smarkets": (2.2, 3.6667, 3.6667)}, start=KICK_OFF + 5 * DAY)
    stage.clock.now += 2 * HOUR
    stage.fixture(odds=VALUE, start=KICK_OFF + 5 * DAY)
    stage.publish()
    stage.deliver()
    why = stage.buttons[0][1].data

    assert text(stage.press(why)) == (
        "Ashwick v Dunmere: Ashwick\nSharp price: 2.00 (Smarkets, margin removed)\n"
        "It has moved: 2.20 (Fri 17:00) → 2.00\nBookmakers: Bet365 2.10 · Coral 2.06 · bwin 1.90\n\n"
        "Our chance is 50.0%, so odds under 2.00 are expected to lose.\n"
        "Expected +5.0% at 2.10:\n• +5.0% by the sharp price\n\n"
        "Such tips so far: Major football leagues\nWho wins, against exchanges: unproven\n"
        "No value offer has an independent close yet\n"
        "“Unproven” means that too few closing prices have tested such tips yet.\n\n"
        "Recent form, the latest first:\nAshwick: L 1-3, W 2-0\nDunmere: no results are known\n\n"
        "From Football daily picks"
    )
    stage.result("Ashwick", "Dunmere", 5, 0, start=KICK_OFF + 5 * DAY)
    afterwards = text(stage.press(why))
    assert "has started" in afterwards and "Bet365 2.10" in afterwards and "5-0" not in afterwards


def test_tips_and_the_digest_are_as_short(weekend):
    weekend.deliver()
    listed = weekend.ask("/tips")
    details = weekend.press(keys(listed)["Details"])
    back = weekend.press(keys(details)["‹ Back"])
    weekend.clock.now = utc("2026-04-18T08:00")
    digest(weekend.job_context)

    assert (
        len(text(listed).partition("\n\n🔮")[0].splitlines()) == 10
        and "Votes" in text(details)
        and text(back) == text(listed)
    )
    assert weekend.deliver()[0].splitlines()[1:3] == [
        "14:00 Fenwick v Garside: Fenwick 1.96, Bet365 · stake 10.00",
        "17:00 Ashwick v Dunmere: Ashwick 2.10, Bet365 · stake 113.63",
    ]


def test_a_paragraph_that_is_split_keeps_its_heading():
    parts = pack([[Heading("Saturday"), *map(str, range(150))]])

    assert [part.lines[0] for part in parts] == ["Saturday"] * 2
    assert [line for part in parts for line in part.lines[1:]] == list(map(str, range(150)))


def test_each_chat_is_pushed_in_its_own_language(weekend):
    weekend.subscribe(8)
    weekend.ask("/settings language svenska", 8)
    weekend.deliver()

    english, swedish = ([said for batch, said in weekend.pushed if batch.chat == chat][1] for chat in (7, 8))
    assert english.startswith("Saturday's picks")
    assert swedish.startswith("Lördagens spel · inget spelvärde, 10,00 per spel")


def test_a_pushed_button_is_pressed_by_its_number_in_a_terminal(weekend, tmp_path):
    async def session():
        await terminal.worker.drain()
        await terminal.hear("2")

    screen = io.StringIO()
    terminal = Terminal(weekend.bot_context, tmp_path, Console(file=screen, width=100))
    weekend.subscribe(CHAT)
    asyncio.run(session())

    assert "[3] Details" in screen.getvalue() and "Sharp price" in screen.getvalue()


def test_follow_says_what_each_strategy_is_and_has_been_worth(stage):
    stage.subscribe()

    daily, _value, _last = stage.ask("/follow").paragraphs

    assert daily[0] == "✅ Football daily picks" and "three bets a day" in daily[1] and daily[2].startswith("Backtest")
