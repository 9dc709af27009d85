"""Value needs a fresh sharp price and a believable offer."""

from datetime import timedelta

import pytest

from betting.forecasts.forecasts import Distribution, MatchForecast, WinPushChance
from betting.prices.market_view import market_view, sharp
from betting.prices.quotes import FeedQuotes, MarketOdds, Prices
from betting.tips.strategies.singles import Daily, Value
from tests.kit.boards import HOUR, board_at, fixture, quoted, tipped
from tests.kit.builders import FRIDAY, books, event, offers_in

FAIR, SOFT, GENEROUS = (2.0, 4.0, 4.0), (1.9, 3.7, 3.7), (2.1, 3.4, 3.4)
EXCHANGES = dict.fromkeys(["Betfair_Exchange", "Matchbook", "Smarkets"], FAIR)
MINUTE = timedelta(minutes=1)


def wagers(now, *feeds, strategy=None, **options):
    return [tip.wager for tip in tipped(strategy or Value(), board_at(now, fixture(*feeds), **options))]


def test_with_no_sharp_price_an_edge_is_no_value():
    feed = quoted(Bet365=GENEROUS, bwin=SOFT, Coral=SOFT)

    assert wagers(FRIDAY, feed) == []
    assert [(wager.odds, wager.value) for wager in wagers(FRIDAY + 18 * HOUR, feed, strategy=Daily())] == [(2.1, False)]


@pytest.mark.parametrize(("minutes", "references"), [(30, ["Polymarket"]), (31, [])])
def test_a_sharp_price_is_fresh_for_half_an_hour_before_the_offer(minutes, references):
    seen_at = FRIDAY + minutes * MINUTE

    found = wagers(seen_at, quoted(origin="sharp", Polymarket=FAIR), quoted(seen=seen_at, Bet365=GENEROUS))

    assert [wager.reference for wager in found] == references


def test_an_old_sharp_price_is_no_part_of_the_reference_beside_a_new_one():
    later = FRIDAY + HOUR

    (wager,) = wagers(later, quoted(origin="old", Smarkets=FAIR), quoted(later, Polymarket=FAIR, Bet365=GENEROUS))

    assert wager.reference == "Polymarket"


def test_a_sharp_bookmaker_is_no_value_against_its_own_price_or_any_other():
    assert wagers(FRIDAY, quoted(Pinnacle=GENEROUS)) == []
    assert wagers(FRIDAY, quoted(Pinnacle=(2.2, 3.6, 3.6), **EXCHANGES)) == []


def test_a_line_is_no_value_against_a_sharp_price_for_another_line():
    quotes = MarketOdds("Bet365", "handicap", -0.5, (2.1, 1.75)), MarketOdds("Smarkets", "handicap", -1.0, (2.6, 1.62))
    feed = FeedQuotes.of(Prices((*quotes, *books(Smarkets=FAIR))), FRIDAY)
    says = MatchForecast(0.5, 0.25, 0.25, Distribution(-1, (0.25, 0.25, 0.25, 0.25)))

    assert wagers(FRIDAY, feed, strategy=Value(markets=("handicap",)), says=says) == []


def test_yesterday_s_offers_still_fill_the_day_where_only_a_sharp_feed_is_polled():
    morning = FRIDAY + 18 * HOUR
    feeds = quoted(Bet365=SOFT), quoted(morning, "sharp", Polymarket=FAIR)

    assert [(wager.odds, wager.value) for wager in wagers(morning, *feeds, strategy=Daily())] == [(1.9, False)]


@pytest.mark.parametrize(("minutes", "tips"), [(30, 1), (31, 0)])
def test_an_offer_gains_no_value_by_time_alone_as_the_prices_beside_it_age(minutes, tips):
    later = FRIDAY + minutes * MINUTE

    assert len(wagers(later, quoted(Bet365=GENEROUS), quoted(origin="sharp", seen=later, Polymarket=FAIR))) == tips


def test_an_old_book_is_still_a_fault_beside_the_sharp_price():
    later = FRIDAY + 4 * HOUR
    match = fixture(quoted(Bet365=(3.9, 3.5, 1.9)), quoted(origin="sharp", seen=later, Polymarket=FAIR)).as_of(later)

    assert offers_in(match, "1x2") == {}


def test_a_wide_book_is_no_sharp_price():
    assert sharp(books(Polymarket=(1.9, 3.7, 3.7)), "1x2") is None


def test_a_sharp_family_counts_once_by_its_tightest_book():
    family = {"LowVig.ag": FAIR, "BetOnline.ag": (1.95, 3.8, 3.8)}

    reference = market_view(books(**family, Smarkets=(1 / 0.52, 1 / 0.24, 1 / 0.24)), "1x2").reference

    assert reference.firms == ("LowVig.ag", "Smarkets") and reference.chances[0] == pytest.approx(0.51)


@pytest.mark.parametrize("prospect", [WinPushChance(0.5), WinPushChance(0.246), WinPushChance(0.4, 0.25)])
def test_the_lowest_price_is_value_and_the_next_below_it_is_not(prospect):
    lowest = prospect.lowest_odds(0.01)

    assert prospect.edge(lowest) > 0.01 >= round(prospect.edge(lowest - 0.01), 9)


@pytest.mark.parametrize(
    "faulty", [(2.9, 3.4, 2.45), (3.5, 3.4, 2.1), (1.75, 3.9, 4.6)], ids=["mirrored", "far", "other way"]
)
def test_a_faulty_book_is_set_aside_whole(faulty):
    usual = (2.45, 3.4, 2.9)
    match = event(Bet365=faulty, bwin=usual, Coral=usual, Smarkets=(2.55, 3.55, 3.05))

    assert {offer.bookmaker for its in offers_in(match, "1x2").values() for offer in its} == {"bwin", "Coral"}


def test_a_sharp_book_that_mirrors_the_others_is_no_reference():
    assert sharp(books(bwin=(2.45, 3.4, 2.9), Coral=(2.45, 3.4, 2.9), Smarkets=(3.05, 3.55, 2.55)), "1x2") is None


def test_where_one_bookmaker_and_one_sharp_book_mirror_each_other_neither_gives_value():
    feed = quoted(Bet365=(2.9, 3.4, 2.45), Polymarket=(2.55, 3.55, 3.05))

    assert wagers(FRIDAY, feed, says=MatchForecast(0.39, 0.28, 0.33)) == []


def test_one_family_cannot_outvote_the_others():
    family = dict.fromkeys(["Casumo", "Grosvenor", "LeoVegas"], (2.9, 3.4, 2.45))
    match = event(**family, bwin=(2.45, 3.4, 2.9), Smarkets=(2.55, 3.55, 3.05))

    assert {offer.bookmaker for its in offers_in(match, "1x2").values() for offer in its} == {"bwin"}
