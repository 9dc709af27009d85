from datetime import timedelta
from fractions import Fraction

import pytest

from betting.bets.outcomes import Void
from betting.bets.settlement import is_overdue, settle
from betting.events.facts import Score
from betting.prices.quotes import Closing
from tests.kit.builders import FRIDAY, KICK_OFF, books, event, leg, wager


@pytest.mark.parametrize(("score", "winner"), [((2, 1), "home"), ((0, 0), "draw"), ((0, 3), "away")])
def test_only_the_selection_that_happened_is_paid(score, winner):
    for selection in ("home", "draw", "away"):
        outcome = settle(wager(selection=selection, odds=3.1), {1: event(Score(*score))})

        assert outcome.returns == (Fraction(31, 10) if selection == winner else 0)


def test_a_bet_stays_open_without_a_result():
    assert settle(wager(), {1: event()}) is None


def test_clv_is_the_odds_taken_against_the_margin_free_close():
    closed = event(Score(0, 1), Closing(books(Average=(2.0, 4.0, 4.0))))

    assert settle(wager(odds=2.2), {1: closed}).clv == pytest.approx(0.1)
    assert settle(wager(odds=2.2), {1: event(Score(0, 1))}).clv is None


@pytest.mark.parametrize(("hours", "void"), [(48, False), (49, True), (-21, False), (-23, True)])
def test_a_match_moved_by_more_than_48_hours_or_to_before_its_price_is_void(hours, void):
    outcome = settle(wager(), {1: event(Score(0, 1), start=KICK_OFF + timedelta(hours=hours))})

    assert (outcome.void, outcome.returns) == (void, int(void))


@pytest.mark.parametrize(("minutes", "void"), [(-1, None), (0, Void.STARTED), (30, Void.STARTED)])
def test_a_bet_made_after_the_real_start_is_void_and_an_earlier_one_on_the_same_wager_stands(minutes, void):
    began = KICK_OFF - timedelta(hours=2)

    outcome = settle(wager(), {1: event(Score(1, 0), start=began)}).for_bet_made(began + timedelta(minutes=minutes))

    assert (outcome.legs[0].void, outcome.void, outcome.returns) == (void, bool(void), 1 if void else 2)


def test_a_multiple_is_void_as_a_whole_if_any_leg_had_begun_when_it_was_made():
    events = {1: event(Score(1, 0), start=FRIDAY - timedelta(minutes=5)), 2: event(Score(0, 1), id=2)}

    assert settle(wager(leg(event=1), leg(event=2)), events).for_bet_made(FRIDAY).void


def test_an_awarded_match_is_void():
    assert settle(wager(), {1: event(Score(3, 0, awarded=True))}).void


def test_a_void_leg_leaves_the_rest_of_a_multiple_standing():
    treble = wager(leg(odds=2.0, event=1), leg(odds=1.5, event=2), leg(odds=3.0, event=3))
    events = {1: event(Score(1, 0)), 2: event(id=2), 3: event(Score(2, 0), id=3)}

    assert settle(treble, events) is None
    outcome = settle(treble, events, {2: Void.NOT_PLAYED})
    assert (outcome.returns, outcome.void, outcome.legs[1].void) == (6, False, Void.NOT_PLAYED)


@pytest.mark.parametrize(("read_after", "result_after", "abandoned"), [(14, 1, True), (13, 9, False), (30, 0, False)])
def test_a_missing_result_voids_only_when_its_source_has_later_ones(read_after, result_after, abandoned):
    read_at, last = KICK_OFF + timedelta(read_after), KICK_OFF.date() + timedelta(result_after)

    assert is_overdue(event(), read_at, last) == abandoned
