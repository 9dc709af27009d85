"""/tips and /slip."""

from collections.abc import Collection, Iterator, Sequence

from sqlmodel import Session

from betting.forecasts import MatchForecast
from betting.prices import current_books
from betting.sport import Sport
from betting.strategies import BLEND
from bot.open_tips import OpenTips
from bot.replies import Bold, Paragraph, Reply, say
from bot.routing import CommandContext, command
from bot.views.matches import outlook
from bot.views.tips import ShownTip, sections
from storage import bets, forecasts

SLIP = "football/oracle-slip"
MOST_FORECASTS = 10


@command("tips", "the open tips", rank=10)
def open_tips(context: CommandContext, _words: str) -> Reply:
    followed = context.chat.follows.keys() & context.bot.strategies.keys()
    if not followed:
        return say("You follow no strategy, so you get no tips. Choose one with /follow.")
    with context.bot.database.read() as session:
        return Reply([*_open(session, context, followed), *_unpriced(session, context, _sports(context, followed))])


@command("slip", "the oracles' bet slip", sport="football", rank=11)
def slip(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        return Reply(_open(session, context, [SLIP]))


def _open(session: Session, context: CommandContext, strategies: Collection[str]) -> list[Paragraph]:
    chat = context.chat
    offered = OpenTips(context.bot).open_to(session, strategies, chat.preferences, context.now)
    held = {held.tip: held.bet for held in bets.unsettled(session, chat.id)}
    shown = [
        ShownTip(tip, held[tip.id].wager, held[tip.id].stake) if tip.id in held else ShownTip(tip, wager, None)
        for tip, wager in offered
    ]
    if shown:
        return [lines for lines, _ in sections(shown, context.formatter)]
    choosy = chat.preferences.bookmakers or chat.preferences.muted
    why = "No tip is open at your bookmakers and in your leagues (/settings)." if choosy else "No tip is open just now."
    return [[why, *(f"{sport.title} tips come {sport.rhythm}." for sport in _sports(context, strategies))]]


def _unpriced(session: Session, context: CommandContext, sports: Sequence[Sport]) -> Iterator[Paragraph]:
    """Where a sport has no price at all, its forecasts stand in for its tips."""
    for sport in sports:
        board = forecasts.board(session, sport.name, context.now)
        lines = [
            f"{event.home} v {event.away} · {context.formatter.moment(event.start)} · {outlook(event, forecast)}"
            for event in board.events.values()
            if isinstance(forecast := board.forecasts[BLEND].get(event.id), MatchForecast)
            and event.competition not in context.chat.preferences.muted
        ]
        if lines and not any(map(current_books, board.events.values())):
            yield [Bold(f"{sport.title}: no prices yet, so forecasts and no bets"), *lines[:MOST_FORECASTS]]


def _sports(context: CommandContext, strategies: Collection[str]) -> list[Sport]:
    return [sport for sport in context.bot.sports if any(name.startswith(f"{sport.name}/") for name in strategies)]
