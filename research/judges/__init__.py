"""How each sport's forecasts are written down, and scored beside the market."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from research.walk import Call


@dataclass(frozen=True, slots=True)
class Scored:
    """The scores of one forecast of a match or race. Lower losses are better, and the first measure is the main one."""

    losses: Mapping[str, tuple[float, float]]  # ours and the market's, by measure; NaN where there is no market
    claims: Sequence[tuple[float, bool]] = ()  # our probabilities, each with whether it came true
    market_claims: Sequence[tuple[float, bool]] = ()


@dataclass(frozen=True, kw_only=True)
class Judge:
    columns: Sequence[str]  # of the forecasts file
    rows: Callable[[Call], Iterable[Sequence[object]]]
    score: Callable[[Call], Iterable[Scored]]  # nothing without a result
    season: Callable[[date], str]
    rooted: Sequence[str] = ()  # the measures that are shown as the root of their mean
    needs: Mapping[str, str] = field(default_factory=dict)  # by model: what it cannot forecast without
    caveat: str = ""  # said under every backtest with bets
