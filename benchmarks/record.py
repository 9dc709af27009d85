"""What /record costs as the record grows. The asking chat has bet on every tip, and new ones have just come."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
from sqlalchemy import insert
from sqlmodel import Session

from benchmarks import Figure, fastest
from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Tip
from betting.preferences import Preferences
from betting.tips.journal import Published
from bot import commands  # noqa: F401
from bot.charts import bankroll
from bot.core import routing
from services.context import BotContext
from storage.chats import chats
from storage.db.database import Database
from storage.db.tables import BetRow, EventRow, JournalRow, TipRow, WagerRow
from storage.tips import journal, summaries
from tests.kit.builders import FRIDAY, KICK_OFF, wager
from tests.kit.sports import in_editions

FEW, MANY, CHATS = 3_600, 36_000, 8
STRATEGIES = "football/value", "football/daily", "football/form"
ASKED = "/record", "/record football/value"


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        few, many = (_home(Path(folder) / f"{tips}.db", tips) for tips in (FEW, MANY))
        for command in ASKED:
            small, large = (_seconds(path, command) for path in (few, many))
            yield Figure(f"{command}: ten times the tips ({large * 1000:.0f} ms)", large / small, at_most=2)
        name = f"{CHATS} chats ask of {MANY:,} tips"
        yield Figure(name, _in_new_process(many), "MB", at_most=200)
        with closing(Database(many)) as database, database.write() as session:
            session.connection().exec_driver_sql("DELETE FROM mark WHERE name = 'summaries/'")
        yield Figure(f"{name}, before any job has summed them up", _in_new_process(many), "MB", at_most=200)


def _context(database: Database) -> BotContext:
    return BotContext(database=database, clock=lambda: FRIDAY, sports=list(in_editions().values()))


def _ask(context: BotContext, command: str) -> None:
    reply = routing.typed(command).answer(routing.CommandContext(context, 1, 1))
    assert reply.attachment or command == "/record"


def _seconds(path: Path, command: str) -> float:
    with closing(Database(path)) as database:
        return fastest(partial(_ask, _context(database), command), runs=5, timer=time.process_time)


def _in_new_process(path: Path) -> float:
    # A child of this process would inherit its peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_peak_megabytes, path).result()


def _peak_megabytes(path: Path) -> float:
    import tipster.service  # noqa: F401  # all that the bot loads

    bankroll.warm_up()
    with closing(Database(path)) as database, ThreadPoolExecutor(CHATS) as threads:
        context = _context(database)
        for command in ASKED:
            list(threads.map(partial(_ask, context), [command] * CHATS))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _home(path: Path, tips: int) -> Path:
    with closing(Database(path)) as database:
        with database.write() as session:
            chats.subscribe(session, 1, None, Preferences(), [], FRIDAY)
            _fill(session, tips)
        summaries.refresh(database)  # as `settle` does
        with database.write() as session:
            days = {"first_day": KICK_OFF.date(), "last_day": KICK_OFF.date()}
            session.add(EventRow(id=1, sport="football", key="", competition="E0", home="A", away="B", **days))
            for strategy in STRATEGIES:
                journal.publish(session, "football", strategy, Tip(wager(), 1_00), FRIDAY)
    return path


def _fill(session: Session, tips: int) -> None:
    """Ten a day, each of them settled."""

    def encoded(value: object) -> str:
        return msgspec.json.encode(value).decode()

    dice = Random(1)
    rows: dict[type, list[dict[str, object]]] = {WagerRow: [], TipRow: [], JournalRow: [], BetRow: []}
    for n in range(1, tips + 1):
        start, paid, strategy = KICK_OFF + timedelta(days=n / 10), dice.choice([0, 2]), dice.choice(STRATEGIES)
        terms = wager(event=n, start=start, chance=0.52)
        terms = msgspec.structs.replace(terms, reference=dice.choice(["Smarkets", "Matchbook", "Polymarket"]))
        outcome = encoded(Outcome((paid, 1), (LegOutcome(paid, (1, 0)),), clv=dice.gauss(0, 0.05)))
        stored = {"digest": str(n), "start": start, "body": encoded(terms), "outcome": outcome}
        rows[WagerRow].append({"id": n, "sport": "football", **stored})
        rows[TipRow].append({"id": n, "strategy": strategy, "wager_id": n})
        rows[JournalRow].append({"at": FRIDAY, "tip_id": n, "kind": "published", "body": encoded(Published(1_00))})
        placed = {"stake": 1_00, "placed_at": FRIDAY, "told_at": FRIDAY, "payout": paid * 1_00}
        rows[BetRow].append({"bankroll_id": 1, "wager_id": n, "tip_id": n, "strategy": strategy, **placed})
    for table, its in rows.items():
        session.connection().execute(insert(table), its)
