"""/shares, with which an admin runs a syndicate, and the buttons with which members take their shares."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from betting.bets.own_bets import OwnBet
from betting.bets.wagers import PoolSystem
from betting.errors import UserError
from betting.pools.shares import Member
from betting.words import N_
from bot.core.replies import Button, Reply
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.views.own_bets import recorded
from services import syndicates
from services.access import Access
from services.parsing.keywords import in_english, listed
from services.syndicates import SharedSystem
from services.systems import SPORT
from services.wording.language import Keywords, _
from services.wording.trotting.share_lists import share_lines

SHARES = "1", "2", "3", "4", "5", "10", "0"
ACTIONS = Keywords("shares", "add remove paid unpaid")
USAGE = N_(
    "Type /shares 20 for twenty shares, /shares add Anna 2, /shares paid Anna, or the same with unpaid or remove."
)


def after_recording(context: CommandContext, own: OwnBet) -> Reply:
    """Return the answer to a bet that has entered the book. A group's system, or a shared one, shows its shares."""
    if isinstance(own.bet.wager, PoolSystem) and (not context.is_private or syndicates.has_members(context, own)):
        return _shown(context, syndicates.find(context, own.bet.id))
    return recorded(own, context.formatter)


@button("shares", f"{NUMBER}(?::({'|'.join(SHARES)}))?", sport=SPORT)
def take_shares(context: CommandContext, number: str, count: str) -> Reply:
    """Give the caller so many shares. With no count, only show the shares."""
    if not count:
        return _shown(context, syndicates.find(context, int(number)))
    return replace(_shown(context, syndicates.take_shares(context, int(number), int(count))), edit=True)


@command("andelar", access=Access.OWNER, sport=SPORT)
@command("shares", N_("share a system: the price, the members and who has paid"), Access.OWNER, sport=SPORT, rank=35)
def manage(context: CommandContext, words: str) -> Reply:
    named = re.match(r"#([0-9]{1,12})\b", words)
    number, words = (int(named[1]), words[named.end() :].strip()) if named else (_only_system(context), words)
    if re.fullmatch("[0-9]{1,12}", words):
        return _shown(context, syndicates.set_number_of_shares(context, number, int(words)))
    shared = syndicates.find(context, number)
    return _shown(context, _changed(context, shared, words.split()) if words else shared)


def _only_system(context: CommandContext) -> int:
    numbers = syndicates.current(context)
    if not numbers:
        raise UserError("No system is recorded here yet. Build one with /v75, and record it as your bet.")
    if len(numbers) > 1:
        shown = ", ".join(f"#{number}" for number in numbers[-10:])
        raise UserError("Which system: {numbers}? Begin like this: /shares #{last}", numbers=shown, last=numbers[-1])
    return numbers[0]


def _changed(context: CommandContext, shared: SharedSystem, words: Sequence[str]) -> SharedSystem:
    number, members, action = shared.own.bet.id, shared.syndicate.members, ACTIONS.meanings.get(words[0].lower())
    names = " ".join(dropwhile(lambda word: ACTIONS.meanings.get(word.lower()) == action, words))  # as in "ta bort"
    if not (action and names):
        raise UserError(USAGE)
    if action == "remove":
        return syndicates.set_member_shares(context, number, _one(members, names).id, 0)
    if action != "add":
        return syndicates.mark_paid(context, number, _several(members, names), has_paid=action == "paid")
    counted = re.fullmatch(r"(.+) (-?[0-9]{1,12})", names)
    name, shares = (counted[1], int(counted[2])) if counted else (names, 1)
    if re.search(r"[,;\d]", name) and not _named(members, name):  # several people, or a count in another form
        raise UserError("Add one member at a time, with a whole number of shares last: /shares add Anna 2")
    if counted and _named(members, name):
        return syndicates.set_member_shares(context, number, _one(members, name).id, shares)
    return syndicates.add_member(context, number, name, shares)


def _named(members: Sequence[Member], name: str) -> list[Member]:
    """Return the members with that name, or the one with that place in the list."""
    wanted = name[: syndicates.LONGEST_NAME].strip().casefold()
    return [member for place, member in enumerate(members, 1) if wanted in (member.name.casefold(), str(place))]


def _one(members: Sequence[Member], name: str) -> Member:
    found = _named(members, name)
    if not found:
        raise UserError("No member is called “{name}”. Give a name or a number from the list.", name=name[:40])
    if len(found) > 1:
        raise UserError("Several members are called “{name}”. Give the number from the list.", name=name[:40])
    return found[0]


def _several(members: Sequence[Member], names: str) -> list[int]:
    if in_english(names) == "all":
        return [member.id for member in members]
    return [_one(members, name).id for name in listed(names)]


def _shown(context: CommandContext, shared: SharedSystem) -> Reply:
    reply = recorded(shared.own, context.formatter)
    said = [*reply.paragraphs, share_lines(shared.syndicate)]
    if not shared.is_open:
        return Reply(said, reply.buttons)
    if context.is_private:
        return Reply([*said, [_(USAGE)]], reply.buttons)
    invitation = _(
        "Tap how many shares you take, or 0 to leave. Your first name is kept with them. "
        "No money passes through this bot."
    )
    keys = [Button(each, f"shares:{shared.own.bet.id}:{each}") for each in SHARES]
    return Reply([*said, [invitation], [_("Admins: {usage}", usage=_(USAGE))]], [keys, *reply.buttons])
