"""Chats' bets, and what the chats have heard of them."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select, update

from betting.bets.money import Money
from betting.bets.outcomes import Outcome, Void
from betting.bets.wagers import Bet, HeldBet
from storage.db.driver import JSON_LIST, execute, execute_many, stored_instant
from storage.db.tables import BankrollRow, BetRow, ChatRow, OwnBetRow
from storage.money.wagers import outcome_of, wager_of


def of_chat(session: Session, chat: int) -> list[HeldBet]:
    """Return the bets of all the chat's bankrolls, oldest first."""
    return _held(session, chat, "TRUE")


def of_bankroll(session: Session, chat: int, bankroll: int) -> list[HeldBet]:
    return _held(session, chat, "bankroll_id = ?", bankroll)


def unsettled(session: Session, chat: int) -> list[HeldBet]:
    return _held(session, chat, "payout IS NULL")


def untold_or_on(session: Session, chat: int, events: Sequence[int]) -> list[HeldBet]:
    """Return the open bets that the chat has yet to be told of, and those on these events."""
    on_events = f"SELECT wager_id FROM leg WHERE event_id IN {JSON_LIST}"
    return _held(
        session, chat, f"payout IS NULL AND (told_at IS NULL OR wager_id IN ({on_events}))", json.dumps(events)
    )


def told_by_pick(session: Session, chat: int) -> dict[object, Bet]:
    """Return the open bets that the chat knows of, by their wagers' `selection_key`."""
    return {held.bet.wager.selection_key: held.bet for held in unsettled(session, chat) if held.told}


def unreported(session: Session, chat: int) -> list[HeldBet]:
    """Return the bets that have been settled or corrected since the chat last heard."""
    return _held(session, chat, "told_at IS NOT NULL AND payout IS NOT reported")


def mark_told(session: Session, bets: Collection[int], now: datetime) -> None:
    """Note that the chat knows of these bets. One that has been refunded meanwhile stays void."""
    sql = "UPDATE bet SET told_at = ? WHERE id = ? AND told_at IS NULL AND payout IS NULL"
    execute_many(session, sql, [(stored_instant(now), bet) for bet in bets])


def mark_reported(session: Session, payouts: Mapping[int, Money]) -> None:
    execute_many(session, "UPDATE bet SET reported = ?2 WHERE id = ?1", payouts.items())


def mark_unannounced(session: Session, bankrolls: Collection[int]) -> None:
    """Mark what has been settled in these bankrolls as reported, so that it is not announced."""
    session.exec(update(BetRow).where(col(BetRow.bankroll_id).in_(bankrolls)).values(reported=BetRow.payout))


def subscribed_chats(session: Session, bankrolls: Collection[int]) -> dict[int, int]:
    """Return those of the bankrolls whose chats are subscribed, each with its chat."""
    query = select(BankrollRow.id, BankrollRow.chat_id).join(ChatRow).where(col(ChatRow.subscribed))
    return dict(session.exec(query.where(col(BankrollRow.id).in_(bankrolls))).all())


def told_holders(session: Session, wager: int) -> Sequence[int]:
    """Return the subscribed chats that know they hold this wager, in a bankroll or as their own bet."""
    chats = select(ChatRow.id).where(col(ChatRow.subscribed))
    told = chats.join(BankrollRow).join(BetRow).where(BetRow.wager_id == wager, col(BetRow.told_at).is_not(None))
    own = chats.join(OwnBetRow).where(OwnBetRow.wager_id == wager, col(OwnBetRow.undone_at).is_(None))
    return sorted({*session.exec(told), *session.exec(own)})


def _held(session: Session, chat: int, condition: str, *values: object) -> list[HeldBet]:
    # With a join on the bankroll, or an index other than this, SQLite would look through every chat's open bets.
    sql = f"""SELECT bet.id, bankroll_id, wager_id, tip_id, strategy, stake, placed_at || 'Z', told_at || 'Z', payout,
        reported, body, outcome FROM bet INDEXED BY bet_held JOIN wager ON wager.id = wager_id
        WHERE bankroll_id IN (SELECT id FROM bankroll WHERE chat_id = ?) AND {condition} ORDER BY bet.id"""
    return [_from_row(row) for row in execute(session, sql, chat, *values)]


def _from_row(row: Sequence[Any]) -> HeldBet:
    number, bankroll, wager_id, tip, strategy, stake, placed_at, told_at, payout, reported, body, ended = row
    wager, outcome = wager_of(body), None
    if payout is not None:  # a wager's outcome is a bet's only once the ledger has paid it
        outcome = outcome_of(ended) if told_at else Outcome.voided(len(wager.legs), Void.UNDELIVERED)
    if outcome and told_at:
        outcome = outcome.for_bet_made(datetime.fromisoformat(told_at))
    bet = Bet(number, strategy, datetime.fromisoformat(placed_at), wager, stake, outcome)
    return HeldBet(bet, bankroll, wager_id, tip, told_at is not None, payout or 0, reported, ended is not None)
