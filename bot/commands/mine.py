"""/mine: how a chat's own bets have done."""

from betting.records.record import record_of
from betting.records.splits import Split
from betting.words import N_
from bot.charts.bankroll import profit_chart
from bot.core.language import _
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply, say
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.views import own_bets as views
from bot.views import records
from bot.views.keyboards import rows
from bot.views.pages import Page
from storage.money import own_bets
from storage.money.own_bets import OwnBet


@command("mine", N_("your own bets, and how they have done"), rank=34)
def mine(context: CommandContext, _words: str) -> Reply:
    book = _book(context)
    if not book:
        return say(views.none_yet())
    bets = [own.bet for own in book]
    in_play = sum(bet.stake for bet in bets if bet.outcome is None)
    chart = profit_chart(bets, _("Your own bets"), simulated=context.bot.simulated, claimed=False)
    return Reply(
        [views.summary(record_of(bets), in_play, sum(own.late for own in book))],
        [records.split_buttons("minesplit"), [Button(_("See or correct them"), "minelist:")]],
        attachment=Attachment("mine.png", chart) if chart else None,
    )


@button("minesplit")
def split_mine(context: CommandContext, by: str) -> Reply:
    bets = [own.bet for own in _book(context)]
    if by not in records.SPLITS or not bets:
        return out_of_date(context)
    return Reply([records.split_lines(_("Your own bets"), bets, Split(by), context.formatter)])


@button("minelist")
def list_mine(context: CommandContext, asked: str) -> Reply:
    """With no page it is a new message, as the summary may be a picture."""
    book = _book(context)[::-1]
    if not book:
        return Reply(toast=views.none_yet())
    page, formatter = Page.of(asked, len(book)), context.formatter
    said: list[Paragraph] = [[Bold(_("Your own bets, page {page} of {pages}", page=page.number, pages=page.last))]]
    for own in page.cut(book):
        said.append([f"#{own.bet.id} · {formatter.day(own.bet.wager.start)}", *views.lines(own, formatter)])
    said.append([_("Tap a number to correct or undo that bet.")])
    keys = [Button(f"#{own.bet.id}", f"correct:{own.bet.id}") for own in page.cut(book)]
    return Reply(said, [*rows(keys, 5), *page.buttons("minelist")], edit=bool(asked))


def _book(context: CommandContext) -> list[OwnBet]:
    with context.bot.database.read() as session:
        return own_bets.of_chat(session, context.chat_id)
