"""What ESPN's scoreboards have in common, whatever the sport."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from betting.prices.odds import written
from sources.feeds.espn.odds import NAMES, SIDES
from sources.simulated.priced import Lines, PricedMatch

Json = dict[str, Any]


def event(match: PricedMatch, teams: Sequence[Json], final: str, now: datetime) -> Json:
    """Return a match with no odds. `final` is the sport's name for the status of one that has ended."""
    waiting, ended = now < match.start, match.end <= now
    state, name = ("pre", "SCHEDULED") if waiting else ("post", final) if ended else ("in", "IN_PROGRESS")
    competitors = [
        {"homeAway": side, "score": str(points * ended), "team": team}
        for side, team, points in zip(SIDES, teams, match.score, strict=True)
    ]
    return {
        "id": str(match.id),
        "date": f"{match.start:%Y-%m-%dT%H:%MZ}",
        "status": {"type": {"name": f"STATUS_{name}", "state": state, "completed": ended}},
        "competitions": [{"timeValid": True, "neutralSite": False, "competitors": competitors, "details": []}],
    }


def odds(match: PricedMatch, lines: Lines, margin: float, heard_at: datetime) -> Json:
    """Return DraftKings' prices at these lines, from what the market believed at that instant."""
    quoted: Json = {"provider": {"id": "100", "name": "DraftKings"}}
    for market, line in lines.items():
        shown = {} if line is None else _written(line)
        quoted[NAMES[market]] = {
            side: {"close": {"line": shown.get(side, ""), "odds": written(chance ** (margin - 1), "american")}}
            for side, chance in match.chances(market, line, heard_at).items()
        }
    return quoted


def _written(line: float) -> Mapping[str, str]:
    return {"home": f"{line:+g}", "away": f"{-line:+g}", "over": f"o{line:g}", "under": f"u{line:g}"}
