"""The bets that a chat has made itself, at its own prices and stakes.

They are apart from the ledger, as they have no balance and can be undone. Their wagers are settled like any other.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import msgspec
from msgspec import structs
from sqlmodel import Session, col, func, select, update

from betting.bets import settlement
from betting.bets.money import Money, payout
from betting.bets.outcomes import Outcome
from betting.bets.own_bets import LATE, OWN, ByHand, OwnBet, reminder_time, terms_of
from betting.bets.wagers import Bet, FixedOddsWager, Wager
from betting.pools.system_names import SystemName
from betting.prices.bookmakers import known_names
from storage.db.driver import JSON_LIST, execute, stored_instant
from storage.db.tables import BetRow, ChatRow, OwnBetRow, TipRow, WagerRow
from storage.identity import merging
from storage.money import wagers

REPEAT = timedelta(minutes=1)  # the same bet again within this time is a second press, or a message that came twice
IN_BOOK = col(OwnBetRow.undone_at).is_(None)
_BY_HAND = msgspec.json.Decoder(ByHand)


def add(
    session: Session, chat: int, sport: str, wager: Wager, stake: Money, now: datetime, message: int | None = None
) -> OwnBet:
    """Enter any kind of wager in a chat's book, unless it has just been entered."""
    for recent in _in_book(session, chat, "placed_at > ?", stored_instant(now - REPEAT)):
        if (recent.bet.stake, _terms(recent.bet.wager)) == (stake, _terms(wager)):
            return recent
    row = OwnBetRow(chat_id=chat, placed_at=now, message_id=message, **_columns(session, sport, wager, stake, now))
    return _saved(session, row)


def add_past(session: Session, chat: int, sport: str, bet: Bet, by_hand: ByHand | None, message: int) -> None:
    """Enter a bet from a file, with the instant at which it was made. It gets no reminder, as a file may hold many."""
    columns = _columns(session, sport, bet.wager, bet.stake, bet.placed_at)
    del columns["remind_at"]
    row = OwnBetRow(chat_id=chat, placed_at=bet.placed_at, message_id=message, by_hand=_encoded(by_hand), **columns)
    _saved(session, row)


def correct(session: Session, own: OwnBet, sport: str, wager: Wager, stake: Money, now: datetime) -> OwnBet:
    """Change a bet's terms and stake, and return the corrected bet.

    It keeps its number, the instant at which it was recorded, and any settlement by hand.
    """
    row = session.get_one(OwnBetRow, own.bet.id)
    before = row.wager_id
    corrected = _saved(session, row.sqlmodel_update(_columns(session, sport, wager, stake, now)))
    wagers.delete_unused(session, [before])
    return corrected


def settle_by_hand(session: Session, own: OwnBet, by_hand: ByHand | None) -> OwnBet:
    """Settle a bet as its holder says. With None, the bet follows its matches' results again."""
    return _saved(session, session.get_one(OwnBetRow, own.bet.id).sqlmodel_update({"by_hand": _encoded(by_hand)}))


def set_undone(session: Session, own: OwnBet, at: datetime | None) -> OwnBet:
    """Take a bet out of the book, or with None put it back."""
    return _saved(session, session.get_one(OwnBetRow, own.bet.id).sqlmodel_update({"undone_at": at}))


def set_file_undone(session: Session, chat: int, message: int, at: datetime | None) -> int:
    """Undo all the bets that came in one file, or with None put them back, and return how many they are."""
    sql = "UPDATE own_bet SET undone_at = ?, reported = profit WHERE chat_id = ? AND message_id = ?"
    return execute(session, sql, at and stored_instant(at), chat, message).rowcount


def settle_now(session: Session, own: OwnBet, now: datetime, earlier: Outcome | None = None) -> OwnBet:
    """Settle a bet for a reply that shows its result. `earlier` is its outcome from before its figures were corrected.

    A wager that others hold too is left to the job, which has their payouts and the journal to see to.
    """
    row = session.get_one(OwnBetRow, own.bet.id)
    if own.bet.outcome or _is_shared(session, row):
        return own
    wager = wagers.by_id(session, [row.wager_id])[row.wager_id]
    events, unplayed = merging.events_named(session, set(wager.events), now), {}
    if earlier and isinstance(wager, FixedOddsWager):
        unplayed = {leg.event: ended.void for leg, ended in zip(wager.legs, earlier.legs, strict=True) if ended.void}
    if events.keys() < set(wager.events) or not (outcome := settlement.settle(wager, events, unplayed)):
        return own
    wagers.set_outcome(session, row.wager_id, outcome)
    wagers.mark_paid(session, [row.wager_id])
    return _saved(session, row)


