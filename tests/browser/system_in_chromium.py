"""The app's System screens: from the first tap to the round's legs."""

import pytest
from playwright.sync_api import expect

from tests.kit.app import app_running
from tests.kit.bot_api import TOKEN, BotApi
from tests.kit.pages import WIDTHS, look, opened, use
from tests.kit.servers import serving
from web.app.routing import Telegram


@pytest.fixture
def app(day):
    with serving(BotApi().answer) as url, app_running(day.bot_context, Telegram(TOKEN, url)) as running:
        yield running


def pick(page, *horses):
    for horse in horses:
        use(page, f"[name=horse][value='{horse}']")


def mark(page, name):
    use(page, f".marks [value={name}]")
    page.wait_for_selector(f"[data-mark={name}]")


@pytest.mark.parametrize("width", WIDTHS)
def test_a_system_is_picked_ranked_reduced_posted_and_followed(day, app, browser, width):
    day.ask(f"/settings language {'sv' if width == 320 else 'en'}")
    with opened(browser, app, width, "/system") as page:
        look(page, "system-first")
        pick(page, *(f"{leg}:{number}" for leg in range(1, 8) for number in (1, 2)))
        expect(page.locator("#total")).to_contain_text("128 r")
        mark(page, "A")
        pick(page, "1:3", "2:3")
        expect(page.locator("#total")).to_contain_text("288")
        use(page, "#conditions summary")
        page.locator("[name=least-A]").fill("2")
        page.keyboard.press("Enter")
        expect(page.locator("#total")).to_contain_text("288 →")
        look(page, "system-grid")

        use(page, "#leg-1")
        expect(page.locator("article :checked")).to_have_count(1)
        look(page, "system-card")
        use(page, "#total button")
        use(page, "#total [formaction]")
        use(page, "#play [value=bet]")
        expect(page.locator("#play [value=bet]")).to_have_count(0)
        look(page, "system-version")
        if width == 1280:
            with page.expect_download() as download:
                use(page, "[data-download]")
            assert b"v75Coupon" in download.value.path().read_bytes()
        use(page, "[href*=groups]")
        page.wait_for_selector("[name=group]")
        look(page, "system-groups")
        use(page, "[name=group]")
        expect(page.locator("#toast")).to_contain_text("<Club 50>")
        use(page, "a.back")
        page.wait_for_selector(".version")
        look(page, "system-versions")

        day.after_leg(3)
        use(page, "nav [href='/system']")
        page.wait_for_selector("[data-refresh]")
        look(page, "system-legs")


def test_taps_during_an_outage_are_all_kept(app, browser):
    with opened(browser, app, 390, "/system") as page:
        page.context.set_offline(True)
        pick(page, "1:1", "2:2", "2:3")
        expect(page.locator("#total b")).to_be_hidden()
        page.context.set_offline(False)

        expect(page.locator(".picked")).to_have_count(3)


def test_taps_keep_what_the_chat_has_chosen_meanwhile_and_a_second_tap_takes_back_the_first(day, app, browser):
    with opened(browser, app, 390, "/system") as page:
        day.ask("/v75 300 lock 2:3")
        page.context.set_offline(True)
        pick(page, "1:1", "1:2", "1:2")
        page.context.set_offline(False)

        expect(page.locator(".picked")).to_have_count(2)
        expect(page.locator("[name=budget]")).to_have_value("300")
