"""A sport with no model. All of it follows from its competitions' rows, and the market is its forecast."""

from betting.competitions.competition import of_sport
from betting.forecasts.board import market_forecast
from betting.prices.markets import MarketCode
from betting.sport import Sport
from betting.tips.strategies.singles import Value
from sources.feeds.espn.source import Espn
from sources.feeds.odds_api import history
from tipster.settings import Settings


def sport(name: str, settings: Settings) -> Sport:
    rows, value = of_sport(name), Value(markets=(MarketCode.WINNER,), default=True)
    codes = [row.code for row in rows]
    return Sport(
        name=name,
        title=rows[0].name,
        sources=tuple,
        feeds=lambda: [Espn(codes, settings.contact, settings.espn_host, name="espn/scoreboard")],
        importers=lambda: [history.IMPORTER],
        models={},
        blend=lambda form, event, with_lines: market_forecast(event),
        strategies=[value],
        backing=lambda model: value,
        minimum_history=0,
    )
