"""What Kambi calls each sport's markets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from betting.competitions.competition import with_id
from betting.prices.markets import MarketCode

NAME = "kambi"


@dataclass(frozen=True, kw_only=True)
class SportFormat:
    criteria: Mapping[MarketCode, str]  # each market's by its id, or else by its English label; the main market first
    listed: Collection[MarketCode]  # the markets that are taken from a league's list
    list_query: str = ""
    is_abbreviated: bool = False  # American operators write "CAR Hurricanes", but the English name is whole


def _american(winner: str, handicap: str, total: str) -> SportFormat:
    """Return the format of an American sport from its markets' labels.

    Labels are matched exactly, as a bet on regular time or on a named pitcher is another bet.
    """
    criteria = {MarketCode.WINNER: winner, MarketCode.HANDICAP: handicap, MarketCode.TOTAL: total}
    return SportFormat(criteria=criteria, listed=list(criteria), list_query="&useCombined=true", is_abbreviated=True)


_POINTS = _american(*(f"{bet} - Including Overtime" for bet in ("Moneyline", "Point Spread", "Total Points")))
_BY_PATH = {
    "football": SportFormat(
        criteria={MarketCode.RESULT: "1001159858", MarketCode.HANDICAP: "1002275572", MarketCode.TOTAL: "1001159926"},
        listed=[MarketCode.RESULT],
    ),
    "basketball": _POINTS,
    "american_football": _POINTS,
    "ice_hockey": _american(
        "1001105828", *(f"{bet} - Including Overtime and penalty shootout" for bet in ("Puck Line", "Total Goals"))
    ),
    "baseball": _american("1001159860", "Run Line", "Total Runs"),
}
FORMATS = {row.sport: _BY_PATH[path.partition("/")[0]] for path, row in with_id(NAME).items()}  # by our name for it
