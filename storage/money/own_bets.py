"""The bets that a chat has made itself, at its own prices and stakes.

They are apart from the ledger, as they have no balance and can be undone. Their wagers are settled like any other.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from msgspec import structs
from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select, update

from betting.bets import settlement
from betting.bets.money import Money, payout
from betting.bets.outcomes import Outcome
from betting.bets.own_bets import LATE, OWN, OwnBet
from betting.bets.wagers import Bet, FixedOddsWager, Wager
from betting.prices.bookmakers import known_names
from storage.db.tables import BetRow, ChatRow, LegRow, OwnBetRow, TipRow, WagerRow
from storage.identity import merging
from storage.money import wagers

REPEAT = timedelta(minutes=1)  # the same bet again within this time is a second press, or a message that came twice


def add(session: Session, chat: int, sport: str, wager: Wager, stake: Money, now: datetime) -> OwnBet:
    """The one way into a chat's book, for any kind of wager."""
    for recent in _read(session, col(OwnBetRow.chat_id) == chat, col(OwnBetRow.placed_at) > now - REPEAT):
        if (recent.bet.stake, structs.replace(recent.bet.wager, priced_at=wager.priced_at)) == (stake, wager):
            return recent
    row = OwnBetRow(chat_id=chat, placed_at=now, **_columns(session, sport, wager, stake))
    return _saved(session, row)


def correct(session: Session, own: OwnBet, wager: Wager, stake: Money) -> OwnBet:
    """It keeps its number, and the instant at which it was recorded."""
    row = session.get_one(OwnBetRow, own.bet.id)
    before = row.wager_id
    corrected = _saved(session, row.sqlmodel_update(_columns(session, own.sport, wager, stake)))
    wagers.delete_unused(session, [before])
    return corrected


def remove(session: Session, own: OwnBet) -> None:
    row = session.get_one(OwnBetRow, own.bet.id)
    session.delete(row)
    wagers.delete_unused(session, [row.wager_id])


def settle_now(session: Session, own: OwnBet, now: datetime, earlier: Outcome | None = None) -> OwnBet:
    """Settle a bet for a reply that shows its result. `earlier` is its outcome from before a correction.

    A wager that others hold too is left to the job, which has their payouts and the journal to see to.
    """
    row = session.get_one(OwnBetRow, own.bet.id)
    if own.bet.outcome or _is_shared(session, row):
        return own
    wager = wagers.by_id(session, [row.wager_id])[row.wager_id]
    events = merging.events_named(session, set(wager.events), now)
    unplayed = {
        event: leg.void for event, leg in zip(wager.events, earlier.legs if earlier else (), strict=False) if leg.void
    }
    if events.keys() < set(wager.events) or not (outcome := settlement.settle(wager, events, unplayed)):
        return own
    wagers.set_outcome(session, row.wager_id, outcome)
    wagers.mark_paid(session, [row.wager_id])
    row.profit = row.reported = profit(row.stake, outcome)
    return _saved(session, row)


def find(session: Session, chat: int, number: int) -> OwnBet | None:
    return next(iter(_read(session, col(OwnBetRow.chat_id) == chat, col(OwnBetRow.id) == number)), None)


def of_chat(session: Session, chat: int) -> list[OwnBet]:
    """Oldest first."""
    return _read(session, col(OwnBetRow.chat_id) == chat)


def on_events(session: Session, chat: int, events: Collection[int]) -> list[OwnBet]:
    on_them = select(LegRow.wager_id).where(col(LegRow.event_id).in_(events))
    return _read(session, col(OwnBetRow.chat_id) == chat, col(OwnBetRow.wager_id).in_(on_them))


def latest_stakes(session: Session, chat: int, most: int) -> Sequence[Money]:
    stakes = select(OwnBetRow.stake).where(OwnBetRow.chat_id == chat).group_by(col(OwnBetRow.stake))
    return session.exec(stakes.order_by(func.max(OwnBetRow.id).desc()).limit(most)).all()


