"""Which quotes stand, and what a feed's answer changes."""

from datetime import timedelta
from itertools import permutations
from random import Random

import pytest

from betting.prices.quotes import ARCHIVE, MarketOdds, compare, decode, encode, standing_quotes, with_changes
from tests.kit.boards import EDITION, HOUR, fixture, quoted
from tests.kit.builders import FRIDAY, KICK_OFF, books

OLD, NEW = (2.0, 3.4, 3.8), (1.9, 3.5, 4.0)
LATER, DAY = FRIDAY + HOUR, timedelta(1)
FRIDAYS_EDITION = quoted(origin="an edition", feed=EDITION, rank=100, Bet365=OLD, bwin=OLD)


def standing(*feeds, now=LATER):
    """The order in which the feeds are given must not matter."""
    first, *others = ({q.book.bookmaker: q.book.odds for q in standing_quotes(o, now)} for o in permutations(feeds))
    assert all(other == first for other in others)
    return first


def test_the_feed_that_saw_a_bookmaker_last_decides_whatever_its_rank():
    assert standing(FRIDAYS_EDITION, quoted(LATER, Bet365=NEW)) == {"Bet365": NEW, "bwin": OLD}


def test_a_poll_that_finds_no_change_is_a_sighting_too():
    assert standing(FRIDAYS_EDITION, quoted(FRIDAY - HOUR, seen=LATER, Bet365=NEW))["Bet365"] == NEW


@pytest.mark.parametrize(("rank", "odds"), [(99, OLD), (101, NEW)])
def test_between_sightings_of_one_instant_the_higher_rank_decides(rank, odds):
    assert standing(FRIDAYS_EDITION, quoted(rank=rank, Bet365=NEW))["Bet365"] == odds


def test_a_withdrawn_quote_lets_no_older_price_return():
    assert standing(FRIDAYS_EDITION, quoted(LATER, Bet365=())) == {"bwin": OLD}


def test_an_expired_quote_lets_no_older_price_return():
    assert standing(FRIDAYS_EDITION, quoted(LATER, Bet365=NEW), now=LATER + DAY) == {"bwin": OLD}


def test_a_quote_stands_for_its_shelf_life_from_when_it_was_last_seen():
    feed = quoted(seen=LATER, Bet365=NEW)

    assert [quote.expires_at for quote in standing_quotes([feed], LATER + DAY - timedelta(seconds=1))] == [LATER + DAY]
    assert standing(feed, now=LATER + DAY) == {}


def test_an_archives_quote_never_expires():
    assert standing(quoted(feed=ARCHIVE, Bet365=OLD), now=FRIDAY + 1000 * DAY) == {"Bet365": OLD}


def test_a_match_that_has_started_keeps_the_quotes_that_stood_last():
    assert [quote.book.odds for quote in fixture(quoted(Bet365=OLD)).as_of(KICK_OFF + 9 * DAY).quotes] == [OLD]


def test_a_match_that_is_called_off_has_no_quotes():
    assert fixture(quoted(Bet365=OLD), called_off=True).as_of(FRIDAY).quotes == []


def test_only_the_books_that_differ_are_changes_and_one_that_is_left_out_is_withdrawn():
    before, listed = books(Bet365=OLD, bwin=OLD, Coral=OLD), books(Bet365=NEW, bwin=OLD)

    assert compare(before, listed)[0] == list(books(Bet365=NEW, Coral=()))


def test_a_line_that_has_moved_replaces_the_old_one():
    before, listed = (books("handicap", line, Bet365=(1.9, 1.9)) for line in (-0.5, -0.75))

    assert with_changes(before, compare(before, listed)[0]) == list(listed)


def answer(dice):
    lines = [(firm, market, line) for firm in "ABC" for market in ("total", "handicap") for line in (2.5, 3.0)]
    return [MarketOdds(*line, dice.choice([(1.9, 1.9), (2.0, 1.8)])) for line in lines if dice.random() < 0.5]


def test_changes_rebuild_each_answer_and_the_same_answer_again_changes_nothing():
    dice, held = Random(1), []
    for listed in (answer(dice) for _ in range(200)):
        held = with_changes(held, decode(encode(compare(held, listed)[0])))

        assert {book for book in held if book.odds} == set(listed)
        assert compare(held, listed)[0] == []
