"""A day's fixtures with our chances."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby

from babel.dates import format_date

from betting.competitions.rules import MatchRules
from betting.events.events import Event
from betting.forecasts.forecasts import MatchForecast
from betting.prices.markets import MarketCode
from bot.core.language import _, ngettext, spoken
from bot.core.replies import Bold, Paragraph
from bot.views.formatting import Formatter, match
from bot.views.matches import chances

Fixture = tuple[Event, MatchRules, MatchForecast | None]


def day_name(day: date, today: date) -> str:
    near = {today: _("Today"), today + timedelta(1): _("Tomorrow")}
    name = near.get(day) or format_date(day, "EEEE d MMMM", locale=spoken())
    return name[0].upper() + name[1:]


def fixtures(shown: Sequence[Fixture], title: str, in_all: int, formatter: Formatter) -> list[Paragraph]:
    """Those of one league must be next to each other."""
    heading: list[str] = [Bold(ngettext("{day}: {count} match", "{day}: {count} matches", in_all, day=title))]
    markets = {match_format.main_market for _event, match_format, forecast in shown if forecast}
    if MarketCode.RESULT in markets:
        heading.append(_("Our chances in %: home win, draw, away win"))
    elif markets:
        heading.append(_("Our chances in %: home win, away win"))
    leagues = groupby(shown, key=lambda fixture: fixture[0].competition)
    listed = ([Bold(formatter.competition(code)), *(_line(*one, formatter) for one in its)] for code, its in leagues)
    return [heading, *listed]


def _line(event: Event, match_format: MatchRules, forecast: MatchForecast | None, formatter: Formatter) -> str:
    if event.called_off or forecast is None:
        said = _("postponed") if event.called_off else _("no forecast yet")
    else:
        said = "–".join(map(str, chances(match_format, forecast).values()))
    return f"{formatter.time(event.start)} {match(event)}: {said}"
