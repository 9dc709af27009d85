"""/today: the coming fixtures with our chances, a day at a time."""

from dataclasses import replace
from datetime import date, timedelta

from betting.errors import UserError
from bot.core.language import N_, _
from bot.core.replies import Button, Reply, say
from bot.core.routing import CommandContext, button, command, out_of_date
from bot.match_search import Listed, coming, leagues_like, not_ready_lines
from bot.parsing.keywords import in_english
from bot.views import fixtures as views

PAGE = 20  # matches


@command("today", N_("the coming matches, with our chances"), rank=18)
def today(context: CommandContext, words: str) -> Reply:
    day = context.preferences.local(context.now).date()
    if in_english(words).removeprefix("i ") == "tomorrow":
        return _page(context, day + timedelta(1), 0, "")
    fitting = sorted(leagues_like(context, words)) if words else [""]
    if not fitting:
        raise UserError("I know no league like “{words}”. /today shows all of yours.", words=words[:40])
    if len(fitting) > 1:
        keys = [[Button(context.bot.competitions[code], f"today:{day}:0:{code}")] for code in fitting]
        return Reply([[_("Which league?")]], keys)
    return _page(context, day, 0, fitting[0])


@button("today")
def turn_page(context: CommandContext, argument: str) -> Reply:
    try:
        typed_day, typed_page, league = argument.split(":")
        day, page = date.fromisoformat(typed_day), max(int(typed_page), 0)
    except ValueError:
        return out_of_date(context)
    if league and league not in context.bot.competitions:
        return out_of_date(context)
    return replace(_page(context, day, page, league), edit=True)


def _page(context: CommandContext, wanted: date, page: int, league: str) -> Reply:
    """Of the first day from the wanted one that has a match left. With no league named, of all the chat's."""
    mine, order = context.preferences, list(context.bot.competitions)
    codes = [league] if league else [code for code in order if code not in mine.muted]
    every, now = list(coming(context)), mine.local(context.now).date()
    by_day: dict[date, list[Listed]] = {}
    for one in every:
        if one.event.competition in codes:
            by_day.setdefault(mine.local(one.event.start).date(), []).append(one)
    if not by_day:
        return _nothing(context, league, are_muted=bool(every) and not league)
    days = sorted(by_day)
    day = next((each for each in days if each >= wanted), days[-1])
    matches = sorted(by_day[day], key=lambda one: order.index(one.event.competition))
    last = (len(matches) - 1) // PAGE
    page = min(page, last) if day == wanted else 0
    shown = matches[page * PAGE : (page + 1) * PAGE]
    fixtures = [(one.event, one.match_format, one.forecast) for one in shown]
    said = views.fixtures(fixtures, views.day_name(day, now), len(matches), context.formatter)
    waiting = {one.sport.name: one.sport for one in shown if one.forecast is None}
    said.append([*not_ready_lines(context, waiting.values()), _("/match and a team's name shows the odds.")])

    def key(label: str, to_day: date, to_page: int = 0) -> Button:
        return Button(label, f"today:{to_day}:{to_page}:{league}")

    pages = [key(_("‹ Back"), day, page - 1)] * (page > 0) + [key(_("More ›"), day, page + 1)] * (page < last)
    earlier = [key(f"‹ {views.day_name(each, now)}", each) for each in days if each < day][-1:]
    later = [key(f"{views.day_name(each, now)} ›", each) for each in days if each > day][:1]
    return Reply(said, [row for row in (pages, earlier + later) if row])


def _nothing(context: CommandContext, league: str, are_muted: bool) -> Reply:
    if are_muted:
        return say(_("No coming match is listed in your leagues. /settings leagues has the others."))
    sports = [sport for sport in context.bot.sports if league in sport.competitions] or None
    lines = not_ready_lines(context, sports)
    return say(*lines or [_("No coming match is listed. Fixtures appear a few days before they are played.")])
