"""A link's way from a feed's answer to a tip's button."""

import json

import pytest

from betting.competitions.competition import COMPETITIONS
from betting.events.reports import ParsedBatch
from jobs.collecting.sport_ingest import SportIngest
from sources.feeds.espn.odds import site_links
from sources.feeds.kambi.parser import Parser
from sources.feeds.kambi.sports import FORMATS
from sources.feeds.odds_api.parser import Reader
from sources.formats.lenient_json import Node
from sources.formats.links import https_link
from storage.upkeep.pruning import prune
from tests.kit.bot_api import bot_running, eventually
from tests.kit.builders import KICK_OFF
from tests.kit.moving_prices import HOUR
from tests.kit.odds_api import Game
from tests.kit.stage import FAIR

PAGE = "https://coral.example/event/1?from=feed&market=2"


@pytest.mark.parametrize(
    "link",
    [
        "http://coral.example/", "javascript:alert(1)", "tg://resolve?domain=x", "https://", "https://127.0.0.1/",
        "https://coral.example@other.example/", "https://sports.{state}.example/1", "https://coral.example/a b",
        'https://coral.example/"><b>', "https://coral.example/\n", "https://coral.example/" + "x" * 500, 7, None,
    ],
)  # fmt: skip
def test_only_a_plain_https_address_is_a_link(link):
    assert https_link(link) == ""


@pytest.fixture
def poll(stage):
    """Return a function that stores and decides one answer, in which Coral has the value at these odds."""
    stage.fixture(odds=None)
    ingest = SportIngest(stage.job_context, stage.sport)

    def poll(odds, link):
        stage.clock.now += HOUR / 20
        prices = {"smarkets": FAIR, "betway": (1.9, 3.6, 3.6), "skybet": (1.9, 3.6, 3.6), "coral": (odds, 3.6, 3.6)}
        game = Game("soccer_epl", "Ashwick", "Dunmere", KICK_OFF, odds=prices)
        game.links = {"betway": "https://betway.example/9", "coral": link}
        body = json.dumps([game.priced(stage.clock.now)]).encode()
        ingest.plan_context("the-odds-api")
        ingest.store("page", Reader(COMPETITIONS["E0"], body, stage.clock.now).odds())
        stage.publish()

    return poll


def test_a_value_tip_has_a_button_to_its_bookmaker_s_page_until_it_has_gone(stage, poll):
    with bot_running(stage.bot_context) as api:
        api.subscribe(7)
        for _ in range(3):
            poll(1.9, None)
        poll(2.1, PAGE)
        eventually(lambda: "⭐" in api.heard(7))
        tip = next(message for message in api.to(7) if "⭐" in message.text)
        assert tip.buttons["Coral"] == api.ask(7, "/value").buttons["1. Coral"] == PAGE
        assert "example" not in tip.text and b"example" not in api.ask(7, "/proof").file

        poll(1.9, PAGE)
        eventually(lambda: "🚫" in tip.text)
        assert PAGE not in tip.buttons.values()


def test_a_bad_link_costs_the_link_alone(stage, poll):
    stage.subscribe()
    poll(2.1, {"href": PAGE})
    assert "Ashwick at 2.10, Coral" in stage.text("/value")
    assert not any(key.url for key in stage.ask("/value").buttons[0])


def test_links_are_pruned_a_week_after_their_match(stage, poll):
    poll(1.9, PAGE)
    assert [prune(stage.database, KICK_OFF + days * 24 * HOUR) for days in (0, 9)] == [0, 1]


def test_espn_s_link_is_the_match_s_page_without_the_gateway_or_a_selection():
    href = "https://book.example/gateway?s=__s__&preurl=https%3A%2F%2Fbook.example%2Fevent%2F5%3Foutcomes%3D1"
    providers = [
        {"provider": {"name": "Draft Kings"}, "moneyline": {"home": {"close": {"link": {"href": href}}}}},
        {"provider": {"name": "Bet365"}, "link": {"href": href.replace("preurl=https", "preurl=http")}},
    ]
    assert site_links(Node(providers)) == (("DraftKings", "https://book.example/event/5"),)


@pytest.mark.parametrize(
    ("firm", "pages"), [("Unibet (SE)", ["https://www.unibet.se/betting/sports/event/5"]), ("Paf", [])]
)
def test_a_kambi_match_links_to_a_bookmaker_whose_pages_are_known(firm, pages):
    event = {"id": 5, "homeName": "Ashwick", "awayName": "Dunmere", "start": KICK_OFF.isoformat()}
    body = json.dumps({"events": [{"event": event}]}).encode()
    (match,) = Parser(FORMATS["football"], COMPETITIONS["E0"], firm).league(body, ParsedBatch())
    assert [page for _firm, page in match.links] == pages
