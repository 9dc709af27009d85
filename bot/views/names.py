"""Teams' names, for the operators: those that are unknown, and the aliases."""

from collections.abc import Sequence

from bot.replies import Bold, Paragraph
from storage.tables import AliasRow, UnknownNameRow

MOST = 100


def listing(unknown: Sequence[UnknownNameRow], aliases: Sequence[AliasRow], add: str, undo: str) -> list[Paragraph]:
    """`add` and `undo` say how that is done, where this is read."""
    paragraphs: list[Paragraph] = [[Bold("Unknown names"), *unknown_names(unknown, add, MOST)]]
    if not unknown:
        paragraphs = [[f"No name is unknown. To add one: {add}"]]
    if aliases:
        lines = [_alias(row) for row in aliases[:MOST]]
        if len(aliases) > MOST:
            lines.append(f"and {len(aliases) - MOST:,} older ones, which the command tipster alias lists")
        paragraphs.append([Bold("Aliases"), *lines, f"To take one back: {undo}"])
    return paragraphs


def unknown_names(unknown: Sequence[UnknownNameRow], add: str, most: int) -> list[str]:
    lines = [f"{row.name} · {row.sport}, from {row.origin}" for row in unknown[:most]]
    if len(unknown) > most:
        lines.append(f"and {len(unknown) - most:,} more")
    return (
        [*lines, f"Their matches are set aside until a fixture shows the team, or you name it: {add}"] if lines else []
    )


def added(name: str, sport: str, team: str) -> str:
    return f"{name.strip()} now means {team} in {sport}. What was set aside is now taken up, at no cost."


def merged(name: str, team: str, twice: int) -> str:
    joined = f" Matches that were stored twice, and are now one: {twice:,}." if twice else ""
    return f"{name} is now {team}.{joined} Bets are settled again, and the models learn again."


def undone(name: str, teams: Sequence[str]) -> str:
    return (
        f"{name.strip()} no longer means {' or '.join(teams)}. Prices under that name go when their feed is next read."
    )


def _alias(row: AliasRow) -> str:
    how = f"learnt from {row.source}" if row.source else "merged"
    whence = f"{how} on {row.learnt_at:%Y-%m-%d}" if row.learnt_at else "added by an operator"
    return f"{row.name} = {row.team} · {whence}"