def find(session: Session, chat: int, number: int, *, undone_too: bool = False) -> OwnBet | None:
    which = "chat_id = ? AND own_bet.id = ? AND (? OR undone_at IS NULL)"
    return next(iter(_read(session, which, chat, number, undone_too)), None)


def typed_in(session: Session, chat: int, message: int) -> OwnBet | None:
    return next(reversed(_in_book(session, chat, "message_id = ?", message)), None)


def of_chat(session: Session, chat: int) -> list[OwnBet]:
    """Return the chat's book, oldest first."""
    return _in_book(session, chat, "TRUE")


def on_events(session: Session, chat: int, events: Collection[int]) -> list[OwnBet]:
    on_them = f"wager_id IN (SELECT wager_id FROM leg WHERE event_id IN {JSON_LIST})"
    return _in_book(session, chat, on_them, json.dumps(list(events)))


def latest_stakes(session: Session, chat: int, most: int) -> Sequence[Money]:
    stakes = select(OwnBetRow.stake).where(OwnBetRow.chat_id == chat, IN_BOOK).group_by(col(OwnBetRow.stake))
    return session.exec(stakes.order_by(func.max(OwnBetRow.id).desc()).limit(most)).all()


def newest_undecided(session: Session, sport: str, now: datetime) -> int | None:
    """Return the id of the newest started wager that has an open own bet.

    One can be recorded after its result, with no new fact to settle it.
    """
    started = col(OwnBetRow.profit).is_(None), wagers.of_sport(sport), WagerRow.start <= now
    return session.exec(select(func.max(OwnBetRow.wager_id)).join(WagerRow).where(*started)).one()


def settle(session: Session, outcomes: Mapping[int, Outcome]) -> None:
    """Pay the bets on these wagers. What settles while a chat is stopped will not be announced."""
    held = select(OwnBetRow, ChatRow.subscribed).join(ChatRow).where(col(OwnBetRow.wager_id).in_(outcomes))
    for row, subscribed in session.exec(held.where(col(OwnBetRow.by_hand).is_(None))).all():
        row.profit = payout(row.stake, outcomes[row.wager_id].returns) - row.stake
        if not subscribed:
            row.reported = row.profit


def reopen(session: Session, wager: int, now: datetime) -> None:
    """Open the bets on a settled wager again. A wager that is a tip too stays as it is until its next outcome."""
    if _is_tipped(session, wager):
        return
    held = update(OwnBetRow).where(col(OwnBetRow.wager_id) == wager, col(OwnBetRow.by_hand).is_(None))
    session.exec(held.values(profit=None, remind_at=reminder_time(wagers.by_id(session, [wager])[wager], now)))
    session.exec(update(WagerRow).where(col(WagerRow.id) == wager).values(outcome=None, owing=False))


def chats_with_news(session: Session, settled: Collection[int]) -> Sequence[int]:
    """Return the chats that have yet to hear how their bets on these wagers went."""
    fresh = col(OwnBetRow.wager_id).in_(settled), col(OwnBetRow.profit).is_distinct_from(col(OwnBetRow.reported))
    return session.exec(select(OwnBetRow.chat_id).where(IN_BOOK, *fresh).distinct()).all()


def unreported(session: Session, chat: int) -> list[OwnBet]:
    """Return the bets that have been settled or corrected since the chat last heard."""
    return _in_book(session, chat, "profit IS NOT NULL AND profit IS NOT reported")


def mark_reported(session: Session, profits: Mapping[int, Money]) -> None:
    for number, heard in profits.items():
        session.exec(update(OwnBetRow).where(col(OwnBetRow.id) == number).values(reported=heard))


def has_reminders(session: Session, now: datetime) -> bool:
    return session.exec(select(OwnBetRow.id).where(col(OwnBetRow.remind_at) <= now).limit(1)).first() is not None


def take_reminders(session: Session, now: datetime) -> list[tuple[int, int]]:
    """Return the chat and the number of each open bet whose reminder is due. None is returned twice."""
    sql = "UPDATE own_bet SET remind_at = NULL WHERE remind_at <= ? RETURNING chat_id, id, profit IS NULL"
    return [
        (chat, number) for chat, number, is_open in execute(session, sql, stored_instant(now)).fetchall() if is_open
    ]


