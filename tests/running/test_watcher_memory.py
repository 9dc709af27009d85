"""The watcher keeps the board in memory, but SQLite stays the truth."""

from dataclasses import replace
from datetime import timedelta

from sqlmodel import select

from jobs.runtime.tasks import catch_up
from storage.db.tables import PageRow
from storage.tips import journal, open_tips
from tests.kit.builders import FRIDAY
from tipster import sports
from tipster.settings import Settings
from tipster.simulation import Simulation


def world_in(home):
    football = sports.every(Settings.model_construct(leagues=("E0",), kambi="ubse"))["football"]
    return Simulation(home, [replace(football, strategies=football.strategies[:2], league_table=None)], FRIDAY)


def test_a_watcher_that_is_restarted_before_every_poll_decides_the_same(tmp_path):
    kept, restarted = world_in(tmp_path / "kept"), world_in(tmp_path / "restarted")
    while (now := kept.clock.now + timedelta(minutes=90)) <= FRIDAY + timedelta(days=1):
        kept.at(now)
        restarted.clock.now = now
        catch_up(replace(restarted.job_context))  # a copy keeps nothing

    with kept.database.read() as one, restarted.database.read() as other:
        assert list(journal.lines(one)) == list(journal.lines(other)) != []
        assert [tip.availability for tip in open_tips.read(one)] == [tip.availability for tip in open_tips.read(other)]


def test_a_feed_s_old_pages_are_pruned_but_those_of_the_history_stay(tmp_path):
    world = world_in(tmp_path)
    old = {"sport": "football", "read_at": FRIDAY - timedelta(days=61)}
    with world.database.write() as session:
        session.add_all(PageRow(url=f"old/{name}", source=name, **old) for name in ("espn-soccer", "football-data"))

    world.at(FRIDAY)

    with world.database.read() as session:
        assert [url for url in session.exec(select(PageRow.url)) if url.startswith("old/")] == ["old/football-data"]
