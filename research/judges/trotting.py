"""Each race's forecast, beside the pool's shares at the same instant."""

from collections.abc import Iterator
from math import log

from betting.pools.facts import Card, Chances, Race, RoundForecast, RoundResult, Shares
from research.judges import Judge, Scored
from research.walk import Call


def _legs(call: Call) -> Iterator[tuple[int, Race, Chances]]:
    """Yield each leg's index, race and forecast, without the horses that were scratched later."""
    forecast, card = call.forecast, call.ended.get(Card)
    assert isinstance(forecast, RoundForecast) and card is not None
    return ((leg, race, forecast.among(leg, race)) for leg, race in enumerate(card.races))


def _rows(call: Call) -> Iterator[list[object]]:
    return ([race.id, number, f"{chance:.6f}"] for _, race, ours in _legs(call) for number, chance in ours.items())


def _score(call: Call) -> Iterator[Scored]:
    result, shares = call.ended.get(RoundResult), call.asked.get(Shares)
    if not (result and result.legs and shares):
        return
    for leg, race, ours in _legs(call):
        winners, pool = result.legs[leg].winners, shares.among(leg, race)
        if pool and len(winners) == 1 and (winner := winners[0]) in ours:
            missed = [float(max(chances, key=chances.__getitem__) != winner) for chances in (ours, pool)]
            losses = {"log loss": (-log(ours[winner]), -log(pool[winner])), "winners missed": (missed[0], missed[1])}
            claims = [[(chance, number == winner) for number, chance in side.items()] for side in (ours, pool)]
            yield Scored(losses, claims[0], claims[1])


JUDGE = Judge(columns=["race", "number", "p_win"], rows=_rows, score=_score, season=lambda day: str(day.year))