def with_wrong_profit(session: Session) -> Iterator[int]:
    """For the audit, yield the bets whose profit does not follow from their stake and outcome."""
    for row in execute(session, f"{_SELECT} WHERE NOT owing"):
        number, stake, profit = row[:3]
        if stake <= 0 or profit != _profit(_from_row(row, is_paid=True).bet):
            yield number


def _terms(wager: Wager) -> object:
    """Return what makes two wagers the same bet to the one who records them."""
    return terms_of(wager) if isinstance(wager, FixedOddsWager) else (wager.event, wager.coupons, wager.cost)


def _columns(session: Session, sport: str, wager: Wager, stake: Money, now: datetime) -> dict[str, Any]:
    typed = ""
    if isinstance(wager, FixedOddsWager) and wager.bookmaker not in known_names():
        typed, wager = wager.bookmaker, structs.replace(wager, bookmaker="")
    number = wagers.intern(session, sport, wager)
    return {"wager_id": number, "bookmaker": typed, "stake": stake, "remind_at": reminder_time(wager, now)}


def _encoded(by_hand: ByHand | None) -> str | None:
    return msgspec.json.encode(by_hand).decode() if by_hand else None


def _is_shared(session: Session, row: OwnBetRow) -> bool:
    others = select(OwnBetRow.id).where(OwnBetRow.wager_id == row.wager_id, OwnBetRow.id != row.id)
    return _is_tipped(session, row.wager_id) or session.exec(others.limit(1)).first() is not None


def _is_tipped(session: Session, wager: int) -> bool:
    """Say whether a tip or a play-money bet is on the wager."""
    holders = select(TipRow.id).where(TipRow.wager_id == wager), select(BetRow.id).where(BetRow.wager_id == wager)
    return any(session.exec(query.limit(1)).first() for query in holders)


def _saved(session: Session, row: OwnBetRow) -> OwnBet:
    """Store a change that its holder has made. A result that is known counts as reported, as the reply shows it."""
    session.add(row)
    session.flush()
    own = _from_row(execute(session, f"{_SELECT} WHERE own_bet.id = ?", row.id).fetchone(), is_paid=True)
    row.profit = row.reported = _profit(own.bet)
    session.flush()
    return OwnBet(own.bet, own.sport, row.reported, own.name)


def _profit(bet: Bet) -> Money | None:
    return bet.profit if bet.outcome else None


_SELECT = """SELECT own_bet.id, stake, profit, reported, placed_at || 'Z', bookmaker, by_hand, sport, body, outcome,
    (SELECT json_array(version, name) FROM saved_system AS saved
        WHERE saved.wager_id = wager.id AND saved.chat_id = own_bet.chat_id)
    FROM own_bet JOIN wager ON wager.id = wager_id"""


def _in_book(session: Session, chat: int, condition: str, *values: object) -> list[OwnBet]:
    return _read(session, f"chat_id = ? AND undone_at IS NULL AND {condition}", chat, *values)


def _read(session: Session, condition: str, *values: object) -> list[OwnBet]:
    return [_from_row(row) for row in execute(session, f"{_SELECT} WHERE {condition} ORDER BY own_bet.id", *values)]


def _from_row(row: Sequence[Any], *, is_paid: bool = False) -> OwnBet:
    """Build an own bet from its row. A wager's outcome is a bet's only once the bet has been paid."""
    number, stake, profit, reported, placed, bookmaker, by_hand, sport, body, ended, saved = row
    wager, placed_at, strategy = wagers.wager_of(body), datetime.fromisoformat(placed), OWN
    outcome = wagers.outcome_of(ended) if is_paid or profit is not None else None
    if bookmaker:
        wager = structs.replace(wager, bookmaker=bookmaker)
    if placed_at >= ((outcome and outcome.began_at) or wager.start) and wager.events:
        strategy, outcome = LATE, outcome and structs.replace(outcome, clv=None, provisional_clv=None)
    if by_hand:
        outcome = _BY_HAND.decode(by_hand).outcome(wager, stake, outcome)
    name = SystemName(*json.loads(saved)) if saved else None
    return OwnBet(Bet(number, strategy, placed_at, wager, stake, outcome), sport, reported, name)
