"""What a chat is told stays true through failed sends, moved matches, stops and changed settings."""

import logging
import pickle
from dataclasses import replace
from datetime import timedelta

import pytest

from betting.bets.outcomes import Outcome, Void
from betting.preferences import Preferences
from betting.tips.journal import Back, Gone, Published, Settled
from bot.delivery.news import Composer
from jobs.modelling.model_store import ModelStore
from jobs.publishing.digest import digest
from jobs.upkeep.check import check
from services.wording.formatting import Formatter
from storage.money import wagers
from storage.tips import journal
from tests.kit.builders import FRIDAY, KICK_OFF, utc
from tests.kit.moving_prices import CUT, HOUR, held, move, record, story
from tests.kit.stage import NO_EDGE, VALUE

DAY = timedelta(days=1)
FAR = KICK_OFF + 3 * DAY


def priced(fair, bet365):
    """VALUE's sharp books at `fair`, and one bookmaker."""
    return {name: fair for name in VALUE if name not in ("Bet365", "bwin", "Coral")} | {"Bet365": bet365}


async def down(batch, lines):
    raise ConnectionError


def decide_again(stage):
    stage.clock.now += timedelta(minutes=11)
    stage.publish()


def last_edit(stage):
    stage.deliver()
    return stage.edited[-1][2]


def test_an_untold_bet_whose_chance_has_moved_is_booked_afresh(stage):
    stage.subscribe()
    move(stage, priced((2.0, 4.0, 4.0), (2.2, 3.4, 3.4)))
    stage.deliver(down)
    move(stage, priced((2.1, 3.82, 3.82), (2.2, 3.4, 3.4)))

    (message,) = stage.deliver()

    first, second = stage.bets()
    assert "Our chance 47.6%" in message and first.outcome.void and second.stake < first.stake
    assert check(stage.job_context) == []


def test_an_untold_bet_whose_price_has_only_been_seen_again_is_kept(stage):
    stage.subscribe()
    move(stage, VALUE)
    stage.deliver(down)
    move(stage, VALUE)

    assert len(stage.deliver()) == len(stage.bets()) == 1


def test_an_untold_bet_whose_edge_has_only_drifted_is_kept(stage):
    stage.subscribe()
    move(stage, priced((2.0, 4.0, 4.0), (2.2, 3.4, 3.4)))
    stage.deliver(down)
    move(stage, priced((2.002, 3.996, 3.996), (2.2, 3.4, 3.4)))

    assert len(stage.deliver()) == len(stage.bets()) == 1


def test_an_untold_bet_is_not_told_at_a_bookmaker_that_the_chat_has_dropped(stage):
    stage.subscribe()
    move(stage, VALUE)
    stage.deliver(down)
    stage.ask("/settings bookmakers coral")
    stage.clock.now += HOUR

    assert "at 2.06, Coral" in stage.deliver()[0] and held(stage) == [("home", 2.06)]


def test_value_that_went_untold_is_not_pushed_as_value_and_is_news_when_it_is_back(stage):
    value = priced((1.8, 4.5, 4.5), NO_EDGE["Bet365"])
    move(stage, NO_EDGE)
    move(stage, value)
    stage.subscribe()
    stage.deliver(down)
    move(stage, NO_EDGE)

    (filler,) = stage.deliver()
    assert "⭐" not in filler and "10.00 each" in filler

    move(stage, value)
    assert "This has become value" in stage.deliver()[0]


def two_days_on(stage, odds):
    stage.clock.now = KICK_OFF + timedelta(hours=49)
    move(stage, odds, start=FAR)


def test_a_match_that_has_moved_by_days_is_tipped_anew_to_the_holders_once_the_old_tip_is_void(told):
    move(told, VALUE, start=FAR)
    told.settle()
    assert told.deliver() == [] and told.bets()[0].outcome is None

    two_days_on(told, VALUE)
    told.settle()
    told.deliver()
    decide_again(told)

    (message,) = told.deliver()
    assert "Tue 15:00" in message and "stake" in message and held(told) == [("home", 2.1)]


def test_a_new_tip_waits_for_the_refund_of_the_void_bet_that_it_repeats(stage):
    stage.subscribe()
    move(stage, NO_EDGE)
    stage.deliver()
    two_days_on(stage, VALUE)
    assert stage.deliver() == []

    stage.settle()

    assert len(stage.deliver()) == 2 and held(stage) == [("home", 2.1)] and check(stage.job_context) == []


def test_a_bet_stands_when_its_match_moves_by_days_and_back_and_is_played_on_time(told):
    move(told, CUT, start=FAR)
    told.settle()
    told.deliver()
    assert "moved to another date" in told.edited[-1][2]

    move(told, VALUE)
    told.result("Ashwick", "Dunmere", 1, 0)
    told.settle()

    (bet,) = told.bets()
    assert float(bet.outcome.returns) == 2.1 and record(told) == [("Ashwick", 2.1)]
    assert list(map(type, story(told))) == [Published, Gone, Back, Settled] and check(told.job_context) == []


