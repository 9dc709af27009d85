"""Changing a chat's settings, and which strategies it follows."""

from collections.abc import Callable, Collection

import msgspec
from sqlmodel import Session

from betting.bets.money import LARGEST_START, SMALLEST_START, Amount
from betting.countries import COUNTRIES, bookmakers_in
from betting.errors import UserError
from betting.preferences import Preferences
from betting.tips.slim import is_slim
from services.access import Caller, OutOfDate
from services.bookmakers import BookmakerChoice
from storage.chats import chats, outbox
from storage.chats.outbox import News
from storage.status import job_state

WHICH_TIPS = {"bookmakers", "muted", "extra_rounds", "jackpots_only", "min_edge", "odds_range", "hours_before"}
WHICH_OFFERS = {"bookmakers", "min_edge"}


def change(caller: Caller, **values: object) -> None:
    """Set these fields of the chat's `Preferences`."""
    if isinstance(real := values.get("real_bankroll"), int) and not SMALLEST_START <= real <= LARGEST_START:
        least, most = Amount(SMALLEST_START), Amount(LARGEST_START)
        raise UserError("A real bankroll is from {least} to {most}, or off.", least=least, most=most)
    _update(caller, lambda _stored: values)


def choose_country(caller: Caller, code: str) -> None:
    """Take a country's time zone and bookmakers. If none of those has prices, all count, or no tip would ever come."""
    if code not in COUNTRIES:
        raise OutOfDate
    local = bookmakers_in(code)
    is_priced = not BookmakerChoice(caller).priced.isdisjoint(local)
    change(caller, zone=COUNTRIES[code].zone, bookmakers=local if is_priced else ())


def switch_leagues(caller: Caller, codes: Collection[str], on: bool) -> None:
    if not caller.bot.competitions.keys() >= set(codes):
        raise OutOfDate
    _update(caller, lambda stored: {"muted": _switched(stored.muted, codes, not on)})


def switch_bookmaker(caller: Caller, name: str, on: bool) -> None:
    _update(caller, lambda stored: {"bookmakers": _switched(stored.bookmakers, [name], on)})


def follow(caller: Caller, strategies: Collection[str], on: bool) -> None:
    """Follow or leave these strategies, given by their full names."""
    if not caller.bot.strategies.keys() >= set(strategies):
        raise OutOfDate
    for sport in caller.bot.sports_of(strategies):  # its leagues were not on show while the chat chose among others
        if on and sport not in caller.sports and sport.competitions.keys() <= set(caller.preferences.muted):
            switch_leagues(caller, sport.competitions, on=True)
    with caller.write() as session:
        for name in strategies:
            chats.set_follow(session, caller.chat_id, name, on)
        if on and caller.is_subscribed:
            outbox.post(session, [caller.chat_id], News.TIPS, caller.now)
            outbox.post(session, [caller.chat_id], News.BETTER, caller.now)
            ask_for_slim_tips(session, caller.chat_id)


def follow_sport(caller: Caller, name: str, on: bool) -> None:
    """Follow a sport's usual strategies, or leave all of them."""
    sport = caller.bot.sport(name)
    usual = [strategy for strategy in sport.strategies if strategy.default] or sport.strategies[:1]
    follow(caller, [sport.full_name(strategy) for strategy in (usual if on else sport.strategies)], on)


def ask_for_slim_tips(session: Session, chat_id: int) -> None:
    """Have the chat's sports decided now if it follows slim tips, as those are not made while no chat wants them."""
    chat = chats.find(session, chat_id)
    for strategy in filter(is_slim, chat.follows if chat else ()):
        job_state.ask_for(session, "publish", strategy.partition("/")[0])


def _update(caller: Caller, changes: Callable[[Preferences], dict[str, object]]) -> None:
    """Read and write in one transaction, as another request may have changed the chat since this one began."""
    with caller.write() as session:
        if not (chat := chats.find(session, caller.chat_id)):
            raise OutOfDate
        values = changes(chat.preferences)
        chats.set_preferences(session, chat.id, msgspec.structs.replace(chat.preferences, **values), caller.now)
        if chat.subscribed and values.keys() & WHICH_TIPS:
            outbox.post(session, [chat.id], News.TIPS, caller.now)  # an open tip may now be for this chat
            outbox.post(session, [chat.id], News.BETTER, caller.now)
        if chat.subscribed and values.keys() & WHICH_OFFERS:  # and one that it has may have gone, or be back
            outbox.post(session, [chat.id], News.EDITS, caller.now + outbox.LAST)
        if chat.subscribed and "min_edge" in values:
            ask_for_slim_tips(session, chat.id)


def _switched(chosen: Collection[str], names: Collection[str], on: bool) -> tuple[str, ...]:
    return tuple(sorted({*chosen, *names} if on else set(chosen) - set(names)))
