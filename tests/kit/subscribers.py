"""Chats, without the talk that makes them subscribers."""

from dataclasses import replace

from bot.commands.membership import subscribe
from bot.routing import Visit
from storage import chats


def join(house, chat, zone="Europe/London", everything=False):
    """With `everything`, it follows every strategy, and otherwise what a new chat does."""
    subscribe(Visit(replace(house, zone=zone), chat, chat))
    with house.database.write() as session:
        for strategy in house.strategies if everything else ():
            chats.set_follow(session, chat, strategy, True)
