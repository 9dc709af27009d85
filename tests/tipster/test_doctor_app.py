"""What `doctor` says of the Mini App's address."""

from jobs.runtime import locks
from tests.kit.app import app_running
from tests.kit.servers import serving
from tipster.doctor.app import examine_app
from tipster.settings import load


def test_doctor_tells_the_app_from_another_server_and_from_none(stage, home):
    def line(url):
        return examine_app(load(home=home, app_url=url)).line

    assert line("").startswith("💤 Mini App: not served")
    with app_running(stage.bot_context) as app:
        assert line(app.url).startswith(f"✅ Mini App: {app.url} answers. Telegram opens only https")
    assert line(app.url).startswith("💤") and "Tipster is not running" in line(app.url)

    locks.heartbeat(home).parent.mkdir(exist_ok=True)
    locks.heartbeat(home).touch()
    assert line(app.url).startswith("❌") and "does not answer" in line(app.url)
    for status, said in (200, "not with Tipster's app"), (502, "status 502. See that it leads to 127.0.0.1:8080"):
        with serving(lambda _asked, status=status: (status, b"")) as other:
            assert line(other).startswith("❌") and said in line(other)
