"""Scores and form, in words."""

from collections.abc import Sequence

from betting.events.events import Team
from bot.core.replies import Bold, Paragraph
from services.match_cards import Report
from services.scores import Form, Progress, Scoreline
from services.wording.formatting import Formatter, competition, match
from services.wording.language import _
from services.wording.matches import result_letter, score_notes, score_remark, teams_and_score


def report(played: Report, formatter: Formatter) -> list[Paragraph]:
    """Describe a match that has begun."""
    scoreline, event = played.scoreline, played.event
    state = score_remark(scoreline, formatter) or _("final score")
    said = [
        Bold(teams_and_score(scoreline)),
        f"{competition(event.competition)} · {formatter.moment(event.start)}",
        state[0].upper() + state[1:],
        *score_notes([scoreline]),
    ]
    coming = [
        f"{match(each)} · {competition(each.competition)} · {formatter.moment(each.start)}"
        for each in played.next_matches
    ]
    return [said, [_("Coming next:"), *coming]] if coming else [said]


def line(scoreline: Scoreline, formatter: Formatter) -> str:
    return " · ".join(filter(None, [teams_and_score(scoreline), score_remark(scoreline, formatter)]))


def of_team(team: Team, latest: Sequence[Scoreline], formatter: Formatter) -> list[Paragraph]:
    said: list[Paragraph] = [[Bold(_("{team}: the latest results", team=team[1]))]]
    for each in latest:
        letter = f"{result_letter(*each.score_of(team))} · " if each.progress is Progress.ENDED else ""
        when = f"{formatter.day(each.event.start)} · {competition(each.event.competition)}"
        said.append([letter + line(each, formatter), when])
    return [*said, *filter(None, [score_notes(latest)])]


def form_lines(sides: Sequence[Form]) -> list[str]:
    said = [_("Recent form, the latest first:")]
    for form in sides:
        results = ", ".join(
            f"{result_letter(scored, conceded)} {scored}-{conceded}" for scored, conceded in form.scores
        )
        said.append(f"{form.team[1]}: {results or _('no results are known')}")
    return said
