"""A slip as the text that the browser keeps."""

from contextlib import suppress

import msgspec

from betting.bets.own_bets import MOST_LEGS, is_pick
from betting.prices.odds import LONGEST
from services.parsing.bet_figures import LONGEST_BOOKMAKER
from services.slips import Slip, SlipLeg

_LEGS = msgspec.json.Decoder(list[SlipLeg])


def written(*legs: SlipLeg) -> str:
    return msgspec.json.encode(legs).decode()


def read(text: str) -> Slip:
    """Leave out whatever no page of ours has written, so that a damaged slip cannot block a screen."""
    legs = []
    with suppress(msgspec.DecodeError):
        legs = _LEGS.decode(text)
    by_match = {leg.event: leg for leg in legs[:MOST_LEGS] if _is_sound(leg)}
    return Slip(tuple(by_match.values()))


def _is_sound(leg: SlipLeg) -> bool:
    is_in_range = 0 < leg.event < 2**63 and 1 < leg.odds <= LONGEST and len(leg.bookmaker) <= LONGEST_BOOKMAKER
    return is_in_range and is_pick(leg.pick)
