"""A chat's play money: /bankroll, /bets and /export."""

from collections import defaultdict
from collections.abc import Sequence

from betting.bets.export import bets_csv
from betting.bets.wagers import Bet
from betting.records.record import record_of
from betting.records.splits import Split
from bot.charts.bankroll import profit_chart
from bot.core.language import N_, _
from bot.core.replies import Attachment, Bold, Button, Paragraph, Reply, say
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.parsing.keywords import in_english
from bot.views import bets as bet_views
from bot.views import records
from bot.views.own_bets import none_yet
from bot.views.pages import Page
from storage.events import facts
from storage.money import bets, ledger, own_bets

NO_BETS = N_("You have no bets yet. Each tip is booked as it reaches you; /tips says when the next are due.")
OWN = "mine", "own"


@command("bankroll", N_("your play money, and how it has done"), rank=30)
def bankroll(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        balance = ledger.balance(session, context.chat.bankroll)
        every = bets.of_chat(session, context.chat_id)
    current = [held.bet for held in every if held.bankroll == context.chat.bankroll]
    earlier = [held.bet for held in every if held.bankroll != context.chat.bankroll]
    before = _("Before /reset: {profit}. /export has them.", profit=records.profit_line(record_of(earlier)))
    history = [[before]] if earlier else []
    headline = bet_views.headline(balance, sum(bet.stake for bet in current if bet.outcome is None))
    if not current:
        return Reply([[*headline, _(NO_BETS)], *history])
    by_strategy: dict[str, list[Bet]] = defaultdict(list)
    for bet in current:
        by_strategy[bet.strategy].append(bet)
    said: list[Paragraph] = [
        [*headline, *records.standing(record_of(current))],
        [records.share(name, record_of(its)) for name, its in sorted(by_strategy.items())],
        *history,
    ]
    chart = profit_chart(current, _("Your profit"), simulated=context.bot.simulated)
    picture = Attachment("bankroll.png", chart) if chart else None
    return Reply(said, [records.split_buttons("split")], attachment=picture)


@button("split")
def split_bankroll(context: CommandContext, by: str) -> Reply:
    with context.bot.database.read() as session:
        current = [held.bet for held in bets.of_bankroll(session, context.chat.bankroll)]
    if by not in records.SPLITS or not current:
        return out_of_date(context)
    return Reply([records.split_lines(_("Play money"), current, Split(by), context.formatter)])


@command("bets", N_("your bankroll's bets, newest first"), rank=31)
def list_bets(context: CommandContext, page: str) -> Reply:
    return _page(context, page, edit=False)


@button("bets")
def turn_page(context: CommandContext, page: str) -> Reply:
    return _page(context, page, edit=True)


@command("export", N_("your bets as a CSV file"), rank=32)
@button("export")
def export(context: CommandContext, words: str) -> Reply:
    wants_own = in_english(words) in OWN
    with context.bot.database.read() as session:
        played = [] if wants_own else [held.bet for held in bets.of_chat(session, context.chat_id)]
        own = [one.bet for one in own_bets.of_chat(session, context.chat_id)]
    if played:
        said = [_("All your bets, from every bankroll, with a row for each leg.")]
        said += [_("Your own bets are in a file of their own: /export mine")] if own else []
        keys = [[Button(_("Your own bets"), "export:mine")]] if own else []
        return Reply([said], keys, attachment=_file("bets.csv", played))
    if own:
        return Reply([[_("The bets that you have recorded yourself.")]], attachment=_file("own-bets.csv", own))
    return say(none_yet() if wants_own else _(NO_BETS))


def _file(name: str, listed: Sequence[Bet]) -> Attachment:
    return Attachment(name, bets_csv(listed).encode("utf-8-sig"))  # Excel needs the mark to read UTF-8


def _page(context: CommandContext, asked: str, edit: bool) -> Reply:
    with context.bot.database.read() as session:
        held = [one.bet for one in bets.of_bankroll(session, context.chat.bankroll)]
        events = facts.by_id(session, {n for bet in held if not bet.outcome for n in bet.wager.events}, context.now)
    if not held:
        return say(_(NO_BETS))
    booked_for, starts = {bet.id: bet.wager.start for bet in held}, {n: event.start for n, event in events.items()}
    held = [bet_views.rescheduled(bet, starts) for bet in held]
    held.sort(key=lambda bet: (bet.wager.start, bet.id), reverse=True)
    page, formatter = Page.of(asked, len(held)), context.formatter
    days: dict[str, list[str]] = defaultdict(list)
    for bet in page.cut(held):
        first, *rest = bet_views.lines(bet, formatter)
        if bet.wager.start != booked_for[bet.id]:
            first += " · " + _("moved to {start}", start=formatter.moment(bet.wager.start))
        days[formatter.day(bet.wager.start)] += [first, *rest]
    said: list[Paragraph] = [
        [Bold(_("Your bets, page {page} of {pages}", page=page.number, pages=page.last))],
        *([day, *lines] for day, lines in days.items()),
    ]
    return Reply(said, page.buttons("bets"), edit=edit)
