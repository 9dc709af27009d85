from datetime import timedelta

import pytest

from betting.events import EventHistory, Known
from betting.facts import Schedule
from betting.prices import consensus, sharp
from betting.quotes import Prices
from tests.kit.builders import FRIDAY, KICK_OFF, books, event

USUAL = (1.9, 3.6, 4.0)


def best(match, *bookmakers):
    return {o.pick.selection: (o.bookmaker, o.odds) for o in best_offers(match, "1x2", bookmakers)}


def test_the_average_and_exchanges_are_no_bookmakers():
    match = event(Average=(2.0, 3.7, 4.1), Betfair_Exchange=(2.05, 3.9, 4.0), Bet365=USUAL)

    assert best(match) == {"home": ("Bet365", 1.9), "draw": ("Bet365", 3.6), "away": ("Bet365", 4.0)}


def test_a_price_far_from_the_others_is_a_fault_and_not_value():
    match = event(Average=USUAL, Bet365=USUAL, bwin=(1.6, 3.7, 5.5))

    assert best(match) == {"home": ("Bet365", 1.9), "draw": ("bwin", 3.7), "away": ("Bet365", 4.0)}


def test_a_chat_gets_the_best_of_its_own_bookmakers():
    match = event(Bet365=(2.0, 3.5, 3.8), bwin=USUAL, Coral=(1.85, 3.6, 4.0))

    assert best(match, "bwin", "Coral")["home"] == ("bwin", 1.9)


def test_an_empty_exchange_book_is_not_believed():
    empty, pinnacle = {"Betfair_Exchange": (2.5, 1.5, 1.1)}, {"Pinnacle": (2.0, 4.0, 4.0)}

    assert sharp(books(**empty), "1x2") is None
    assert sharp(books(**empty, **pinnacle), "1x2") == pytest.approx((0.5, 0.25, 0.25))


def test_without_an_average_the_consensus_is_the_bookmakers_median():
    quoted = books(A=(1.8, 4.0, 4.0), B=(2.0, 4.0, 4.0), C=(2.1, 3.5, 3.5))

    assert consensus(quoted, "1x2") == pytest.approx((0.5, 0.25, 0.25))


def test_bookmakers_of_one_family_count_once_in_the_consensus():
    family = dict.fromkeys(["Casumo", "Grosvenor", "LeoVegas"], (1.8, 4.0, 4.0))

    assert consensus(books(**family, B=(2.0, 4.0, 4.0), C=(2.1, 3.5, 3.5)), "1x2") == pytest.approx((0.5, 0.25, 0.25))


@pytest.mark.parametrize(("hours", "bookmaker"), [(1, "Bet365"), (20, "bwin")])
def test_an_old_price_is_not_offered_beside_much_newer_ones(hours, bookmaker):
    later = FRIDAY + timedelta(hours=hours)
    known = [
        Known.of(Schedule(KICK_OFF.date(), KICK_OFF), FRIDAY),
        Known.of(Prices(books(Bet365=(2.0, 3.5, 3.8))), FRIDAY, "one source"),
        Known.of(Prices(books(bwin=USUAL)), later, "another"),
    ]

    assert best(EventHistory(1, "E0", "A", "B", known).as_of(later))["home"][0] == bookmaker
