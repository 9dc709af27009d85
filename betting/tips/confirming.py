"""Which prices have to be read again, because a tip would rest on them."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from betting.edge.fits import VALUE_FROM
from betting.edge.valuing import above, near_value
from betting.events.events import Event
from betting.forecasts.board import Board
from betting.tips.pricing import priced, worth_of


def to_confirm(
    board: Board, events: Iterable[Event], markets: Sequence[str], least: float = VALUE_FROM
) -> dict[tuple[int, str], datetime]:
    """Return, by event and origin, the instant that the next read has to follow.

    An offer is worth a read if it is value by all the sharp books, and not by those that have confirmed it.
    `least` is the lowest edge at which anyone gets a tip.
    """
    reads: dict[tuple[int, str], datetime] = {}
    picks = near_value(board, (event for event in events if len(event.feeds) > 1), markets)
    for event, pick, _ in above(board, picks, least):
        if (worth := worth_of(board, event, pick)) is None:
            continue
        for leg in priced(board, event, pick, least=least):
            offer, edge = leg.offer, worth.prospect.edge(leg.offer.odds)
            is_held_back = offer.outdated or any(leg.edge <= limit < edge for limit in (least, VALUE_FROM))
            if is_held_back and leg._replace(valuation=worth.valuation).can_be_value:
                for origin, after in offer.to_confirm:
                    reads[event.id, origin] = max(after, reads.get((event.id, origin), after))
    return reads
