"""Small named values."""

from sqlmodel import Session, col, delete, select

from storage.tables import MarkRow


def get(session: Session, name: str) -> str | None:
    mark = session.get(MarkRow, name)
    return mark.value if mark else None


def put(session: Session, name: str, value: str) -> None:
    session.merge(MarkRow(name=name, value=value))


def drop(session: Session, name: str) -> None:
    session.exec(delete(MarkRow).where(col(MarkRow.name) == name))


def under(session: Session, prefix: str) -> dict[str, str]:
    """The marks whose names begin so, by the rest of their names."""
    marks = session.exec(select(MarkRow).where(col(MarkRow.name).startswith(prefix, autoescape=True)))
    return {mark.name.removeprefix(prefix): mark.value for mark in marks}
