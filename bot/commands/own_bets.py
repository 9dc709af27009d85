"""A chat's own bets: /bet and "I bet this" record, correct and undo them, and /mine shows how they have done."""

import re
from dataclasses import replace

from betting.bets.own_bets import LARGEST_STAKE
from betting.bets.wagers import in_play
from betting.errors import UserError
from betting.records.record import record_of
from betting.records.splits import Split
from betting.records.summary import curve_of
from betting.words import N_
from bot.charts.bankroll import profit_chart
from bot.core.language import _
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply, say
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.parsing import bet_parsing
from bot.parsing.own_bet_terms import packed, unpacked
from bot.views import own_bets as views
from bot.views import records
from bot.views.keyboards import Page, rows
from bot.views.numbers import amount
from services import own_bets, search, stakes
from services.access import Access, OutOfDate
from services.own_bets import Terms

NO_FIGURES = N_("Type your stake, like 80, or the odds and the stake, like 2.10 80.")


@command("bet", N_("record a bet that you have made"), Access.OWNER, rank=33)
def bet(context: CommandContext, words: str) -> Reply:
    if not words:
        return Reply(views.usage(), expects="/bet")
    if begun := re.fullmatch(r"\[(.*?)\](.*)", words):  # the answer to "I bet this"
        return _complete(context, unpacked(begun[1]), begun[2])
    if numbered := re.fullmatch(r"#(\d+)(.*)", words):
        return _correct(context, int(numbered[1][:15]), numbered[2])
    typed = bet_parsing.bet(words)
    named = search.teams_in_bet(context, typed.teams)
    if len(named) > 1 and typed.ends_in_win:
        raise UserError("Which of them is to win? Name that team alone, like /bet arsenal 2.10 80.")
    team, event = search.match_in_bet(context, named, typed.when, " – ".join(typed.teams), typed.game)
    pick = own_bets.pick_of(team, event, typed.selection, typed.line)
    terms = Terms(event.id, pick, typed.odds, typed.bookmaker)
    return views.recorded(own_bets.record(context, terms, typed.stake), context.formatter)


@button("bet", access=Access.OWNER)
def ask_for_stake(context: CommandContext, argument: str) -> Reply:
    if not (terms := unpacked(argument)):
        raise OutOfDate
    _sport, single = own_bets.single(context, terms)
    question = views.stake_question(single, context.formatter, can_type=context.is_private)
    keys = [Button(amount(stake), f"stake:{stake}:{packed(terms)}") for stake in stakes.likely(context, single)]
    return Reply([question], [keys], expects=f"/bet [{packed(terms)}]")


@button("stake", f"{NUMBER}:(.*)", Access.OWNER, edits=True)
def choose_stake(context: CommandContext, stake: str, argument: str) -> Reply:
    if not ((terms := unpacked(argument)) and 0 < int(stake) <= LARGEST_STAKE):
        raise OutOfDate
    return views.recorded(own_bets.record(context, terms, int(stake)), context.formatter)


@button("undo", NUMBER, Access.OWNER, edits=True)
def undo(context: CommandContext, number: str) -> Reply:
    return Reply([views.undone(own_bets.undo(context, int(number)), context.formatter)])


@button("correct", NUMBER, Access.OWNER)
def ask_for_correction(context: CommandContext, number: str) -> Reply:
    own = own_bets.find(context, int(number))
    question = views.correction_question(own, context.formatter, can_type=context.is_private)
    return Reply([question], [[views.undo_button(own)]], expects=f"/bet #{own.bet.id}")


@command("mine", N_("your own bets, and how they have done"), rank=34)
def mine(context: CommandContext, _words: str) -> Reply:
    book = own_bets.book(context)
    if not book:
        return say(views.none_yet())
    bets = [own.bet for own in book]
    chart = profit_chart(curve_of(bets), _("Your own bets"), simulated=context.bot.simulated, claimed=False)
    return Reply(
        [views.summary(record_of(bets), in_play(bets), sum(own.late for own in book))],
        [records.split_buttons("minesplit"), [Button(_("See or correct them"), "minelist:")]],
        attachment=Attachment("mine.png", chart) if chart else None,
    )


@button("minesplit", records.SPLIT)
def split_mine(context: CommandContext, by: str) -> Reply:
    if not (bets := [own.bet for own in own_bets.book(context)]):
        raise OutOfDate
    return Reply([records.split_lines(_("Your own bets"), bets, Split(by))])


@button("minelist")
def list_mine(context: CommandContext, asked: str) -> Reply:
    """With no page, answer in a new message, as the summary may be a picture."""
    book = own_bets.book(context)[::-1]
    if not book:
        return Reply(toast=views.none_yet())
    page, formatter = Page.of(asked, len(book)), context.formatter
    said: list[Paragraph] = [[Bold(_("Your own bets, page {page} of {pages}", page=page.number, pages=page.last))]]
    for own in page.cut(book):
        said.append([f"#{own.bet.id} · {formatter.day(own.bet.wager.start)}", *views.lines(own, formatter)])
    said.append([_("Tap a number to correct or undo that bet.")])
    keys = [Button(f"#{own.bet.id}", f"correct:{own.bet.id}") for own in page.cut(book)]
    return Reply(said, [*rows(keys, 5), *page.buttons("minelist")], edit=bool(asked))


def _complete(context: CommandContext, terms: Terms | None, words: str) -> Reply:
    odds, stake, bookmaker = bet_parsing.figures(words, stake_was_asked=True)
    if terms is None or stake is None:
        raise UserError(NO_FIGURES)
    terms = replace(terms, odds=odds or terms.odds, bookmaker=bookmaker or terms.bookmaker)
    return views.recorded(own_bets.record(context, terms, stake), context.formatter)


def _correct(context: CommandContext, number: int, words: str) -> Reply:
    odds, stake, bookmaker = bet_parsing.figures(words)
    if not (odds or stake):
        raise UserError(NO_FIGURES)
    own = own_bets.correct(context, number, odds, stake, bookmaker)
    return views.recorded(own, context.formatter, corrected=True)
