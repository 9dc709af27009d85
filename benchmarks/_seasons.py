"""Recorded season files as events' histories, without a database."""

from benchmarks import recorded
from sources.football.football_data.parser import parse
from tests.kit.builders import history_of


def seasons(league, years):
    files = (recorded(f"football/football-data/mmz4281/{y % 100:02}{(y + 1) % 100:02}/{league}.csv") for y in years)
    reports = (report for file in files for report in parse(file.read_bytes()).reports)
    return [
        history_of([(fact, at, "") for fact, at in report.facts], number, league, report.home, report.away)
        for number, report in enumerate(reports)
    ]
