"""A chat's own money: /bankroll, /bets and /export."""

from collections import defaultdict
from math import ceil

from betting.export import bets_csv
from betting.money import shown
from betting.record import Record, record_of
from betting.wagers import Bet
from bot.charts import profit_chart
from bot.replies import Attachment, Bold, Button, Paragraph, Reply, say
from bot.routing import CommandContext, button, command
from bot.views import bets as bet_views
from bot.views.records import figures, profit_line
from storage import bets, facts, ledger

PAGE = 10
NO_BETS = "You have no bets yet. Each tip is booked as it reaches you; /tips says when the next are due."


@command("bankroll", "your play money, and how it has done", rank=30)
def bankroll(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        balance = ledger.balance(session, context.chat.bankroll)
        every = bets.of_chat(session, context.chat_id)
    own = [held.bet for held in every if held.bankroll == context.chat.bankroll]
    earlier = [held.bet for held in every if held.bankroll != context.chat.bankroll]
    history = [[f"Before /reset: {profit_line(record_of(earlier))}. /export has them."]] if earlier else []
    title = Bold(f"Bankroll {shown(balance)} (play money)")
    if not own:
        return Reply([[title, NO_BETS], *history])
    by_strategy: dict[str, list[Bet]] = defaultdict(list)
    for bet in own:
        by_strategy[bet.strategy].append(bet)
    record, in_play = record_of(own), sum(bet.stake for bet in own if bet.outcome is None)
    fall = [f"Deepest fall {shown(record.deepest_fall)}"] if record.bets else []
    said: list[Paragraph] = [
        [title, f"In open bets {shown(in_play)}", f"Profit: {profit_line(record)}", *figures(record), *fall],
        [_share(name, record_of(its)) for name, its in sorted(by_strategy.items())],
        *history,
    ]
    chart = profit_chart(own, "Your profit" + " (simulated)" * context.bot.simulated)
    return Reply(said, attachment=Attachment("bankroll.png", chart) if chart else None)


@command("bets", "your bets, newest first", rank=31)
def list_bets(context: CommandContext, page: str) -> Reply:
    return _page(context, page, edit=False)


@button("bets")
def turn_page(context: CommandContext, page: str) -> Reply:
    return _page(context, page, edit=True)


@command("export", "your bets as a CSV file", rank=32)
def export(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        own = [held.bet for held in bets.of_chat(session, context.chat_id)]
    if not own:
        return say(NO_BETS)
    file = Attachment("bets.csv", bets_csv(own).encode("utf-8-sig"))  # Excel needs the mark to read UTF-8
    return Reply([["All your bets, from every bankroll, with a row for each leg."]], attachment=file)


def _share(strategy: str, record: Record) -> str:
    return f"{strategy}: {profit_line(record)}" + (f" · CLV {record.clv.mean:+.1%}" if record.clv else "")


def _page(context: CommandContext, asked: str, edit: bool) -> Reply:
    with context.bot.database.read() as session:
        own = [held.bet for held in bets.of_bankroll(session, context.chat.bankroll)]
        events = facts.by_id(session, {n for bet in own if not bet.outcome for n in bet.wager.events}, context.now)
    if not own:
        return say(NO_BETS)
    booked_for, starts = {bet.id: bet.wager.start for bet in own}, {n: event.start for n, event in events.items()}
    own = [bet_views.rescheduled(bet, starts) for bet in own]
    own.sort(key=lambda bet: (bet.wager.start, bet.id), reverse=True)
    pages, formatter = ceil(len(own) / PAGE), context.formatter
    page = min(max(int(asked[:9]), 1), pages) if asked.isdecimal() else 1
    days: dict[str, list[str]] = defaultdict(list)
    for bet in own[(page - 1) * PAGE : page * PAGE]:
        first, *rest = bet_views.lines(bet, formatter)
        moved = f" · moved to {formatter.moment(bet.wager.start)}" if bet.wager.start != booked_for[bet.id] else ""
        days[formatter.day(bet.wager.start)] += [first + moved, *rest]
    said: list[Paragraph] = [
        [Bold(f"Your bets, page {page} of {pages}")],
        *([day, *lines] for day, lines in days.items()),
    ]
    turns = [
        Button(label, f"bets:{to}") for label, to in (("‹ Newer", page - 1), ("Older ›", page + 1)) if 0 < to <= pages
    ]
    return Reply(said, [turns] if turns else [], edit=edit)
