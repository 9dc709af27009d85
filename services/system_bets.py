"""Playing a system: ATG's file, booking it as the chat's own bet, and following its round.

A system is named by its digest, so a request gets the very one that was shown, or none.
"""

from datetime import timedelta

from betting.bets.own_bets import OwnBet
from betting.bets.wagers import PoolSystem
from betting.errors import UserError
from betting.events.events import Event
from betting.pools.atg_file import BettingFile, betting_file, file_count
from betting.pools.facts import Card
from betting.pools.following import HeldSystem
from betting.pools.games import RUNS_FOR
from betting.pools.reserves import scratchings
from betting.pools.systems import rounds_of
from services.access import Caller, OutOfDate
from services.large_systems import in_turn
from services.systems import SPORT
from storage.chats import held_systems, system_drafts
from storage.events import facts
from storage.money import own_bets


def running_round(caller: Caller, game: str) -> Event | None:
    with caller.read() as session:
        recent = facts.events(session, SPORT, caller.now, caller.now.date() - timedelta(1))
    begun = (event for event in rounds_of(game, recent) if timedelta() <= caller.now - event.start < RUNS_FOR)
    return next((event for event in begun if event.get(Card) and not (event.ended or event.called_off)), None)


def held(caller: Caller, event: int) -> list[HeldSystem]:
    with caller.read() as session:
        return held_systems.of_chat(session, caller.chat_id, event)


def file_for(caller: Caller, event: int, digest: str, part: int) -> tuple[PoolSystem, BettingFile, bool]:
    """Return the system, one of its files, and whether it has a scratched horse. All its files can take 20 MB."""
    system, its_round = _named(caller, event, digest).system, _round(caller, event)
    if not 1 <= part <= file_count(system):
        raise OutOfDate
    if its_round.start <= caller.now:
        raise UserError("That round has closed, so ATG takes no file for it.")
    file = in_turn(system.rows, lambda: betting_file(system, part, caller.now))
    return system, file, any(scratchings(system, its_round))


def record(caller: Caller, event: int, digest: str) -> OwnBet:
    """Enter a system among the chat's own bets, unless it is there already."""
    named = _named(caller, event, digest)
    with caller.write() as session:
        own = own_bets.find(session, caller.chat_id, named.own_bet) if named.own_bet else None
        own = own or own_bets.add(session, caller.chat_id, SPORT, named.system, named.system.cost, caller.now)
        return own_bets.settle_now(session, own, caller.now)


def _round(caller: Caller, event: int) -> Event:
    with caller.read() as session:
        if found := facts.by_id(session, [event], caller.now).get(event):
            return found
    raise OutOfDate


def _named(caller: Caller, event: int, digest: str) -> HeldSystem:
    for each in held(caller, event):
        if each.digest == digest:
            return each
    with caller.read() as session:
        system = system_drafts.with_digest(session, caller.chat_id, digest)
    if system is None or system.event != event:
        raise UserError("That system has been replaced by a newer one. Use the buttons under the latest.")
    return HeldSystem(system, digest, None)
