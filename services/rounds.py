"""The rounds of the pool games: which are on, the systems that a chat holds in one, and how those stand."""

from datetime import timedelta
from functools import partial

from msgspec.structs import replace
from sqlmodel import Session

from betting.bets.wagers import PoolSystem
from betting.events.events import FORECAST_HORIZON, Event
from betting.pools.facts import Card
from betting.pools.following import HeldSystem, RoundSoFar, so_far
from betting.pools.games import GAMES, RUNS_FOR
from betting.pools.payouts import Pool
from betting.pools.prospects import market_forecast, with_figures
from betting.pools.reserves import scratchings
from betting.pools.systems import pool_of, rounds_of
from services.access import Caller, OutOfDate
from services.large_systems import in_turn
from services.systems import SPORT, USUAL
from storage.chats import held_systems, saved_systems
from storage.events import facts, forecasts

RESULT_FIRST = timedelta(hours=8)  # from a round's start: so long, its result goes before the next round
RECENT = timedelta(days=7)


def by_id(caller: Caller, event: int) -> Event:
    with caller.read() as session:
        if found := facts.by_id(session, [event], caller.now).get(event):
            return found
    raise OutOfDate


def listed(caller: Caller, back: timedelta = timedelta(days=1)) -> list[Event]:
    """Return the rounds that have a card, by their starts: the coming ones, and those of so many days back."""
    with caller.read() as session:
        events = facts.of_competitions(session, SPORT, GAMES, caller.now, caller.now.date() - back)
    return [event for event in events if event.get(Card) and event.start <= caller.now + FORECAST_HORIZON]


def open_or_running(caller: Caller) -> list[Event]:
    on = (event for event in listed(caller) if not (event.ended or event.called_off))
    return [event for event in on if caller.now - event.start < RUNS_FOR]


def current(caller: Caller, game: str) -> Event | None:
    """Return the round that is being run or has just ended. With no later one listed, yesterday's counts too."""
    its = rounds_of(game, listed(caller))
    begun = [event for event in its if event.start <= caller.now and (event.ended or not event.called_off)]
    if latest := max(begun, key=lambda event: event.start, default=None):
        age, is_last = caller.now - latest.start, all(event.start <= caller.now for event in its)
        if age < RUNS_FOR or (latest.ended and (is_last or age < RESULT_FIRST)):
            return latest
    return None


def last_saved_in(caller: Caller, game: str) -> int | None:
    """Return the id of the game's round in which the chat has last saved a system, among the recent and the coming."""
    events = [event.id for event in rounds_of(game, listed(caller, RECENT))]
    with caller.read() as session:
        return saved_systems.last_round(session, caller.chat_id, events)


def held(caller: Caller, event: Event) -> list[HeldSystem]:
    """Return the systems that the chat has recorded or booked in a round that is open, each `as_it_stands`."""
    with caller.read() as session:
        found = held_systems.of_chat(session, caller.chat_id, event.id)
    return [replace(each, system=as_it_stands(caller, each.system, event)) for each in found]


def as_it_stands(caller: Caller, system: PoolSystem, event: Event) -> PoolSystem:
    """Return a system for showing. Its rows are the same, but after a scratching its figures are the reserves'."""
    if not any(scratchings(system, event)):
        return system
    with caller.read() as session:
        pool = pool_for(session, caller, event)
    return in_turn(system.rows, partial(with_figures, system, event, pool)) if pool else system


def leg_by_leg(caller: Caller, event: int, *, only: int | None = None) -> RoundSoFar:
    """Return the round's winners so far, and how the chat's systems stand: all, or only one own bet by its number."""
    with caller.read() as session:
        systems = held_systems.of_chat(session, caller.chat_id, event)
    return so_far(by_id(caller, event), [each for each in systems if only in (None, each.own_bet)])


def pool_for(session: Session, caller: Caller, event: Event) -> Pool | None:
    """Return a round's pool, open or not. Where no forecast is stored, the shares serve as our chances."""
    made = forecasts.read(session, caller.bot.sport(SPORT), [event.id]).made[USUAL.model]
    return pool_of(event, made.get(event.id)) or pool_of(event, market_forecast(event))
