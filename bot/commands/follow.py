"""/follow: which strategies a chat gets tips from."""

from dataclasses import replace

from bot.commands.teams import team
from bot.core.language import N_
from bot.core.replies import Reply
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.parsing.keywords import ANY, in_english
from bot.views import following
from bot.views.strategies import sport_title
from services.access import Access
from services.names import plain
from services.search import TeamNames
from storage.chats import chats, outbox
from storage.chats.outbox import News


@command("follow", N_("choose sports and strategies"), rank=60)
def follow(context: CommandContext, words: str) -> Reply:
    for sport in context.bot.sports:
        if plain(words) in (sport.name, plain(sport_title(sport))):
            return _screen(context, sport.name)
    may_be_team = words and in_english(words) not in ANY
    if may_be_team and context.is_private and TeamNames(context).like(words):  # a group's /team is for admins
        return team(context, words)
    return _screen(context, context.bot.sports[0].name)


@button("strategies")
def open_strategies(context: CommandContext, sport: str) -> Reply:
    is_known = sport and context.bot.runs(sport)
    return replace(_screen(context, sport if is_known else context.bot.sports[0].name), edit=True)


@button("follow", access=Access.OWNER)
def toggle(context: CommandContext, argument: str) -> Reply:
    state, _colon, name = argument.partition(":")
    if name not in context.bot.strategies or state not in ("on", "off"):
        return out_of_date(context)
    set_follows(context, [name], state == "on")
    return open_strategies(context, name.partition("/")[0])


def set_follows(context: CommandContext, strategies: list[str], follows: bool) -> None:
    with context.write() as session:
        for name in strategies:
            chats.set_follow(session, context.chat_id, name, follows)
        if follows and context.chat.subscribed:
            outbox.post(session, [context.chat_id], News.TIPS, context.now)


def _screen(context: CommandContext, sport: str) -> Reply:
    return following.screen(context.bot.sport(sport), context.bot.sports, context.chat.follows)
