"""The app's Match and Bets screens, and the slip that leads from the one to the other."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from betting.prices.quotes import MarketOdds, Prices
from services import sign_in
from services.access import Caller
from tests.bot.commands.test_own_bets import book
from tests.kit.app import app_running
from tests.kit.builders import FRIDAY, KICK_OFF, books
from tests.kit.pages import WIDTHS, look, opened, use
from tests.kit.stage import EDITION, VALUE

LONG = "Wolverhampton Wanderers", "Borussia Mönchengladbach"
LINES = (
    MarketOdds("Bet365", "total", 2.5, (1.9, 1.9)),
    MarketOdds("Coral", "total", 2.5, (1.85, 1.95)),
    MarketOdds("bwin", "total", 2.75, (2.1, 1.72)),
    MarketOdds("Bet365", "handicap", -0.5, (1.95, 1.9)),
)


@pytest.fixture
def app(stage):
    stage.subscribe()
    for days, score in enumerate([(2, 0), (1, 1), (0, 3)], 1):
        stage.result(LONG[0], "Elmstead", *score, start=FRIDAY - timedelta(weeks=days))
    stage.fixture(odds=VALUE)
    for sharp in (2.15, 3.8, 3.7), (2.08, 3.9, 3.8), (2.0, 4.0, 4.0):
        stage.clock.now += timedelta(hours=1)
        prices = Prices((*books(**VALUE | {"Smarkets": sharp}), *LINES))
        stage.report(*LONG, KICK_OFF, (prices, stage.clock.now), feed=EDITION)
    stage.publish()
    with ThreadPoolExecutor() as pool:  # Playwright has an event loop in this thread
        pool.submit(stage.deliver).result()
    with app_running(stage.bot_context) as running:
        yield running


def speak_swedish_if_narrow(stage, width):
    if width == 320:
        stage.ask("/settings language sv")


@pytest.mark.parametrize("width", WIDTHS)
def test_prices_of_two_matches_are_tapped_and_recorded_as_a_double(stage, app, browser, width):
    speak_swedish_if_narrow(stage, width)
    with opened(browser, app, width, "/matches") as page:
        use(page, ".fixtures a:has-text('Wolverhampton')")
        use(page, "#at-Bet365 button")
        expect(page.locator("[aria-pressed=true]")).to_have_count(1)
        look(page, "match")
        use(page, "#markets a:nth-child(2)")
        page.wait_for_selector("#lines")
        use(page, "#at-Coral button")
        expect(page.locator("#at-Coral [aria-pressed=true]")).to_have_count(1)
        look(page, "match-total")
        use(page, "nav a[href='/matches']")
        page.wait_for_selector("#search")
        look(page, "matches")
        page.locator("[type=search]").fill("ashw")
        page.keyboard.press("Enter")
        expect(page.locator(".fixtures a")).to_have_count(1)
        use(page, ".fixtures a")
        use(page, "#at-Bet365 button")
        page.wait_for_selector("[aria-pressed=true]")
        use(page, "#slip-bar")
        expect(page.locator(".leg")).to_have_count(2)
        look(page, "slip")
        use(page, "#alternatives button")
        page.wait_for_selector("[aria-pressed=true]")
        use(page, ".stakes button")
        page.wait_for_selector("#correct")

        (bet,) = book(stage)
        assert ([leg.odds for leg in bet.wager.legs], bet.wager.bookmaker) == ([1.9, 2.1], "Bet365")
        use(page, "nav a[href='/matches']")
        page.wait_for_selector("#search")
        expect(page.locator("#slip-bar")).to_have_count(0)


def test_a_slip_outlives_an_outage_and_a_reload_and_prices_update_by_themselves(stage, app, browser):
    with opened(browser, app, 1280, "/matches") as page:
        use(page, ".fixtures a:has-text('Ashwick')")
        page.wait_for_selector("#prices")
        page.route("**/match/*", lambda route: route.abort())
        use(page, "#at-Coral button")
        expect(page.locator("#at-Coral button").first).to_be_hidden()
        page.unroute("**/match/*")
        expect(page.locator("#slip-bar")).to_contain_text("2.06")

        page.reload()
        expect(page.locator("#slip-bar")).to_contain_text("2.06")
        stage.fixture(odds=VALUE | {"Coral": (2.02, 3.6, 3.6)})
        expect(page.locator("[aria-pressed=true]")).to_contain_text("2.02", timeout=8000)


@pytest.mark.parametrize("width", WIDTHS)
def test_a_bet_is_corrected_settled_undone_and_put_back(stage, app, browser, width):
    for typed in ("wolverhampton 2.10 731.25 coral", "ashwick 2.10 + wolverhampton 2.06 200", '"Rain" 3.00 20'):
        stage.ask(f"/bet {typed}")
    stage.result("Ashwick", "Dunmere", 0, 1, closing=(1.9, 4.0, 4.0))
    stage.result(*LONG, 2, 0, closing=(1.9, 4.0, 4.0))
    stage.settle()
    speak_swedish_if_narrow(stage, width)
    with opened(browser, app, width, "/mine") as page:
        look(page, "mine")
        use(page, "#bets a")
        page.locator("[name=stake]").fill("30")
        use(page, "#correct button")
        expect(page.locator("#bet")).to_contain_text("30")
        use(page, "[value=won]")
        expect(page.locator("#bet")).to_contain_text("+60")
        look(page, "own-bet")
        use(page, "#undo button")
        use(page, "#undo [value=no]")
        page.wait_for_selector("#correct")
        assert book(stage)[-1].payout == 90_00

        use(page, "a.back")
        use(page, "#views a[href$=bookmaker]")
        page.wait_for_selector("#split")
        look(page, "mine-split")
        use(page, "a[href='/bankroll']")
        page.wait_for_selector(".headline")
        look(page, "bankroll")
        if width > 600:
            with page.expect_download() as fetched:
                use(page, "[data-download]")
            assert fetched.value.suggested_filename == "bets.csv"
        use(page, "nav a[href='/matches']")
        page.evaluate(f"location.hash = '#/match/{book(stage)[0].wager.events[0]}'")
        expect(page.locator("#score strong")).to_have_text(["2", "0"])
        look(page, "match-ended")


@pytest.mark.parametrize("signs_out", [True, False])
def test_a_slip_does_not_pass_to_the_browser_s_next_user(stage, app, browser, signs_out):
    stage.subscribe(8)
    with opened(browser, app, 1280, "/matches") as page:
        use(page, ".fixtures a")
        use(page, "#at-Coral button")
        page.wait_for_selector("#slip-bar")
        if signs_out:
            use(page, "nav a[href='/settings']")
            use(page, "[action='/signout'] button")
            expect(page.locator("h1")).to_have_count(0)
            assert page.evaluate("localStorage.length") == 0

        page.goto(sign_in.link(Caller(app.bot_context, 8, 8)).replace("/#", "/?open=/slip#"))

        expect(page.get_by_text("Your slip is empty")).to_be_visible()
        assert "Coral" not in page.evaluate("JSON.stringify(localStorage)")
