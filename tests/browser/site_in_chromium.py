"""A simulated home's site in a real browser. `make browser` runs this, and `make test` does not."""

import os
import threading
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from betting.records.luck import Finding
from betting.records.proof.verifying import verify
from storage.status import bot_address
from tests.kit.builders import utc
from tests.kit.pages import CONTRAST
from tests.kit.sports import in_editions
from tipster.simulation import Simulation
from tipster.site import write_site

START, DAYS = utc("2026-03-20T17:10"), 36

CUT_CELLS = """() => [...document.querySelectorAll("td, th")].filter(cell =>
  cell.scrollWidth > cell.clientWidth + 1
  || cell.getBoundingClientRect().right > cell.closest(".card").getBoundingClientRect().right
).map(cell => cell.textContent)"""
CUT_LABELS = """() => [...document.querySelectorAll("svg text")].filter(text => {
  const box = text.getBBox(), view = text.ownerSVGElement.viewBox.baseVal;
  return box.x < 0 || box.x + box.width > view.width;
}).map(text => text.textContent)"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Five weeks of football and trotting, with tips still open."""
    home, sports = tmp_path_factory.mktemp("home"), in_editions(leagues=("E0", "D1"))
    football = replace(sports["football"], strategies=[*map(sports["football"].strategy, ("daily", "value", "form"))])
    world = Simulation(home, [football, sports["trotting"]], START)
    with closing(world.database):
        for day in range(0, DAYS, 7):
            for hours in (0, 19, 96):  # Friday's prices, Saturday's system, and the results
                if day + hours / 24 < DAYS:
                    world.at(START + timedelta(day, hours=hours))
        with world.database.write() as session:
            bot_address.LATEST.put(session, bot_address.BotAddress("ExampleTipsterBot", invite_only=False))
        write_site(replace(world.job_context, simulated=True), home / "site", open_tips=True)
    return home / "site"


@pytest.fixture(scope="module")
def address(site):
    """Below the server's root, as on a shared host."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.mark.parametrize(("scheme", "width"), [("light", 390), ("dark", 320), ("light", 320), ("dark", 1100)])
def test_every_page_fits_can_be_read_and_asks_for_nothing_else(browser, site, address, scheme, width):
    page, asked, errors = browser.new_page(viewport={"width": width, "height": 700}, color_scheme=scheme), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    names = sorted(path.name for path in site.glob("*.html"))

    for name in names:
        page.goto(address + name)
        if shots := os.environ.get("SHOTS"):
            page.screenshot(path=Path(shots) / f"{Path(name).stem}-{scheme}-{width}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert page.evaluate(CUT_CELLS) == [], name
        assert page.evaluate(CONTRAST) >= 4.5 and page.evaluate(CUT_LABELS) == [], name
        red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
        assert (red < 128) == (scheme == "dark") and page.get_by_text("Simulated:").is_visible()

    assert (asked, errors) == ([address + name for name in names], [])


def test_the_smallest_phone_shows_the_figure_any_verdict_and_the_link_without_scrolling(browser, site):
    page = browser.new_page(viewport={"width": 320, "height": 568})
    page.goto((site / "index.html").as_uri())
    page.get_by_text("Simulated:").evaluate("label => label.parentElement.remove()")
    page.get_by_text("Can that be luck?").evaluate(
        "(question, words) => question.nextSibling.textContent = ' ' + words", max(Finding, key=len).value
    )

    box = page.get_by_role("link", name="Subscribe on Telegram").bounding_box()

    assert "against the closing prices" in page.locator(".headline").inner_text()
    assert page.locator(".headline").bounding_box()["y"] < box["y"] <= 568 - box["height"]


def test_a_reader_gets_from_the_first_page_to_a_tip_with_no_server(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / "index.html").as_uri())

    page.get_by_role("link", name="Football daily picks").click()
    assert page.get_by_role("img", name="Tips settled").is_visible()
    page.get_by_role("link", name="April 2026").click()
    page.get_by_role("link", name="March 2026").last.click()

    assert "Mar 2026" in page.get_by_role("listitem").first.inner_text()


def test_the_download_has_the_seal_that_the_page_shows(browser, address):
    page = browser.new_page()
    page.goto(address)
    page.get_by_role("link", name="Verify").click()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()

    lines = download.value.path().read_text().splitlines()
    assert verify(lines).seals[page.locator("#seal").inner_text()] == len(lines)
