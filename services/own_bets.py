"""The bets that a chat has made itself: recording, correcting and undoing them."""

from dataclasses import dataclass

from sqlmodel import Session

from betting.bets.money import Money
from betting.bets.own_bets import OwnBet, check_stake, own_single, repriced
from betting.bets.wagers import FixedOddsWager
from betting.competitions.competition import competition_of
from betting.errors import UserError
from betting.events.events import Event, Team
from betting.prices.markets import MarketCode, Pick
from betting.sport import Sport
from services.access import Caller
from services.matches import Match
from storage.events import facts
from storage.money import own_bets


@dataclass(frozen=True, slots=True)
class Terms:
    """A single, as its maker names it."""

    event: int
    pick: Pick
    odds: float
    bookmaker: str


def book(caller: Caller) -> list[OwnBet]:
    """Return all the chat's own bets, oldest first."""
    with caller.read() as session:
        return own_bets.of_chat(session, caller.chat_id)


def find(caller: Caller, number: int) -> OwnBet:
    with caller.read() as session:
        return _held(session, caller, number)


def pick_of(team: Team, event: Event, selection: str | None, line: float | None) -> Pick:
    """Return the draw, an over or an under; or with no selection, the team's win or its handicap."""
    rules = competition_of(event.competition).rules
    if selection == "draw" and rules.main_market != MarketCode.RESULT:
        raise UserError("This sport has no bet on the draw. Name a team, a handicap, or over or under.")
    side = "home" if team[1] == event.home else "away"
    if line is None:
        return Pick(rules.main_market, selection or side)
    if selection:
        return Pick(MarketCode.TOTAL, selection, line)
    return Pick(MarketCode.HANDICAP, side, (line if side == "home" else -line) + 0.0)


def single(caller: Caller, terms: Terms) -> tuple[Sport, FixedOddsWager]:
    """Return the wager that the terms come to, with our forecast of it, and its sport. Nothing is stored."""
    with caller.read() as session:
        event = facts.by_id(session, [terms.event], caller.now).get(terms.event)
        name = facts.sport_of(session, terms.event)
        sport = next((sport for sport in caller.bot.match_sports if sport.name == name), None)
        if event is None or sport is None:
            raise UserError("That match is no longer listed. Record the bet with /bet.")
        prospect = Match.read(session, sport, event, caller.now).prospect(terms.pick)
    return sport, own_single(event, terms.pick, terms.odds, terms.bookmaker, prospect, caller.now)


def record(caller: Caller, terms: Terms, stake: Money) -> OwnBet:
    """Enter a single in the book. It is settled at once if its result is known."""
    check_stake(stake)
    sport, wager = single(caller, terms)
    with caller.write() as session:
        own = own_bets.add(session, caller.chat_id, sport.name, wager, stake, caller.now)
        return own_bets.settle_now(session, own, caller.now)


def correct(caller: Caller, number: int, odds: float | None, stake: Money | None, bookmaker: str | None) -> OwnBet:
    """Change the figures of a single. What is left out stays as it was."""
    with caller.write() as session:
        own = _held(session, caller, number)
        wager, stake = own.bet.wager, stake or own.bet.stake
        check_stake(stake)
        if not (isinstance(wager, FixedOddsWager) and len(wager.legs) == 1):
            raise UserError("Only a single can be corrected. Undo this bet, and record it again.")
        if odds or bookmaker:
            wager = repriced(wager, odds or wager.odds, bookmaker or wager.bookmaker)
        corrected = own_bets.correct(session, own, wager, stake)
        if not caller.bot.runs(own.sport):
            return corrected
        return own_bets.settle_now(session, corrected, caller.now, own.bet.outcome)


def undo(caller: Caller, number: int) -> OwnBet:
    with caller.write() as session:
        own = _held(session, caller, number)
        own_bets.remove(session, own)
    return own


def _held(session: Session, caller: Caller, number: int) -> OwnBet:
    if own := own_bets.find(session, caller.chat_id, number):
        return own
    raise UserError("That bet is not among your own. /mine has them.")
