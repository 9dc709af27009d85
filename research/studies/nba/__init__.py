"""Bertasius, Wardy and Shu's test: do their learners win 57% of bets on NBA spreads and totals?"""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from betting.competitions.rules import BASKETBALL
from betting.errors import UserError
from betting.sport import Sport
from models.lines import Floats
from models.nba.paper import LEARNERS
from research.context import ResearchContext
from research.studies.nba import chart, trials
from research.studies.nba.games import BETS, PAPERS_TEST, PAPERS_TRAINING, Games, games_of
from research.studies.nba.scoring import BREAK_EVEN, CLAIMED, CLAIMED_GAMES, Showing, best_reaches, showing, usual_best
from research.tables import NONE, show, span
from research.walk import as_ended
from sources.nba.sbr import SEASONS, Archive

log = logging.getLogger(__name__)

PAPER = {
    ("margin", "coalescence"): "about 57%",
    ("margin", "random-forest"): "about 57%",
    ("total", "knn"): "about 57%",
    ("total", "adaboost-rt"): "54.0%",
}


def run(context: ResearchContext) -> None:
    report(context, _games(context, context.sports["nba"]))


def report(context: ResearchContext, games: Games, contenders: trials.Contenders = trials.CONTENDERS) -> None:
    first, *later = tests = games.tests()
    training = games.training(first)
    if (first, training) != (PAPERS_TEST, PAPERS_TRAINING):
        context.console.print("The paper's seasons, 2006-07 to 2011-12, are not all held, so this uses those that are.")
    context.console.print(
        f"Trained on {span(BASKETBALL, training)} ({len(games.of(training).seasons):,} games; the paper had 4,730), "
        f"and tested on {BASKETBALL.season_name(first)} ({len(games.of([first]).seasons):,}; the paper had "
        f"{CLAIMED_GAMES}). Each game is a bet against the closing line, and break-even at -110 is {BREAK_EVEN:.1%}."
    )
    tested = games.of(tests)
    said = trials.forecasts(games, tests, context.track("Fitting"), contenders)
    said |= {"form": tested.form, "opening line": tested.opening}
    periods = {span(BASKETBALL, years): _showings(tested, said, years) for years in ([first], later) if years}
    for place, (period, showings) in enumerate(periods.items()):
        for bet in BETS:
            how = ", each season from the five before it" if place else ""
            _show_learners(context, f"The {bet}, {period}{how}", bet, showings[bet])
    if later:
        _show_seasons(context, {year: _showings(tested, said, [year]) for year in tests})
    sweeps = trials.sweeps(games, first, context.track("Sweeping"), contenders["adaboost-rt"])
    line_spread = float(np.nanstd(games.of([first]).closing[:, 0]))
    _show_sweeps(context, sweeps, first, line_spread)
    _show_luck(context, len(LEARNERS) * len(BETS), len(sweeps))
    chart.draw(context.pictures / "nba.png", periods, sweeps, line_spread)
    context.console.print(f"\nChart: {context.pictures / 'nba.png'}", soft_wrap=True)


def _games(context: ResearchContext, sport: Sport) -> Games:
    def held() -> Games:
        events = as_ended(context.histories(sport))
        return games_of(sorted((e for e in events if e.confirmed), key=lambda e: (e.day, e.start, e.home)))

    games = held()
    espn = next((source for source in sport.sources() if source.name == "espn"), None)
    if espn and len(games.held()) < 2:
        log.info("Reading two seasons from ESPN, at a game a second. If stopped, it goes on from there next time.")
        context.fetch(sport, espn)
        games = held()
    if archived := [year for year in games.unlined() if year in SEASONS]:
        context.fetch(sport, Archive(archived))
        games = held()
    if not games.tests():
        raise UserError(
            "The study needs two seasons of box scores, the later with lines. Import nba-box and nba-lines."
        )
    return games


def _showings(tested: Games, said: Mapping[str, Floats], years: Sequence[int]) -> chart.Showings:
    rows = np.isin(tested.seasons, years)
    return {
        bet: {
            name: shown
            for name, forecasts in said.items()
            if (shown := showing(forecasts[rows, column], tested.closing[rows, column], tested.results[rows, column]))
        }
        for column, bet in enumerate(BETS)
    }


def _show_learners(context: ResearchContext, title: str, bet: str, showings: Mapping[str, Showing]) -> None:
    rows = (
        [name, f"{s.rmse:.2f}", f"{s.line_rmse:.2f}", f"{s.bets:,}", *_won(s), PAPER.get((bet, name), NONE)]
        for name, s in showings.items()
    )
    show(context.console, title, ["", "RMSE", "Line's", "Bets", "Won", "95% interval", "Paper"], rows)


def _show_seasons(context: ResearchContext, seasons: Mapping[int, chart.Showings]) -> None:
    winners = [claim for claim in PAPER if PAPER[claim] == "about 57%"]
    rows = []
    for year, showings in seasons.items():
        best = max(showings[bet][name].share for bet in BETS for name in LEARNERS)
        won = (f"{showings[bet][name].share:.1%}" for bet, name in winners)
        rows.append([BASKETBALL.season_name(year), *won, f"{best:.1%}"])
    columns = ["Season", *(f"{name}, {bet}" for bet, name in winners), f"Best of {len(LEARNERS) * len(BETS)}"]
    show(context.console, "The paper's winners: bets won by season", columns, rows)


def _show_sweeps(context: ResearchContext, sweeps: Sequence[trials.Sweep], season: int, line_spread: float) -> None:
    for bet in BETS:
        rows = (
            [f"{s.phi:g}", str(s.subset), str(s.recruited), f"{s.spread:.2f}", f"{shown.rmse:.2f}", *_won(shown)]
            for s in sweeps
            if s.bet == bet and (shown := s.showing)
        )
        columns = ["φ", "Features", "Recruited", "Forecasts' SD", "RMSE", "Won", "95% interval"]
        show(context.console, f"AdaBoostRT on the {bet}, {BASKETBALL.season_name(season)}", columns, rows)
    margins = [sweep for sweep in sweeps if sweep.bet == "margin"]
    context.console.print(
        "\nThe paper won 54.6% on totals (φ 0.23, 5 features, 3 recruited) and 54.0% (φ 0.24, 10, 37).\n"
        f"On margins, {sum(not sweep.recruited for sweep in margins)} of {len(margins)} settings recruit nobody and "
        "forecast a constant, as φ is relative to a figure near zero. From φ 1, a forecast of 0 is never wrong, and "
        f"the forecasts' SD is at most {max(sweep.spread for sweep in margins if sweep.phi >= 1):.2f}; "
        f"the closing line's is {line_spread:.2f}."
    )


def _show_luck(context: ResearchContext, learners: int, settings: int) -> None:
    crowds = {"One learner": 1, "Each learner and bet": learners, "And each setting swept": learners + settings}
    rows = (
        [who, str(n), f"{usual_best(CLAIMED_GAMES, n):.1%}", f"{best_reaches(CLAIMED, CLAIMED_GAMES, n):.2%}"]
        for who, n in crowds.items()
    )
    columns = ["In place of", "Tossers", "The best usually wins", f"It reaches {CLAIMED:.0%}"]
    show(context.console, f"Coin-tossers on {CLAIMED_GAMES} games", columns, rows)


def _won(shown: Showing) -> list[str]:
    return [f"{shown.share:.1%}", "{:.1%} to {:.1%}".format(*shown.interval)]
