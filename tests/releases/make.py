"""`make fixture`: dump a small database of the simulated world, for every later release to open.

Run it once as a release is cut. A dump that has been released is never made again.
"""

import logging
import lzma
import sqlite3  # noqa: TID251 - only this driver can dump, and the database is closed by then
from contextlib import closing
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from betting.notices import Recovered
from storage.chats import chats, outbox
from storage.money import ledger
from tests.kit.builders import utc
from tests.kit.subscribers import deliver, join
from tipster import sports
from tipster.settings import Settings
from tipster.simulation import Simulation

START, END = utc("2026-04-16T08:10"), utc("2026-04-24T16:10")  # a settled weekend, and the next one's open tips
# History would make it large, and has no format that the last few weeks lack.
THIN = """
CREATE TEMP TABLE old AS SELECT id FROM event WHERE last_day < '2026-04-11' AND id NOT IN (SELECT event_id FROM leg);
DELETE FROM fact WHERE event_id IN old;
DELETE FROM quote_change WHERE quote_id IN (SELECT id FROM quote WHERE event_id IN old);
DELETE FROM quote WHERE event_id IN old;
DELETE FROM forecast WHERE event_id IN old;
DELETE FROM link WHERE event_id IN old;
DELETE FROM event WHERE id IN old;
"""


def make(home):
    settings = Settings.model_construct(leagues=("E0",), contact="me@example.org")
    world = Simulation(home, list(sports.in_use(settings).values()), START)
    for chat in (1, 2, 3, 4):
        join(world.bot_context, chat, "Europe/Stockholm", everything=chat == 1)
    while (now := world.clock.now + timedelta(hours=4)) <= END:
        world.at(now)
        deliver(world.bot_context)
        if now == START + timedelta(days=2):
            with world.database.write() as session:
                ledger.open_bankroll(session, 2, now)
                chats.unsubscribe(session, 3)
                chats.forget(session, 4)
    with world.database.write() as session:
        outbox.post_notice(session, [1], Recovered("A notice that is still to be sent"), END)
    world.database.close()
    with closing(sqlite3.connect(world.database.path)) as connection:
        connection.executescript(THIN)
        return "\n".join(connection.iterdump()).replace(str(home), "/data")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as folder:
        dump = make(Path(folder))
    target = Path(__file__).with_name(f"{version('tipster')}.sql.xz")
    target.write_bytes(lzma.compress(dump.encode()))
    print(f"{target}: {target.stat().st_size / 1000:.0f} kB")
