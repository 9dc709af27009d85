import re

from tests.kit.cli import tipster

STORY = (
    "⭐ Larkfield v Marlstone", "Sharp price", "Your bet #1", "Saturday's picks", "🔮 The oracles' slip", "of 5 votes",
    "Treble: ", "Five oracles", "🔏 Seal",
    "🚫 Larkfield v Marlstone", "value has gone", "after leg 3 of 7", "all legs run", "Your own bets",
    "Deepest fall", "The oracles' slip: [+-]", "Dina egna spel",
)  # fmt: skip


def test_the_demo_tells_a_short_week_and_leaves_nothing_behind(tmp_path):
    done = tipster(tmp_path / "home", "demo", sports="football", telegram_token="1:unused")

    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(".*".join(STORY), done.stdout, re.DOTALL) and len(done.stdout.splitlines()) < 250
    assert list(tmp_path.iterdir()) == []
