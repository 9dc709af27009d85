"""Playing a system: its saved versions, ATG's file, the user's groups, and the round leg by leg.

A form that names a `group` is about that group's systems, and any other is about the user's own.
"""

from betting.errors import UserError
from betting.pools.atg_file import file_count
from betting.pools.facts import Card
from betting.pools.following import HeldSystem
from betting.pools.reserves import scratchings
from services import group_systems, rounds, saved_systems, syndicates, system_bets
from services.access import Access, OutOfDate, require
from services.wording.language import _
from web.app.groups import Group, group_of, groups_of
from web.app.rendering import render
from web.app.routing import AppCaller, File, Form, download, get, post


@get("/system/{event}/legs")
def so_far(caller: AppCaller, form: Form, why: str = "") -> str:
    holder, group = _holder(caller, form)
    now = rounds.leg_by_leg(holder, form.number("event"))
    if (card := now.event.get(Card)) is None:
        raise OutOfDate
    on = [] if group else rounds.open_or_running(caller)
    return render(
        "system/so_far.html", caller, event=now.event, now=now, on=on, group=group, why=why, leg_count=len(card.races)
    )


@get("/system/{event}/saved")
def versions(caller: AppCaller, form: Form) -> str:
    (holder, group), event = _holder(caller, form), rounds.by_id(caller, form.number("event"))
    held = [*saved_systems.versions(holder, event.id), *(each for each in rounds.held(holder, event) if not each.name)]
    return render("system/versions.html", caller, event=event, group=group, versions=held)


@get("/system/{event}/saved/{digest}")
def version(caller: AppCaller, form: Form) -> str:
    holder, group = _holder(caller, form)
    return _version(caller, group, saved_systems.with_digest(holder, form.number("event"), form["digest"]))


@post("/system/{event}/saved/{digest}")
def play(caller: AppCaller, form: Form) -> str:
    """Save the system, and then do whatever else the form asks."""
    (holder, group), event = _holder(caller, form), form.number("event")
    require(holder, Access.OWNER if form["do"] == "bet" else Access.MEMBER)
    saved = saved_systems.save(holder, saved_systems.shown(holder, event, form["digest"]), form["digest"])
    if form["do"] == "bet":
        system_bets.record(holder, event, saved.digest)
    elif form["do"] == "name":
        saved_systems.rename(holder, event, saved.digest, form["name"])
    elif form["do"] == "shares" and group and saved.own_bet:
        syndicates.take_shares(holder, saved.own_bet, form.number("shares"))
    return _version(caller, group, saved_systems.with_digest(holder, event, saved.digest) if form["do"] else saved)


@download("/system/file")
def atg_file(caller: AppCaller, form: Form) -> File:
    holder, _group = _holder(caller, form)
    file = system_bets.file_for(holder, form.number("event"), form["digest"], form.number("part")).file
    return File(file.name, file.content)


@get("/system/{event}/groups")
def groups(caller: AppCaller, form: Form) -> str:
    """List the user's groups. With a system's digest, each has a button that posts it there."""
    event = rounds.by_id(caller, form.number("event"))
    system = saved_systems.shown(caller, event.id, form["digest"]) if form["digest"] else None
    return render(
        "system/groups.html", caller, event=event, groups=groups_of(caller), system=system, digest=form["digest"]
    )


@post("/system/{event}/groups")
def post_to_group(caller: AppCaller, form: Form) -> str:
    group = group_of(caller, form.number("group"))
    if not group.may_write:
        raise UserError("You may not write in that group.")
    posted = group_systems.post(caller, group.caller, form.number("event"), form["digest"])
    return _version(caller, group, posted, _("The system is on its way to {group}.", group=group.title))


def _holder(caller: AppCaller, form: Form) -> tuple[AppCaller, Group | None]:
    """Return the user in the chat whose systems the form is about."""
    group = group_of(caller, form.number("group")) if form["group"] else None
    return group.caller if group else caller, group


def _version(caller: AppCaller, group: Group | None, held: HeldSystem, said: str = "") -> str:
    event = rounds.by_id(caller, held.system.event)
    return render(
        "system/version.html",
        caller,
        event=event,
        group=group,
        held=held,
        system=rounds.as_it_stands(caller, held.system, event),
        files=file_count(held.system),
        has_scratching=any(scratchings(held.system, event)),
        shared=syndicates.find(group.caller, held.own_bet) if group and held.own_bet else None,
        said=said,
    )
