"""The chat's own book and its play money: their figures, splits, lists and files."""

from collections.abc import Mapping, Sequence
from math import ceil

from betting.bets.export import bets_file
from betting.bets.wagers import Bet, in_play
from betting.records.record import Record, record_of
from betting.records.splits import Split
from betting.records.summary import curve_of
from services import bankroll, own_bets
from services.wording.language import _
from services.wording.splits import SPLITS, split_records
from services.wording.strategies import strategy_name
from web.app.rendering import render
from web.app.routing import AppCaller, File, Form, download, get

PAGE = 20  # bets


@get("/mine")
@get("/mine/page/{page}")
def mine(caller: AppCaller, form: Form) -> str:
    book = own_bets.book(caller)[::-1]
    bets, late = [own.bet for own in book], sum(own.late for own in book)
    names = {own.bet.id: own.name for own in book if own.name}
    return render("bets/mine.html", caller, late=late, names=names, **_shown(bets, form))


@get("/bankroll")
@get("/bankroll/page/{page}")
def play_money(caller: AppCaller, form: Form) -> str:
    held = bankroll.current(caller)
    bets = [bet for bet, _has_moved in bankroll.rescheduled(caller, held.bets)]
    earlier = record_of(held.earlier) if held.earlier else None
    shown = _shown(bets, form, held.by_strategy)
    return render("bets/bankroll.html", caller, balance=held.balance, earlier=earlier, **shown)


@download("/mine/export")
def export_mine(caller: AppCaller, _form: Form) -> File:
    return File("own-bets.csv", bets_file([own.bet for own in own_bets.book(caller)]))


@download("/bankroll/export")
def export_play_money(caller: AppCaller, _form: Form) -> File:
    held = bankroll.current(caller)
    return File("bets.csv", bets_file([*held.earlier, *held.bets]))


def _shown(bets: Sequence[Bet], form: Form, by_strategy: Mapping[str, list[Bet]] | None = None) -> dict[str, object]:
    """Work out only the view that is asked for, as a book can hold thousands. Later pages have the list alone."""
    views = {"": _("All bets"), "open": _("Open bets")} | ({"strategy": _("By strategy")} if by_strategy else {})
    views |= {by: _(label) for by, label in SPLITS.items()}
    view = form["view"] if form["view"] in views else ""
    groups: list[tuple[str, Record]] | None = split_records(bets, Split(view)) if view in SPLITS else None
    if by_strategy and view == "strategy":
        groups = [(strategy_name(name), record_of(its)) for name, its in by_strategy.items()]
    listed = [bet for bet in bets if bet.outcome is None] if view == "open" else bets
    pages = max(ceil(len(listed) / PAGE), 1)
    page = min(max(form.number("page"), 1), pages) if form["page"] else 1
    return {
        "is_empty": not bets,
        "record": record_of(bets) if page == 1 else None,
        "curve": curve_of(bets) if page == 1 else [],
        "in_play": in_play(bets),
        "views": views,
        "view": view,
        "groups": groups,
        "listed": listed[(page - 1) * PAGE : page * PAGE],
        "page": page,
        "pages": pages,
    }
