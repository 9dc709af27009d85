"""ESPN's answers, in the shapes that it sends and with invented figures."""

import json

STATUSES = {
    "scheduled": {"id": "1", "name": "STATUS_SCHEDULED", "state": "pre", "completed": False},
    "playing": {"id": "2", "name": "STATUS_IN_PROGRESS", "state": "in", "completed": False},
    "final": {"id": "3", "name": "STATUS_FINAL", "state": "post", "completed": True},
    "postponed": {"id": "6", "name": "STATUS_POSTPONED", "state": "post", "completed": False},
}


def site_odds(spread=-4.5, total=221.5, prices=("-105", "-115"), moneyline=("-190", "+160"), firm="Draft Kings"):
    def side(line, odds):
        return {"close": {"line": line, "odds": odds}, "open": {"line": "+9.5", "odds": "-110"}}

    return {
        "provider": {"id": "100", "name": firm},
        "pointSpread": {"home": side(f"{spread:+}", prices[0]), "away": side(f"{-spread:+}", prices[1])},
        "total": {"over": side(f"o{total}", "-108"), "under": side(f"u{total}", "-112")},
        "moneyline": {"home": {"close": {"odds": moneyline[0]}}, "away": {"close": {"odds": moneyline[1]}}},
    }


def core_odds(firm, spread, when="close"):
    def team(line, moneyline):
        quote = {"pointSpread": f"{line:+}", "spread": "-110", "moneyLine": moneyline}
        return {when: {name: {"american": figure, "decimal": 1.9} for name, figure in quote.items()}}

    totals = {"total": {"american": "224"}, "over": {"american": "EVEN"}, "under": {"american": "-120"}}
    sides = {"homeTeamOdds": team(spread, "-240"), "awayTeamOdds": team(-spread, "+195")}
    return {"provider": {"name": firm}, when: totals, **sides}


def game(status="scheduled", score=(0, 0), odds=(), id="401000001", date="2026-04-17T00:30Z", **more):
    teams, season, kind = (
        more.get("teams", (("9", "GS"), ("26", "UTAH"))),
        more.get("season", 2),
        more.get("kind", "STD"),
    )
    competitors = [
        {"homeAway": side, "score": str(points), "team": {"id": number, "abbreviation": code, "displayName": code}}
        for side, points, (number, code) in zip(("home", "away"), score, teams, strict=True)
    ]
    contest = {"type": {"abbreviation": kind}, "competitors": competitors[::-1], **({"odds": odds} if odds else {})}
    status = {"type": STATUSES[status]}
    return {
        "id": id,
        "date": date,
        "season": {"year": 2026, "type": season},
        "status": status,
        "competitions": [contest],
    }


def scoreboard(*games):
    return json.dumps({"leagues": [{"slug": "nba"}], "events": games}).encode()


def summary(score=(112, 101), pickcenter=(), id="401000001", shell=False):
    def team(side, points):
        figures = {
            "fieldGoalsMade-fieldGoalsAttempted": "40-88",
            "fieldGoalPct": "45",
            "threePointFieldGoalsMade-threePointFieldGoalsAttempted": "11-33",
            "freeThrowsMade-freeThrowsAttempted": f"{points - 91}-30",
            **{"totalRebounds": "44", "offensiveRebounds": "9", "assists": "25", "steals": "7", "blocks": "5"},
            **{"turnovers": "13", "teamTurnovers": "2", "totalTurnovers": "15"},
        }
        return {
            "homeAway": side,
            "statistics": [{"name": n, "displayValue": v} for n, v in figures.items() if not shell],
        }

    header = {"id": id, "competitions": game("final", score)["competitions"]}
    teams = [team("away", score[1]), team("home", score[0])]
    return json.dumps({"header": header, "boxscore": {"teams": teams}, "pickcenter": pickcenter}).encode()
