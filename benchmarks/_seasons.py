"""Recorded season files as dossiers, without a database."""

from benchmarks import recorded
from betting.events import EventHistory, Known
from sources.football_data.parser import parse


def seasons(league, years):
    files = (recorded(f"football/football-data/mmz4281/{y % 100:02}{(y + 1) % 100:02}/{league}.csv") for y in years)
    reports = (report for file in files for report in parse(file.read_bytes()).reports)
    return [
        EventHistory(number, league, report.home, report.away, [Known.of(fact, at) for fact, at in report.facts])
        for number, report in enumerate(reports)
    ]
