"""The app in a real browser, as Telegram or a sign-in link opens it."""

import json
import os
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from services import sign_in
from services.access import Caller
from tests.kit.app import init_data

WIDTHS = 320, 390, 1280
DARK = {
    "bg_color": "#17212b", "secondary_bg_color": "#232e3c", "text_color": "#f5f5f5", "link_color": "#6ab3f3",
    "button_color": "#2b5278", "button_text_color": "#ffffff",
}  # fmt: skip
CLIENT = (
    "window.sent = []; window.TelegramWebviewProxy = {postEvent: (type, data) => sent.push([type, JSON.parse(data)])}"
)
# The least contrast of any text with what lies behind it, as WCAG defines that.
CONTRAST = """() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(part => part / 255)
    .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, place) => sum + part * [0.2126, 0.7152, 0.0722][place], 0.05);
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const ratios = [...document.body.querySelectorAll("*")].filter(element => element.textContent.trim()).map(element =>
    light(getComputedStyle(element)[element.tagName === "text" ? "fill" : "color"]) / light(behind(element)));
  return Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)));
}"""


@contextmanager
def opened(browser, app, width, path="/value", user=7):
    """A phone is in Telegram, and dark if it is narrow. A wide screen is a browser that a link has signed in."""
    is_phone, errors = width < 600, []
    context = browser.new_context(viewport={"width": width, "height": 700}, has_touch=is_phone, is_mobile=is_phone)
    page = context.new_page()
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: "Failed to load" in said.text or errors.append(said.text))
    if is_phone:
        page.add_init_script(CLIENT)
        launch = {"tgWebAppData": init_data(user, app.bot_context.clock()), "tgWebAppVersion": "8.0"}
        launch["tgWebAppThemeParams"] = json.dumps(DARK if width == 320 else {})
        page.goto(f"{app.url}/?{urlencode({'open': path})}#{urlencode(launch)}")
    else:
        page.goto(sign_in.link(Caller(app.bot_context, user, user)).replace("/#", f"/?{urlencode({'open': path})}#"))
    page.wait_for_selector("h1")
    yield page
    context.close()
    assert errors == []


def use(page, selector):
    """Tap it on a phone, and press it by the keyboard on a wide screen."""
    target = page.locator(selector).first
    if page.viewport_size["width"] < 600:
        target.tap()
    else:
        target.press("Space" if target.evaluate("each => each.matches('input')") else "Enter")


def look(page, name):
    """Check that the screen fits and can be read, and keep a screenshot if SHOTS names a folder."""
    width = page.viewport_size["width"]
    if shots := os.environ.get("SHOTS"):
        page.screenshot(path=Path(shots) / f"app-{name}-{width}.png", full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= width, name
    assert page.evaluate(CONTRAST) >= 4.5, name
