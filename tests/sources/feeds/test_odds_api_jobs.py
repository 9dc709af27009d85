"""The Odds API through the real jobs and storage: what is bought, and when."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from betting.countries import bookmakers_in
from betting.preferences import Preferences
from betting.prices.bookmakers import bookmaker
from sources.feeds.odds_api.queries import FIRMS, MOST_NAMED, NAME, QUERIES
from sources.feeds.odds_api.source import OddsApi
from sources.fetching.http import Client
from storage.chats import chats
from tests.kit.builders import KICK_OFF
from tests.kit.odds_api import KEY, Game, OddsService
from tests.kit.price_feeds import FeedReader

GAMES = {"football": ("E0", "soccer_epl"), "nba": ("NBA", "basketball_nba"), "afl": ("AFL", "aussierules_afl")}


def reading(database, sport, regions=()):
    """Return a reader from 40 hours before a game, and the service that it asks."""
    code, key = GAMES[sport.name]
    reader = FeedReader(
        database, sport, OddsApi(sport.name, [code], KEY, regions), KICK_OFF - timedelta(hours=40), None
    )
    service = OddsService(reader.clock, [Game(key, "Ashwick", "Dunmere", KICK_OFF)])
    reader.context = replace(reader.context, client=partial(Client, transport=service.transport(None)))
    return reader, service


def first_call(database, sport, regions=()):
    reader, service = reading(database, sport, regions)
    reader.read()
    reader.read()
    return service.paid[0]


@pytest.mark.parametrize(
    ("sport", "markets"), [("football", "h2h"), ("nba", "h2h,spreads,totals"), ("afl", "h2h,spreads")]
)
def test_only_the_markets_that_can_be_tipped_are_bought_each_for_one_credit(database, every_sport, sport, markets):
    call = first_call(database, every_sport[sport])
    assert (call.query["markets"], call.cost) == (markets, len(markets.split(",")))


def test_the_subscribers_bookmakers_come_after_the_sharp_ones_and_before_the_usual(database, every_sport):
    named = [("Betsson", "Bet365", "Coolbet"), ("Coolbet", "Smarkets", "Pinnacle"), ("TAB",), ("Neds",)]
    with database.write() as session:
        for chat, own in enumerate(named):
            chats.subscribe(
                session,
                chat,
                None,
                Preferences(bookmakers=own),
                ["afl/daily" if "Neds" in own else "football/daily"],
                KICK_OFF,
            )
        chats.unsubscribe(session, 2)
    asked = first_call(database, every_sport["football"]).query["bookmakers"].split(",")
    assert asked[:5] == ["pinnacle", "betfair_ex_uk", "coolbet", "betsson", "williamhill"]
    assert len(set(asked)) == MOST_NAMED and not {"tab", "neds"} & set(asked)


def test_a_whole_country_s_list_pushes_out_none_of_its_usual_bookmakers():
    query = QUERIES["football"]
    assert query.bookmakers_to_ask(dict.fromkeys(bookmakers_in("GB"), 1)) == query.bookmakers_to_ask({})


def test_an_operator_s_regions_are_asked_for_in_place_of_names(database, every_sport):
    call = first_call(database, every_sport["football"], ["se", "eu"])
    assert (call.query["regions"], call.cost) == ("se,eu", 2) and "bookmakers" not in call.query


@pytest.mark.parametrize("sport", QUERIES)
def test_each_sport_asks_for_pinnacle_and_for_ten_firms_with_prices_of_their_own(sport):
    firms = [bookmaker(FIRMS[key]) for key in QUERIES[sport].bookmakers_to_ask({})]
    assert firms[0].name == "Pinnacle" and len({firm.family or firm.name for firm in firms}) == MOST_NAMED


def test_a_tip_that_waits_makes_a_small_plan_call_once(database, every_sport):
    reader, service = reading(database, every_sport["football"])
    reader.announce("Ashwick", "Dunmere", KICK_OFF)
    service.monthly = 60  # so that polls are hours apart

    def calls(**later):
        before = len(service.paid)
        reader.read(**later)
        return len(service.paid) - before

    assert [calls(), calls(), calls(minutes=30)] == [0, 1, 0]
    reader.await_prices(NAME)
    assert [calls(), calls(seconds=30), calls(minutes=5)] == [0, 1, 0]
