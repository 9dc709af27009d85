"""The race cards of a round that is open or being run."""

from betting.errors import UserError
from betting.pools import cards
from betting.pools.choices import NO_CHOICES, Choices
from betting.pools.facts import Card
from betting.pools.games import GAMES
from betting.pools.systems import pool_of
from services.access import Caller, OutOfDate
from services.systems import SPORT, USUAL
from storage.events import facts, forecasts, horse_starts


def race_card(caller: Caller, event: int, leg: int, choices: Choices = NO_CHOICES) -> cards.RaceCard:
    """Return the card of a leg, which counts from 1, with a player's own ranks, locks and exclusions."""
    sport = caller.bot.sport(SPORT)
    with caller.read() as session:
        its_round = facts.by_id(session, [event], caller.now).get(event)
        if not (its_round and its_round.competition in GAMES):
            raise OutOfDate
        if (card := its_round.get(Card)) is None:
            raise UserError("The {game} card has not been read yet.", game=its_round.competition)
        if not 1 <= leg <= len(card.races):
            raise UserError("{game} has legs 1 to {legs}.", game=its_round.competition, legs=len(card.races))
        board = forecasts.read(session, sport, [event]).board(sport, {event: its_round}, caller.now)
        horses = [runner.horse for runner in card.races[leg - 1].runners]
        past = horse_starts.last_starts(session, horses, before=min(its_round.day, caller.now.date()))
    return cards.race_card(its_round, pool_of(its_round, board.forecast(USUAL.model, event)), leg, past, choices)
