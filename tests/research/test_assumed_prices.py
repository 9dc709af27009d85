"""A backtest on archives that give lines with no prices."""

import csv
import io
import re
from datetime import date, timedelta

from rich.console import Console

from betting.bets.outcomes import LegOutcome, Outcome
from betting.bets.wagers import Bet
from betting.prices.quotes import Closing, MarketOdds
from jobs.runtime.context import JobContext
from research.backtest import BacktestOptions, backtest
from research.context import ResearchContext
from research.real_prices import with_real_clv
from sources.nba import lines
from sources.nba.closing import ASSUMED
from storage.ingest.recorder import Recorder
from tests.kit.builders import event, leg, utc, wager

NOW, FIRST = utc("2026-06-01"), date(2025, 11, 1)


def test_picks_at_assumed_prices_get_a_share_won_but_no_yield_clv_or_verdict(database, tmp_path, every_sport):
    games = (f"{FIRST + timedelta(n)},bos,mia,{100 + n % 3 * 9},104,home,2.5,{205.5 + n % 5}\n" for n in range(40))
    extract = "date,home,away,score_home,score_away,whos_favored,spread,total\n" + "".join(games)
    Recorder(database, "nba", every_sport["nba"].aliases, live=False).record(lines.parse(extract.encode(), ""), NOW)
    console = Console(file=io.StringIO(), width=80, markup=False)
    jobs = JobContext(home=tmp_path, database=database, clock=lambda: NOW, sports=[], client=None)
    options = BacktestOptions(period=(FIRST, NOW.date()), bets=tmp_path / "bets.csv")

    backtest(ResearchContext(jobs, every_sport, console=console, pictures=tmp_path), every_sport["nba"], options)

    text, bets = console.file.getvalue(), list(csv.DictReader(options.bets.read_text().splitlines()))
    won = [float(bet["payout"]) > 0 for bet in bets if bet["market"] == "handicap"]
    assert re.search(rf"handicap +{len(won)} +{sum(won) / len(won):.1%}", text)
    assert not re.search("Yield|Profit|Staked|Verdict|luck", text) and not any(bet["clv"] for bet in bets)
    assert text.splitlines()[-1].startswith("No verdict, as no bet had a real price.")


def test_a_real_price_has_no_clv_against_an_assumed_close():
    taken = leg()
    bet = Bet(1, "any", NOW, wager(taken), 100, outcome=Outcome((2, 1), (LegOutcome(2),), clv=0.05))

    def clv(bookmaker):
        ended = event(Closing((MarketOdds(bookmaker, taken.pick.market, None, (2, 4, 4)),)))
        return with_real_clv(bet, {taken.event: ended}, ()).outcome.clv

    assert (clv(ASSUMED), clv("Bet365")) == (None, 0.05)
