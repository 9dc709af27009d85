"""A bankroll holds the bets that its chat was told of before they started, and no others."""

from dataclasses import replace
from datetime import timedelta

import pytest

from betting.tips.strategies.fixed_odds import FixedOdds
from betting.tips.strategies.singles import choose, staked
from bot.delivery.news import Composer
from bot.delivery.outbox_worker import ChatGone
from jobs.publishing.digest import digest
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.stage import VALUE


@pytest.fixture
def tipped(stage):
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.publish()
    return stage


def test_a_tip_tells_all_that_is_needed_to_play_it(tipped):
    assert tipped.deliver() == [
        "⭐ Ashwick v Dunmere · Premier League · Sat 15:00\n"
        "Ashwick at 2.10, Bet365 (seen Fri 17:00)\n"
        "Our chance 50.0% · expected +5.0% · unproven\n"
        "Take 2.03 or better · stake 113.63"
    ]
    assert tipped.balance() == 10_000_00 - 113_63


def test_a_bet_that_is_expected_to_lose_says_so(stage):
    stage.subscribe()
    stage.fixture()
    stage.publish()

    assert stage.deliver()[0].startswith("Saturday's picks · no edge, 10.00 each")


def test_a_latecomer_gets_only_what_has_not_started_and_is_warned_of_an_old_price(stage):
    stage.fixture("Early", start=FRIDAY + timedelta(hours=3))
    stage.fixture("Late", start=FRIDAY + timedelta(days=2))
    stage.publish()
    stage.clock.now += timedelta(hours=25)
    stage.subscribe()

    (message,) = stage.deliver()

    assert "Early" not in message and "old price" in message
    assert [bet.wager.legs[0].home for bet in stage.bets()] == ["Late"]


def test_a_kill_between_booking_and_sending_books_once_and_tells_later(tipped):
    Composer(tipped.bot_context).prepare(7)

    assert "stake 113.63" in tipped.deliver()[0]
    assert len(tipped.bets()) == 1 and tipped.deliver() == []


def test_a_bet_still_untold_at_its_start_is_void_even_if_it_wins(tipped):
    Composer(tipped.bot_context).prepare(7)
    tipped.result("Ashwick", "Dunmere", 3, 0)
    tipped.settle()

    assert tipped.deliver() == []
    assert tipped.bets()[0].outcome.void and tipped.balance() == 10_000_00


def test_a_chat_that_blocks_the_bot_is_unsubscribed_and_refunded(tipped):
    async def blocked(batch, lines):
        raise ChatGone

    tipped.deliver(blocked)
    tipped.clock.now = KICK_OFF
    tipped.settle()

    assert not tipped.chat().subscribed and tipped.balance() == 10_000_00


def test_a_tip_is_not_delivered_once_its_kick_off_has_been_brought_forward(tipped):
    tipped.clock.now += timedelta(hours=20)
    tipped.fixture(start=tipped.clock.now - timedelta(minutes=1), odds={})
    tipped.publish()

    assert tipped.deliver() == [] and tipped.bets() == []


def test_a_value_tip_that_two_strategies_make_is_told_once(tipped):
    tipped.press("follow:on:football/value")
    tipped.subscribe(8)
    assert len(tipped.deliver()) == 2

    tipped.press("follow:on:football/value", 8)

    assert tipped.deliver() == [] and len(tipped.bets(7)) == len(tipped.bets(8)) == 1


def test_what_the_bankroll_cannot_cover_is_not_booked(stage):
    stage.subscribe()
    stage.ask("/settings staking flat 1000")
    for n in range(11):
        stage.fixture(f"Team {n}", odds=VALUE)
    stage.publish()

    assert "".join(stage.deliver()).count("cannot cover") == 1
    assert stage.balance() == 0


class Everything(FixedOdds):
    def tips(self, board, changed, record):
        return [staked(wager) for wager in choose(self.singles(board, self.picks(board.events.values())), [])]


def test_a_long_list_is_split_and_each_part_is_told_by_itself(stage):
    stage.subscribe()
    for n in range(24):
        stage.fixture(f"Team {n} of a town with a name that is as long as a name can be")
    stage.sport = replace(stage.sport, strategies=[Everything(name="daily")])
    stage.publish()
    composer = Composer(stage.bot_context)
    batch = composer.prepare(7)
    composer.confirm(batch, batch.messages[0], 1, FRIDAY)

    rest = "".join(stage.deliver())

    assert 0 < len(batch.messages[0].told) == 24 - rest.count("Bet365") < 24
    assert len(stage.bets()) == 24 and rest.startswith("Saturday's picks")


def test_the_chat_with_the_earliest_start_goes_first(stage):
    stage.subscribe(7)
    stage.subscribe(8)
    stage.press("follow:off:football/daily", 7)
    stage.press("follow:on:football/value", 7)
    stage.deliver()
    stage.fixture("Saturday", odds=VALUE)
    stage.publish()
    stage.fixture("Tonight", start=FRIDAY + timedelta(hours=1))
    stage.publish()

    stage.deliver()

    assert [(batch.chat, "Tonight" in text) for batch, text in stage.pushed] == [(8, False), (8, True), (7, False)]


def test_in_quiet_hours_a_message_is_silent(tipped):
    tipped.clock.now = utc("2026-04-17T22:30")
    tipped.deliver()

    assert tipped.pushed[0][0].silent


def test_the_digest_comes_once_on_each_day_that_has_anything(tipped):
    tipped.deliver()

    def morning(day, clock="08:00"):
        tipped.clock.now = utc(f"2026-04-{day}T{clock}")
        digest(tipped.job_context)
        return tipped.deliver()

    assert morning(18, "07:59") == []
    assert [text.partition("\n🔏 Seal ")[0] for text in morning(18)] == [
        "Today, Sat 18 April\n15:00 Ashwick v Dunmere: Ashwick 2.10, Bet365 · stake 113.63\n"
        "Bankroll 10,000.00 (play money) · 113.63 of it in open bets"
    ]
    assert morning(18, "08:05") == []
    assert [text.splitlines()[:2] for text in morning(22)] == [["Today, Wed 22 April", "⏳ 1 bet is awaiting a result"]]
    ((button,),) = tipped.buttons
    assert tipped.press(button.data).paragraphs[0][1].startswith("Sat 18 April 15:00 Ashwick v Dunmere: Ashwick 2.10")
    tipped.result("Ashwick", "Dunmere", 0, 0)
    tipped.settle()
    tipped.deliver()
    assert morning(23) == [] and "No bet is awaiting" in tipped.press(button.data).paragraphs[0][0]


def test_a_digest_held_up_past_the_next_ones_time_gives_way_to_it(tipped):
    tipped.deliver()
    tipped.clock.now = utc("2026-04-18T08:00")
    digest(tipped.job_context)
    tipped.clock.now = utc("2026-04-19T09:00")  # after downtime, the sender can come before the job

    before_the_job = tipped.deliver()
    digest(tipped.job_context)

    assert (before_the_job, len(tipped.deliver())) == ([], 1)
