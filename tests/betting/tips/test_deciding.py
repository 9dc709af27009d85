"""A tip's life from its publication to its start, as its prices move."""

from datetime import timedelta

import pytest

from betting.events.events import END_OF_TIME
from betting.tips.deciding import OpenTip, decide
from betting.tips.journal import Back, Gone, Why
from betting.tips.strategies.singles import Daily, Value
from betting.tips.timers import Timers
from tests.kit.boards import EDITION, HOUR, board_at, fixture, home_at, published, quoted
from tests.kit.builders import FRIDAY, KICK_OFF

SHARP = {"Smarkets": (2.0, 4.0, 4.0)}
LATER = FRIDAY + HOUR
VALUE, CUT = fixture(home_at(2.1)), fixture(home_at(1.9, at=LATER))
SHARP_MOVES = quoted(LATER, "a sharp feed", Pinnacle=(1.9, 4.22, 4.22))
SHARP_DRIFTS = quoted(LATER, "a sharp feed", Pinnacle=(2.1, 3.7, 3.7))


class Desk:
    """Keeps what was decided, as the `publish` job does. It opens on Friday, with these matches."""

    def __init__(self, *fixtures, strategy=None):
        self.strategy, self.tips, self.open = strategy or Value(), [], {}
        self.opening = self.decide(FRIDAY, *fixtures)

    def decide(self, now, *fixtures, changed=None, **options):
        board = board_at(now, *fixtures, **options)
        changed = set(board.events) if changed is None else changed
        decision = decide(self.strategy, board, changed, published(self.tips), self.open)
        self.open |= {number: OpenTip(self.open[number].wager, new) for number, new in decision.repriced.items()}
        for tip, availability in decision.published:
            self.open[len(self.tips)] = OpenTip(tip.wager, availability)
            self.tips.append(tip)
        return decision

    def offers(self, number=0):
        return [(offer.bookmaker, offer.odds) for offer in self.open[number].availability.offers]


def test_a_value_tip_is_published_with_every_bookmaker_at_which_it_is_value():
    desk = Desk(fixture(quoted(bwin=(2.05, 3.4, 3.4), Bet365=(2.1, 3.4, 3.4), Coral=(1.95, 3.4, 3.4), **SHARP)))

    assert desk.offers() == [("Bet365", 2.1), ("bwin", 2.05)]


@pytest.mark.parametrize(
    ("now", "match", "why"),
    [
        (LATER, CUT, Why.NO_VALUE),
        (LATER, fixture(quoted(LATER, Bet365=())), Why.WITHDRAWN),
        (FRIDAY + timedelta(1), fixture(home_at(2.1), start=KICK_OFF + timedelta(1)), Why.WITHDRAWN),
        (LATER, fixture(home_at(2.1), called_off=True), Why.POSTPONED),
        (LATER, fixture(home_at(2.1), start=KICK_OFF + 49 * HOUR), Why.MOVED),
    ],
    ids=["cut", "withdrawn", "expired", "postponed", "moved"],
)
def test_a_tip_that_cannot_be_had_is_gone_with_its_reason(now, match, why):
    desk = Desk(VALUE)

    assert desk.decide(now, match).entries == [(0, Gone(why))]
    assert desk.offers() == []


def test_a_tip_follows_a_match_that_has_moved_by_48_hours_or_less():
    decision = Desk(VALUE).decide(LATER, fixture(home_at(2.1), start=KICK_OFF + 48 * HOUR))

    assert (decision.entries, decision.repriced[0].start) == ([], KICK_OFF + 48 * HOUR)


def test_value_that_returns_is_back_and_no_new_tip():
    desk = Desk(VALUE)
    desk.decide(LATER, CUT)

    decision = desk.decide(LATER, fixture(home_at(2.2, at=LATER)))

    assert (decision.entries, decision.published, desk.offers()) == ([(0, Back())], [], [("Bet365", 2.2)])


def test_no_entry_is_made_twice():
    desk, off = Desk(VALUE), fixture(called_off=True)

    entries = [desk.decide(LATER, match).entries for match in (VALUE, CUT, CUT, off, VALUE, VALUE)]

    assert entries == [[], [(0, Gone(Why.NO_VALUE))], [], [], [(0, Back())], []]


def test_a_filler_follows_its_price_and_goes_only_when_that_is_withdrawn():
    desk = Desk(fixture(home_at(1.98, feed=EDITION)), strategy=Daily())

    assert desk.decide(LATER, CUT).entries == [] and desk.offers() == [("Bet365", 1.9)]
    assert desk.decide(LATER, fixture(quoted(LATER, Bet365=()))).entries == [(0, Gone(Why.WITHDRAWN))]


def test_a_filler_whose_price_has_collapsed_is_offered_no_more():
    desk = Desk(fixture(home_at(1.98, feed=EDITION)), strategy=Daily())

    assert desk.decide(LATER, fixture(home_at(1.75, at=LATER))).entries == [(0, Gone(Why.NO_VALUE))]


