"""Scores and form, in words."""

from collections.abc import Iterable, Sequence

from betting.events.events import Team
from betting.words import N_
from bot.core.replies import Bold, Paragraph
from services.match_cards import Report
from services.scores import Form, Progress, Scoreline
from services.wording.formatting import Formatter, competition, match
from services.wording.language import _, pgettext

REMARKS = {
    Progress.UNDER_WAY: N_("under way, with no score yet"),
    Progress.AWAITING_RESULT: N_("no result yet"),
    Progress.AWARDED: N_("awarded"),
    Progress.ABANDONED: N_("abandoned"),
}


def report(played: Report, formatter: Formatter) -> list[Paragraph]:
    """Describe a match that has begun."""
    scoreline, event = played.scoreline, played.event
    state = _remark(scoreline, formatter) or _("final score")
    said = [
        Bold(_teams_and_score(scoreline)),
        f"{competition(event.competition)} · {formatter.moment(event.start)}",
        state[0].upper() + state[1:],
        *notes([scoreline]),
    ]
    coming = [
        f"{match(each)} · {competition(each.competition)} · {formatter.moment(each.start)}"
        for each in played.next_matches
    ]
    return [said, [_("Coming next:"), *coming]] if coming else [said]


def line(scoreline: Scoreline, formatter: Formatter) -> str:
    return " · ".join(filter(None, [_teams_and_score(scoreline), _remark(scoreline, formatter)]))


def of_team(team: Team, latest: Sequence[Scoreline], formatter: Formatter) -> list[Paragraph]:
    said: list[Paragraph] = [[Bold(_("{team}: the latest results", team=team[1]))]]
    for each in latest:
        letter = f"{_letter(*each.score_of(team))} · " if each.progress is Progress.ENDED else ""
        when = f"{formatter.day(each.event.start)} · {competition(each.event.competition)}"
        said.append([letter + line(each, formatter), when])
    return [*said, *filter(None, [notes(latest)])]


def notes(shown: Iterable[Scoreline]) -> list[str]:
    return [_("A cup tie's score is after 90 minutes.")] * any(each.leaves_out_extra_time for each in shown)


def form_lines(sides: Sequence[Form]) -> list[str]:
    said = [_("Recent form, the latest first:")]
    for form in sides:
        results = ", ".join(f"{_letter(scored, conceded)} {scored}-{conceded}" for scored, conceded in form.scores)
        said.append(f"{form.team[1]}: {results or _('no results are known')}")
    return said


def _teams_and_score(scoreline: Scoreline) -> str:
    event, score = scoreline.event, scoreline.score
    return f"{event.home} {score[0]}-{score[1]} {event.away}" if score else match(event)


def _remark(scoreline: Scoreline, formatter: Formatter) -> str:
    if scoreline.seen_at:
        return _("live, as of {time}", time=formatter.time(scoreline.seen_at))
    return _(REMARKS[scoreline.progress]) if scoreline.progress in REMARKS else ""


def _letter(scored: int, conceded: int) -> str:
    if scored == conceded:
        return pgettext("drawn", "D")
    return pgettext("won", "W") if scored > conceded else pgettext("lost", "L")
