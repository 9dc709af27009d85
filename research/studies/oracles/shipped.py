"""The oracles that we ship, on the study's matches: walked forward, with every call backed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from betting.competitions.rules import FOOTBALL
from betting.events.events import END_OF_TIME, EventHistory
from betting.forecasts.oracles import Gate, OracleForecast
from betting.prices.markets import MarketCode, market_of
from models.football.oracles.genome import Floats, Ints
from models.football.oracles.model import Oracles
from research.context import ResearchContext
from research.studies.oracles.splits import Card, Match, Split
from research.studies.oracles.trials import gated
from research.walk import as_ended, walk


@dataclass(frozen=True)
class Shipped:
    forecasts: dict[int, OracleForecast]

    def card(self, matches: Sequence[Match]) -> Card:
        return Card([match for match in matches if match.odds and match.id in self.forecasts])

    def calls(self, card: Card, *, alone: bool = False) -> Ints:
        called = (self.forecasts[match.id].call(alone=alone) for match in card.matches)
        return np.array([market_of(MarketCode.RESULT).selections.index(call) for call in called])

    def through(self, gate: Gate, card: Card) -> Ints:
        return gated(gate, card, self.calls(card, alone=True), self.calls(card))

    def unanimity(self, card: Card) -> float:
        return float(np.mean([len(set(self.forecasts[match.id].votes)) == 1 for match in card.matches]))


def walked(context: ResearchContext, histories: Sequence[EventHistory], first: date) -> Shipped:
    period, track = (first, date.max), context.track("Walking the shipped oracles forward")
    calls = walk(context.sports["football"], histories, period, "oracle", track=track).calls
    return Shipped({call.ended.id: call.forecast for call in calls if isinstance(call.forecast, OracleForecast)})


def genes(histories: Sequence[EventHistory], split: Split) -> dict[str, Floats]:
    """Return the lone oracle's genes for the teams that are in the league when the split's training ends."""
    events = as_ended(history for history in histories if history.competition == split.league)
    last = split.training.seasons.max()
    history = [event for event in events if event.ended and FOOTBALL.season_of(event.day) <= last]
    model = Oracles()
    model.update(history, END_OF_TIME)
    league, day = model.leagues[split.league], max(event.day for event in history)
    spells = {team: league.spell(team, day) for team in league.teams}
    return {team: league.oracles[0].genes(spell) for team, spell in spells.items() if spell is not None}
