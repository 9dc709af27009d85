"""/bet and "I bet this": recording, correcting and undoing a chat's own bets."""

import re
from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session

from betting.bets.money import Money
from betting.bets.own_bets import own_single, repriced
from betting.bets.wagers import FixedOddsWager
from betting.errors import UserError
from betting.events.events import Event
from betting.forecasts.board import BLEND
from betting.forecasts.forecasts import MatchForecast
from betting.sport import Sport
from bot import bet_search
from bot.core.language import N_
from bot.core.replies import Reply
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.parsing import bet_figures, bet_parsing
from bot.parsing.own_bet_terms import Terms
from bot.views import own_bets as views
from services.access import Access
from storage.events import facts, forecasts
from storage.money import own_bets
from storage.money.own_bets import OwnBet

USUAL_STAKES = 10_00, 25_00, 50_00, 100_00


@command("bet", N_("record a bet that you have made"), Access.OWNER, rank=33)
def bet(context: CommandContext, words: str) -> Reply:
    if not words:
        return Reply(views.usage(), expects="/bet")
    if begun := re.fullmatch(r"\[(.*?)\](.*)", words):  # the answer to "I bet this"
        return _complete(context, begun[1], begun[2])
    if numbered := re.fullmatch(r"#(\d+)(.*)", words):
        return _correct(context, numbered[1], numbered[2])
    typed = bet_parsing.bet(words)
    found = bet_search.match_of(context, typed)
    terms = Terms(found.event.id, bet_search.pick_of(typed, found), typed.odds, typed.bookmaker)
    return _record(context, terms, typed.stake)


@button("bet", access=Access.OWNER)
def ask_for_stake(context: CommandContext, packed: str) -> Reply:
    if not (terms := _unpacked(packed)):
        return out_of_date(context)
    with context.bot.database.read() as session:
        single = _single(session, context, terms)[1]
        latest = own_bets.latest_stakes(session, context.chat_id, len(USUAL_STAKES))
    stakes = sorted([*dict.fromkeys([*latest, *USUAL_STAKES])][: len(USUAL_STAKES)])
    question = views.stake_question(single, context.formatter, can_type=context.is_private)
    return Reply([question], [views.stake_buttons(terms, stakes)], expects=f"/bet [{terms.packed()}]")


@button("stake", access=Access.OWNER)
def choose_stake(context: CommandContext, argument: str) -> Reply:
    stake, _colon, packed = argument.partition(":")
    terms = _unpacked(packed)
    if not (terms and 0 < _number(stake) <= bet_figures.LARGEST_STAKE):
        return out_of_date(context)
    return replace(_record(context, terms, int(stake)), edit=True)


@button("undo", access=Access.OWNER)
def undo(context: CommandContext, number: str) -> Reply:
    with context.bot.database.write() as session:
        own = _held(session, context, number)
        own_bets.remove(session, own)
    return Reply([views.undone(own, context.formatter)], edit=True)


@button("correct", access=Access.OWNER)
def ask_for_correction(context: CommandContext, number: str) -> Reply:
    with context.bot.database.read() as session:
        own = _held(session, context, number)
    question = views.correction_question(own, context.formatter, can_type=context.is_private)
    return Reply([question], [[views.undo_button(own)]], expects=f"/bet #{own.bet.id}")


def _complete(context: CommandContext, packed: str, words: str) -> Reply:
    terms, typed = _unpacked(packed), bet_parsing.figures(words, stake_was_asked=True)
    if terms is None or typed.stake is None:
        raise UserError("Type your stake, like 80, or the odds and the stake, like 2.10 80.")
    terms = replace(terms, odds=typed.odds or terms.odds, bookmaker=typed.bookmaker or terms.bookmaker)
    return _record(context, terms, typed.stake)


def _record(context: CommandContext, terms: Terms, stake: Money) -> Reply:
    with context.bot.database.read() as session:
        sport, single = _single(session, context, terms)
    with context.bot.database.write() as session:
        own = own_bets.add(session, context.chat_id, sport.name, single, stake, context.now)
        own = own_bets.settle_now(session, sport, own, context.now)
    return views.recorded(own, context.formatter)


def _correct(context: CommandContext, number: str, words: str) -> Reply:
    typed = bet_parsing.figures(words)
    if not (typed.odds or typed.stake):
        raise UserError("Type your stake, like 80, or the odds and the stake, like 2.10 80.")
    with context.bot.database.write() as session:
        own = _held(session, context, number)
        wager = own.bet.wager
        if not (isinstance(wager, FixedOddsWager) and len(wager.legs) == 1):
            raise UserError("Only a single can be corrected. Undo this bet, and record it again.")
        if typed.odds or typed.bookmaker:
            wager = repriced(wager, typed.odds or wager.odds, typed.bookmaker or wager.bookmaker)
        earlier = own.bet.outcome
        own = own_bets.correct(session, own, wager, typed.stake or own.bet.stake)
        if context.bot.runs(own.sport):
            own = own_bets.settle_now(session, context.bot.sport(own.sport), own, context.now, earlier)
    return views.recorded(own, context.formatter, corrected=True)


def _single(session: Session, context: CommandContext, terms: Terms) -> tuple[Sport, FixedOddsWager]:
    event, name = (
        facts.by_id(session, [terms.event], context.now).get(terms.event),
        facts.sport_of(session, terms.event),
    )
    if not (event and name and context.bot.runs(name) and context.bot.sport(name).match_format):
        raise UserError("That match is no longer listed. Record the bet with /bet.")
    sport = context.bot.sport(name)
    forecast = _forecast(session, context, sport, event)
    prospect = forecast.prospect(terms.pick) if forecast else None
    return sport, own_single(event, terms.pick, terms.odds, terms.bookmaker, prospect, context.now)


def _forecast(session: Session, context: CommandContext, sport: Sport, event: Event) -> MatchForecast | None:
    """None once the match has begun."""
    board = forecasts.board(session, sport, context.now, within=timedelta(0), also=[event.id])
    forecast = board.forecasts.get(BLEND, {}).get(event.id)
    return forecast if isinstance(forecast, MatchForecast) else None


def _unpacked(packed: str) -> Terms | None:
    terms = Terms.unpacked(packed)
    return terms and replace(terms, bookmaker=bet_parsing.bookmaker_named(terms.bookmaker))


def _held(session: Session, context: CommandContext, number: str) -> OwnBet:
    if own := own_bets.find(session, context.chat_id, _number(number)):
        return own
    raise UserError("That bet is not among your own. /mine has them.")


def _number(text: str) -> int:
    """0 for what is none."""
    return int(text) if text.isdecimal() and len(text) < 15 else 0
