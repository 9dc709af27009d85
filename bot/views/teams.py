"""Followed teams: the list, a forecast before each match, and its result."""

from collections.abc import Sequence

from betting.competitions.rules import MatchRules
from betting.events.events import Event
from betting.events.facts import Score
from betting.forecasts.forecasts import MatchForecast
from bot.core.language import _
from bot.core.replies import Bold, Button, Reply
from bot.views.formatting import Formatter, match
from bot.views.keyboards import rows, switch
from bot.views.matches import chances_line, expected_score

LONGEST_KEY = 54  # bytes, which leaves room for the button's name


def key_of(team: tuple[str, str]) -> str:
    """On a button."""
    return ":".join(team).encode()[:LONGEST_KEY].decode(errors="ignore")


def listing(followed: Sequence[tuple[str, str]], offered: Sequence[tuple[str, str]] = ()) -> Reply:
    """A team that has just been left stays on offer."""
    names = ", ".join(name for _sport, name in followed)
    said = [
        Bold(_("Your teams: {names}", names=names) if followed else _("You follow no team.")),
        _("A team that you follow brings our forecast some hours before each match, and the result afterwards."),
        _("To follow one, send its name like this: /team arsenal"),
    ]
    keys = switches(sorted({*followed, *offered}), followed)
    return Reply([said], [*keys, [Button(_("‹ Settings"), "settings")]])


def switches(offered: Sequence[tuple[str, str]], followed: Sequence[tuple[str, str]]) -> list[Sequence[Button]]:
    return rows([switch(team[1], team in followed, "team", key_of(team)) for team in offered], 2)


def now_following(team: tuple[str, str], coming: Sequence[str], is_subscribed: bool) -> Reply:
    said = [_("You follow {team}: our forecast comes before each match, and the result afterwards.", team=team[1])]
    if not is_subscribed:
        said.append(_("Messages are stopped, so send /start to get them."))
    leave = Button(_("Stop following"), f"team:off:{key_of(team)}")
    return Reply([said, coming or [_("No coming match is listed yet.")]], [[leave]])


def preview(event: Event, match_format: MatchRules, forecast: MatchForecast | None, formatter: Formatter) -> list[str]:
    title = Bold(f"📣 {match(event)} · {formatter.competition(event.competition)} · {formatter.moment(event.start)}")
    if event.called_off or forecast is None:
        return [title, _("The match is postponed.") if event.called_off else _("There is no forecast yet.")]
    return [title, chances_line(event, match_format, forecast), *filter(None, [expected_score(match_format, forecast)])]


def result(event: Event, score: Score, corrects: bool, formatter: Formatter) -> list[str]:
    remarks = [formatter.competition(event.competition), *[_("awarded")] * score.awarded]
    if corrects:
        remarks.append(_("corrected result"))
    return [Bold(" · ".join([f"🏁 {event.home} {score.home}-{score.away} {event.away}", *remarks]))]
