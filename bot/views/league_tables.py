"""A league's table in words: the caption of its picture."""

from babel.dates import format_date

from betting.competitions.competition import competition_of
from betting.competitions.league_tables import LeagueTable
from bot.core.replies import Bold, Paragraph
from services.wording import numbers
from services.wording.language import _, ngettext, spoken

NAMED = 3  # teams, at each end
NAMED_FOR_TOP = 6  # so that those who fight for its last place are among them
WORTH_NAMING = 0.05


def chance(share: float) -> str:
    """Write a chance in whole percent, but never as 0% or 100%. A simulation proves nothing certain or impossible."""
    if share < 0.01:
        return "<" + numbers.percent(0.01, 0)
    return ">" + numbers.percent(0.99, 0) if share > 0.99 else numbers.percent(share, 0)


def as_of_line(table: LeagueTable) -> str:
    return _("Results up to {day}", day=format_date(table.as_of, "d MMMM y", locale=spoken()))


def promoted(table: LeagueTable) -> int:
    rules = competition_of(table.league).table
    return rules.promoted if rules else 0


def caption(table: LeagueTable, title: str) -> list[Paragraph]:
    said: list[str] = [Bold(title)]
    notes = []
    if table.simulations:
        first = {row.team: row.first or 0 for row in table.standings}
        said.append(_("To finish first: {teams}", teams=_likeliest(first)))
        said += _top_lines(table)
        bottom = {row.team: row.bottom or 0 for row in table.standings}
        said.append(_("Bottom three: {teams}", teams=_likeliest(bottom)))
        notes.append(ngettext(
            "We played out the last match {times} times.", "We played out the {count} matches left {times} times.",
            table.remaining, times=numbers.whole(table.simulations),
        ))  # fmt: skip
        notes += [_("That includes the split into two halves.")] * table.splits
    elif table.remaining:
        said.append(_("It is too early for chances: they need three rounds, and two months of the league's results."))
    else:
        said.append(_("The regular season is over.") if table.later_groups else _("The season is over."))
    if table.later_groups:
        notes.append(_("This is the regular season only. The groups after it, which decide the title, are left out."))
    if table.standings[0].rating is not None:
        notes.append(_("Rating: goals a match better than the league's other teams."))
    notes.append(_("Left out: points deductions, head-to-head tie-breaks and play-offs."))
    return [said, notes]


def _top_lines(table: LeagueTable) -> list[str]:
    top = {row.team: row.top for row in table.standings if row.top is not None}
    if not top:
        return []
    if promoted(table) == 1:
        return [_("Only the winner goes straight up.")]
    teams = _likeliest(top, NAMED_FOR_TOP)
    return [_("Automatic promotion: {teams}", teams=teams) if promoted(table) else _("Top four: {teams}", teams=teams)]


def _likeliest(chances: dict[str, float], most: int = NAMED) -> str:
    ranked = sorted(chances, key=lambda team: -chances[team])[:most]
    return ", ".join(
        f"{team} {chance(chances[team])}" for team in ranked if chances[team] >= WORTH_NAMING or team == ranked[0]
    )
