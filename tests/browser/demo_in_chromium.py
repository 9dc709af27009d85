"""`tipster demo --app`, as its user runs it."""

import signal
import subprocess

from tests.kit.cli import command, environment


def test_the_printed_link_opens_value_tips_and_own_bets_and_ctrl_c_leaves_nothing_behind(browser, tmp_path):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    env = environment() | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command(tmp_path / "home", "demo", "--app"), cwd=tmp_path, env=env, **pipes) as demo:
        try:
            page = browser.new_page()
            page.goto(next(line for line in demo.stdout if "#signin=" in line).strip())
            tip = page.locator("article", has_text="Larkfield v Marlstone").first
            chance = tip.inner_text().partition("Our chance ")[2].split()[0]
            tip.locator("h2 a").click()
            assert chance in page.inner_text("#fair")
            page.locator("a[href='/mine']").first.click()
            page.get_by_text("Hirschbach").first.wait_for()
            page.close()
        finally:
            demo.send_signal(signal.SIGINT)
        assert (demo.wait(15), demo.stderr.read()) == (0, "")
    assert list(tmp_path.iterdir()) == []
