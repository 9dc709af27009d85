"""/follow: which strategies a chat gets tips from."""

from dataclasses import replace

from bot.replies import Bold, Button, Reply
from bot.routing import Access, CommandContext, button, command, out_of_date
from bot.views.keyboards import rows, switch
from bot.views.strategies import about_line
from storage import chats, outbox
from storage.outbox import News


@command("follow", "choose sports and strategies", rank=60)
def follow(context: CommandContext, _words: str) -> Reply:
    followed = context.chat.follows
    said = [
        [Bold(sport.title), *(f"{each.name}: {about_line(sport.full_name(each))}" for each in sport.strategies)]
        for sport in context.bot.sports
    ]
    keys = [switch(name, name in followed, "follow", name) for name in context.bot.strategies]
    last = [
        "If in doubt, take a sport's first. Those named after a model are experiments.",
        "Tap to follow or leave. /record shows what each has been worth.",
    ]
    return Reply([*said, last], [*rows(keys, 2), [Button("‹ Settings", "settings")]])


@button("strategies")
def open_strategies(context: CommandContext, _argument: str) -> Reply:
    return replace(follow(context, ""), edit=True)


@button("follow", Access.OWNER)
def toggle(context: CommandContext, argument: str) -> Reply:
    state, _, name = argument.partition(":")
    if name not in context.bot.strategies or state not in ("on", "off"):
        return out_of_date(context)
    set_follows(context, [name], state == "on")
    return open_strategies(context.again(), "")


def set_follows(context: CommandContext, strategies: list[str], follows: bool) -> None:
    with context.bot.database.write() as session:
        for name in strategies:
            chats.set_follow(session, context.chat_id, name, follows)
        if follows and context.chat.subscribed:
            outbox.post(session, [context.chat_id], News.TIPS, context.now)
