"""A chat's play money: /bankroll, /bets, /export and /reset."""

from collections import defaultdict
from collections.abc import Sequence

from betting.bets import money
from betting.bets.export import bets_file
from betting.bets.wagers import Bet, in_play
from betting.records.record import record_of
from betting.records.splits import Split
from betting.records.summary import curve_of
from betting.words import N_
from bot.charts.bankroll import profit_chart
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply, say
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.views import bets as bet_views
from bot.views import records
from bot.views.keyboards import Page
from bot.views.own_bets import none_yet
from services import bankroll, own_bets
from services.access import Access, OutOfDate
from services.parsing.keywords import in_english
from services.wording.language import _
from services.wording.numbers import amount
from services.wording.strategies import strategy_name

NO_BETS = N_("You have no bets yet. Each tip is booked as it reaches you; /tips says when the next are due.")
OWN = "mine", "own"


@command("bankroll", N_("your play money, and how it has done"), rank=30)
def show_bankroll(context: CommandContext, _words: str) -> Reply:
    held = bankroll.current(context)
    before = _("Before /reset: {profit}. /export has them.", profit=records.profit_line(record_of(held.earlier)))
    history = [[before]] if held.earlier else []
    headline = bet_views.headline(held.balance, in_play(held.bets))
    if not held.bets:
        return Reply([[*headline, _(NO_BETS)], *history])
    shares = [records.share(strategy_name(name), record_of(its)) for name, its in held.by_strategy.items()]
    said = [[*headline, *records.standing(record_of(held.bets))], shares, *history]
    chart = profit_chart(curve_of(held.bets), _("Your profit"), simulated=context.bot.simulated)
    return Reply(said, [records.split_buttons("split")], Attachment("bankroll.png", chart) if chart else None)


@button("split", records.SPLIT)
def split_bankroll(context: CommandContext, by: str) -> Reply:
    if not (bets := bankroll.current(context).bets):
        raise OutOfDate
    return Reply([records.split_lines(_("Play money"), bets, Split(by))])


@command("bets", N_("your bankroll's bets, newest first"), rank=31)
@button("bets", edits=True)
def list_bets(context: CommandContext, asked: str) -> Reply:
    if not (held := bankroll.latest_first(context)):
        return say(_(NO_BETS))
    page, formatter = Page.of(asked, len(held)), context.formatter
    days: dict[str, list[str]] = defaultdict(list)
    for bet, has_moved in page.cut(held):
        first, *rest = bet_views.lines(bet, formatter)
        if has_moved:
            first += " · " + _("moved to {start}", start=formatter.moment(bet.wager.start))
        days[formatter.day(bet.wager.start)] += [first, *rest]
    title: Paragraph = [Bold(_("Your bets, page {page} of {pages}", page=page.number, pages=page.last))]
    return Reply([title, *([day, *lines] for day, lines in days.items())], page.buttons("bets"))


@command("export", N_("your bets as a CSV file"), rank=32)
@button("export")
def export(context: CommandContext, words: str) -> Reply:
    wants_own, held = in_english(words) in OWN, bankroll.current(context)
    played, own = [*held.earlier, *held.bets], [one.bet for one in own_bets.book(context)]
    if played and not wants_own:
        said = [_("All your bets, from every bankroll, with a row for each leg.")]
        said += [_("Your own bets are in a file of their own: /export mine")] if own else []
        keys = [[Button(_("Your own bets"), "export:mine")]] if own else []
        return Reply([said], keys, attachment=_file("bets.csv", played))
    if own:
        return Reply([[_("The bets that you have recorded yourself.")]], attachment=_file("own-bets.csv", own))
    return say(none_yet() if wants_own else _(NO_BETS))


@command("reset", N_("start a new bankroll: /reset 5000"), Access.OWNER, rank=75)
def reset(context: CommandContext, words: str) -> Reply:
    opening = money.parse(words) if words else money.START
    bankroll.check_opening(opening)
    said = [
        _("Start a new bankroll of {amount}?", amount=amount(opening)),
        _("Open bets settle into the old one, which /export keeps. Your own bets in /mine stay."),
        *([] if words else [_("For another amount, send it too: /reset 5000")]),
    ]
    confirm = Button(_("Start anew"), f"reset:{context.chat.bankroll}:{opening}")
    return Reply([said], [[confirm, Button(_("Cancel"), "cancel")]])


@button("reset", f"{NUMBER}:{NUMBER}", Access.OWNER, edits=True)
def confirm_reset(context: CommandContext, ending: str, opening: str) -> Reply:
    bankroll.reset(context, int(ending), int(opening))
    return say(_("You have a new bankroll of {amount} (play money).", amount=amount(int(opening))))


def _file(name: str, listed: Sequence[Bet]) -> Attachment:
    return Attachment(name, bets_file(listed))
