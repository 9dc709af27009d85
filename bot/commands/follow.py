"""/follow: which strategies a chat gets tips from."""

from dataclasses import replace

from bot.replies import Bold, Button, Reply
from bot.routing import Access, Visit, button, command, out_of_date
from bot.views.keys import rows, switch
from storage import chats, outbox
from storage.outbox import News


@command("follow", "choose sports and strategies", rank=60)
def follow(visit: Visit, _words: str) -> Reply:
    followed = visit.chat.follows
    said = [
        [Bold(sport.title), *(f"{strategy.name}: {strategy.summary}" for strategy in sport.strategies)]
        for sport in visit.house.sports
    ]
    keys = [switch(name, name in followed, "follow", name) for name in visit.house.strategies]
    last = [
        "If in doubt, take a sport's first. Those named after a model are experiments.",
        "Tap to follow or leave. /record shows what each has been worth.",
    ]
    return Reply([*said, last], [*rows(keys, 2), [Button("‹ Settings", "settings")]])


@button("strategies")
def open_strategies(visit: Visit, _argument: str) -> Reply:
    return replace(follow(visit, ""), edit=True)


@button("follow", Access.OWNER)
def toggle(visit: Visit, argument: str) -> Reply:
    state, _, name = argument.partition(":")
    if name not in visit.house.strategies or state not in ("on", "off"):
        return out_of_date(visit)
    set_follows(visit, [name], state == "on")
    return open_strategies(visit.again(), "")


def set_follows(visit: Visit, strategies: list[str], follows: bool) -> None:
    with visit.house.database.write() as session:
        for name in strategies:
            chats.set_follow(session, visit.chat_id, name, follows)
        if follows and visit.chat.subscribed:
            outbox.post(session, [visit.chat_id], News.TIPS, visit.now)
