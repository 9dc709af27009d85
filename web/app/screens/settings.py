"""A chat's settings. Every change is stored at once."""

from betting.records.strategy_wording import is_experiment
from services import preferences
from services.access import OutOfDate
from services.bookmakers import BookmakerChoice
from services.options import OPTIONS, Option, explanation
from services.parsing.keywords import in_english
from services.wording.language import speaking
from web.app.rendering import render
from web.app.routing import AppCaller, Form, get, post


@get("/settings")
def settings(caller: AppCaller, _form: Form) -> str:
    options, follows = _options(caller), caller.chat.follows
    about = {name: explanation(option, caller.preferences) for name, option in options.items()}
    listed = [name for name in caller.bot.strategies if name in follows or not is_experiment(name)]
    return render("settings/settings.html", caller, address="/settings", options=options, about=about, listed=listed)


@post("/settings/option/{name}")
def change(caller: AppCaller, form: Form) -> str:
    if not (option := _options(caller).get(form["name"])):
        raise OutOfDate
    if typed := form["typed"] or form["chosen"]:
        preferences.change(caller, **{option.field: option.read(in_english(typed))})
    with speaking(caller.preferences.language):  # which may be a new one
        return settings(caller, form)


@post("/settings/follow")
def follow(caller: AppCaller, form: Form) -> str:
    wanted, follows = set(form.all("strategy")), caller.chat.follows & caller.bot.strategies.keys()
    if wanted - follows:
        preferences.follow(caller, wanted - follows, on=True)
    preferences.follow(caller, (follows - wanted) & set(form.all("listed")), on=False)
    return settings(caller, form)


@get("/settings/bookmakers")
def bookmakers(caller: AppCaller, _form: Form, choice: BookmakerChoice | None = None) -> str:
    choice = choice or BookmakerChoice(caller)
    return render("settings/bookmakers.html", caller, address="/settings/bookmakers", choice=choice)


@post("/settings/bookmakers")
def choose_bookmakers(caller: AppCaller, form: Form) -> str:
    choice = BookmakerChoice(caller)
    offered = {name for names in choice.offered.values() for name in names}
    chosen = set() if form["every"] else offered.intersection(form.all("bookmaker"))
    preferences.change(caller, bookmakers=tuple(sorted(chosen)))
    return bookmakers(caller, form, choice)


@get("/settings/leagues")
def leagues(caller: AppCaller, _form: Form) -> str:
    return render("settings/leagues.html", caller, address="/settings/leagues")


@post("/settings/leagues")
def choose_leagues(caller: AppCaller, form: Form) -> str:
    every = caller.bot.competitions.keys()
    wanted = {"on": every, "off": ()}.get(form["every"], form.all("league"))
    preferences.change(caller, muted=tuple(sorted((set(caller.preferences.muted) | every) - set(wanted))))
    return leagues(caller, form)


def _options(caller: AppCaller) -> dict[str, Option]:
    wanted = {"", *(sport.name for sport in caller.sports)}
    return {name: option for name, option in OPTIONS.items() if option.sport in wanted}
