"""/v75 and the other games: the round that is being run, the systems that the chat holds, or one for any budget."""

from functools import partial

from betting.errors import UserError
from betting.pools.games import GAMES
from betting.pools.systems import next_round
from bot.core.language import N_, _
from bot.core.replies import Button, Reply
from bot.core.routing import CommandContext, command
from bot.trotting import legs, system_buttons, systems
from bot.trotting.system_screens import Screens
from bot.trotting.system_words import changed_by
from services import system_bets
from services.systems import SPORT, SystemEditor, coming_rounds

SUMMARY = N_("a system for any budget: /v75 300; also /v85, /v86, /gs75, /v64 and /v65")


def ask(game: str, context: CommandContext, words: str) -> Reply:
    """With any words, build a system for the next round that is open."""
    rounds, formatter = coming_rounds(context), context.formatter
    event = next_round(game, rounds.events.values())
    if not (words and event) and (running := system_bets.running_round(context, game)):
        held = system_bets.held(context, running.id)
        said = [*legs.round_so_far(running, held, with_coupons=True), [legs.freshness(running, bool(held), formatter)]]
        return Reply(said, [[Button(_("Next round"), f"system:{event.id}::")]] if event else [])
    if event is None:
        raise UserError("No {game} round is listed just now. ATG puts out a card some five days ahead.", game=game)
    if not words and (held := system_bets.held(context, event.id)):
        said = [[*systems.coupon(each.system, formatter, event), systems.booked_as(each.own_bet)] for each in held]
        buttons = [system_buttons.of_held(each, len(held) > 1, context.is_private) for each in held]
        return Reply(said, [*buttons, system_buttons.building(held[-1].system)])
    editor = SystemEditor(context, rounds, event.id)
    return Screens(context, editor).system(changed_by(editor.resumed(), words))


for _game in GAMES:
    command(_game.lower(), SUMMARY if _game == "V75" else "", sport=SPORT, rank=12)(partial(ask, _game))
