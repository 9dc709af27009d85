"""The bets that a chat has chosen itself."""

from sqlmodel import Session, col

from betting.wagers import Bet
from storage.bets import _held, _owned_by
from storage.tables import BetRow


def of_chat(session: Session, chat: int) -> list[Bet]:
    """From all its bankrolls, oldest first, and without reading its bets on tips."""
    return [held.bet for held in _held(session, _owned_by(chat), col(BetRow.tip_id).is_(None))]
