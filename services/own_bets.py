"""The bets that a chat has made itself: recording, correcting, settling and undoing them."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session

from betting.bets.money import Money
from betting.bets.outcomes import Ending
from betting.bets.own_bets import (
    ByHand,
    Draft,
    OwnBet,
    Terms,
    at_its_word,
    check_stake,
    check_terms,
    has_forecast,
    own_wager,
    repriced,
    terms_of,
    unmatched_leg,
)
from betting.bets.settlement import has_refunded_leg
from betting.bets.wagers import JOINED, NO_EVENT, Bet, FixedOddsWager, Leg, PoolSystem
from betting.competitions.competition import competition_of
from betting.errors import UserError
from betting.forecasts.forecasts import WinPushChance
from betting.words import N_
from services.access import Caller, OutOfDate
from services.matches import Match
from storage.events import facts
from storage.money import own_bets, wagers


class PayoutUnknown(UserError):
    """A bet cannot be settled as asked until its holder says what it paid."""


def book(caller: Caller) -> list[OwnBet]:
    """Return all the chat's own bets, oldest first."""
    with caller.read() as session:
        return own_bets.of_chat(session, caller.chat_id)


def find(caller: Caller, number: int, stamp: int | None = None) -> OwnBet:
    """Return the chat's own bet with this number.

    A button gives the bet's stamp too, so that it cannot reach another bet with the same number.
    """
    with caller.read() as session:
        return _held(session, caller, number, stamp)


def typed_in(caller: Caller, message: int) -> OwnBet | None:
    with caller.read() as session:
        return own_bets.typed_in(session, caller.chat_id, message)


def wager_of(caller: Caller, terms: Terms, replaces: OwnBet | None = None) -> FixedOddsWager:
    """Return the wager that the terms come to, with our forecast of it. Nothing is stored."""
    check_terms(terms)
    placed_at = replaces.bet.placed_at if replaces else caller.now
    earlier = replaces.bet.wager.legs if replaces and isinstance(replaces.bet.wager, FixedOddsWager) else ()
    kept = {(leg.event, leg.pick): leg.prospect for leg in earlier if has_forecast(leg)}
    legs, sports = [], {sport.name: sport for sport in caller.bot.match_sports}
    with caller.read() as session:
        events = facts.by_id(session, [leg.event for leg in terms.legs], caller.now)
        start = min((event.start for event in events.values()), default=placed_at)  # free text has none of its own
        for number, pick, odds in terms.legs:
            if number == NO_EVENT:
                legs.append(unmatched_leg(pick, odds, start))
                continue
            event = events.get(number)
            if not (event and (sport := sports.get(competition_of(event.competition).sport))):
                raise UserError("That match is no longer listed. Record the bet with /bet.")
            match = Match.read(session, sport, event, caller.now)
            parts = [prospect for part in pick.parts if (prospect := match.prospect(part))]
            ours = WinPushChance(sum(part.chance for part in parts)) if len(parts) > 1 else next(iter(parts), None)
            legs.append(Leg.on(event, pick, kept.get((number, pick)) or ours or at_its_word(odds), odds))
    return own_wager(legs, terms.bookmaker, placed_at)


def record(caller: Caller, draft: Draft) -> OwnBet:
    """Enter a bet in the book, or in place of the one that it corrects. A known result settles it at once."""
    check_stake(draft.stake)
    replaces = find(caller, draft.corrects) if draft.corrects else None
    if replaces:
        _correctable(replaces)
    wager = wager_of(caller, draft.terms, replaces)
    with caller.write() as session:
        if replaces:
            return _corrected(session, caller, _held(session, caller, replaces.bet.id), wager, draft.stake)
        own = own_bets.add(session, caller.chat_id, sport_of(wager), wager, draft.stake, caller.now, draft.message)
        return own_bets.settle_now(session, own, caller.now)


def correct(caller: Caller, number: int, odds: float | None, stake: Money | None, bookmaker: str | None) -> OwnBet:
    """Change a bet's figures. What is left out stays as it was."""
    with caller.write() as session:
        own = _held(session, caller, number)
        before = _correctable(own)
        wager = repriced(before, odds, bookmaker or before.bookmaker)
        check_stake(stake or own.bet.stake)
        if odds:
            check_terms(terms_of(wager))
        return _corrected(session, caller, own, wager, stake or own.bet.stake)


