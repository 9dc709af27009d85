"""One match: our probabilities, fair odds and the best prices."""

from collections.abc import Sequence

from betting.events import Event
from betting.forecasts import MatchForecast
from betting.markets import Pick, market_of
from betting.odds import break_even
from betting.offers import STALE
from betting.sport import MatchFormat
from betting.wagers import FixedOddsWager
from bot.replies import Bold, Paragraph
from bot.views.formatting import Formatter, selection


def card(
    event: Event,
    match_format: MatchFormat,
    forecast: MatchForecast | None,
    singles: Sequence[FixedOddsWager],
    formatter: Formatter,
) -> list[Paragraph]:
    title = [
        Bold(f"{event.home} v {event.away}"),
        f"{formatter.competition(event.competition)} · {formatter.moment(event.start)}",
    ]
    if event.called_off:
        return [title, ["The match is postponed, so there is no bet."]]
    if forecast is None:
        return [title, ["There is no forecast yet: the models are still learning."]]
    said: list[Paragraph] = [[*title, outlook(event, match_format, forecast)]]
    if not singles:
        return [
            *said,
            [*_unpriced(event, match_format.main_market, forecast, formatter)],
            ["No price is to be had yet, so there is no bet."],
        ]
    for market in dict.fromkeys(wager.legs[0].pick.market for wager in singles):
        said.append(
            [line for wager in singles if wager.legs[0].pick.market == market for line in _priced(wager, formatter)]
        )
    taken = min(wager.priced_at for wager in singles)
    old = ", so check them" if formatter.now - taken > STALE else ""
    return [*said, [f"Prices from {formatter.moment(taken)}{old}. A button records a bet that you have made."]]


def outlook(event: Event, match_format: MatchFormat, forecast: MatchForecast) -> str:
    if forecast.margins and forecast.totals:
        margin, total = forecast.margins.mean, forecast.totals.mean
        digits = match_format.score_decimals
        return f"Expected score {(total + margin) / 2:.{digits}f} - {(total - margin) / 2:.{digits}f}"
    favourite, chance = max((event.home, forecast.home), (event.away, forecast.away), key=lambda side: side[1])
    by = f", by {abs(forecast.margins.mean):.0f}" if forecast.margins else ""
    return f"{favourite} to win: {chance:.0%}{by}"


def _priced(wager: FixedOddsWager, formatter: Formatter) -> list[str]:
    (leg,) = wager.legs
    fair, star = formatter.odds(break_even(wager.chance)), "⭐ " * wager.value
    return [
        f"{star}{selection(leg.pick, leg)} {wager.chance:.1%} · fair odds {fair}",
        f"   best {formatter.odds(leg.odds)}, {wager.bookmaker} · expected {wager.edge:+.1%}",
    ]


def _unpriced(event: Event, market: str, forecast: MatchForecast, formatter: Formatter) -> list[str]:
    chances = (
        (pick, forecast.prospect(pick)) for pick in (Pick(market, name) for name in market_of(market).selections)
    )
    return [
        f"{selection(pick, event)} {prospect.chance:.1%} · fair odds {formatter.odds(break_even(prospect.chance))}"
        for pick, prospect in chances
        if prospect and prospect.chance
    ]
