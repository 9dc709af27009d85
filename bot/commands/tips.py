"""/tips and /slip."""

from collections.abc import Collection, Iterator, Sequence

from sqlmodel import Session

from betting.board import BLEND
from betting.events import TIP_HORIZON
from betting.forecasts import MatchForecast
from betting.journal import Why
from betting.sport import Sport
from betting.wagers import Bet, FixedOddsWager, Wager
from betting.words import counted
from bot.open_tips import OpenTips
from bot.replies import Bold, Paragraph, Reply, say
from bot.routing import CommandContext, command
from bot.views.matches import outlook
from bot.views.strategies import rhythm_line
from bot.views.tips import ShownTip, gone_line, sections
from storage import bets, forecasts
from storage.open_tips import StoredTip

SLIP = "football/oracle-slip"
MOST_FORECASTS = 10


@command("tips", "the open tips", rank=10)
def open_tips(context: CommandContext, _words: str) -> Reply:
    followed = context.chat.follows & context.bot.strategies.keys()
    if not followed:
        return say("You follow no strategy, so you get no tips. Choose one with /follow.")
    with context.bot.database.read() as session:
        return Reply([*_open(session, context, followed), *_unpriced(session, context, _sports(context, followed))])


@command("slip", "the oracles' bet slip", sport="football", rank=11)
def slip(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        return Reply(_open(session, context, [SLIP]))


def _open(session: Session, context: CommandContext, strategies: Collection[str]) -> list[Paragraph]:
    """At the prices of this moment, with the bets that the chat holds on them."""
    chat = context.chat
    tips = OpenTips(context.bot).for_chat(session, strategies, chat.preferences, context.now)
    held = {each.bet.wager.backs: each.bet for each in bets.unsettled(session, chat.id) if each.told}
    # A filler that has become value is in the record twice, and the later tip speaks for both.
    picks = {(tip.stored.strategy, tip.wager.backs): (tip.stored, tip.wager) for tip in tips if tip.wager}
    shown = [_shown(stored, offer, held.get(offer.backs)) for stored, offer in picks.values()]
    said: list[Paragraph] = [lines for lines, _ in sections(shown, context.formatter)]
    standing = {tip.stored.tip.wager.backs for tip in tips if tip.wager or tip.undecided}
    gone = {
        bet.id: gone_line(bet, tip.stored.availability.gone or Why.NO_VALUE, context.formatter)
        for tip in tips
        if (backs := tip.stored.tip.wager.backs) not in standing and (bet := held.get(backs))
        if isinstance(bet.wager, FixedOddsWager)
        if tip.stored.availability.gone or not any(leg.competition in chat.preferences.muted for leg in bet.wager.legs)
    }
    if gone:
        said.append([Bold("Gone since you were booked"), *gone.values()])
    if undecided := len({(tip.stored.strategy, tip.stored.tip.wager.backs) for tip in tips if tip.undecided}):
        said.append([f"The prices of {counted(undecided, 'tip')} are being checked. Ask again in a moment."])
    if said:
        return said
    choosy = chat.preferences.bookmakers or chat.preferences.muted
    why = "No tip is open at your bookmakers and in your leagues (/settings)." if choosy else "No tip is open just now."
    return [[why, *map(rhythm_line, _sports(context, strategies))]]


def _shown(stored: StoredTip, offer: Wager, bet: Bet | None) -> ShownTip:
    if bet is None:
        return ShownTip(stored, offer, None)
    if isinstance(offer, FixedOddsWager) and isinstance(bet.wager, FixedOddsWager):
        same = (offer.bookmaker, offer.odds, stored.strategy) == (bet.wager.bookmaker, bet.wager.odds, bet.strategy)
        return ShownTip(stored, offer, bet.stake) if same else ShownTip(stored, offer, None, held=bet)
    return ShownTip(stored, bet.wager, bet.stake)


def _unpriced(session: Session, context: CommandContext, sports: Sequence[Sport]) -> Iterator[Paragraph]:
    """Where a sport has no price at all, its forecasts stand in for its tips."""
    for sport in sports:
        if sport.match_format is None:
            continue
        board = forecasts.board(session, sport, context.now, TIP_HORIZON)
        if any(event.quotes for event in board.events.values()):
            continue
        lines = [
            f"{event.home} v {event.away} · {context.formatter.moment(event.start)} · "
            + outlook(event, sport.match_format, forecast)
            for event in board.events.values()
            if isinstance(forecast := board.forecasts[BLEND].get(event.id), MatchForecast)
            and not event.called_off
            and event.competition not in context.chat.preferences.muted
        ]
        if lines:
            yield [Bold(f"{sport.title}: no prices yet, so forecasts and no bets"), *lines[:MOST_FORECASTS]]


def _sports(context: CommandContext, strategies: Collection[str]) -> list[Sport]:
    return [sport for sport in context.bot.sports if any(name.startswith(f"{sport.name}/") for name in strategies)]