def settle_by_hand(caller: Caller, number: int, by_hand: ByHand | None, stamp: int | None = None) -> OwnBet:
    """Let the holder's word on a bet stand. With None, the bet follows its matches' results again."""
    with caller.write() as session:
        own = _held(session, caller, number, stamp)
        if by_hand and by_hand.ending is Ending.CASHED_OUT and by_hand.paid is None:
            raise PayoutUnknown(N_("Say what it paid, like /bet #{number} cashout 60."), number=number)
        if by_hand and by_hand.ending is Ending.WON and not _is_clear_win(session, caller, own.bet, by_hand.paid):
            raise PayoutUnknown(
                N_("Say what it paid with the stake included, like /bet #{number} won 60."), number=number
            )
        return own_bets.settle_by_hand(session, own, by_hand)


def set_undone(caller: Caller, number: int, stamp: int, *, undone: bool) -> OwnBet:
    """Take a bet out of the book, or put it back."""
    with caller.write() as session:
        own = _held(session, caller, number, stamp, undone_too=True)
        return own_bets.set_undone(session, own, caller.now if undone else None)


def hold(caller: Caller, drafts: Sequence[Draft]) -> int:
    """Keep the readings of the chat's latest doubtful bet until it has chosen one, and return a number for them."""
    caller.bot.drafts[caller.chat_id] = drafts
    return _question_number(drafts)


def choose(caller: Caller, question: int, place: int) -> tuple[Draft, OwnBet]:
    """Record one of the readings that are held."""
    drafts = caller.bot.drafts.get(caller.chat_id, ())
    if place >= len(drafts) or _question_number(drafts) != question:
        raise UserError("That question is out of date. Send the bet again.")
    draft = drafts[place]
    earlier = typed_in(caller, draft.message) if draft.message and not draft.corrects else None
    draft = replace(draft, corrects=earlier.bet.id) if earlier else draft  # its message has been edited since
    own = record(caller, draft)
    del caller.bot.drafts[caller.chat_id]
    return draft, own


def sport_of(wager: FixedOddsWager) -> str:
    """Return the sport whose job settles a wager."""
    sports = {competition_of(leg.competition).sport for leg in wager.legs if leg.event != NO_EVENT}
    return wagers.SEVERAL_SPORTS if len(sports) > 1 else next(iter(sports), wagers.NO_SPORT)


def _is_clear_win(session: Session, caller: Caller, bet: Bet, paid: Money | None) -> bool:
    """Say whether we know what a won bet paid. An amount that is no more than the stake is likely its profit."""
    wager = bet.wager
    if isinstance(wager, PoolSystem) or wager.odds == JOINED:
        return paid is not None
    if paid is not None:
        return paid > bet.stake
    return len(wager.legs) == 1 or not has_refunded_leg(wager, facts.by_id(session, wager.events, caller.now))


def _correctable(own: OwnBet) -> FixedOddsWager:
    if isinstance(own.bet.wager, PoolSystem):
        raise UserError("A system cannot be corrected. Undo it, and record it again.")
    return own.bet.wager


def _question_number(drafts: Sequence[Draft]) -> int:
    return abs(hash(tuple(drafts))) % 10**9


def _corrected(session: Session, caller: Caller, own: OwnBet, wager: FixedOddsWager, stake: Money) -> OwnBet:
    corrected = own_bets.correct(session, own, sport_of(wager), wager, stake, caller.now)
    is_same_bet = own.bet.wager.events == wager.events and len(own.bet.wager.legs) == len(wager.legs)
    return own_bets.settle_now(session, corrected, caller.now, own.bet.outcome if is_same_bet else None)


def _held(session: Session, caller: Caller, number: int, stamp: int | None = None, undone_too: bool = False) -> OwnBet:
    own = own_bets.find(session, caller.chat_id, number, undone_too=undone_too)
    if own is None:
        raise UserError("That bet is not among your own. /mine has them.")
    if stamp not in (None, own.stamp):
        raise OutOfDate
    return own
