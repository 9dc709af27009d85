"""The app's Value and Settings screens, and what it does when its connection or its sign-in goes."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from services import sign_in
from services.access import Caller
from tests.bot.commands.test_own_bets import book
from tests.kit.app import app_running
from tests.kit.bot_api import eventually
from tests.kit.pages import WIDTHS, look, opened, use
from tests.kit.stage import VALUE


@pytest.fixture
def app(stage):
    stage.subscribe()
    stage.fixture(odds=VALUE)
    stage.fixture("Wolverhampton Wanderers", "Borussia Mönchengladbach", odds=VALUE | {"Bet365": (2.2, 3.4, 3.4)})
    stage.publish()
    with app_running(stage.bot_context) as running:
        yield running


@pytest.mark.parametrize("width", WIDTHS)
def test_a_value_tip_is_recorded_in_two_taps_and_undone_in_one(stage, app, browser, width):
    with opened(browser, app, width) as page:
        use(page, "summary")
        look(page, "value")
        use(page, ".stakes button")
        expect(page.locator("#toast")).to_contain_text("Your bet #1")
        look(page, "value-recorded")
        assert [(bet.wager.odds, bet.stake) for bet in book(stage)] == [(2.2, 10_00)]

        use(page, "#toast button")
        expect(page.locator("#toast")).to_contain_text("Undone")
        assert book(stage) == [] and "#/value" in page.url and "tgWeb" not in page.url and "signin" not in page.url


def test_the_list_updates_by_itself_and_keeps_what_is_being_typed(stage, app, browser):
    with opened(browser, app, 390) as page:
        use(page, "summary")
        page.locator("input[name=stake]").first.fill("7")
        stage.fixture("Calder", odds=VALUE | {"Bet365": (2.3, 3.4, 3.4)})
        stage.publish()

        expect(page.locator("article")).to_have_count(3, timeout=8000)
        assert page.evaluate("document.activeElement.value") == "7"


def test_an_outage_hides_the_prices_and_loses_no_choice(stage, app, browser):
    with opened(browser, app, 390) as page:
        page.context.set_offline(True)
        expect(page.get_by_text("No connection")).to_be_visible()
        expect(page.locator(".price").first).to_be_hidden()
        look(page, "offline")
        page.context.set_offline(False)
        expect(page.locator(".price").first).to_be_visible()

        use(page, "nav a[href='/settings']")
        page.wait_for_selector("#option-odds")
        page.context.set_offline(True)
        page.select_option("#option-odds select", "fractional")
        page.context.set_offline(False)
        eventually(lambda: page.wait_for_timeout(50) or stage.chat().preferences.odds_format == "fractional")


def test_a_choice_outlives_a_sign_in_that_has_expired(stage, app, browser):
    with opened(browser, app, 1280, "/settings") as page:
        stage.clock.now += timedelta(days=31)
        page.select_option("#option-odds select", "american")
        expect(page.get_by_text("You are not signed in")).to_be_visible()

        page.goto(sign_in.link(Caller(app.bot_context, 7, 7)))

        expect(page.get_by_text("You are not signed in")).to_be_hidden()
        eventually(lambda: page.wait_for_timeout(50) or stage.chat().preferences.odds_format == "american")


@pytest.mark.parametrize("width", WIDTHS)
def test_settings_and_their_lists(stage, app, browser, width):
    with opened(browser, app, width, "/settings") as page:
        page.select_option("#option-language select", "sv")
        expect(page.locator("h1")).to_have_text("Inställningar")
        look(page, "settings")
        use(page, "a[href='/settings/bookmakers']")
        page.locator("[type=search]").fill("cora")
        expect(page.locator(".check:visible")).to_have_count(1)
        use(page, ".check:visible input")
        eventually(lambda: page.wait_for_timeout(50) or stage.chat().preferences.bookmakers == ("Coral",))
        expect(page.locator(".check:visible")).to_have_count(1)
        look(page, "bookmakers")
        use(page, "a.back")
        use(page, "a[href='/settings/leagues']")
        page.wait_for_selector("[name=league]")
        look(page, "leagues")


def test_the_first_screen_is_under_100_kb_and_asks_no_other_host(app, browser):
    with opened(browser, app, 390) as page:
        fetched = page.evaluate(
            "performance.getEntries().filter(e => e.decodedBodySize).map(e => [e.name, e.decodedBodySize])"
        )

        assert len(fetched) > 4 and sum(size for _, size in fetched) < 100_000
        assert all(name.startswith(app.url) for name, _ in fetched)
        assert ["web_app_ready", {}] in page.evaluate("sent")


def test_old_prices_stay_hidden_until_a_screen_has_come(app, browser):
    with opened(browser, app, 390) as page:
        page.route("**/settings", lambda route: route.fulfill(status=500, body="It failed."))
        page.evaluate("dispatchEvent(new Event('offline'))")
        use(page, "nav a[href='/settings']")

        expect(page.locator("#toast")).to_have_text("It failed.")
        assert page.locator(".price").first.is_hidden()
