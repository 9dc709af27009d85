"""The stakes that a chat is offered when it records a bet of its own."""

from collections.abc import Sequence

from msgspec import structs

from betting.bets.money import Money
from betting.bets.wagers import FixedOddsWager
from services.access import Caller
from services.open_tips import OpenTips
from storage.money import own_bets

USUAL = 10_00, 25_00, 50_00, 100_00


def likely(caller: Caller, single: FixedOddsWager) -> list[Money]:
    return to_choose_from(caller, [advised(caller, single)])[0]


def to_choose_from(caller: Caller, advised_stakes: Sequence[Money | None]) -> list[list[Money]]:
    """Return a few stakes for each bet. Any advised one is first, and the rest are the chat's latest or the usual."""
    with caller.read() as session:
        latest = own_bets.latest_stakes(session, caller.chat_id, len(USUAL))

    def beside(first: list[Money]) -> list[Money]:
        others = [each for each in dict.fromkeys([*latest, *USUAL]) if each not in first]
        return [*first, *sorted(others[: len(USUAL) - len(first)])]

    return [beside([stake] if stake else []) for stake in advised_stakes]


def advised(caller: Caller, single: FixedOddsWager) -> Money | None:
    """Return the stake from the chat's real bankroll, if an open tip makes this single value at its odds."""
    if not caller.preferences.real_bankroll:
        return None
    with caller.read() as session:
        tips = OpenTips(caller.bot).for_chat(session, caller.preferences, caller.now, caller.open_to, single.events)
    for offer in (offer for tip in tips for offer in tip.stored.availability.offers):
        if not (isinstance(offer, FixedOddsWager) and offer.value and offer.selection_key == single.selection_key):
            continue
        if offer.bookmaker == single.bookmaker and single.odds >= (offer.min_odds or offer.odds):
            taken = structs.replace(offer.legs[0], odds=single.odds)
            return caller.preferences.advised_stake(structs.replace(offer, legs=(taken,)))
    return None