def test_the_very_terms_that_are_void_are_not_published_again(stage):
    stage.fixture(odds=VALUE)
    stage.publish()
    with stage.database.write() as session:  # as an earlier release did as soon as the match was listed as moved
        wagers.set_outcome(session, 1, void := Outcome.voided(1, Void.MOVED))
        journal.settle(session, 1, void, None, stage.clock.now)

    stage.job_context = replace(stage.job_context)
    stage.publish()

    assert record(stage) == [("Ashwick", 2.1)]


def test_a_wrong_date_on_a_match_that_has_its_result_is_corrected_like_a_wrong_score(told):
    balances = []
    for start in (KICK_OFF, FAR, KICK_OFF):
        told.clock.now += HOUR
        told.result("Ashwick", "Dunmere", 0, 1, start=start)
        told.settle()
        told.deliver()
        balances.append(told.balance())

    assert balances == [9_886_37, 10_000_00, 9_886_37] and check(told.job_context) == []
    assert "(void: moved)" in told.pushed[-2][1] and "corrected" in told.pushed[-1][1]


def test_tips_shows_a_filler_that_has_become_value_once(stage):
    stage.subscribe()
    for odds in (NO_EDGE, VALUE):
        move(stage, odds)
        stage.deliver()

    assert stage.text("/tips").count("Ashwick v Dunmere") == 1 and "⭐ Ashwick" in stage.text("/tips")


def test_a_changed_start_is_edited_in_once_and_out_again_when_the_match_moves_back(told):
    for _ in range(2):
        move(told, VALUE, start=KICK_OFF + DAY)
        told.ask("/settings bookmakers any")
        title, *_, changed, stands = last_edit(told).splitlines()
    assert title.endswith("Sun 15:00") and changed == "The start has changed: it was Sat 15:00"
    assert stands.startswith("Your play-money bet stands") and len(told.edited) == 1

    move(told, VALUE)

    assert "Sat 15:00" in last_edit(told) and "changed" not in last_edit(told)


def test_a_message_that_says_gone_follows_the_start_too(told):
    move(told, CUT)
    told.deliver()
    move(told, CUT, start=KICK_OFF + DAY)
    assert "Sun 15:00" in last_edit(told) and "Your play-money bet stands" in last_edit(told)

    move(told, CUT, start=FAR)

    assert "moved to another date" in last_edit(told) and "stands" not in last_edit(told)


def test_tips_bets_and_the_digest_show_the_present_start(told):
    move(told, VALUE, start=KICK_OFF + DAY + HOUR)
    assert "Sun 16:00" in told.text("/tips")
    assert "Sun 19 April" in told.text("/bets") and "moved to Sun 16:00" in told.text("/bets")

    pushed = []
    for day in (18, 19):
        told.clock.now = utc(f"2026-04-{day}T08:00")
        digest(told.job_context)
        pushed += told.deliver()

    assert [text.splitlines()[1][:15] for text in pushed] == ["16:00 Ashwick v"]


def test_a_tip_that_is_decided_while_its_chat_is_being_served_waits_no_longer(stage):
    move(stage, VALUE)
    stage.subscribe()
    stage.fixture(odds=VALUE | {"Coral": (2.07, 3.6, 3.6)})
    composer = Composer(stage.bot_context)
    batch = composer.prepare(7)
    stage.publish()
    composer.confirm(batch, None, None, stage.clock.now)

    assert batch.messages == [] and len(stage.deliver()) == 1


def test_value_that_went_while_a_chat_was_stopped_is_marked_gone_when_it_rejoins(told):
    told.ask("/stop")
    move(told, CUT)
    told.subscribe()

    assert "The value has gone" in last_edit(told)


def test_a_message_follows_the_chat_s_choice_of_bookmakers(told):
    move(told, VALUE | {"Bet365": (1.9, 3.6, 3.6)})
    told.deliver()

    told.ask("/settings bookmakers bet365")
    assert "The value has gone" in last_edit(told)
    told.ask("/settings bookmakers any")
    assert "The value is back" in last_edit(told)


@pytest.mark.parametrize(
    ("spoil", "level"),
    [
        (lambda saved: b"\x80\x04cjobs.shelf\nTrained\n.", logging.INFO),
        (lambda saved: b"tipster 0.0.1\n" + pickle.dumps(None), logging.INFO),
        (lambda saved: saved[:-20], logging.WARNING),
    ],
    ids=["the first release", "another release", "damaged"],
)
def test_only_a_damaged_model_is_worth_a_warning(stage, caplog, spoil, level):
    store = ModelStore(stage.job_context.home, "football")
    store.path("form").write_bytes(spoil(store.path("form").read_bytes()))

    with caplog.at_level(logging.INFO, "jobs"):
        assert store.load("form") is None

    assert [each.levelno for each in caplog.records] == [level] and store.stamp("form") is None


@pytest.mark.parametrize(
    ("days", "written"), [(3, "Mon 17:00"), (4, "Tue 21 April 17:00"), (-3, "Tue 17:00"), (-4, "Mon 13 April 17:00")]
)
def test_a_weekday_stands_alone_only_within_three_days(days, written):
    assert Formatter(Preferences(zone="Europe/London"), FRIDAY).moment(FRIDAY + days * DAY) == written
