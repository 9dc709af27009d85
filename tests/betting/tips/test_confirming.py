"""Each side of a value tip is confirmed after the other has moved."""

from datetime import timedelta

import pytest

from betting.prices.quotes import sighting_matters
from betting.tips.confirming import to_confirm
from betting.tips.strategies.singles import Value
from tests.kit.boards import board_at, fixture, quoted, tipped
from tests.kit.builders import FRIDAY

FAIR, USUAL, GENEROUS = (2.0, 4.0, 4.0), (1.9, 3.7, 3.7), (2.1, 3.4, 3.4)
SECOND = timedelta(seconds=1)
MOVED, AFTER = FRIDAY + SECOND, FRIDAY + 2 * SECOND


def decided(*feeds):
    """Return the tips' references, and the reads that are asked for."""
    board = board_at(AFTER, fixture(*feeds))
    return [tip.wager.reference for tip in tipped(Value(), board)], to_confirm(board, board.events.values(), ["1x2"])


def test_an_offer_that_has_moved_waits_for_the_sharp_price_to_be_read_again():
    offer = quoted(MOVED, "soft", Bet365=GENEROUS)

    assert decided(offer, quoted(origin="sharp", Smarkets=FAIR)) == ([], {(1, "sharp"): MOVED})
    assert decided(offer, quoted(origin="sharp", seen=AFTER, Smarkets=FAIR)) == (["Smarkets"], {})


def test_a_sharp_price_that_has_moved_waits_for_the_offer_to_be_read_again():
    sharp = quoted(MOVED, "sharp", Smarkets=FAIR)

    assert decided(quoted(origin="soft", Bet365=GENEROUS), sharp) == ([], {(1, "soft"): MOVED})
    assert decided(quoted(origin="soft", seen=AFTER, Bet365=GENEROUS), sharp) == (["Smarkets"], {})


def test_no_read_is_spent_on_an_offer_that_would_not_be_value():
    assert decided(quoted(MOVED, "soft", Bet365=USUAL), quoted(origin="sharp", Smarkets=FAIR)) == ([], {})


def test_a_sharp_book_in_the_offer_s_own_answer_confirms_it_and_no_paid_read_is_asked_for():
    paid = quoted(origin="paid", Bet365=GENEROUS, Pinnacle=FAIR)

    assert decided(paid, quoted(MOVED, "sharp", Smarkets=(1.98, 4.04, 4.04))) == (["Pinnacle"], {})


@pytest.mark.parametrize(
    ("own", "other", "reads"),
    [((2.12, 3.79, 3.79), (1.9, 4.22, 4.22), {(1, "paid"): MOVED}), (FAIR, (2.2, 3.67, 3.67), {})],
    ids=["only the unconfirmed book makes it value", "the unconfirmed book takes its value away"],
)
def test_an_offer_is_worth_the_less_of_what_the_confirmed_books_and_all_books_say(own, other, reads):
    paid = quoted(origin="paid", Bet365=GENEROUS, Pinnacle=own)

    assert decided(paid, quoted(MOVED, "sharp", Smarkets=other)) == ([], reads)


def test_seeing_an_unchanged_price_after_another_has_moved_is_reason_to_decide_again():
    other = quoted(MOVED, "sharp", Smarkets=FAIR)

    assert sighting_matters(FRIDAY, AFTER, [other]) and not sighting_matters(AFTER, AFTER + SECOND, [other])
