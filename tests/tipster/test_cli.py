"""The command line, as its user runs it."""

import gzip
import subprocess
import sys
import zipfile

import pytest

from tests.kit.bot_api import BotApi
from tests.kit.cli import tipster
from tests.kit.servers import serving
from tests.sources.football.test_football_data import CLEAN, FIXTURES, file


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def test_a_folder_is_searched_and_a_second_import_changes_nothing(home, tmp_path):
    folder = tmp_path / "saved"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "E0.CSV.gz").write_bytes(gzip.compress(CLEAN))
    (folder / "notes.txt").write_text("not a table")
    (folder / "other.csv").write_text("Item,Price")
    with zipfile.ZipFile(folder / "lists.zip", "w") as archive:
        for name, odds in {"a.csv": 2.0, "b.csv": 2.1}.items():  # two copies of one edition that disagree
            archive.writestr(name, file(FIXTURES, f"E0,25/04/2026,15:00,A,B,{odds},3.5,4,,,"))

    first, second = (tipster(home, "import", "football-data", folder) for _ in range(2))

    other, tally = first.stderr.splitlines()
    assert (first.returncode, first.stdout, tally) == (0, "", "Read 4 events in 3 files: 8 new facts.")
    assert "other.csv: not a football-data file" in other
    assert second.stderr.endswith("Read 4 events in 3 files: nothing new.\n")


def test_a_file_that_is_no_season_file_gets_a_line_and_stops_no_other(home, tmp_path):
    for name, data in {
        "good.csv": CLEAN,
        "shopping.csv": b"Item,Price\nMilk,1\n",
        "torn.csv.gz": b"\x1f\x8b\x08",
    }.items():
        (tmp_path / name).write_bytes(data)

    done = tipster(home, "import", "football-data", "good.csv", "shopping.csv", "torn.csv.gz")

    torn, shopping, tally = done.stderr.splitlines()
    assert torn.startswith("torn.csv.gz: it cannot be opened") and "no column Date, HomeTeam" in shopping
    assert (done.returncode, tally) == (1, "Read 2 events in 1 file: 6 new facts.")


@pytest.mark.parametrize(
    ("words", "settings", "cause"),
    [
        (["import", "football-data", "nowhere.csv"], {}, "no file or folder nowhere.csv"),
        (["export", "bets", "--chat", "5" * 20], {}, "No chat has the id 5"),
        (["--now", "yesterday", "export", "bets"], {}, "TIPSTER_NOW"),
        (["export", "bets"], {"leagues": "e0, XX"}, "TIPSTER_LEAGUES: 'XX' is not one of E0"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(database, words, settings, cause):
    done = tipster(database.path.parent, *words, **settings)

    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1


def test_a_wrong_token_gets_one_line_that_does_not_show_it(home):
    with serving(BotApi().answer) as url:
        done = tipster(home, "run", telegram_url=url, telegram_token="99:wrong-and-secret")

    assert done.stderr == "Telegram refused TIPSTER_TELEGRAM_TOKEN. Copy it again from @BotFather.\n"
    assert done.returncode == 1


def test_a_home_with_live_tips_cannot_be_replayed(stage):
    stage.fixture()
    stage.publish()

    done = tipster(stage.job_context.home, "--now", "2026-04-01T12:00Z", "export", "bets")

    assert done.returncode == 1 and "has published live tips" in done.stderr


def test_a_replays_export_says_so_beside_its_csv(database):
    done = tipster(database.path.parent, "--now", "2026-04-01T12:00Z", "export", "bets")

    assert done.stdout.startswith("bet,strategy,") and done.stderr.startswith("Replay: ")


def test_the_bot_process_loads_nothing_heavy():
    script = (
        "import sys, tipster.service, tipster.settings, tipster.sports\n"
        "for sport in tipster.sports.every(tipster.settings.Settings.model_construct()).values():\n"
        "    sport.aliases(sport.name)\n"
        "print(*{'pandas', 'sklearn', 'scipy', 'tensorflow', 'keras', 'numba'} & sys.modules.keys())"
    )

    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
