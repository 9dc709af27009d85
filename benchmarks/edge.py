"""The night's refit of the learnt edge, on a year of samples from every sport."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import Figure
from betting.competitions.competition import competition_of
from betting.edge.inputs import inputs_of
from betting.edge.samples import SETTLES, Sample
from betting.edge.segments import segment_of
from betting.events.facts import Schedule
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.markets import Pick, market_of
from betting.prices.quotes import Closing, MarketOdds
from jobs.modelling.learn_edge import learn_edge
from jobs.runtime.context import JobContext
from storage.db.driver import execute
from storage.events import edges, facts
from storage.ingest.recorder import Recorder
from tipster import sports
from tipster.settings import Settings
from tipster.wiring import open_job_context

NOW = datetime(2026, 6, 1, 4, tzinfo=UTC)
MATCHES = {"E0": 2_500, "SC3": 11_000, "UCL": 1_500, "WC": 600, "NBA": 1_300, "AFL": 220}
MATCHES |= {"NFL": 290, "NCAAF": 900, "NHL": 1_400, "MLB": 2_500}
SOURCES = ("Pinnacle",), ("Smarkets",), ("Polymarket",)
HOURS = 140, 100, 50, 24, 12, 6, 3, 1.5  # each match has a pick near value all week, against every kind of source


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as home:
        settings = Settings.model_construct(home=Path(home))
        context = replace(open_job_context(settings), clock=lambda: NOW)
        for code, count in MATCHES.items():
            _store_a_year(context, code, count)
        with context.database.write() as session:  # earlier nights have closed all but the last weeks' samples
            old = "UPDATE sample SET clv = (id * 7919 % 201 - 100) / 1000.0 WHERE start < ?"
            execute(session, old, str((NOW - SETTLES).date()))
            (samples,) = execute(session, "SELECT count(*) FROM sample").fetchone()
        began = time.perf_counter()
        for sport in sports.every(settings).values():
            learn_edge(context, sport)
        took = time.perf_counter() - began
        with context.database.read() as session:
            closes = sum(fit.closes for fit in edges.every_fit(session))
        context.database.checkpoint()
        yield Figure(f"edge: a refit on {samples:,} samples", took, "s", at_most=12)
        yield Figure(
            "edge: closes that it learnt from", closes, "closes", at_least=sum(MATCHES.values()) * len(SOURCES)
        )
        yield Figure("edge: the database", context.database.path.stat().st_size / 2**20, "MB")
        context.database.close()


def _store_a_year(context: JobContext, code: str, count: int) -> None:
    competition, dice = competition_of(code), Random(1)
    market = competition.rules.main_market
    sides = len(market_of(market).selections)
    close = Closing((MarketOdds("Pinnacle", market, None, (sides * 0.98,) * sides),))
    reports = []
    for number in range(count):
        start = NOW - timedelta(days=1 + 364 * number / count)
        said = [(Schedule(start.date(), start), start - timedelta(7)), (close, start)]
        teams = f"{code} home {number}", f"{code} away {number}"
        reports.append(EventReport(competition.results, SourceRank.RECORD, code, *teams, start.date(), said))
    Recorder(context.database, competition.sport, lambda namespace: {}, live=False).record(ParsedBatch(reports), NOW)
    with context.database.write() as session:
        for event in facts.events(session, competition.sport, NOW):
            for hours in HOURS if event.competition == code else ():
                odds, ahead = sides * dice.uniform(0.97, 1.04), timedelta(hours=hours)
                inputs = inputs_of(odds, ahead, 1 / sides, dice.gauss(1 / sides, 0.01), dice.gauss(1 / sides, 0.04))
                terms = "Bet365", odds, event.start - ahead, event.start, inputs, inputs[1], inputs[1] > 0.01
                segments = (segment_of(code, firms, False) for firms in SOURCES)
                edges.add(session, [Sample(event.id, Pick(market, "home"), each, *terms) for each in segments])
