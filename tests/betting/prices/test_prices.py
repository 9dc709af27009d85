from datetime import timedelta

import pytest

from betting.events.events import FactVersion
from betting.prices.closing import books_to_beat
from betting.prices.market_view import consensus, sharp
from betting.prices.markets import Pick
from betting.prices.odds import without_margin
from betting.prices.quotes import Closing
from tests.kit.boards import HOUR, fixture, quoted
from tests.kit.builders import FRIDAY, KICK_OFF, books, event, offers_in

USUAL, KEEN = (1.9, 3.6, 4.0), (2.0, 3.9, 3.9)
HOME = Pick("1x2", "home")


def best(match):
    return {pick.selection: (its[0].bookmaker, its[0].odds) for pick, its in offers_in(match, "1x2").items()}


def test_the_average_and_exchanges_are_no_bookmakers():
    match = event(Average=(2.0, 3.7, 4.1), Betfair_Exchange=(2.05, 3.9, 4.0), Bet365=USUAL)

    assert best(match) == {"home": ("Bet365", 1.9), "draw": ("Bet365", 3.6), "away": ("Bet365", 4.0)}


def test_a_price_far_from_the_others_is_a_fault_and_not_value():
    match = event(Average=USUAL, Bet365=USUAL, bwin=(1.7, 3.7, 5.1))

    assert best(match) == {"home": ("Bet365", 1.9), "draw": ("bwin", 3.7), "away": ("Bet365", 4.0)}


def test_a_picks_offers_come_best_first():
    match = event(Coral=(1.85, 3.6, 4.0), Bet365=(2.0, 3.5, 3.8), bwin=USUAL)

    assert [offer.bookmaker for offer in offers_in(match, "1x2")[HOME]] == ["Bet365", "bwin", "Coral"]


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


@pytest.mark.parametrize(("hours", "believed"), [(1, {"Bet365", "bwin"}), (20, {"bwin"})])
def test_an_old_price_is_not_believed_beside_much_newer_ones(hours, believed):
    later = FRIDAY + hours * HOUR
    match = fixture(quoted(Bet365=USUAL), quoted(later, "another", bwin=USUAL)).as_of(later)

    assert {book.bookmaker for book in match.books} == believed


@pytest.mark.parametrize(("minutes", "outdated"), [(30, set()), (31, {"Bet365"})])
def test_with_no_sharp_price_an_offer_is_outdated_once_others_have_been_seen_much_later(minutes, outdated):
    later = FRIDAY + timedelta(minutes=minutes)
    match = fixture(quoted(Bet365=USUAL), quoted(later, "another", bwin=USUAL)).as_of(later)

    assert {offer.bookmaker for offer in offers_in(match, "1x2")[HOME] if offer.outdated} == outdated


def close_of(*quotes):
    """For a bet at Friday's price."""
    return [book.odds for book in books_to_beat(fixture(*quotes).as_of(KICK_OFF + HOUR), "Bet365", FRIDAY)]


def test_a_quote_is_never_its_own_close():
    assert close_of(quoted(Bet365=USUAL, Pinnacle=KEEN)) == []
    assert close_of(quoted(Bet365=USUAL), quoted(FRIDAY + timedelta(minutes=5), "another", Pinnacle=KEEN)) == []


def test_a_soft_price_is_no_close_however_late():
    assert close_of(quoted(Bet365=USUAL, seen=KICK_OFF)) == []


def test_the_last_sharp_price_before_the_start_is_the_close():
    assert close_of(quoted(Pinnacle=USUAL), quoted(KICK_OFF - HOUR, Bet365=USUAL, Pinnacle=KEEN)) == [
        pytest.approx([1 / chance for chance in without_margin(KEEN)])
    ]


def test_a_price_from_after_the_start_is_no_close():
    assert close_of(quoted(KICK_OFF + timedelta(minutes=1), Pinnacle=KEEN)) == []


def test_the_sources_own_closing_prices_go_before_a_sharp_quote():
    match, closing = fixture(quoted(KICK_OFF - HOUR, Pinnacle=KEEN)), Closing(books(Average=USUAL))
    match.facts.append(FactVersion.of(closing, KICK_OFF))

    assert books_to_beat(match.as_of(KICK_OFF), "Bet365", FRIDAY) == closing.books


def test_a_sharp_bookmaker_s_own_quote_is_not_the_close_of_a_bet_with_it():
    match = fixture(quoted(seen=KICK_OFF - HOUR, Pinnacle=(2.0, 4.0, 4.0))).as_of(KICK_OFF)

    assert books_to_beat(match, "Bet365", FRIDAY) and not books_to_beat(match, "Pinnacle", FRIDAY)
