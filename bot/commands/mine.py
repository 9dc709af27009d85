"""/mine: how a chat's own bets have done."""

from betting.bets.wagers import in_play
from betting.records.record import record_of
from betting.records.splits import Split
from betting.records.summary import curve_of
from betting.words import N_
from bot.charts.bankroll import profit_chart
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply, say
from bot.core.routing import CommandContext, button, command
from bot.views import own_bets as views
from bot.views import records
from bot.views.keyboards import Page, rows
from services import own_bets
from services.access import OutOfDate
from services.wording.language import _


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
    """List a page of the chat's own bets. With no page, answer in a new message, as the summary may be a picture."""
    book = own_bets.book(context)[::-1]
    if not book:
        return Reply(toast=views.none_yet())
    page, formatter = Page.of(asked, len(book)), context.formatter
    said: list[Paragraph] = [[Bold(_("Your own bets, page {page} of {pages}", page=page.number, pages=page.last))]]
    for own in page.cut(book):
        said.append([f"#{own.bet.id} · {formatter.day(own.bet.wager.start)}", *views.lines(own, formatter)])
    said.append([_("Tap a number to correct, settle or undo that bet.")])
    keys = [views.button_for(own, f"#{own.bet.id}", "correct") for own in page.cut(book)]
    return Reply(said, [*rows(keys, 5), *page.buttons("minelist")], edit=bool(asked))
