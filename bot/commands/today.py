"""/today: the coming fixtures with our chances, a day at a time."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby

from babel.dates import format_date

from betting.errors import UserError
from betting.prices.markets import MarketCode
from betting.words import N_
from bot.core.language import _, ngettext, spoken
from bot.core.replies import Bold, Button, Paragraph, Reply, say
from bot.core.routing import NUMBER, CommandContext, button, command
from bot.parsing.keywords import in_english
from bot.views.formatting import Formatter, competition, match
from bot.views.matches import chances
from bot.views.strategies import delay_lines
from services import matches, readiness, search
from services.access import OutOfDate
from services.matches import Match

PAGE = 20  # matches


@command("today", N_("the coming matches, with our chances"), rank=18)
def today(context: CommandContext, words: str) -> Reply:
    day = context.preferences.local(context.now).date()
    if in_english(words).removeprefix("i ") == "tomorrow":
        return _page(context, day + timedelta(1), 0, "")
    fitting = sorted(search.leagues_like(context, words)) if words else [""]
    if not fitting:
        raise UserError("I know no league like “{words}”. /today shows all of yours.", words=words[:40])
    if len(fitting) > 1:
        keys = [[Button(competition(code), f"today:{day}:0:{code}")] for code in fitting]
        return Reply([[_("Which league?")]], keys)
    return _page(context, day, 0, fitting[0])


@button("today", f"([^:]*):{NUMBER}:(.*)", edits=True)
def turn_page(context: CommandContext, day: str, page: str, league: str) -> Reply:
    try:
        wanted = date.fromisoformat(day)
    except ValueError:
        raise OutOfDate from None
    if league and league not in context.bot.competitions:
        raise OutOfDate
    return _page(context, wanted, int(page), league)


def _page(context: CommandContext, wanted: date, page: int, league: str) -> Reply:
    """Show the first day from the wanted one that has a match left, in one league or else in all the chat's."""
    coming, now = matches.coming(context), context.preferences.local(context.now).date()
    days = matches.by_day(context, coming, league)
    if not days and coming and not league:
        return say(_("No coming match is listed in your leagues. /settings leagues has the others."))
    if not days:
        sports = [sport for sport in context.bot.sports if league in sport.competitions] or context.bot.match_sports
        lines = delay_lines(readiness.delays(context, sports))
        return say(*lines or [_("No coming match is listed. Fixtures appear a few days before they are played.")])
    day = next((each for each in days if each >= wanted), max(days))
    last = (len(days[day]) - 1) // PAGE
    page = min(page, last) if day == wanted else 0
    shown = days[day][page * PAGE : (page + 1) * PAGE]
    said = _fixtures(shown, _day_name(day, now), len(days[day]), context.formatter)
    delays = readiness.delays(context, {one.sport.name: one.sport for one in shown if one.forecast is None}.values())
    said.append([*delay_lines(delays), _("/match and a team's name shows the odds.")])

    def key(label: str, to_day: date, to_page: int = 0) -> Button:
        return Button(label, f"today:{to_day}:{to_page}:{league}")

    pages = [key(_("‹ Back"), day, page - 1)] * (page > 0) + [key(_("More ›"), day, page + 1)] * (page < last)
    earlier = [key(f"‹ {_day_name(each, now)}", each) for each in days if each < day][-1:]
    later = [key(f"{_day_name(each, now)} ›", each) for each in days if each > day][:1]
    return Reply(said, [row for row in (pages, earlier + later) if row])


def _day_name(day: date, now: date) -> str:
    near = {now: _("Today"), now + timedelta(1): _("Tomorrow")}
    name = near.get(day) or format_date(day, "EEEE d MMMM", locale=spoken())
    return name[0].upper() + name[1:]


def _fixtures(shown: Sequence[Match], title: str, in_all: int, formatter: Formatter) -> list[Paragraph]:
    heading: list[str] = [Bold(ngettext("{day}: {count} match", "{day}: {count} matches", in_all, day=title))]
    markets = {one.rules.main_market for one in shown if one.forecast}
    if MarketCode.RESULT in markets:
        heading.append(_("Our chances in %: home win, draw, away win"))
    elif markets:
        heading.append(_("Our chances in %: home win, away win"))
    leagues = groupby(shown, key=lambda one: one.event.competition)
    listed = ([Bold(competition(code)), *(_line(one, formatter) for one in its)] for code, its in leagues)
    return [heading, *listed]


def _line(one: Match, formatter: Formatter) -> str:
    if one.event.called_off or one.forecast is None:
        said = _("postponed") if one.event.called_off else _("no forecast yet")
    else:
        said = "–".join(map(str, chances(one).values()))
    return f"{formatter.time(one.event.start)} {match(one.event)}: {said}"
