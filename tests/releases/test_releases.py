"""The database of every release, this one included, opens whole."""

import lzma
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from bot import commands, routing  # noqa: F401
from jobs.check import check
from jobs.operator_alerts import alert_operators
from jobs.settle import settle
from storage import bets, facts, forecasts, journal
from tests.kit.subscribers import deliver
from tests.releases.make import END
from tipster.simulation import Simulation

DUMPS = sorted(Path(__file__).parent.glob("*.sql.xz"))
COUNTS = "SELECT count(*), sum(amount), (SELECT count(*) FROM tip), (SELECT count(*) FROM fact) FROM ledger"


def test_this_release_has_left_its_database():
    assert f"{version('tipster')}.sql.xz" in [dump.name for dump in DUMPS], "run `make fixture`"


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)
def test_a_release_s_database_is_read_whole_and_goes_on_working(dump, tmp_path, every_sport, caplog):
    with closing(sqlite3.connect(tmp_path / "tipster.db")) as connection:
        connection.executescript(lzma.decompress(dump.read_bytes()).decode())
        before = connection.execute(COUNTS).fetchone()
    world = Simulation(tmp_path, list(every_sport.values()), END)

    assert check(world.job_context) == []  # which reads every fact, wager, outcome and setting
    with world.database.read() as session:
        for sport in every_sport:
            assert forecasts.of_events(session, [event.id for event in facts.events(session, sport, END)])
        assert {tip.strategy.partition("/")[0] for tip in journal.record(session) if tip.outcome} >= {
            "football",
            "trotting",
            "nba",
            "afl",
        }
        assert {held.bet.outcome is None for held in bets.of_chat(session, 1)} == {True, False}
    for sport in every_sport.values():
        settle(world.job_context, sport)
    alert_operators(world.job_context)
    assert deliver(world.bot_context) == [(1, "A notice that is still to be sent.")]
    for command in ("/tips", "/bets", "/export", "/record", "/settings"):
        assert routing.typed(command).answer(routing.CommandContext(world.bot_context, 1, 1)).paragraphs
    assert [record.message for record in caplog.records if record.exc_info] == []
    with world.database.read() as session:
        assert session.connection().exec_driver_sql(COUNTS).one() == before
    world.database.close()
