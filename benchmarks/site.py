"""What the site and `verify` cost as the record grows. Each tip has its match, result and forecast."""

import io
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, redirect_stdout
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
from betting.events.facts import Schedule, Score
from betting.forecasts.forecasts import MatchForecast
from betting.tips.journal import Published, Settled
from jobs.runtime.context import JobContext
from storage.db.database import Database
from storage.db.tables import EventRow, FactRow, ForecastRow, JournalRow, TipRow, WagerRow
from storage.tips import chain
from tests.kit.builders import FRIDAY, KICK_OFF, leg, wager
from tests.kit.sports import in_editions
from tipster.cli.proof import verify
from tipster.site import write_site
from web.site.pages import RECORD

FEW, MANY = 1_000, 10_000
STRATEGIES = "football/value", "football/daily", "football/form"


def measure() -> Iterator[Figure]:
    few, many = _seconds(FEW), _seconds(MANY)
    for name, seconds in many.items():
        yield Figure(f"{name}: ten times the tips ({seconds:.1f} s for {MANY:,})", seconds / few[name], at_most=12)


def _seconds(tips: int) -> dict[str, float]:
    with TemporaryDirectory() as folder, closing(Database(Path(folder) / "tipster.db")) as database:
        with database.write() as session:
            fill(session, tips)
        home, end = Path(folder), KICK_OFF + timedelta(days=tips / 10 + 1)
        sports = list(in_editions().values())
        context = JobContext(home=home, database=database, clock=lambda: end, sports=sports, client=None)
        works = {
            "site": partial(write_site, context, home / "site", open_tips=False),
            "verify": partial(verify, home / "site" / RECORD),
        }
        with redirect_stdout(io.StringIO()):
            return {name: fastest(work, timer=time.process_time) for name, work in works.items()}


def fill(session: Session, tips: int) -> None:
    """Ten a day, each of them settled."""

    def encoded(value: object) -> str:
        return msgspec.json.encode(value).decode()

    dice = Random(1)
    rows: dict[type, list[dict[str, object]]] = defaultdict(list)
    for n in range(1, tips + 1):
        start, chance = KICK_OFF + timedelta(days=n / 10), dice.uniform(0.15, 0.75)
        has_won, cents = dice.random() < chance, round(103 / chance)
        score, days = (int(has_won), 0), {"first_day": start.date(), "last_day": start.date()}
        teams = {"competition": "E0", "home": "Ashwick", "away": "Dunmere"}
        rows[EventRow].append({"id": n, "sport": "football", "key": "", "ended": True, **teams, **days})
        for fact, at in ((Schedule(start.date(), start), FRIDAY), (Score(*score), start + timedelta(hours=2))):
            said = {"kind": fact.kind, "role": fact.role, "body": encoded(fact), "dated": at, "known_at": at}
            rows[FactRow].append({"event_id": n, "sport": "football", "origin": "", "rank": 100, **said})
        forecast = encoded(MatchForecast(chance, 1 - chance, 0))
        rows[ForecastRow].append({"event_id": n, "model": "form", "kind": "match", "body": forecast, "basis": FRIDAY})
        terms = wager(msgspec.structs.replace(leg(event=n, start=start, odds=cents / 100, chance=chance), home=f"A{n}"))
        outcome = Outcome((cents * has_won, 100), (LegOutcome(cents * has_won / 100, score),), dice.gauss(0.02, 0.05))
        stored = {"digest": str(n), "start": start, "body": encoded(terms), "outcome": encoded(outcome)}
        rows[WagerRow].append({"id": n, "sport": "football", **stored})
        rows[TipRow].append({"id": n, "strategy": dice.choice(STRATEGIES), "wager_id": n})
        rows[JournalRow].append({"at": FRIDAY, "tip_id": n, "kind": "published", "body": encoded(Published(100_00))})
        rows[JournalRow].append({"at": start, "tip_id": n, "kind": "settled", "body": encoded(Settled(outcome))})
    for table, its in rows.items():
        session.connection().execute(insert(table), its)
    chain.extend(session)