def test_once_a_tip_s_value_has_gone_the_other_side_can_be_tipped():
    desk = Desk(VALUE)

    desk.decide(LATER, fixture(quoted(LATER, Bet365=(1.9, 3.4, 4.4), **SHARP)))

    assert [tip.wager.legs[0].pick.selection for tip in desk.tips] == ["home", "away"]


def next_timer(now, *fixtures):
    board, timers = board_at(now, *fixtures), Timers()
    timers.restart(board, timers.due(board), [Value()])
    return timers


def test_a_tip_is_closed_at_its_start_and_is_not_gone():
    decision = Desk(VALUE).decide(KICK_OFF, CUT, changed=set())

    assert (decision.closed, decision.entries, decision.repriced) == ([0], [], {})


@pytest.mark.parametrize(("minutes", "tips"), [(3, 1), (2, 0)])
def test_no_tip_is_published_too_late_to_reach_anyone(minutes, tips):
    board = board_at(KICK_OFF - timedelta(minutes=minutes), VALUE)

    assert len(decide(Value(), board, {1}, [], {}, lead_time=timedelta(minutes=2)).published) == tips


def test_new_tips_come_in_the_order_of_their_starts():
    desk = Desk(fixture(home_at(2.2), id=2, start=KICK_OFF + HOUR), VALUE)

    assert [tip.wager.events for tip in desk.tips] == [[1], [2]]


def test_only_the_events_that_changed_are_priced_again():
    desk = Desk(VALUE, fixture(home_at(2.1), id=2))
    others = [fixture(home_at(odds), id=number) for number, odds in ((2, 1.9), (3, 2.1), (4, 2.1))]

    decision = desk.decide(LATER, CUT, *others, changed={1, 4})

    assert list(decision.repriced) == [0] and [tip.wager.events for tip, _ in decision.published] == [[4]]


def test_an_event_alone_is_due_again_when_its_quote_expires():
    matches = fixture(home_at(2.1), start=KICK_OFF + timedelta(2)), fixture(id=2, start=KICK_OFF + timedelta(2))
    timers = next_timer(FRIDAY, *matches)

    assert timers.next_at == FRIDAY + timedelta(1)
    assert [timers.due(board_at(at, *matches)) for at in (LATER, timers.next_at)] == [set(), {1}]


def test_an_event_is_due_when_it_comes_within_seven_days():
    assert next_timer(FRIDAY, fixture(start=FRIDAY + timedelta(days=7, hours=1))).next_at == FRIDAY + HOUR


def test_every_event_is_due_when_the_days_picks_are_and_then_no_more():
    match, morning = fixture(home_at(1.9)), KICK_OFF.replace(hour=9)

    assert (next_timer(FRIDAY, match).next_at, next_timer(morning, match).next_at) == (morning, END_OF_TIME)
    assert next_timer(FRIDAY, match).due(board_at(morning, match)) == {1}


def test_an_outdated_offer_keeps_its_value():
    desk = Desk(VALUE)

    assert desk.decide(LATER, fixture(home_at(2.1), SHARP_MOVES)).entries == []
    assert desk.offers() == [("Bet365", 2.1)]


def test_an_outdated_offer_s_edge_does_not_grow():
    desk = Desk(VALUE)

    desk.decide(LATER, fixture(home_at(2.1), SHARP_MOVES))

    assert [(round(offer.edge, 3), offer.chance) for offer in desk.open[0].availability.offers] == [(0.05, 0.5)]


def test_an_outdated_offer_can_lose_its_value_and_does_not_regain_it():
    desk = Desk(VALUE)

    assert desk.decide(LATER, fixture(home_at(2.1), SHARP_DRIFTS)).entries == [(0, Gone(Why.NO_VALUE))]
    assert desk.decide(LATER, fixture(home_at(2.1), SHARP_MOVES)).entries == [] and desk.offers() == []


def test_an_outdated_offer_gains_no_value_until_it_is_seen_again():
    desk = Desk(fixture(home_at(2.0)))

    assert desk.decide(LATER, fixture(home_at(2.0), SHARP_MOVES)).published == []

    desk.decide(LATER, fixture(home_at(2.0, seen=LATER), SHARP_MOVES))
    assert desk.offers() == [("Bet365", 2.0)]


def test_an_outdated_offer_does_not_join_those_at_which_a_tip_is_value():
    both = quoted(Bet365=(2.1, 3.4, 3.4), bwin=(1.95, 3.4, 3.4), **SHARP)
    desk = Desk(fixture(both))

    desk.decide(LATER, fixture(both, SHARP_MOVES))

    assert desk.offers() == [("Bet365", 2.1)]


def test_a_price_that_keeps_going_in_and_out_of_value_gives_few_entries_and_is_never_offered_while_out():
    desk, entries = Desk(VALUE), []
    for poll in range(1, 41):
        now, is_out = FRIDAY + timedelta(minutes=poll), poll % 2
        entries += desk.decide(now, fixture(home_at(1.9 if is_out else 2.1, at=now))).entries
        assert not (is_out and desk.offers())

    assert 3 <= len(entries) <= 7
    desk.decide(FRIDAY + 3 * HOUR, VALUE)
    assert desk.offers() == [("Bet365", 2.1)]
