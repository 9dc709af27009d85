"""Storing each league's table with its ratings and chances, so that the bot can draw it without a model."""

from datetime import timedelta

from betting.competitions.competition import competition_of
from betting.forecasts.board import FORM
from betting.sport import Sport
from jobs.modelling.model_store import ModelStore
from jobs.runtime.context import JobContext
from storage.db.state import State
from storage.events import facts, league_tables
from storage.events.league_tables import TABLES

SEASON = timedelta(days=450)  # back to the start of the last one, until the next begins
OLDER_RESULTS = 1000  # so many more in the model, as when history is read, move every league's ratings
_BASES = State("league-table-basis", str)  # what each table was worked out from; and all of a sport's together


def store_tables(context: JobContext, sport: Sport) -> None:
    """Store the leagues' tables whose results or ratings have changed.

    The others are left, as a season takes a while to read and to simulate.
    """
    if sport.league_table is None:
        return
    store, now = ModelStore(context.home, sport.name), context.clock()
    days = now.date() - SEASON, now.date() + SEASON
    with context.database.read() as session:
        results, bases = league_tables.newest_results(session, sport.name, days[0], now), _BASES.all(session)
    leagues = [code for code in sport.competitions if code in results and competition_of(code).table]
    whole = f"{store.stamp(FORM)} {[results[code] for code in leagues]}"
    trained = store.load(FORM) if whole != bases.get(sport.name) else None
    if trained is None or trained.watermark[1] > now:
        return
    for code in leagues:
        learnt = len(trained.learnt) // OLDER_RESULTS
        basis = f"{results[code]} {trained.latest.get(code)} {trained.merges} {learnt}"
        if basis == bases.get(code):
            continue
        with context.database.read() as session:
            events = facts.of_competition(session, sport.name, code, days, now)
        table = sport.league_table(trained.model, events, now)
        with context.database.write() as session:
            if table:
                TABLES.put(session, table, code)
            _BASES.put(session, basis, code)
    with context.database.write() as session:
        _BASES.put(session, whole, sport.name)
