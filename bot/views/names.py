"""Teams' names, for the operators: those that are unknown, and the aliases."""

from collections.abc import Sequence

from bot.core.replies import Bold, Paragraph
from services.wording.language import _
from services.wording.numbers import whole
from storage.db.tables import AliasRow, UnknownNameRow

MOST = 100


def listing(unknown: Sequence[UnknownNameRow], aliases: Sequence[AliasRow], add: str, undo: str) -> list[Paragraph]:
    """List the unknown names and the aliases. `add` and `undo` are the commands for that, in the chat or the shell."""
    paragraphs: list[Paragraph] = [[Bold(_("Unknown names")), *unknown_names(unknown, add, MOST)]]
    if not unknown:
        paragraphs = [[_("No name is unknown. To add one: {add}", add=add)]]
    if aliases:
        lines = [_alias(row) for row in aliases[:MOST]]
        if len(aliases) > MOST:
            older = whole(len(aliases) - MOST)
            lines.append(_("and {older} more, which the command tipster alias lists", older=older))
        paragraphs.append([Bold(_("Aliases")), *lines, _("To take one back: {undo}", undo=undo)])
    return paragraphs


def unknown_names(unknown: Sequence[UnknownNameRow], add: str, most: int) -> list[str]:
    if not unknown:
        return []
    lines = [
        _("{name} · {sport}, from {source}", name=row.name, sport=row.namespace, source=row.origin)
        for row in unknown[:most]
    ]
    if len(unknown) > most:
        lines.append(_("and {others} more", others=whole(len(unknown) - most)))
    return [*lines, _("Their matches are set aside until a fixture shows the team, or you name it: {add}", add=add)]


def added(name: str, sport: str, team: str) -> str:
    return _(
        "{name} now means {team} in {sport}. What was set aside is now taken up, at no cost.",
        name=name.strip(),
        team=team,
        sport=sport,
    )


def merged(name: str, team: str, twice: int) -> str:
    sentences = [_("{name} is now {team}.", name=name, team=team)]
    if twice:
        sentences.append(_("Matches that were stored twice, and are now one: {matches}.", matches=whole(twice)))
    return " ".join([*sentences, _("Bets are settled again, and the models learn again.")])


def undone(name: str, teams: Sequence[str]) -> str:
    return _(
        "{name} no longer means {teams}. Prices under that name go when their feed is next read.",
        name=name.strip(),
        teams=" / ".join(teams),
    )


def _alias(row: AliasRow) -> str:
    if row.learnt_at is None:
        whence = _("added by an operator")
    elif row.source:
        whence = _("learnt from {source} on {day}", source=row.source, day=row.learnt_at.date().isoformat())
    else:
        whence = _("merged on {day}", day=row.learnt_at.date().isoformat())
    return f"{row.name} = {row.team} · {whence}"
