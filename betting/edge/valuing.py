"""Our chance of a pick, as it follows from the learnt edge of the pick's best offer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from betting.edge.fits import Fit, Standing
from betting.edge.inputs import FORM as FORM_INPUT
from betting.edge.inputs import Inputs, inputs_of
from betting.edge.segments import segment_of
from betting.events.events import VALUE_HORIZON, Event
from betting.forecasts.board import FORM, Board
from betting.forecasts.forecasts import GoalsForecast, MatchForecast
from betting.prices.market_view import SharpPrice
from betting.prices.markets import Pick
from betting.prices.offers import best_odds, market_offers

NEAR_VALUE = -0.03  # against the sharp price; a worse offer teaches nothing, and is never value
LONGEST = 5.0  # above these odds, edges are mostly the margin's uneven spread

BestPrice = tuple[Event, Pick, float]


class Valuation(Struct, frozen=True, gc=False):
    """Our valuation of a pick. Its one chance gives the expected return, stake and lowest price at every bookmaker."""

    chance: float  # pushes left out
    sharp: SharpPrice
    form_part: float  # of the best offer's edge
    least_odds: float  # the sharp fair odds, less what `form` adds: no lower price is value
    fit: Fit
    inputs: Inputs

    def allows_value(self, odds: float) -> bool:
        return self.least_odds <= odds <= LONGEST and self.fit.standing is not Standing.SILENT


def valuation(board: Board, event: Event, pick: Pick, sharp: SharpPrice, model: str = FORM) -> Valuation:
    """Value a pick against this sharp price, with this model's forecast as one more input."""
    return board.of_events.once(
        (event.id, pick, sharp.firms, model), lambda: _valuation(board, event, pick, sharp, model)
    )


def _valuation(board: Board, event: Event, pick: Pick, sharp: SharpPrice, model: str) -> Valuation:
    market, chance = market_offers(event, pick.market, pick.line), sharp.chances[pick.place]
    odds = max(market.best_soft_odds(pick), (1 + NEAR_VALUE) / chance)  # the model has seen no worse offer
    consensus, form = market.broad_consensus(pick), _chance_by(board, model, event, pick)
    inputs = inputs_of(odds, event.start - board.now, chance, consensus, form)
    fit = board.edge.fit(segment_of(event.competition, sharp.firms, pick.line is not None))
    parts = [weight * figure for weight, figure in zip(fit.coefficients, inputs, strict=True)]
    least_odds = (1 - min(max(parts[FORM_INPUT], 0), -NEAR_VALUE)) / chance
    return Valuation(min((1 + sum(parts)) / odds, 1), sharp, parts[FORM_INPUT], least_odds, fit, inputs)


def _chance_by(board: Board, model: str, event: Event, pick: Pick) -> float | None:
    """Return the pick's chance by a model, or None if the model has no informed forecast of it.

    Until `form` is informed it takes all teams for equals, and so would see value in every outsider.
    """
    forecast = board.forecast(model, event.id)
    if not isinstance(forecast, MatchForecast) or (isinstance(forecast, GoalsForecast) and not forecast.informed):
        return None
    prospect = forecast.prospect(pick)
    return prospect.chance if prospect else None


def near_value(board: Board, events: Iterable[Event], markets: Sequence[str]) -> Iterator[BestPrice]:
    """Yield the picks of the next seven days that no sharp book rules out at their highest price.

    Few pass this screen, and only they are valued.
    """
    for event in events:
        if event.start - board.now <= VALUE_HORIZON:
            yield from board.of_events.once((event.id, *markets), partial(_near_value, event, markets))


def above(board: Board, picks: Iterable[BestPrice], least: float, model: str = FORM) -> Iterator[BestPrice]:
    """Yield those of the picks whose learnt edge at their highest price is over `least`."""
    for event, pick, odds in picks:
        sharp = market_offers(event, pick.market, pick.line).reference
        if sharp and valuation(board, event, pick, sharp, model).chance * odds - 1 > least:
            yield event, pick, odds


def _near_value(event: Event, markets: Sequence[str]) -> list[BestPrice]:
    ceilings = event.books.sharp_ceilings
    quoted = {market for market, _ in ceilings}
    return [
        (event, pick, odds)
        for market in markets
        if market in quoted
        for pick, odds in best_odds(event, market).items()
        if (chances := ceilings.get((market, pick.line))) and chances[pick.place] * odds - 1 > NEAR_VALUE
    ]
