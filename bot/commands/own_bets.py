"""A chat's own bets: /bet and "I bet this" record, correct, settle and undo them, and a spreadsheet adds many."""

import re
from collections import Counter
from dataclasses import replace

from betting.bets.export import bets_csv
from betting.bets.outcomes import Ending
from betting.bets.own_bets import LARGEST_STAKE, ByHand, Draft, OwnBet, Terms
from betting.errors import UserError
from betting.words import N_
from bot.core.replies import Button, Reply
from bot.core.routing import NUMBER, SWITCH, CommandContext, Handler, Route, button, command, typed
from bot.parsing import bet_file, bet_parsing
from bot.parsing.bet_words import as_typed
from bot.parsing.own_bet_terms import packed, unpacked
from bot.trotting.syndicates import after_recording
from bot.views import own_bets as views
from services import own_bets, past_bets, stakes, syndicates
from services.access import Access, OutOfDate
from services.bet_search import BetSearch
from services.wording.errors import explained
from services.wording.language import _
from services.wording.numbers import amount

NO_FIGURES = N_("Type your stake, like 80, or the odds and the stake, like 2.10 80.")
BET = f"{NUMBER}:{NUMBER}"  # its number and its stamp


@command("bet", N_("record a bet that you have made"), Access.OWNER, rank=33)
def bet(context: CommandContext, words: str) -> Reply:
    if not words:
        return Reply(views.usage(), expects="/bet")
    if begun := re.fullmatch(r"\[(.*?)\](.*)", words):  # the answer to "I bet this"
        return _complete(context, unpacked(begun[1]), begun[2])
    if numbered := re.fullmatch(r"#(\d+)(.*)", words):
        return _change(context, own_bets.find(context, int(numbered[1][:15])), numbered[2])
    return _read(context, words)


def edited(text: str, *, was_seen: bool) -> Route:
    """Return the route of an edited message that is a /bet or plain text. It corrects the bet that it recorded."""
    route = typed(text)

    def correct(context: CommandContext, words: str) -> Reply:
        own = own_bets.typed_in(context, context.message) if context.message else None
        if own and not words.startswith("#"):
            return _change(context, own, words)
        if not text.startswith("/"):
            return Reply()
        if not was_seen:  # it may have recorded a bet before messages were noted
            raise UserError("No bet in your book came from that message, so the edit changed nothing.")
        return bet(context, words)

    return Route(Handler(correct, Access.OWNER if text.startswith("/") else Access.ANYONE), route.words)


def sent_file(data: bytes | UserError) -> Route:
    """Return the route of a spreadsheet of past bets. In place of its bytes can come why they were not fetched."""

    def add(context: CommandContext, _words: str) -> Reply:
        if isinstance(data, UserError):
            raise data
        assert context.message is not None
        sent, book = bet_file.past_bets(data), [own.bet for own in own_bets.book(context)]
        held, new = Counter(bet_file.past_bets(bets_csv(book).encode(), most_rows=10**9)), []
        for past in sent:
            held[past] -= 1
            if held[past] < 0:
                new.append(past)
        unmatched = past_bets.add(context, new, context.message)
        return views.imported(len(new), len(sent) - len(new), unmatched, context.message)

    return Route(Handler(add, Access.OWNER), "")


@button("bet", access=Access.OWNER)
def ask_for_stake(context: CommandContext, argument: str) -> Reply:
    if not (terms := unpacked(argument)):
        raise OutOfDate
    single = own_bets.wager_of(context, terms)
    question = views.stake_question(single, context.formatter, can_type=context.is_private)
    keys = [Button(amount(stake), f"stake:{stake}:{packed(terms)}") for stake in stakes.likely(context, single)]
    return Reply([question], [keys], expects=f"/bet [{packed(terms)}]")


@button("stake", f"{NUMBER}:(.*)", Access.OWNER, edits=True)
def choose_stake(context: CommandContext, stake: str, argument: str) -> Reply:
    if not ((terms := unpacked(argument)) and 0 < int(stake) <= LARGEST_STAKE):
        raise OutOfDate
    return views.recorded(own_bets.record(context, Draft(terms, int(stake))), context.formatter)


