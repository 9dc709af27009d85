"""The screens of /settings."""

from collections.abc import Collection, Mapping, Sequence

from betting.countries import country_of
from betting.preferences import Preferences
from betting.sport import Sport
from betting.words import N_
from bot.core.replies import Bold, Button, Reply
from bot.views.keyboards import rows, switch, tick
from services.bookmakers import BookmakerChoice
from services.options import OPTIONS, VALUE_FILTERS, Option, explanation
from services.wording.formatting import competition, country_name
from services.wording.language import _, pgettext
from services.wording.strategies import sport_title, strategy_names

SCREENS = {"leagues": N_("Leagues"), "bookmakers": N_("Bookmakers"), "value": N_("Value tips")}
UNPRICED = "∅"
MOST_SPELT_OUT = 3  # bookmakers of a whole country


def back() -> Button:
    return Button(_("‹ Settings"), "settings")


def overview(
    mine: Preferences, follows: Sequence[str], options: Mapping[str, Option], leagues: Collection[str]
) -> Reply:
    single = {name: option for name, option in options.items() if name not in VALUE_FILTERS}
    filters = [line(OPTIONS[name], mine) for name in VALUE_FILTERS if getattr(mine, OPTIONS[name].field)]
    said = [
        Bold(_("Settings")),
        _("Following: {strategies}", strategies=strategy_names(follows) or _("nothing")),
        _leagues_line(mine, leagues),
        bookmakers_line(mine),
        *(filters or [_("Value tips: all")]),
        *(line(option, mine) for option in single.values()),
    ]
    keys = [Button(_("Strategies"), "strategies"), Button(_("Teams"), "teams")]
    keys += [Button(_(title), f"settings:{name}") for name, title in SCREENS.items()]
    keys += [Button(_(option.title), f"settings:{name}") for name, option in single.items()]
    return Reply([said], rows(keys, 3))


def line(option: Option, mine: Preferences) -> str:
    return ": ".join([_(option.title), option.shown(getattr(mine, option.field))])


def option_screen(name: str, mine: Preferences, is_private: bool) -> Reply:
    option = OPTIONS[name]
    label, current = option.label or option.shown, getattr(mine, option.field)
    values = {typed: option.read(typed) for typed in option.choices}
    keys = [Button(tick(label(value), value == current), f"set:{name}:{typed}") for typed, value in values.items()]
    said = [Bold(line(option, mine)), explanation(option, mine)]
    if option.example and is_private:
        said.append(_("Tap one, or type one, like “{example}”.", example=option.example))
    elif option.example:
        said.append(_("Tap one, or send {command}", command=f"/settings {name} {option.example}"))
    return Reply([said], [*rows(keys, 3), [back()]], expects=f"/settings {name}")


def value_screen(mine: Preferences) -> Reply:
    said = [Bold(_("Value tips")), *(line(OPTIONS[name], mine) for name in VALUE_FILTERS)]
    about = _("These choose the value tips that you are sent, and /value. Other tips are not affected.")
    keys = [Button(_(OPTIONS[name].title), f"settings:{name}") for name in VALUE_FILTERS]
    return Reply([said, [about]], rows([*keys, back()], 2))


def leagues_screen(mine: Preferences, leagues: Collection[str]) -> Reply:
    keys = [switch(competition(code), code not in mine.muted, "league", code) for code in leagues]
    said = [
        Bold(_leagues_line(mine, leagues)),
        _("You get tips from those that are ticked. Fewer leagues mean fewer tips, not other ones."),
    ]
    every = [Button(pgettext("leagues", "All"), "league:on:*"), Button(pgettext("leagues", "None"), "league:off:*")]
    return Reply([said], [*rows(keys, 2), [*every, back()]])


def countries_screen(mine: Preferences, choice: BookmakerChoice) -> Reply:
    said = [
        Bold(bookmakers_line(mine)),
        _("Choose those that you can use. Each tip then comes at the best of them, and a value tip only if it is "
          "still value there."),
    ]  # fmt: skip
    unpriced = [name for name in mine.bookmakers if name not in choice.priced]
    if unpriced and not _whole_country(mine):
        said.append(_("We have had no prices lately from {names}.", names=", ".join(unpriced)))
    keys = [
        Button(tick(country_name(code), not set(names).isdisjoint(mine.bookmakers)), f"books:{code}")
        for code, names in choice.offered.items()
    ]
    anywhere = Button(tick(_("Any bookmaker"), not mine.bookmakers), "book:on:*")
    return Reply([[*said, *no_tips(choice.unpriced_sports(mine.bookmakers))]], [*rows(keys, 2), [anywhere, back()]])


def bookmakers_screen(mine: Preferences, choice: BookmakerChoice, country: str) -> Reply:
    names, priced, warnings = choice.offered[country], choice.priced, no_tips(choice.unpriced_sports(mine.bookmakers))
    said = [Bold(country_name(country)), bookmakers_line(mine)]
    if any(name not in priced for name in names):
        said.append(_("{mark} marks those of which we have had no prices lately.", mark=UNPRICED))
    keys = [
        switch(name if name in priced else f"{name} {UNPRICED}", name in mine.bookmakers, "book", f"{country}:{name}")
        for name in names
    ]
    return Reply([[*said, *warnings]], [*rows(keys, 2), [Button(_("‹ Countries"), "settings:bookmakers"), back()]])


def unclear_line(typed: str, fitting: Collection[str]) -> str:
    if fitting:
        names = ", ".join(sorted(fitting, key=str.casefold)[:6])
        return _("⚠️ “{text}” was left out, as it could be: {names}.", text=typed[:30], names=names)
    return _("⚠️ “{text}” was left out, as I know no such name.", text=typed[:30])


def no_tips(unpriced: Sequence[Sport]) -> list[str]:
    sports = ", ".join(map(sport_title, unpriced))
    warning = _("⚠️ We have no prices from yours for {sports}, so you get no tips there.", sports=sports)
    return [warning] if sports else []


def _leagues_line(mine: Preferences, leagues: Collection[str]) -> str:
    wanted = [competition(code) for code in leagues if code not in mine.muted]
    muted = [competition(code) for code in leagues if code in mine.muted]
    if not muted:
        return _("Leagues: all")
    if len(muted) < len(wanted):
        return _("Leagues: all but {names}", names=", ".join(muted))
    return _("Leagues: {names}", names=", ".join(wanted)) if wanted else _("Leagues: none")


def bookmakers_line(mine: Preferences) -> str:
    if country := _whole_country(mine):
        return _("Bookmakers: {country}, all {count}", country=country_name(country), count=len(mine.bookmakers))
    return _("Bookmakers: {names}", names=", ".join(mine.bookmakers)) if mine.bookmakers else _("Bookmakers: any")


def _whole_country(mine: Preferences) -> str:
    """Return the country whose name can stand for the chat's long list of bookmakers, or ""."""
    return country_of(mine.bookmakers) if len(mine.bookmakers) > MOST_SPELT_OUT else ""
