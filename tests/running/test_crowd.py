"""What one chat costs must not grow with the crowd. It is counted in SQLite's instructions, which no load disturbs."""

from sqlalchemy import Engine, event

from betting.preferences import Preferences
from storage.chats import chats
from storage.db.database import Database
from tests.kit.stage import Stage


def instructions_a_chat(home, football, crowd):
    stage, ticks = Stage(Database(home / "tipster.db"), football), []
    with stage.database.write() as session:
        for chat in range(1, crowd + 1):
            chats.subscribe(session, chat, None, Preferences(), ["football/daily"], stage.clock.now)
    for home_side in "ABC":
        stage.fixture(home_side, f"Not {home_side}")

    def count(connection):
        connection.connection.driver_connection.set_progress_handler(lambda: ticks.append(1), 20)

    event.listen(Engine, "begin", count)
    try:
        stage.publish()
        assert len(stage.deliver()) == crowd
        stage.result("A", "Not A", 1, 0)
        stage.settle()
        assert len(stage.deliver()) == crowd
    finally:
        event.remove(Engine, "begin", count)
        stage.database.close()
    return len(ticks) / crowd


def test_a_chat_in_a_crowd_is_no_dearer_to_tip_and_to_pay(tmp_path, football):
    few, many = (instructions_a_chat(tmp_path / str(crowd), football, crowd) for crowd in (15, 75))
    assert many < 1.05 * few