@button("reading", BET, Access.OWNER, edits=True)
def choose_reading(context: CommandContext, question: str, place: str) -> Reply:
    draft, own = own_bets.choose(context, int(question), int(place))
    return views.recorded(own, context.formatter, corrected=bool(draft.corrects))


@button("undo", f"{BET}:{SWITCH}", Access.OWNER, edits=True)
def undo(context: CommandContext, number: str, stamp: str, switch: str) -> Reply:
    own = own_bets.set_undone(context, int(number), int(stamp), undone=switch == "on")
    if switch == "off":
        return after_recording(context, own)
    return views.undone(own, context.formatter, is_shared=syndicates.has_members(context, own))


@button("undofile", f"{NUMBER}:{SWITCH}", Access.OWNER, edits=True)
def undo_file(context: CommandContext, message: str, switch: str) -> Reply:
    count = past_bets.set_undone(context, int(message), undone=switch == "on")
    return views.file_undone(count, int(message)) if switch == "on" else views.imported(count, 0, 0, int(message))


@button("ended", f"{BET}:(won|lost|void)", Access.OWNER, edits=True)
def settle(context: CommandContext, number: str, stamp: str, ending: str) -> Reply:
    own = own_bets.settle_by_hand(context, int(number), ByHand(Ending(ending)), int(stamp))
    return views.recorded(own, context.formatter)


@button("correct", BET, Access.OWNER)
def ask_for_correction(context: CommandContext, number: str, stamp: str) -> Reply:
    own = own_bets.find(context, int(number), int(stamp))
    reply = views.correction_question(own, context.formatter, can_type=context.is_private)
    return replace(reply, expects=f"/bet #{own.bet.id}")


def _read(context: CommandContext, words: str, replaces: OwnBet | None = None) -> Reply:
    """Record a whole bet if it can be read in one way only, and else ask."""
    search = BetSearch(context, replaces.bet.placed_at if replaces else None)
    try:
        drafts, question = search.drafts(bet_parsing.readings(words, search.names.is_in_a_name))
        question = _(question) if question else ""
    except UserError as error:
        error.values |= {name: as_typed(said, words) for name, said in error.values.items() if isinstance(said, str)}
        if not (as_text := bet_parsing.as_free_text(words)):
            raise
        drafts, _none = search.drafts([as_text])
        question = f"{explained(error)} " + _(
            "I can record it as it is, for you to settle. /bet shows what I can read."
        )
    drafts = [
        replace(draft, corrects=replaces.bet.id if replaces else None, message=context.message) for draft in drafts
    ]
    if not question:
        return views.recorded(own_bets.record(context, drafts[0]), context.formatter, corrected=bool(replaces))
    readings = [(own_bets.wager_of(context, draft.terms, replaces), draft.stake) for draft in drafts]
    return views.question(question, readings, own_bets.hold(context, drafts), context.formatter)


def _complete(context: CommandContext, terms: Terms | None, words: str) -> Reply:
    odds, stake, bookmaker = bet_parsing.figures(words, stake_was_asked=True) or (None, None, None)
    if terms is None or stake is None:
        raise UserError(NO_FIGURES)
    (leg,) = terms.legs
    terms = Terms((leg._replace(odds=odds or leg.odds),), bookmaker or terms.bookmaker)
    return views.recorded(own_bets.record(context, Draft(terms, stake, message=context.message)), context.formatter)


def _change(context: CommandContext, own: OwnBet, words: str) -> Reply:
    """Settle a bet by hand, change its figures, or replace it, as the words say."""
    if not words.strip():
        return ask_for_correction(context, str(own.bet.id), str(own.stamp))
    if said := bet_parsing.ending(words):
        return views.recorded(own_bets.settle_by_hand(context, own.bet.id, *said), context.formatter)
    if figures := bet_parsing.figures(words):
        return views.recorded(own_bets.correct(context, own.bet.id, *figures), context.formatter, corrected=True)
    if not re.search(r"\d", words):  # with no stake, it is no bet either
        raise UserError("Tell me how it ends: /bet #{number} won, lost, void or cashout 60", number=own.bet.id)
    return _read(context, words, own)
