"""Saving a system that was handed in elsewhere. Recording it then has it followed and scored."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from betting.bets.wagers import Coupon
from betting.errors import UserError
from betting.events.events import Event
from betting.pools import atg_file_reader
from betting.pools.facts import Card
from betting.pools.following import HeldSystem
from betting.pools.frames import FrameLeg
from betting.pools.games import rules_of
from betting.pools.handed_in import cost_of, coupon_of, system_of
from betting.pools.systems import next_round, rounds_of
from services import rounds, saved_systems
from services.access import Caller
from services.large_systems import in_turn


def from_file(caller: Caller, content: bytes) -> HeldSystem:
    """Save the coupons of ATG's XML file, for the round that it names."""
    (game, day, track), coupons = atg_file_reader.read(content)
    for event in rounds.listed(caller, rounds.RECENT):
        if (event.competition, event.day) == (game, day) and (not track or event.key.split("_")[2] == str(track)):
            return _save(caller, event, coupons)
    if track:
        raise UserError("I have no {game} round on {day} with track code {track}.", game=game, day=day, track=track)
    raise _no_round(game, day)


def from_frame(caller: Caller, event: Event, frame: Sequence[FrameLeg], multiplier: int = 1) -> HeldSystem:
    """Save one coupon, with every row of the frame."""
    card = event.get(Card)
    assert card is not None
    return _save(caller, event, [coupon_of(frame, card, multiplier)])


def round_meant(caller: Caller, game: str, day: date | None) -> Event:
    """Return the game's round of that day. With no day, it is the current or the next one, unless there are both."""
    listed = rounds.listed(caller, rounds.RECENT)
    if day:
        if event := next((event for event in rounds_of(game, listed) if event.day == day), None):
            return event
        raise _no_round(game, day)
    current = rounds.current(caller, game)
    coming = next_round(game, (event for event in listed if event.start > caller.now))
    if current and coming:
        raise UserError(
            "Which round is it for? Put its date before the horses: {current} or {coming}.",
            current=current.day,
            coming=coming.day,
        )
    if event := current or coming:
        return event
    raise UserError("No {game} round is listed just now. ATG puts out a card some five days ahead.", game=game)


def _save(caller: Caller, event: Event, coupons: Sequence[Coupon]) -> HeldSystem:
    cost_of(coupons, rules_of(event.competition, event.day))  # so that one that is too large takes no turn
    with caller.read() as session:
        pool = rounds.pool_for(session, caller, event)
    if pool is None:
        raise UserError("A leg of that round has no runner, so I cannot follow it.")
    system = in_turn(sum(coupon.rows for coupon in coupons), partial(system_of, coupons, event, pool, caller.now))
    return saved_systems.save(caller, system)


def _no_round(game: str, day: date) -> UserError:
    return UserError("I have no {game} round on {day}. I follow those from a week back on.", game=game, day=day)
