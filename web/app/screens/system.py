"""Building a system: the grid of legs by horses, and each leg's card."""

from msgspec.structs import replace

from betting.errors import UserError
from betting.events.events import Event
from betting.pools import cards, marks
from betting.pools.choices import NO_CHOICES, Draft
from betting.pools.games import LARGEST_BUDGET
from betting.pools.reduction import locked_rows
from betting.pools.systems import rows_for
from services import race_cards, rounds, saved_systems
from services.access import OutOfDate
from services.parsing import system_words
from services.systems import SPORT, SystemEditor, coming_rounds
from services.wording.errors import explained
from web.app import system_form
from web.app.rendering import render
from web.app.routing import AppCaller, Form, get, post
from web.app.screens.system_versions import so_far


@get("/system")
def first_round(caller: AppCaller, form: Form) -> str:
    """Open a round that is being run if the chat holds a system in it, and otherwise the next."""
    caller.bot.sport(SPORT)
    on = rounds.open_or_running(caller)
    wanted = [event for event in on if event.start > caller.now or rounds.leg_by_leg(caller, event.id).systems] or on
    return _round(caller, form, wanted[0]) if wanted else render("system/no_round.html", caller)


@get("/system/{event}")
@get("/system/{event}/leg/{leg}")
def one_round(caller: AppCaller, form: Form) -> str:
    return _round(caller, form, rounds.by_id(caller, form.number("event")))


@post("/system/{event}")
@post("/system/{event}/leg/{leg}")
def change(caller: AppCaller, form: Form) -> str:
    coming, event = coming_rounds(caller), form.number("event")
    if event not in coming.events:
        return so_far(caller, form)
    editor = SystemEditor(caller, coming, event)
    draft = system_form.changed_by(editor.resumed(to_change=True), form, _legs(editor, form))
    if form["do"] == "clear":
        draft = replace(draft, choices=NO_CHOICES)
    if form["typed"] and form["do"] == "type":
        draft = system_words.changed_by(draft, form["typed"], len(editor.card.races))
    return _grid(caller, form, editor, draft, builds=form["do"] == "build")


def _round(caller: AppCaller, form: Form, event: Event) -> str:
    coming, address = coming_rounds(caller), Form([("event", str(event.id))])
    if event.id not in coming.events:
        return _card_only(caller, event, form.number("leg")) if form["leg"] else so_far(caller, address)
    try:
        editor = SystemEditor(caller, coming, event.id)
    except UserError as error:
        return so_far(caller, address, why=explained(error))
    return _grid(caller, form, editor, editor.resumed(to_change=True))


def _card_only(caller: AppCaller, event: Event, leg: int) -> str:
    return render("system/closed_leg.html", caller, event=event, card=race_cards.race_card(caller, event.id, leg))


def _legs(editor: SystemEditor, form: Form) -> range:
    """Return the legs that the form shows."""
    every = range(1, len(editor.card.races) + 1)
    if form["leg"] and form.number("leg") not in every:
        raise OutOfDate
    return every[form.number("leg") - 1 : form.number("leg")] if form["leg"] else every


def _grid(caller: AppCaller, form: Form, editor: SystemEditor, draft: Draft, *, builds: bool = False) -> str:
    event, pool, legs = editor.event, editor.pool, _legs(editor, form)
    attempt = editor.attempt(draft, only_if_quick=not builds)
    choices, mark = attempt.draft.choices, form["next"] or form["mark"]
    mark = mark if mark in marks.marks(choices) else "pick"
    if form["leg"]:
        shown, on = [race_cards.race_card(caller, event.id, legs[0], choices)], []
    else:
        shown, on = [cards.race_card(event, pool, leg, {}, choices) for leg in legs], rounds.open_or_running(caller)
    return render(
        "system/leg.html" if form["leg"] else "system/grid.html",
        caller,
        event=event,
        on=on,
        rules=pool.rules,
        attempt=attempt,
        choices=choices,
        cards=shown,
        mark=mark,
        marks=marks.marks(choices),
        marked=marks.marked(choices, mark),
        rows=min(attempt.steps.allowed, rows_for(pool, draft.budget, choices)),
        picked_rows=locked_rows(choices),
        largest_budget=LARGEST_BUDGET,
        aims=system_words.AIMS,
        ranges=system_form.ranges(choices),
        dividends=choices.dividends,
        versions=saved_systems.count(caller, event.id),
    )
