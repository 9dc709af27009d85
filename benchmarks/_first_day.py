"""What the publishers' sites held on one Saturday: recorded pages as far as there are any, and else simulated ones."""

import csv
import gzip
import io
import json
import lzma
from collections import defaultdict
from datetime import UTC, datetime
from html import escape

import openpyxl

from benchmarks import recorded
from sources.afl import workbook
from sources.atg import source as atg
from sources.football.football_data import source as football_data
from sources.football.football_data.leagues import MAIN, codes_of
from sources.nba import sbr
from sources.simulated import afl, espn, trotting

NOW = datetime(2026, 4, 18, 8, tzinfo=UTC)  # just after the day's picks are due
SEASONS = "2021", "2122", "2223", "2324", "2425", "2526"
RECORDED_LEAGUES = "E0", "E1", "D1", "SP1", "I1", "F1"


class RecordedSite:
    def __init__(self):
        self.pages = dict([*_football(), *_trotting(), *_nba(), *_afl()])

    def answer(self, url, now):
        return self.pages.get(url)


class NbaSite:
    """The football is recorded, so ESPN must list none that is invented."""

    def answer(self, url, now):
        return None if "/soccer/" in url else espn.answer(url, now)


def sites():
    return [RecordedSite(), trotting, NbaSite(), afl]


def fixtures():
    """As tips name them."""
    rows = csv.DictReader(recorded("football/football-data/fixtures.csv").read_text("utf-8-sig").splitlines())
    return [f"{row['HomeTeam']} v {row['AwayTeam']}" for row in rows]


def _football():
    """A default start reads 22 leagues. Each that is not recorded gets a recorded one's files, with other names."""
    yield f"{football_data.BASE}/fixtures.csv", recorded("football/football-data/fixtures.csv").read_bytes()
    for place, league in enumerate(codes_of(MAIN)):
        like = league if league in RECORDED_LEAGUES else RECORDED_LEAGUES[place % len(RECORDED_LEAGUES)]
        for season in SEASONS:
            file = recorded(f"football/football-data/mmz4281/{season}/{like}.csv")
            rows = csv.DictReader(file.read_text("utf-8-sig", errors="replace").splitlines())
            writer = csv.DictWriter(text := io.StringIO(), rows.fieldnames, extrasaction="ignore")
            writer.writeheader()
            for row in rows:
                if row["Date"] and row["Date"].split("/")[::-1] < f"{NOW:%Y/%m/%d}".split("/"):
                    teams = {side: f"{row[side]} {league}" for side in ("HomeTeam", "AwayTeam") if like != league}
                    writer.writerow(row | teams | {"Div": league})
            yield f"{football_data.BASE}/mmz4281/{season}/{league}.csv", text.getvalue().encode()


def _trotting():
    days = defaultdict(lambda: defaultdict(list))
    for file in recorded("trotting/history").glob("games_*.jsonl.xz"):
        for line in lzma.decompress(file.read_bytes()).splitlines():
            game = json.loads(line)
            kind, day, *_ = game["id"].split("_")
            if day < str(NOW.date()):
                days[day][kind].append({"id": game["id"], "races": [race["id"] for race in game["races"]]})
                yield f"{atg.BASE}/games/{game['id']}", line
    for day, games in days.items():
        yield f"{atg.BASE}/calendar/day/{day}", json.dumps({"date": day, "games": games}).encode()


def _nba():
    """The archive now serves as pages the seasons that were recorded as workbooks."""
    for file in recorded("nba/lines/sbr").iterdir():
        url = f"{sbr.BASE}/nba-odds-{file.name.removeprefix('nba_odds_')[:7]}/"
        if file.suffix == ".gz":
            yield url, gzip.decompress(file.read_bytes())
        else:
            rows = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row if cell is not None) for row in _rows(file))
            yield url, f"<table>{''.join(f'<tr>{row}</tr>' for row in rows if row)}</table>".encode()


def _afl():
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Data")
    for row in _rows(recorded("afl/aussportsbetting_afl_2026-07-27.xlsx")):
        if not isinstance(row[0], datetime) or row[0].date() < NOW.date():
            sheet.append(row)
    book.save(content := io.BytesIO())
    yield workbook.URL, content.getvalue()


def _rows(file):
    return openpyxl.load_workbook(io.BytesIO(file.read_bytes()), read_only=True, data_only=True).worksheets[0].values
