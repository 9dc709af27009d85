"""Value needs a fresh sharp price, which is trusted as far as its book allows."""

from datetime import timedelta

import pytest

from betting.forecasts.forecasts import MatchForecast, WinPushChance
from betting.prices.market_view import fair_probabilities, market_view, sharp
from betting.prices.quotes import MarketOdds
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

    found = wagers(seen_at, quoted(origin="sharp", Polymarket=FAIR), quoted(seen_at, Bet365=GENEROUS))

    assert [wager.reference for wager in found] == references


def test_an_old_sharp_price_is_no_part_of_the_reference_beside_a_new_one():
    later = FRIDAY + HOUR

    (wager,) = wagers(later, quoted(origin="old", Smarkets=FAIR), quoted(later, Polymarket=FAIR, Bet365=GENEROUS))

    assert wager.reference == "Polymarket"


@pytest.mark.parametrize(("odds", "tips"), [(1.95, 1), (1.93, 0)])
def test_no_forecast_makes_value_of_a_price_that_is_over_3_percent_under_the_sharp_fair_odds(odds, tips):
    feed = quoted(Bet365=(odds, 3.6, 3.6), Smarkets=FAIR)

    assert len(wagers(FRIDAY, feed, says=MatchForecast(0.56, 0.22, 0.22))) == tips


def test_a_sharp_bookmaker_is_no_value_against_its_own_price():
    assert wagers(FRIDAY, quoted(Pinnacle=GENEROUS)) == []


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


def deep(depth, odds=FAIR):
    return (MarketOdds("Polymarket", "1x2", None, odds, depth),)


@pytest.mark.parametrize(
    ("quotes", "trust"),
    [
        (books(**EXCHANGES), 1),
        (books(Matchbook=FAIR, Smarkets=FAIR), 0.5),
        (books(Smarkets=FAIR), 0),
        (books(Matchbook=FAIR, Smarkets=(1.85, 4.3, 4.3)), 0),
        (books(**dict.fromkeys(EXCHANGES, tuple(odds / 1.03 for odds in FAIR))), 0.5),
        (deep(100_000), 1),
        (deep(10_000), 0.5),
        (deep(1_000), 0),
    ],
    ids=["three agree", "two agree", "alone", "two differ", "a wider spread", "deep", "less deep", "shallow"],
)
def test_trust_follows_from_spread_depth_and_agreement(quotes, trust):
    assert market_view(quotes, "1x2").reference.trust == pytest.approx(trust)


def test_a_wide_book_is_no_sharp_price_however_deep():
    assert sharp(deep(1_000_000, (1.9, 3.7, 3.7)), "1x2") is None


def test_a_trusted_sharp_price_needs_no_help_and_a_thin_one_gets_some_of_the_consensus():
    others = {"Bet365": (1.7, 3.9, 4.4), "bwin": (1.7, 3.9, 4.4)}

    assert fair_probabilities(books(**EXCHANGES, **others), "1x2") == pytest.approx((0.5, 0.25, 0.25))
    assert fair_probabilities(books(Smarkets=FAIR, **others), "1x2")[0] == pytest.approx(
        0.8 * 0.5 + 0.2 * 0.565, abs=0.001
    )


@pytest.mark.parametrize(("sharps", "lowest"), [(EXCHANGES, [2.03]), ({"Smarkets": FAIR}, [])])
def test_a_smaller_edge_is_value_against_a_trusted_price(sharps, lowest):
    found = wagers(FRIDAY, quoted(Bet365=(2.03, 3.5, 3.5), **sharps), strategy=Value(value_from=0.0175))

    assert [wager.min_odds for wager in found] == lowest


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
