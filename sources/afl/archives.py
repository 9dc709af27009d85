"""Files that fill the workbook's gaps: rounds from AFL Tables, and the lines of 2010 to 2012 from Footywire."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.prices.bookmakers import AVERAGE
from betting.prices.quotes import Closing
from betting.sources import Importer
from sources.afl.rows import FINALS, GameRow, books, filled, games, json_rows, table_rows
from sources.formats.files import expecting
from sources.formats.lenient_json import Node
from sources.formats.spreadsheets import count, text_of

AFLTABLES_PRIORITY = 1  # below the workbook, and above Footywire
LINES_PRIORITY = 3  # above the workbook, which has no lines for Footywire's seasons
FIRST_OPENING_ROUND = 2024
LAST_OF_FOOTYWIRE = 2012  # some of its later lines were taken in play
LINE_PRICE = 1.91  # the usual one. The file gives only what was paid, which tells the result
LAST_ROUNDS = {2010: 22, 2011: 24, 2012: 23}  # Footywire numbers the finals on from these


def parse_afltables(data: bytes, _path: str = "") -> ParsedBatch:
    reading = ParsedBatch()
    required = ["date", "round", "home_team_name", "away_team_name", "home_team_score", "away_team_score"]
    with expecting("a file of AFL Tables results"):
        rows = table_rows(data, required, reading)
    return filled(reading, _afltables(rows))


def parse_footywire(data: bytes, _path: str = "") -> ParsedBatch:
    reading = ParsedBatch()
    with expecting("a file of Footywire's betting"):
        rows = json_rows(Node.parse(text_of(data)), "game", reading)
    return filled(reading, _footywire(rows))


AFLTABLES = Importer("afltables", (".csv",), parse_afltables)
FOOTYWIRE = Importer("footywire", (".json",), parse_footywire)


def _afltables(rows: Sequence[GameRow]) -> Iterator[EventReport]:
    for row, game in games(rows, "home_team_name", "away_team_name"):
        adds_up = all(
            row.adds_up(f"{side}_team_score", f"{side}_goals", f"{side}_behinds") for side in ("home", "away")
        )
        score = row.score("home_team_score", "away_team_score") if adds_up else None
        yield game.report(
            "afltables", SourceRank.SECONDARY, game.history(_round(row, game.day), score), priority=AFLTABLES_PRIORITY
        )


def _round(row: GameRow, day: date) -> str:
    """Return the round as the AFL and Squiggle count it. AFL Tables calls the Opening Round 1, where they call it 0."""
    if re.search(r"final|^[eqspg]f$", row["round"], re.IGNORECASE):
        return FINALS
    number = row.value("round", count)
    return str(number - (day.year >= FIRST_OPENING_ROUND)) if number else ""


def _footywire(rows: Sequence[GameRow]) -> Iterator[EventReport]:
    for row, game in games(rows, "home_team", "away_team"):
        if game.day.year > LAST_OF_FOOTYWIRE:
            row.skip(f"games after {LAST_OF_FOOTYWIRE}, whose lines the workbook has more reliably")
            continue
        number = row.value("round_number", count) or 0
        stage = FINALS if number > LAST_ROUNDS.get(game.day.year, number) else str(number or "")
        facts = game.history(stage, row.score("home_score", "away_score"))
        yield game.report("footywire", SourceRank.SECONDARY, facts)
        winner, line = row.odds("home_win_odds", "away_win_odds"), row.line("home_line_odds", "away_line_odds")
        if line == 0 and not (winner and max(winner) < 2.1):  # between even teams, 0 is a real line
            row.skip("lines of 0 that stand for none")
            line = None
        if closing := books(AVERAGE, winner, line, (LINE_PRICE, LINE_PRICE)):  # no bookmaker is named
            yield game.report(
                "footywire", SourceRank.SECONDARY, [(Closing(tuple(closing)), game.start)], priority=LINES_PRIORITY
            )
