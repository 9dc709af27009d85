"""A chat's bets by bookmaker, league or month, with a name for each group."""

from collections.abc import Sequence
from datetime import date

from babel.dates import format_date

from betting.bets.wagers import Bet, PoolSystem
from betting.records.record import Record, record_of
from betting.records.splits import Split, split
from betting.words import N_
from services.wording.formatting import competition
from services.wording.language import _, spoken

SPLITS: dict[str, str] = {
    Split.BOOKMAKER: N_("By bookmaker"),
    Split.LEAGUE: N_("By league"),
    Split.MONTH: N_("By month"),
}


def split_records(bets: Sequence[Bet], by: Split) -> list[tuple[str, Record]]:
    """Return each group's name and record. The newest month is first, and otherwise the group with most bets."""
    groups = split(bets, by)
    names = sorted(groups, reverse=True) if by is Split.MONTH else sorted(groups, key=lambda name: -len(groups[name]))
    records = [(_group(name, by), record_of(groups[name])) for name in names]
    if pools := [bet for bet in bets if by is Split.BOOKMAKER and isinstance(bet.wager, PoolSystem)]:
        records.append(("ATG", record_of(pools)))
    return records


def _group(name: str, by: Split) -> str:
    if by is Split.MONTH:
        return format_date(date.fromisoformat(f"{name}-01"), "LLLL y", locale=spoken())
    if by is Split.LEAGUE:
        return (name and competition(name)) or _("Several leagues, or none")
    return name or _("Not recorded")
