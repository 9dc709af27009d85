from tests.kit.cli import tipster
from tipster.settings import SPORTS

SIGNS = {"football": "football/daily", "trotting": "V75", "nba": "nba/daily", "afl": "afl/daily"}


def test_the_demo_shows_a_week_of_every_sport_and_leaves_nothing_behind(tmp_path):
    done = tipster(tmp_path / "home", "demo", sports="football", telegram_token="1:unused")

    week, _, standing = done.stdout.partition("You: /bankroll")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(SIGNS[sport] in week for sport in SPORTS) and "oracle-slip" in week
    assert (
        week.index("⭐ Larkfield v Marlstone") < week.index("🚫 Larkfield v Marlstone") < week.index("value has gone")
    )
    assert "Results: " in week and "Deepest fall" in standing and "Simulated" in standing
    assert list(tmp_path.iterdir()) == []
