"""/v75 and the other games: a system for any budget, from stored forecasts, and its race cards."""

import re
from functools import partial

from betting.board import Board
from betting.errors import UserError
from betting.events import Event
from betting.money import Money, parse
from betting.pools.facts import Card, Shares
from betting.pools.games import GAMES
from betting.pools.pickers import PICKERS
from betting.pools.systems import next_round, pool_of, system
from betting.strategies.pools import Systems
from bot.replies import Button, Reply
from bot.routing import CommandContext, button, command, out_of_date
from bot.views import systems
from bot.views.keyboards import rows, tick
from storage import forecasts

SPORT = "trotting"
USUAL = Systems()
AIMS = {"value": "Best payout", "likeliest": "Best chance"}  # by picker


def ask(game: str, context: CommandContext, words: str) -> Reply:
    """A picker's name may go with the budget: /v75 300 likeliest."""
    picker = next((word for word in words.lower().split() if word in PICKERS), USUAL.picker)
    amount = " ".join(word for word in words.split() if word.lower() != picker)
    budget, board = parse(amount) if amount else context.chat.preferences.budget, _board(context)
    event = next_round(game, board.events.values())
    if event is None:
        raise UserError(f"No {game} round is listed just now. ATG puts out a card some five days ahead.")
    return _page(context, board, event, budget, picker, leg=0)


@button("system", sport=SPORT)
def turn(context: CommandContext, argument: str) -> Reply:
    asked, board = re.fullmatch(r"(\d{1,12}):(\d{1,9}):([\w-]+):(\d)", argument), _board(context)
    if not asked or int(asked[1]) not in board.events:
        return out_of_date(context)
    return _page(context, board, board.events[int(asked[1])], int(asked[2]), asked[3], int(asked[4]), edit=True)


def _board(context: CommandContext) -> Board:
    with context.bot.database.read() as session:
        return forecasts.board(session, context.bot.sport(SPORT), context.now)


def _page(
    context: CommandContext, board: Board, event: Event, budget: Money, picker: str, leg: int, edit: bool = False
) -> Reply:
    """The system for leg 0, and otherwise that leg's card."""
    pool, card, shares = pool_of(event, board.forecasts[USUAL.model].get(event.id)), event.get(Card), event.get(Shares)
    if pool is None or card is None:
        raise UserError(f"The {event.competition} card is in, but it has no forecast yet. Try again in a few minutes.")
    wager = system(event, pool, budget, picker, context.now)
    if 0 < leg <= len(card.races):
        race = card.races[leg - 1]
        lines = systems.card(wager, leg, race, pool.chances[leg - 1], shares.among(leg - 1, race) if shares else None)
    else:
        lines = systems.preview(wager, context.formatter)
    data = f"system:{event.id}:{budget}"
    legs = [Button(tick(f"Leg {n}", n == leg), f"{data}:{picker}:{n}") for n in range(1, len(card.races) + 1)]
    aims = [Button(tick(aim, how == picker and not leg), f"{data}:{how}:0") for how, aim in AIMS.items()]
    return Reply([lines], [*rows(legs, 4), aims], edit=edit)


for _game in GAMES:
    _summary = "a system for any budget: /v75 300; also /v85, /v86, /gs75, /v64 and /v65" if _game == "V75" else ""
    command(_game.lower(), _summary, sport=SPORT, rank=12)(partial(ask, _game))