def newest_undecided(session: Session, sport: str, now: datetime) -> int | None:
    """Among the wagers that have started. One can be recorded after its result, with no new fact to settle it."""
    started = col(OwnBetRow.profit).is_(None), WagerRow.sport == sport, WagerRow.start <= now
    return session.exec(select(func.max(OwnBetRow.wager_id)).join(WagerRow).where(*started)).one()


def settle(session: Session, outcomes: Mapping[int, Outcome]) -> None:
    """By wager. What settles while a chat is stopped will not be announced."""
    held = select(OwnBetRow, ChatRow.subscribed).join(ChatRow).where(col(OwnBetRow.wager_id).in_(outcomes))
    for row, subscribed in session.exec(held).all():
        row.profit = profit(row.stake, outcomes[row.wager_id])
        if not subscribed:
            row.reported = row.profit


def profit(stake: Money, outcome: Outcome) -> Money:
    return payout(stake, outcome.returns) - stake


def chats_with_news(session: Session, settled: Collection[int]) -> Sequence[int]:
    """Those that have yet to hear how their bets on these wagers went."""
    fresh = col(OwnBetRow.wager_id).in_(settled), *_UNREPORTED
    return session.exec(select(OwnBetRow.chat_id).where(*fresh).distinct()).all()


def unreported(session: Session, chat: int) -> list[OwnBet]:
    """Settled or corrected since the chat last heard."""
    return _read(session, col(OwnBetRow.chat_id) == chat, *_UNREPORTED)


def mark_reported(session: Session, profits: Mapping[int, Money]) -> None:
    for number, heard in profits.items():
        session.exec(update(OwnBetRow).where(col(OwnBetRow.id) == number).values(reported=heard))


_UNREPORTED = col(OwnBetRow.profit).is_not(None), col(OwnBetRow.profit).is_distinct_from(col(OwnBetRow.reported))


def _columns(session: Session, sport: str, wager: Wager, stake: Money) -> dict[str, Any]:
    """A result that is known already counts as reported, since the reply shows it."""
    typed = ""
    if isinstance(wager, FixedOddsWager) and wager.bookmaker not in known_names():
        typed, wager = wager.bookmaker, structs.replace(wager, bookmaker="")
    number = wagers.intern(session, sport, wager)
    columns = {"wager_id": number, "bookmaker": typed, "stake": stake, "profit": None}
    if outcome := wagers.outcome_of(session.get_one(WagerRow, number).outcome):
        columns["profit"] = columns["reported"] = profit(stake, outcome)
    return columns


def _is_shared(session: Session, row: OwnBetRow) -> bool:
    others = (
        select(TipRow.id).where(TipRow.wager_id == row.wager_id),
        select(BetRow.id).where(BetRow.wager_id == row.wager_id),
        select(OwnBetRow.id).where(OwnBetRow.wager_id == row.wager_id, OwnBetRow.id != row.id),
    )
    return any(session.exec(query.limit(1)).first() for query in others)


def _saved(session: Session, row: OwnBetRow) -> OwnBet:
    session.add(row)
    session.flush()
    return _read(session, col(OwnBetRow.id) == row.id)[0]


def _read(session: Session, *which: ColumnElement[bool]) -> list[OwnBet]:
    query = select(OwnBetRow, WagerRow.sport, WagerRow.body, WagerRow.outcome).join(WagerRow).where(*which)
    return [_from_row(row) for row in session.connection().execute(query.order_by(col(OwnBetRow.id)))]


def _from_row(row: Any) -> OwnBet:
    wager, outcome = wagers.wager_of(row.body), None if row.profit is None else wagers.outcome_of(row.outcome)
    if row.bookmaker:
        wager = structs.replace(wager, bookmaker=row.bookmaker)
    bet = Bet(row.id, OWN, row.placed_at, wager, row.stake, outcome)
    if row.placed_at >= ((outcome and outcome.began_at) or wager.start):
        bet = replace(bet, strategy=LATE, outcome=outcome and structs.replace(outcome, clv=None, provisional_clv=None))
    return OwnBet(bet, row.sport, row.reported)
