"""Playing a system: taking ATG's file, and recording it as the chat's own bet. Either saves it."""

from dataclasses import dataclass
from functools import partial

from betting.bets.own_bets import OwnBet
from betting.errors import UserError
from betting.pools.atg_file import BettingFile, betting_file, file_count
from betting.pools.following import HeldSystem
from betting.pools.reserves import scratchings
from services import rounds, saved_systems
from services.access import Caller, OutOfDate
from services.large_systems import in_turn
from services.systems import SPORT
from storage.chats import held_systems
from storage.money import own_bets


@dataclass(frozen=True, slots=True)
class SystemFile:
    saved: HeldSystem
    file: BettingFile
    part: int  # from 1
    parts: int
    has_scratching: bool


def file_for(caller: Caller, event: int, digest: str, part: int = 1) -> SystemFile:
    """Return one of the system's files, as all of them can take 20 MB."""
    system, its_round = saved_systems.shown(caller, event, digest), rounds.by_id(caller, event)
    if not 1 <= part <= file_count(system):
        raise OutOfDate
    if its_round.start <= caller.now:
        raise UserError("That round has closed, so ATG takes no file for it.")
    file = in_turn(system.rows, partial(betting_file, system, part, caller.now))
    saved = saved_systems.save(caller, system, digest)
    return SystemFile(saved, file, part, file_count(system), any(scratchings(system, its_round)))


def record(caller: Caller, event: int, digest: str) -> OwnBet:
    """Enter a system among the chat's own bets, unless it is there already."""
    chat, saved = caller.chat_id, saved_systems.save(caller, saved_systems.shown(caller, event, digest), digest)
    with caller.write() as session:
        wager = held_systems.with_digest(session, chat, event, saved.digest)
        number = held_systems.recorded(session, chat, event).get(wager or 0)
        own = own_bets.find(session, chat, number) if number else None
        own = own or own_bets.add(session, chat, SPORT, saved.system, saved.system.cost, caller.now)
        return own_bets.settle_now(session, own, caller.now)
