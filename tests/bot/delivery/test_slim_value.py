"""A chat can lower its edge under the public record's, and what it then gets stays out of that record."""

import pytest

from betting.records.proof.verifying import verify
from jobs.upkeep.check import check
from storage.events import confirmations
from storage.status import job_state
from storage.tips import chain, journal
from tests.kit.boards import POLLED
from tests.kit.moving_prices import held, move
from tests.kit.stage import FAIR, VALUE
from tipster.site import write_site

OUTSIDE = "Outside the public record"


def at(odds):
    """The fair odds are 2.00."""
    return {"Average": FAIR, "Smarkets": FAIR, "Bet365": (odds, 3.6, 3.6)}


SLIM, PUBLIC, NONE = at(2.014), at(2.1), at(1.9)


def join(stage, chat=7, edge="0.5"):
    stage.subscribe(chat)
    stage.press("follow:off:football/daily", chat)
    stage.press("follow:on:football/value", chat)
    stage.ask(f"/settings edge {edge}", chat)


def slim_tips(stage):
    with stage.database.read() as session:
        return journal.record(session, "football/slim-value")


def test_only_a_chat_whose_edge_is_low_enough_gets_the_tip(stage):
    for chat, edge in ((7, "0.5"), (8, "1"), (9, "0.8")):
        join(stage, chat, edge)
    move(stage, SLIM)

    (told,) = stage.deliver()

    assert "expected +0.7%" in told and told.endswith(OUTSIDE)
    assert [held(stage, chat) for chat in (7, 8, 9)] == [[("home", 2.014)], [], []]
    assert OUTSIDE in str(stage.press(stage.buttons[0][1].data).paragraphs)
    assert all(OUTSIDE in stage.text(command) for command in ("/tips", "/value"))
    assert "⭐" in stage.text("/match ashwick")
    assert not any("⭐" in stage.text(command, 8) for command in ("/tips", "/value", "/match ashwick"))
    move(stage, at(2.018))
    assert "+0.9%" in stage.deliver()[0] and held(stage, 9) == [("home", 2.018)]


@pytest.mark.parametrize("leaving", ["/settings edge any", "/stop", "follow:off:football/value"])
def test_none_is_made_while_no_chat_wants_it(stage, leaving):
    join(stage)
    (stage.ask if leaving.startswith("/") else stage.press)(leaving)

    move(stage, SLIM)

    assert slim_tips(stage) == [] and stage.deliver() == []


@pytest.mark.parametrize(("edge", "reads"), [("0.5", ["sharp"]), ("1", [])])
def test_no_read_is_spent_on_it_while_no_chat_wants_it(stage, edge, reads):
    join(stage, edge=edge)
    move(stage, {"Smarkets": FAIR}, origin="sharp", feed=POLLED)

    move(stage, {"Bet365": SLIM["Bet365"]}, origin="soft", feed=POLLED)

    with stage.database.read() as session:
        assert [origin for _, origin in confirmations.wanted(session, "football")] == reads


def test_lowering_the_edge_brings_what_is_slim_value_although_no_price_moves(stage):
    join(stage, edge="1")
    move(stage, SLIM)
    with stage.database.read() as session:
        asked = job_state.job(session, "publish", "football").requests

    stage.ask("/settings edge 0,5")
    stage.publish()

    with stage.database.read() as session:
        assert job_state.job(session, "publish", "football").requests == asked + 1
    assert OUTSIDE in stage.deliver()[0]


def test_the_pick_is_told_again_only_if_it_is_far_better_when_the_public_tip_follows(stage):
    join(stage)
    move(stage, SLIM)
    stage.deliver()

    move(stage, at(2.04))
    assert stage.deliver() == []
    move(stage, PUBLIC)

    (again,) = stage.deliver()
    assert "from +0.7% to +5.0%" in again and OUTSIDE not in again and held(stage) == [("home", 2.014)]
    assert stage.text("/value").count("⭐") == 1 and OUTSIDE not in stage.text("/value")


def test_a_pick_that_is_value_for_both_is_told_as_public_and_goes_only_with_its_slim_value(stage):
    join(stage)
    move(stage, PUBLIC)
    (told,) = stage.deliver()
    assert OUTSIDE not in told and [bet.strategy for bet in stage.bets()] == ["football/value"]

    move(stage, SLIM)
    assert stage.deliver() == [] and "expected +0.7%" in stage.edited[-1][2]

    move(stage, NONE)
    assert stage.deliver() == [] and "The value has gone" in str(stage.edited)


def test_a_message_is_kept_true_after_the_chat_has_raised_its_edge(stage):
    join(stage)
    move(stage, SLIM)
    stage.deliver()
    stage.ask("/settings edge 1")

    move(stage, NONE)

    assert stage.deliver() == [] and "The value has gone" in str(stage.edited)


def test_it_settles_into_the_bankroll_and_leaves_a_whole_record_without_it(stage, tmp_path):
    join(stage)
    move(stage, SLIM)
    stage.deliver()
    stage.fixture("Calder", odds=VALUE)
    stage.publish()
    stage.result("Ashwick", "Dunmere", 2, 0, closing=FAIR)
    stage.publish()
    stage.settle()

    write_site(stage.job_context, tmp_path / "site", True)

    assert stage.bets()[0].profit > 0 and len(slim_tips(stage)) == 2 and check(stage.job_context) == []
    with stage.database.read() as session:
        assert verify(chain.lines(session)).bets.keys() == {bet.id for bet in journal.record(session)} == {1, 2, 3}
    shown = [stage.text(command) for command in ("/record", "/follow", "/settings")]
    assert not any("slim" in text for text in [*shown, *(page.read_text() for page in (tmp_path / "site").iterdir())])
    assert "out of date" in stage.press("follow:on:football/slim-value").toast


def test_an_edge_under_half_a_percent_is_refused(stage):
    stage.subscribe()

    assert "0.5% at the lowest" in stage.text("/settings edge 0.4") and stage.chat().preferences.min_edge == 0
