"""Team game logs as stats.nba.com exports them: two rows a game."""

import re
from collections import defaultdict
from datetime import date, datetime

from betting.competitions.nba import NBA, PLAYOFFS, Box, BoxScore
from betting.competitions.rules import BASKETBALL
from betting.events.facts import Fact, Score
from betting.events.reports import EventReport, ParsedBatch, SourceRank
from betting.sources import Importer
from sources.formats.cells import Row
from sources.formats.dates import days
from sources.formats.files import expecting
from sources.formats.spreadsheets import count, number, read_table
from sources.nba.games import final, morning_after, untimed

COUNTS = "FGM", "FGA", "FG3M", "FG3A", "FTM", "FTA", "REB", "OREB", "AST", "STL", "BLK", "TOV"  # in `Box`'s order
REQUIRED = "GAME_ID", "GAME_DATE", "TEAM_ABBREVIATION", "MATCHUP", "PTS", *COUNTS
# By the first three of an id's ten digits. The rest are preseason and All-Star games, and other leagues'.
STAGES = {2: "", 4: PLAYOFFS, 5: PLAYOFFS, 6: "cup final"}
# Of a finished game: on the clock, with up to five overtimes, or its players' added up, which the files give loosely.
CLOCK_MINUTES, PLAYERS_MINUTES = (48, 73), 230
MATCHUP = re.compile(r"(\w+)\s*(@|vs?\.?)\s*(\w+)", re.IGNORECASE)


def parse(data: bytes, _path: str = "") -> ParsedBatch:
    with expecting("a file of NBA box scores"):
        table = read_table(data, REQUIRED)
    reading, dates = ParsedBatch(), days(table.column("game_date"), day_first=False)
    table.note_cut(reading)
    games: dict[int, dict[str, Row]] = defaultdict(dict)
    for row in table.records(reading):
        game = count(row["game_id"])  # a spreadsheet drops its zeros
        if game is None:
            row.skip("rows with no game id")
        elif game // 10**7 not in STAGES:
            row.skip("rows of preseason, All-Star and other leagues' games")
        elif not (day := dates[row["game_date"]]) or BASKETBALL.season_of(day) % 100 != game // 10**5 % 100:
            row.skip("rows with no valid date")  # an id's next two digits are its season
        else:
            team = row["team_abbreviation"].upper()
            games[game][team] = max(games[game].get(team, row), row, key=_progress)
    for game, teams in games.items():
        (day, *others), sides = {dates[row["game_date"]] for row in teams.values()}, _sides(teams)
        if others:
            reading.skip("games with two dates", f"game {game:010}")
        elif day and sides:
            reading.reports.append(_report(game, day, teams[sides[0]], teams[sides[1]], reading))
        else:
            fault = "no home side" if len(teams) == 2 else "other than two teams"
            reading.skip(f"games with {fault}", f"game {game:010}")
    return reading.unless_empty("game")


IMPORTER = Importer("nba-box", (".csv", ".xlsx"), parse)


def _sides(teams: dict[str, Row]) -> tuple[str, str] | None:
    """Return the home and away teams, or None if the rows disagree.

    At some neutral sites both teams are written as visitors.
    """
    found = (MATCHUP.fullmatch(row["matchup"].upper()) for row in teams.values())
    said = {(match[3], match[1]) if match[2] == "@" else (match[1], match[3]) for match in found if match}
    sides = said.pop() if len(said) == 1 else None
    return sides if sides and len(teams) == 2 and set(sides) == teams.keys() else None


def _report(game: int, day: date, home: Row, away: Row, reading: ParsedBatch) -> EventReport:
    facts: list[tuple[Fact, datetime]] = [untimed(day, STAGES[game // 10**7])]
    score, ours, theirs = final(home["pts"], away["pts"]), _box(home), _box(away)
    if _is_in_play(home, away):
        reading.skip("scores of games that are still in play", f"game {game:010}")
    elif score is None or not _fits_winner(score, home, away):
        reading.skip("impossible scores", f"game {game:010}")
    elif ours and theirs and Score(ours.points, theirs.points) == score:
        facts += [(score, morning_after(day)), (BoxScore(ours, theirs), morning_after(day))]
    else:
        facts.append((score, morning_after(day)))
        reading.skip("box scores that are incomplete or do not add up", f"game {game:010}")
    names = home["team_abbreviation"].upper(), away["team_abbreviation"].upper()
    return EventReport("nba-box", SourceRank.RECORD, NBA, *names, day, facts, slack=1)


def _progress(row: Row) -> tuple[bool, int]:
    """Return a key that sorts a team's rows by how far the game had got.

    Exports that were pasted together can hold a game both in play and finished.
    """
    return bool(_won_or_lost(row)), count(row["pts"]) or 0


def _won_or_lost(row: Row) -> str:
    letter = row["wl"][:1].upper()
    return letter if letter in ("W", "L") else ""


def _is_in_play(home: Row, away: Row) -> bool:
    """Say whether the game was still being played.

    `WL` is empty until the end. `MIN` is wrong for some finished games, so it serves only where that is missing.
    """
    if "wl" in home.columns:
        return not (_won_or_lost(home) and _won_or_lost(away))
    minutes = max(number(row["min"].partition(":")[0]) or 0 for row in (home, away))
    return 0 < minutes < CLOCK_MINUTES[0] or CLOCK_MINUTES[1] < minutes < PLAYERS_MINUTES


def _fits_winner(score: Score, home: Row, away: Row) -> bool:
    return _won_or_lost(home) + _won_or_lost(away) in ("", "WL" if score.home > score.away else "LW")


def _box(row: Row) -> Box | None:
    counts = [figure for name in COUNTS if (figure := count(row[name.lower()])) is not None]
    box = Box(*counts) if len(counts) == len(COUNTS) else None
    return box if box and box.is_possible else None
