import os
import shutil

import pytest

from tests.kit.race_day_fixtures import day, morning, start  # noqa: F401 - they are fixtures

BROWSERS = "chromium", "chromium-browser", "google-chrome"


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright  # `make test` does not install it

    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.fail("Install Chromium, or name its program in CHROMIUM.", pytrace=False)
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[offline, "--disable-gpu", "--disable-quic"])
