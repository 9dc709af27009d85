"""/v75 and the other games: the round that is being run, the systems that the chat holds, or one for any budget."""

from datetime import timedelta
from functools import partial

from betting.errors import UserError
from betting.events.events import Event
from betting.pools.facts import Card
from betting.pools.games import GAMES, RUNS_FOR
from betting.pools.systems import next_round, rounds_of
from betting.words import N_
from bot.core.replies import Reply
from bot.core.routing import CommandContext, command
from bot.trotting import legs, system_buttons, systems
from bot.trotting.system_editor import SPORT, USUAL, SystemEditor
from bot.trotting.system_screens import system_screen
from bot.trotting.system_words import changed_by
from storage.chats import held_systems
from storage.events import facts, forecasts

SUMMARY = N_("a system for any budget: /v75 300; also /v85, /v86, /gs75, /v64 and /v65")


def ask(game: str, context: CommandContext, words: str) -> Reply:
    """With any words, it builds a system for the next round that is open."""
    with context.bot.database.read() as session:
        board = forecasts.board(session, context.bot.sport(SPORT), context.now)
    event = next_round(game, board.events.values())
    if not (words and event) and (running := _running(context, game)):
        return _running_round(context, running, event)
    if event is None:
        raise UserError("No {game} round is listed just now. ATG puts out a card some five days ahead.", game=game)
    if not words and (held := _held(context, event)):
        return held
    editor = SystemEditor(context, event, board.forecasts[USUAL.model].get(event.id))
    return system_screen(editor, changed_by(editor.resumed(), words))


def _running(context: CommandContext, game: str) -> Event | None:
    with context.bot.database.read() as session:
        recent = facts.events(session, SPORT, context.now, context.now.date() - timedelta(1))
    begun = (event for event in rounds_of(game, recent) if timedelta() <= context.now - event.start < RUNS_FOR)
    return next((event for event in begun if event.get(Card) and not (event.ended or event.called_off)), None)


def _running_round(context: CommandContext, event: Event, coming: Event | None) -> Reply:
    with context.bot.database.read() as session:
        held = held_systems.of_chat(session, context.chat_id, event.id)
    said = [*legs.round_so_far(event, held, with_coupons=True), [legs.freshness(event, bool(held), context.formatter)]]
    return Reply(said, [[system_buttons.next_round(coming.id)]] if coming else [])


def _held(context: CommandContext, event: Event) -> Reply | None:
    with context.bot.database.read() as session:
        held = held_systems.of_chat(session, context.chat_id, event.id)
    if not held:
        return None
    said = [[*systems.coupon(each.system, context.formatter, event), systems.booked_as(each.own_bet)] for each in held]
    buttons = [system_buttons.of_held(each, len(held) > 1, context.is_private) for each in held]
    return Reply(said, [*buttons, system_buttons.building(event.id, held[-1].system)])


for _game in GAMES:
    command(_game.lower(), SUMMARY if _game == "V75" else "", sport=SPORT, rank=12)(partial(ask, _game))
