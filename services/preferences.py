"""Changing a chat's settings, and which strategies it follows."""

from collections.abc import Collection

import msgspec

from services.access import Caller, OutOfDate
from storage.chats import chats, outbox
from storage.chats.outbox import News

WHICH_TIPS = {"bookmakers", "muted", "extra_rounds", "jackpots_only", "min_edge", "odds_range", "hours_before"}


def change(caller: Caller, **values: object) -> None:
    """Set these fields of the chat's `Preferences`."""
    preferences, is_subscribed = msgspec.structs.replace(caller.preferences, **values), caller.is_subscribed
    with caller.write() as session:
        chats.set_preferences(session, caller.chat_id, preferences, caller.now)
        if is_subscribed and values.keys() & WHICH_TIPS:
            outbox.post(session, [caller.chat_id], News.TIPS, caller.now)  # an open tip may now be for this chat
        if is_subscribed and "bookmakers" in values:  # and one that it has may have gone, or be back
            outbox.post(session, [caller.chat_id], News.EDITS, caller.now + outbox.LAST)


def switch_leagues(caller: Caller, codes: Collection[str], on: bool) -> None:
    if not caller.bot.competitions.keys() >= set(codes):
        raise OutOfDate
    change(caller, muted=_switched(caller.preferences.muted, codes, not on))


def switch_bookmaker(caller: Caller, name: str, on: bool) -> None:
    change(caller, bookmakers=_switched(caller.preferences.bookmakers, [name], on))


def follow(caller: Caller, strategies: Collection[str], on: bool) -> None:
    """Follow or leave these strategies, given by their full names."""
    if not caller.bot.strategies.keys() >= set(strategies):
        raise OutOfDate
    with caller.write() as session:
        for name in strategies:
            chats.set_follow(session, caller.chat_id, name, on)
        if on and caller.is_subscribed:
            outbox.post(session, [caller.chat_id], News.TIPS, caller.now)


def follow_sport(caller: Caller, name: str, on: bool) -> None:
    """Follow a sport's usual strategies, or leave all of them."""
    sport = caller.bot.sport(name)
    usual = [strategy for strategy in sport.strategies if strategy.default] or sport.strategies[:1]
    follow(caller, [sport.full_name(strategy) for strategy in (usual if on else sport.strategies)], on)


def _switched(chosen: Collection[str], names: Collection[str], on: bool) -> tuple[str, ...]:
    return tuple(sorted({*chosen, *names} if on else set(chosen) - set(names)))
