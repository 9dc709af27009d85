"""What a backtest prints."""

from collections import defaultdict
from statistics import fmean

from rich.console import Console
from rich.table import Table

from betting.luck import verdict
from betting.record import record_of
from betting.strategies import Strategy
from research.judges import Judge
from research.walk import Walk


def report(console: Console, judge: Judge, strategy: Strategy, walked: Walk) -> None:
    losses: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for call in walked.calls:
        for scored in judge.score(call):
            for measure, pair in scored.losses.items():
                losses[measure].append(pair)
    table = Table("", "Events", strategy.model, "Market", "Ratio")
    for measure, pairs in losses.items():
        ours, market = (fmean(side) ** (0.5 if measure in judge.rooted else 1) for side in zip(*pairs, strict=True))
        table.add_row(measure, f"{len(pairs):,}", f"{ours:.4f}", f"{market:.4f}", f"{ours / market:.4f}")
    console.print(table)
    record = record_of(walked.bets)
    console.print(f"{strategy.name}: {record.bets:,} bets, yield {record.yield_}, CLV {record.clv}")
    console.print(f"Verdict: {verdict(walked.bets).words}.")
